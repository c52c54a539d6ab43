#include "evaluator/sim/silhouette.h"

double silhouette_reach_m(const struct silhouette *hull, struct vec2 direction)
{
    return hull->half_length_m * fabs(vec2_dot(hull->ahead, direction)) +
           hull->half_beam_m * fabs(vec2_cross(hull->ahead, direction));
}

static struct vec2 point_on(const struct silhouette *hull, double ahead_m, double starboard_m)
{
    return vec2_along(vec2_along(hull->centre, hull->ahead, ahead_m), vec2_starboard(hull->ahead),
                      starboard_m);
}

struct vec2 silhouette_nearest(const struct silhouette *hull, struct vec2 point)
{
    const struct vec2 offset = vec2_sub(point, hull->centre);
    return point_on(hull,
                    clamp(vec2_dot(offset, hull->ahead), -hull->half_length_m, hull->half_length_m),
                    clamp(vec2_cross(offset, hull->ahead), -hull->half_beam_m, hull->half_beam_m));
}

double silhouette_distance_m(const struct silhouette *hull, struct vec2 point)
{
    return vec2_distance(point, silhouette_nearest(hull, point));
}

/* The wider space between the two, along and across the first. */
static double space_m(const struct silhouette *hull, const struct silhouette *other)
{
    const struct vec2 offset = vec2_sub(other->centre, hull->centre);
    const struct vec2 abeam = vec2_starboard(hull->ahead);
    return greater(fabs(vec2_dot(offset, hull->ahead)) - hull->half_length_m -
                       silhouette_reach_m(other, hull->ahead),
                   fabs(vec2_dot(offset, abeam)) - hull->half_beam_m -
                       silhouette_reach_m(other, abeam));
}

static double nearest_corner_m(const struct silhouette *hull, const struct silhouette *other)
{
    double least_m = INFINITY;
    for (int corner = 0; corner < 4; corner++) {
        const struct vec2 point =
            point_on(hull, corner < 2 ? hull->half_length_m : -hull->half_length_m,
                     corner % 2 ? hull->half_beam_m : -hull->half_beam_m);
        least_m = lesser(least_m, silhouette_distance_m(other, point));
    }
    return least_m;
}

/* Two rectangles are apart only if a side of one has space beyond it, and then a corner of one is
 * nearest to the other. */
double silhouette_gap_m(const struct silhouette *one, const struct silhouette *other)
{
    const double widest_m = greater(space_m(one, other), space_m(other, one));
    return widest_m <= 0 ? widest_m
                         : lesser(nearest_corner_m(one, other), nearest_corner_m(other, one));
}

struct silhouette silhouette_between(const struct silhouette *from, const struct silhouette *to,
                                     double fraction)
{
    struct silhouette hull = *to;
    hull.centre = vec2_along(from->centre, vec2_sub(to->centre, from->centre), fraction);
    if (vec2_dot(from->ahead, to->ahead) > 0) {
        hull.ahead = vec2_unit(vec2_along(from->ahead, vec2_sub(to->ahead, from->ahead), fraction));
    }
    return hull;
}

double silhouette_travel_m(const struct silhouette *from, const struct silhouette *to)
{
    return vec2_distance(from->centre, to->centre) +
           vec2_distance(from->ahead, to->ahead) * silhouette_radius_m(to);
}
