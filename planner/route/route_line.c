#include "planner/route/route_line.h"

#include <string.h>

#define MOST_CHORDS 16
#define SHARPEST_ROUNDED_RAD (120 * DEGREE_RAD)
#define LONGEST_CORNER_RADII 1.2 /* or a sharp corner would be cut by far */
#define MOST_OF_SEGMENT 0.9

static void measure(struct route_line *line)
{
    const struct vec2 *points = line->route.points;
    for (size_t index = 1; index < line->route.point_count; index++) {
        line->along_m[index] =
            line->along_m[index - 1] + vec2_distance(points[index - 1], points[index]);
    }
    line->segment = 0;
}

void route_line_adopt(struct route_line *line, const struct route *route)
{
    memcpy(&line->route, route,
           offsetof(struct route, points) + route->point_count * sizeof route->points[0]);
    measure(line);
}

double route_line_corner_m(double turn_rad, double radius_m)
{
    return radius_m * lesser(tan(fabs(turn_rad) / 2), LONGEST_CORNER_RADII);
}

void route_line_extend(struct route_line *line, const struct route *route, double along_m,
                       double radius_m)
{
    struct vec2 *points = line->route.points;
    const size_t last = line->route.point_count - 1;
    const struct vec2 corner = route->points[0];
    const struct vec2 inward = vec2_unit(vec2_sub(corner, points[last - 1]));
    const struct vec2 onward = vec2_sub(route->points[1], corner);
    const double turn_rad = vec2_angle_rad(inward, onward);
    const double room_m = route_line_length_m(line) - greater(along_m, line->along_m[last - 1]);
    const double corner_m = lesser(route_line_corner_m(turn_rad, radius_m),
                                   lesser(room_m, MOST_OF_SEGMENT * vec2_length(onward)));
    const size_t kept = last - line->segment;
    if (!(corner_m >= 0 && fabs(turn_rad) <= SHARPEST_ROUNDED_RAD) ||
        kept + MOST_CHORDS + route->point_count > ROUTE_MAX_POINTS) {
        route_line_adopt(line, route);
        return;
    }
    memmove(points, points + line->segment, kept * sizeof *points);
    size_t count = kept;
    points[count++] = vec2_along(corner, inward, -corner_m);
    const size_t chords =
        corner_m > 0 ? (size_t)(MOST_CHORDS * fabs(turn_rad) / SHARPEST_ROUNDED_RAD) : 0;
    for (size_t chord = 0; chord < chords; chord++, count++) {
        const double step_rad = turn_rad / (double)chords;
        const double course_rad = vec2_bearing_rad(inward) + ((double)chord + 0.5) * step_rad;
        points[count] =
            vec2_add(points[count - 1],
                     vec2_polar(course_rad, 2 * corner_m * sin(step_rad / 2) / tan(turn_rad / 2)));
    }
    memcpy(points + count, route->points + 1, (route->point_count - 1) * sizeof *points);
    line->route.id = route->id;
    line->route.point_count = count + route->point_count - 1;
    measure(line);
}

struct vec2 route_line_point(const struct route_line *line, double along_m)
{
    return route_line_seek(line, &(struct route_line_cursor){line->segment}, along_m);
}

double route_line_course_rad(const struct route_line *line, double along_m, double reach_m)
{
    return vec2_bearing_rad(vec2_sub(route_line_point(line, along_m + reach_m),
                                     route_line_point(line, along_m - reach_m)));
}

/* Among the segments from `first` that begin within so many times the least distance beyond it. */
static size_t nearest_segment(const struct route_line *line, struct vec2 position, size_t first,
                              double reach)
{
    const struct vec2 *points = line->route.points;
    size_t nearest = first;
    double least_m = INFINITY;
    for (size_t index = first; index + 1 < line->route.point_count; index++) {
        if (line->along_m[index] - line->along_m[first + 1] > reach * least_m) {
            break;
        }
        const double distance_m = vec2_segment_distance(position, points[index], points[index + 1]);
        if (distance_m <= least_m) {
            least_m = distance_m;
            nearest = index;
        }
    }
    return nearest;
}

static struct route_line_place place_on(const struct route_line *line, size_t segment,
                                        struct vec2 position)
{
    const struct vec2 *points = &line->route.points[segment];
    const struct vec2 edge = vec2_sub(points[1], points[0]);
    return (struct route_line_place){
        line->along_m[segment] +
            vec2_length(edge) * vec2_segment_fraction(position, points[0], points[1]),
        vec2_cross(vec2_sub(position, points[0]), edge) / greater(vec2_length(edge), 1e-6)};
}

struct route_line_place route_line_nearest(const struct route_line *line, struct vec2 position)
{
    return place_on(line, nearest_segment(line, position, 0, INFINITY), position);
}

struct route_line_place route_line_locate(struct route_line *line, struct vec2 position)
{
    line->segment = nearest_segment(line, position, line->segment, 2);
    return place_on(line, line->segment, position);
}
