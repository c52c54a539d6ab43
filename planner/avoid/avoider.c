#include "planner/avoid/avoider.h"

#include <string.h>

#include "planner/avoid/forecast.h"
#include "planner/avoid/handling.h"

#define BACKING_TURN_RAD (25 * DEGREE_RAD)

avoider_function *avoider_find(const char *method)
{
    static const struct {
        const char *method;
        avoider_function *propose;
    } avoiders[] = {{"rollout", rollout_propose}, {"apf", apf_propose}};

    for (size_t index = 0; index < COUNT_OF(avoiders); index++) {
        if (strcmp(avoiders[index].method, method) == 0) {
            return avoiders[index].propose;
        }
    }
    return NULL;
}

/* Whether a manoeuvre can be held for a distance without coming nearer to land than is safe or,
 * inside a margin, than the boat is already. */
static bool has_room(const struct forecast *forecast, struct manoeuvre manoeuvre, double length_m)
{
    struct prospect prospect = forecast->start;
    forecast_sail(forecast, &prospect, manoeuvre, length_m / fabs(manoeuvre.speed_mps));
    return !prospect.barred && prospect.land_harm <= forecast->start.margin_harm;
}

bool avoider_must_back(const struct situation *situation, struct manoeuvre *backing)
{
    const struct vessel *vessel = situation->vessel;
    const struct manoeuvre wanted = situation->guidance.wanted;
    const bool escaping = situation->previous.speed_mps > 0 && situation->target_count > 0 &&
                          avoider_departs(&situation->guidance, situation->previous);
    if (escaping || !handling_can_back(vessel, situation->own.speed_mps)) {
        return false;
    }
    struct forecast forecast;
    forecast_open(&forecast, situation, &(struct caution){.horizon_s = -INFINITY});
    const double turn_rad = fabs(angle_wrap(wanted.course_rad - situation->own.heading_rad));
    const double radius_m = vessel->limits.tightest_m;
    /* Once backing, she goes on until she could turn from a little farther ahead as well. */
    if (situation->previous.speed_mps < 0) {
        forecast.start.position =
            vec2_add(forecast.start.position, vec2_polar(situation->own.heading_rad, radius_m / 4));
    }
    if (turn_rad < BACKING_TURN_RAD ||
        has_room(&forecast, wanted, radius_m * (1 + 1.5 * turn_rad))) {
        return false;
    }
    forecast.start.position = situation->own.position;
    const struct manoeuvre astern = {wanted.course_rad,
                                     handling_sternway_mps(vessel, situation->own.current)};
    if (!has_room(&forecast, astern, radius_m / 2)) {
        return false;
    }
    *backing = astern;
    return true;
}
