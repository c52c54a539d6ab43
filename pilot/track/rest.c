#include "pilot/track/rest.h"

/* A receiver at rest shows up to half a knot, and one knot is a slow vessel under way. */
#define STILL_MPS 0.26
#define MOVING_MPS 0.45

/* A vessel that says it is made fast may swing at up to this speed, within its scope. */
#define SWINGING_MPS 0.8
#define MOORED_SCOPE_M 12.0
#define CABLE_M 100.0

/* A track must be this sure of its velocity, and agree for this long, to begin a rest. */
#define SURE_MPS 0.6
#define SETTLING_S 7.0
/* Motion ends a rest at once if it is plain, and otherwise when it has lasted. */
#define LIKELY_DEVIATIONS 1.0
#define LASTING_S 15.0

#define AVERAGED_REPORTS 5.0
#define SHIFT_DEVIATIONS 2.0 /* from the average, which then starts again */
#define LEAST_CREEP_MPS 0.03

static void settle(struct rest *rest, struct vec2 position, struct plane_covariance error)
{
    if (!rest->fixed) {
        *rest = (struct rest){.fixed = true, .time_s = rest->time_s, .origin = position};
    }
    const struct vec2 miss = vec2_sub(position, rest->position);
    rest->averaged = covariance_surprise(error, miss) > SHIFT_DEVIATIONS
                         ? 1
                         : lesser(rest->averaged + 1, AVERAGED_REPORTS);
    rest->position = vec2_along(rest->position, miss, 1 / rest->averaged);
    rest->error = covariance_add(error, covariance_along(vec2_sub(position, rest->position)));
}

/* How far it may move and still be made fast; negative if it does not say that it is. */
static double scope_m(const struct transmission *ais)
{
    if (ais->status == AIS_AT_ANCHOR) {
        return 2 * (CABLE_M + greater(ais->vessel.length_m, 0));
    }
    return ais->status == AIS_MOORED || ais->status == AIS_AGROUND ? MOORED_SCOPE_M : -1;
}

void rest_take_transmission(struct rest *rest, const struct transmission *ais)
{
    const double speed_mps = vec2_length(ais->velocity);
    const double moved_m = rest->fixed ? vec2_distance(ais->antenna, rest->origin) : 0;
    const bool held = moved_m < scope_m(ais);
    const double limit_mps = held && rest->fixed   ? SWINGING_MPS
                             : held || rest->fixed ? MOVING_MPS
                                                   : STILL_MPS;
    rest->time_s = ais->time_s;
    rest->doubted_s = 0;
    if (speed_mps > limit_mps) {
        rest->fixed = false;
        return;
    }
    settle(rest, ais->antenna, covariance_round(ais->error_m / 2));
    rest->creep_mps = greater(speed_mps / 2, LEAST_CREEP_MPS);
}

void rest_take_estimate(struct rest *rest, const struct track_estimate *estimate, double time_s)
{
    const double step_s = lesser(time_s - rest->time_s, SETTLING_S);
    const double speed_mps = vec2_length(estimate->velocity);
    const double deviations =
        covariance_surprise(estimate->velocity_covariance, estimate->velocity);
    const double error_mps = covariance_worst(estimate->velocity_covariance);
    const bool moving = speed_mps > MOVING_MPS;
    const bool still = speed_mps < STILL_MPS + error_mps / 8 && error_mps < SURE_MPS;
    const bool doubted = rest->fixed ? moving : still;
    rest->time_s = time_s;
    rest->doubted_s = greater(rest->doubted_s + (doubted ? step_s : -step_s), 0);

    const bool plain = speed_mps > SWINGING_MPS && deviations > LIKELY_DEVIATIONS;
    if (rest->fixed && (plain || rest->doubted_s > LASTING_S)) {
        *rest = (struct rest){.time_s = time_s};
    } else if (rest->fixed || rest->doubted_s >= SETTLING_S) {
        settle(rest, estimate->position, estimate->position_covariance);
        rest->creep_mps = greater(speed_mps, LEAST_CREEP_MPS);
    }
}

struct track_estimate rest_at(const struct rest *rest, double time_s)
{
    const struct plane_covariance creep = covariance_round(rest->creep_mps);
    return (struct track_estimate){
        .position = rest->position,
        .position_covariance = covariance_plus(rest->error, creep, square(time_s - rest->time_s)),
        .velocity_covariance = creep,
    };
}
