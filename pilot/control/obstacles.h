/* The fixed targets as routes see them, and whether a route still suits them. Their positions are
 * noisy, so a route is planned with room for the doubt, and stands until that room is used up. */
#pragma once

#include "planner/avoid/situation.h"
#include "planner/route/route_line.h"

enum obstacles_view {
    OBSTACLES_WITH_DOUBT, /* the outlines, widened by the doubt in their positions */
    OBSTACLES_BARE,
    /* Bare. A far one is left out if it is poorly placed, and is small if its size is a guess. */
    OBSTACLES_CERTAIN,
};

struct obstacles_leg {
    struct vec2 origin;
    struct vec2 destination;
    double near_m; /* from the boat: within this an obstacle is known as well as it will be */
    /* Those that forced a detour when they were near. The detour takes the boat to where it sees
     * them badly or not at all, and without this memory it would turn back again and again. */
    struct obstacle_list remembered;
};

/* The fixed targets, and the remembered ones that are far. A target that only the radar sees is as
 * large a ship as there is room for, clear of both ends of the leg. */
void obstacles_gather(const struct situation *situation, const struct obstacles_leg *leg,
                      enum obstacles_view view, struct obstacle_list *list);

/* Replaces the remembered ones that are near a position by those of `present` that are. */
void obstacles_remember(struct obstacles_leg *leg, const struct obstacle_list *present,
                        struct vec2 position);

/* Forgets the remembered ones that are near a position and no longer `present`. */
void obstacles_forget(struct obstacles_leg *leg, const struct obstacle_list *present,
                      struct vec2 position);

/* Whether the leg keeps margin_m from all of them. */
bool obstacles_clear_of(const struct obstacle_list *list, struct vec2 from, struct vec2 to,
                        double margin_m);

/* Whether the leg comes nearer to one than the clearance, and than its start is already. */
bool obstacles_hinder(const struct obstacle_list *list, struct vec2 from, struct vec2 to,
                      double clearance_m);

/* The part of a route that the boat is about to sail. */
struct obstacles_stretch {
    const struct route_line *line;
    double from_m;
    double to_m;
};

/* Whether the stretch lacks the clearance from one of the `hulls`. A stretch that was just as tight
 * among those that it was `planned` for, as on the way out of a berth, does not count. */
bool obstacles_block(const struct obstacle_list *hulls, const struct obstacle_list *planned,
                     struct obstacles_stretch stretch, double clearance_m);

/* The way that is left, as its ends and its length. No shorter one leaves the ellipse they make. */
struct obstacles_way {
    struct vec2 from;
    struct vec2 to;
    double length_m;
};

/* Whether one of the `earlier` obstacles, which may have made the way as long as it is, has left
 * much of its place free: it has gone, got under way, or turned out to be smaller. */
bool obstacles_have_receded(const struct obstacle_list *present,
                            const struct obstacle_list *earlier, struct obstacles_way way,
                            double clearance_m);
