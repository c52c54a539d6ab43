/* A route as a line to be measured along. Beyond its ends it runs straight on. */
#pragma once

#include "planner/route/route.h"

struct route_line {
    struct route route; /* with at least two points */
    double along_m[ROUTE_MAX_POINTS];
    size_t segment; /* that the boat has got to */
};

/* Where the boat is, beside a line. */
struct route_line_place {
    double along_m;
    double offset_m; /* to starboard */
};

void route_line_adopt(struct route_line *line, const struct route *route);

/* For a route that starts where the line ends: keeps what is left of the line from along_m, and
 * rounds the corner between them to a radius, or as near to it as there is room for. A turn that
 * nearly reverses the course is left alone, and then this is route_line_adopt. */
void route_line_extend(struct route_line *line, const struct route *route, double along_m,
                       double radius_m);

/* How far before a corner the rounding begins. */
double route_line_corner_m(double turn_rad, double radius_m);

static inline double route_line_length_m(const struct route_line *line)
{
    return line->along_m[line->route.point_count - 1];
}

struct vec2 route_line_point(const struct route_line *line, double along_m);

/* The mean course over a stretch either side of a place. */
double route_line_course_rad(const struct route_line *line, double along_m, double reach_m);

/* Moves on to the segment that is nearest to a position. It looks only a little way ahead: the far
 * side of a headland may be nearer, and is not progress. */
struct route_line_place route_line_locate(struct route_line *line, struct vec2 position);
