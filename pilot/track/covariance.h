/* Errors in the plane, as ellipses. */
#pragma once

#include "planner/avoid/situation.h"

/* The same deviation in every direction. */
static inline struct plane_covariance covariance_round(double deviation)
{
    return (struct plane_covariance){square(deviation), square(deviation), 0};
}

/* An error along one line only, of which this is one deviation. */
static inline struct plane_covariance covariance_along(struct vec2 deviation)
{
    return (struct plane_covariance){square(deviation.x), square(deviation.y),
                                     deviation.x * deviation.y};
}

/* a + b * weight */
static inline struct plane_covariance covariance_plus(struct plane_covariance a,
                                                      struct plane_covariance b, double weight)
{
    return (struct plane_covariance){a.east + b.east * weight, a.north + b.north * weight,
                                     a.cross + b.cross * weight};
}

static inline struct plane_covariance covariance_add(struct plane_covariance a,
                                                     struct plane_covariance b)
{
    return covariance_plus(a, b, 1);
}

static inline double covariance_determinant(struct plane_covariance a)
{
    return a.east * a.north - square(a.cross);
}

/* The inverse, times a vector. */
static inline struct vec2 covariance_divide(struct plane_covariance a, struct vec2 v)
{
    return vec2_scale((struct vec2){a.north * v.x - a.cross * v.y, a.east * v.y - a.cross * v.x},
                      1 / covariance_determinant(a));
}

/* How many deviations an error is. */
static inline double covariance_surprise(struct plane_covariance a, struct vec2 error)
{
    return sqrt(greater(vec2_dot(error, covariance_divide(a, error)), 0));
}

/* The deviation along a unit vector. */
static inline double covariance_towards(struct plane_covariance a, struct vec2 unit)
{
    return sqrt(a.east * square(unit.x) + a.north * square(unit.y) + 2 * a.cross * unit.x * unit.y);
}

/* The deviation in the worst direction. */
static inline double covariance_worst(struct plane_covariance a)
{
    return sqrt((a.east + a.north) / 2 + sqrt(square((a.east - a.north) / 2) + square(a.cross)));
}
