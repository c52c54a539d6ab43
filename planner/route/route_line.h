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

static inline struct vec2 route_line_end(const struct route_line *line)
{
    return line->route.points[line->route.point_count - 1];
}

struct route_line_cursor {
    size_t segment;
};

/* The point at a distance along the line. The search begins at the cursor, and leaves it there. */
static inline struct vec2 route_line_seek(const struct route_line *line,
                                          struct route_line_cursor *cursor, double along_m)
{
    size_t index = cursor->segment;
    while (index > 0 && along_m < line->along_m[index]) {
        index--;
    }
    while (index + 2 < line->route.point_count && along_m >= line->along_m[index + 1]) {
        index++;
    }
    cursor->segment = index;
    const struct vec2 *points = line->route.points;
    const double length_m = line->along_m[index + 1] - line->along_m[index];
    return vec2_along(points[index], vec2_sub(points[index + 1], points[index]),
                      (along_m - line->along_m[index]) / greater(length_m, 1e-6));
}

/* Of the cursor's segment, as a unit vector; or zero if that has no length. */
static inline struct vec2 route_line_direction(const struct route_line *line,
                                               const struct route_line_cursor *cursor)
{
    const size_t index = cursor->segment;
    return vec2_scale(vec2_sub(line->route.points[index + 1], line->route.points[index]),
                      1 / greater(line->along_m[index + 1] - line->along_m[index], 1e-6));
}

struct vec2 route_line_point(const struct route_line *line, double along_m);

/* The mean course over a stretch either side of a place. */
double route_line_course_rad(const struct route_line *line, double along_m, double reach_m);

/* The nearest place on the whole line. */
struct route_line_place route_line_nearest(const struct route_line *line, struct vec2 position);

/* Moves on to the segment that is nearest to a position. It looks only a little way ahead: the far
 * side of a headland may be nearer, and is not progress. */
struct route_line_place route_line_locate(struct route_line *line, struct vec2 position);
