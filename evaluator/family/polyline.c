#include "evaluator/family/polyline.h"

#include <assert.h>

void polyline_add(struct polyline *line, struct vec2 point)
{
    assert(line->count < POLYLINE_MAX_POINTS);
    line->points[line->count++] = point;
}

void polyline_extend(struct polyline *line, double bearing_rad, double length_m)
{
    polyline_add(line, vec2_add(polyline_end(line), vec2_polar(bearing_rad, length_m)));
}

struct polyline polyline_part(const struct polyline *line, size_t first, size_t last)
{
    struct polyline part = {0};
    for (size_t index = first; index != last; index = last > first ? index + 1 : index - 1) {
        polyline_add(&part, line->points[index]);
    }
    polyline_add(&part, line->points[last]);
    return part;
}

static struct vec2 leg_to(const struct polyline *line, size_t point)
{
    return vec2_sub(line->points[point], line->points[point - 1]);
}

/* The mitre of the two legs that meet at a point. */
static struct vec2 starboard_at(const struct polyline *line, size_t point)
{
    const struct vec2 before = vec2_unit(leg_to(line, point ? point : 1));
    const struct vec2 after = point + 1 < line->count ? vec2_unit(leg_to(line, point + 1)) : before;
    return vec2_scale(vec2_starboard(vec2_add(before, after)), 1 / (1 + vec2_dot(before, after)));
}

struct polyline polyline_beside(const struct polyline *line, double starboard_m)
{
    struct polyline beside = {0};
    for (size_t index = 0; index < line->count; index++) {
        polyline_add(&beside,
                     vec2_along(line->points[index], starboard_at(line, index), starboard_m));
    }
    return beside;
}

double polyline_distance_m(const struct polyline *line, size_t point)
{
    double distance_m = 0;
    for (size_t index = 1; index <= point; index++) {
        distance_m += vec2_length(leg_to(line, index));
    }
    return distance_m;
}

double polyline_nearest_m(const struct polyline *line, struct vec2 position)
{
    size_t nearest = 1;
    double least_m = INFINITY;
    for (size_t index = 1; index < line->count; index++) {
        const double off_m =
            vec2_segment_distance(position, line->points[index - 1], line->points[index]);
        if (off_m < least_m) {
            least_m = off_m;
            nearest = index;
        }
    }
    return polyline_distance_m(line, nearest - 1) +
           vec2_length(leg_to(line, nearest)) *
               vec2_segment_fraction(position, line->points[nearest - 1], line->points[nearest]);
}

struct polyline_place polyline_at(const struct polyline *line, double distance_m)
{
    size_t leg = 1;
    for (; leg + 1 < line->count && distance_m >= vec2_length(leg_to(line, leg)); leg++) {
        distance_m -= vec2_length(leg_to(line, leg));
    }
    const double share = distance_m / vec2_length(leg_to(line, leg));
    const struct vec2 first = starboard_at(line, leg - 1);
    return (struct polyline_place){
        .leg = leg,
        .position = vec2_along(line->points[leg - 1], leg_to(line, leg), share),
        .starboard =
            vec2_along(first, vec2_sub(starboard_at(line, leg), first), clamp(share, 0, 1)),
    };
}
