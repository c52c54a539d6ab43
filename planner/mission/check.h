/* Plans every leg of a mission as the boat would, before it leaves. */
#pragma once

#include "common/json.h"
#include "planner/mission/site.h"
#include "planner/route/route.h"

#define CHECK_TEXT_SIZE 160

struct checked_leg {
    size_t waypoint; /* that it leads to, from 1; 0 for home */
    struct vec2 from;
    struct vec2 to;
    char problem[CHECK_TEXT_SIZE]; /* empty if it can be sailed */
    char caution[CHECK_TEXT_SIZE];
    double straight_m;
    double length_m;    /* this and the next two are NaN without a route */
    double time_s;      /* in calm water, with the hold at its end */
    double clearance_m; /* the least from a hazard or fence, up to 1,000 */
    struct vec2 *points;
    size_t point_count;
};

struct mission_check {
    struct checked_leg *legs;
    size_t leg_count;
    size_t problem_count;
};

enum check_planner {
    CHECK_IN_PROCESS,
    CHECK_IN_CHILD, /* slower, for a program that must outlive a fault in a planner */
};

/* `home` is where the boat starts and returns to. If it is NULL, the first leg has no length and
 * there is none home. The caller releases the check. */
struct mission_check check_mission(const struct mission *mission, const struct site *site,
                                   const struct geo_point *home, const struct params *params,
                                   uint64_t seed, enum check_planner planner);
void check_release(struct mission_check *check);

json_t *check_leg_to_json(const struct checked_leg *leg, const struct geo_plane *plane);
