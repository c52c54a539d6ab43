/* Marks: the points that a route may turn at. They stand off each corner where two tangents to its
 * margin meet, so the leg from one to the next just clears it. */
#pragma once

#include "planner/route/problem.h"

/* Marks are set this far beyond the margin that legs are checked against. */
#define MARK_SPARE_M 0.02

/* Where there is room, a mark bulges beyond the margin by up to this share of it. */
#define MARK_BULGE 0.1

struct mark {
    struct vec2 position;
    struct vec2 outward; /* unit, away from the hazard; zero for the start and goal */
    double spread;       /* the tangent of the most that a leg may point off the hazard's side */
    double guessed_radius_m; /* of the arc that it stands off, until it is confirmed; then 0 */
};

struct mark_list {
    struct mark *items; /* for the owner to free */
    size_t count;
    size_t capacity;
};

/* Marks in a row, and a circle that holds them, so that a search can skip them together. */
struct mark_group {
    struct vec2 centre;
    double radius_m;
    uint32_t first;
    uint32_t end;
};

/* A search's list begins with these two. */
enum {
    MARK_START,
    MARK_GOAL,
    MARK_FIRST_CORNER,
};

struct mark_list mark_list_begin(const struct route_problem *problem);

/* Appends a stretch's marks: none at a buried corner, and several close in where a gap is tight. */
void mark_list_place(struct mark_list *list, const struct route_problem *problem,
                     const struct corner_group *stretch);

/* Appends them as if nothing else were near, which is far quicker. */
void mark_list_guess(struct mark_list *list, const struct route_problem *problem,
                     const struct corner_group *stretch);

/* Whether a guessed mark can stand. If not, it may append finer guesses in its place. */
bool mark_list_confirm(struct mark_list *list, const struct route_problem *problem, size_t index);

/* The marks from `first` on, of which there must be one. */
struct mark_group mark_list_group(const struct mark_list *list, size_t first);

/* No route that turns at one of the stretch's marks is shorter. */
double mark_least_length_m(const struct route_problem *problem, const struct corner_group *stretch);

/* How far from a guessed mark its replacements could lie; 0 once it is confirmed. */
static inline double mark_doubt_m(const struct mark *mark)
{
    return mark->guessed_radius_m * mark->spread;
}

/* At most 0 if a line through the mark along `leg` only grazes its hazard, and otherwise how far
 * the leg's other end is from such a line. A shortest route has only legs that graze. */
static inline double mark_miss_m(const struct mark *mark, struct vec2 leg)
{
    return fabs(vec2_dot(leg, mark->outward)) - mark->spread * fabs(vec2_cross(leg, mark->outward));
}

/* The slack for a leg to or from this mark. The start and goal may lie under a mark's bulge. */
static inline double mark_slack_m(const struct route_problem *problem, size_t index)
{
    return index < MARK_FIRST_CORNER ? MARK_BULGE * problem->margin_m + MARK_SPARE_M : MARK_SPARE_M;
}
