#include "pilot/control/steering.h"

#include <assert.h>
#include <string.h>

#define DAMPING_RATIO 0.75
#define LEAST_RATE_GAIN 0.5 /* of the bandwidth, however well the hull damps itself */

/* The bandwidth is the inverse of a sum of the boat's lags, with these weights. */
#define YAW_WEIGHT 0.35
#define HELM_WEIGHT 0.12
#define DELAY_WEIGHT 1.0
#define STEP_DELAY_S 0.1
/* A steered boat answers in a distance rather than a time, within these shares of its cruise. */
#define SLOWEST_SHARE 0.7
#define FASTEST_SHARE 1.8

#define BUSY_SHARE 0.4 /* of its greatest rate */
#define FIRM_HELM 0.1
#define USUAL_REVERSALS_PER_S (4.0 / 60)
#define CALMING_PER_REVERSAL 0.04
#define CALMING_SLOWNESS 15.0
#define MOST_CALMING 0.7

#define EASING_SHARE 0.4     /* of the helm's rate, which ends a turn */
#define TURN_LIMIT_SHARE 0.9 /* of safety.turn_mps2, so that the limit itself seldom acts */
#define TRIM_RAD (10 * DEGREE_RAD)
#define MOST_TRIM 0.3      /* of full helm at cruise */
#define TRIM_SLOWNESS 80.0 /* beside the heading loop */

/* What a heading controller works from. */
struct heading_loop {
    const struct params *params;
    const struct foresight *boat;
    double error_rad;
    double bandwidth_radps;
    double ideal_radps2; /* the push that would do if nothing but the water acted on the boat */
    double step_s;
};

typedef double controller_function(struct steering *steering, const struct heading_loop *loop);

/* The estimator's wind and gust are fed forward, and the integral takes what is left. */
static double pid(struct steering *steering, const struct heading_loop *loop)
{
    const struct vessel *vessel = loop->boat->vessel;
    if (fabs(loop->error_rad) < TRIM_RAD) {
        const double gain = loop->params->steering_integral * pow(loop->bandwidth_radps, 3);
        const double most_radps2 = MOST_TRIM * vessel->full_turn_radps / vessel->yaw_s;
        steering->trim_radps2 =
            clamp(steering->trim_radps2 + gain / TRIM_SLOWNESS * loop->error_rad * loop->step_s,
                  -most_radps2, most_radps2);
    }
    return loop->ideal_radps2 - foresight_disturbance(loop->boat).yaw_radps2 +
           steering->trim_radps2;
}

/* Linear active disturbance rejection: an observer of its own finds whatever turns the boat other
 * than the helm, be it wind or an error in the model, and the helm cancels it. */
static double adrc(struct steering *steering, const struct heading_loop *loop)
{
    const struct foresight *boat = loop->boat;
    const double observer_radps =
        lesser(loop->params->steering_observer * loop->bandwidth_radps, 0.5 / loop->step_s);
    const double rate_radps = boat->motion.yaw_radps;
    const double surprise_radps = rate_radps - steering->observed_rate_radps;
    const double drag_radps2 =
        vessel_yaw_damping(boat->vessel, boat->motion.surge_mps, rate_radps) * rate_radps -
        boat->vessel->sway_turn * vessel_sway_turn_radps2(boat->vessel, &boat->motion);
    steering->observed_rate_radps += loop->step_s * (boat->push.turn_radps2 - drag_radps2 +
                                                     steering->observed_disturbance_radps2 +
                                                     2 * observer_radps * surprise_radps);
    steering->observed_disturbance_radps2 += loop->step_s * square(observer_radps) * surprise_radps;
    return loop->ideal_radps2 - steering->observed_disturbance_radps2;
}

static controller_function *find_controller(const char *name)
{
    static const struct {
        const char *name;
        controller_function *steer;
    } controllers[] = {{"pid", pid}, {"adrc", adrc}};

    size_t index = 0;
    while (strcmp(controllers[index].name, name) != 0) {
        index++;
        assert(index < COUNT_OF(controllers));
    }
    return controllers[index].steer;
}

struct params steering_stiffened(struct params params)
{
    params.steering_proportional = greater(params.steering_proportional, 1.8);
    params.steering_derivative = greater(params.steering_derivative, 1.6);
    params.steering_integral = lesser(params.steering_integral, 0.3);
    params.estimator_wave_filter_s = lesser(params.estimator_wave_filter_s, 0.6);
    return params;
}

double steering_bandwidth_radps(const struct vessel *vessel, double speed_mps)
{
    const bool by_thrust = vessel->limits.helm_drives;
    const double delay_s = STEP_DELAY_S + vessel->delay_s + (by_thrust ? vessel->engine.lag_s : 0);
    const double pace =
        by_thrust ? 1 : clamp(fabs(speed_mps) / vessel->cruise_mps, SLOWEST_SHARE, FASTEST_SHARE);
    return 1 / ((YAW_WEIGHT * vessel->yaw_s + HELM_WEIGHT / vessel->helm_per_s) / pace +
                DELAY_WEIGHT * delay_s);
}

/* The turn rate that closes an error: in proportion to a small one, and for a large one no more
 * than the helm can take off again in time. */
static double closing_rate_radps(const struct foresight *boat, double error_rad, double gain)
{
    const struct vessel *vessel = boat->vessel;
    const double pace = vessel->limits.helm_drives
                            ? 1
                            : greater(fabs(boat->motion.surge_mps) / vessel->cruise_mps, 0.5);
    const double easing_radps2 = EASING_SHARE * pace * vessel->full_turn_radps * vessel->helm_per_s;
    const double linear_rad = easing_radps2 / square(gain);
    return fabs(error_rad) < linear_rad
               ? gain * error_rad
               : copysign(sqrt(easing_radps2 * (2 * fabs(error_rad) - linear_rad)), error_rad);
}

/* A helm that never rests, or that swings from side to side again and again, shows gains that are
 * too high for this boat or this sea. */
static double calmed_radps(struct steering *steering, const struct foresight *boat, double step_s)
{
    const struct vessel *vessel = boat->vessel;
    const double bandwidth_radps = steering_bandwidth_radps(vessel, boat->motion.surge_mps);
    const double helm = boat->motion.steering;
    const double busy = lesser(fabs(helm - steering->last_steering) /
                                   (step_s * lesser(vessel->helm_per_s, bandwidth_radps)),
                               1);
    const bool reverses = fabs(helm) > FIRM_HELM && helm * steering->last_firm < 0;
    steering->last_steering = helm;
    steering->last_firm = fabs(helm) > FIRM_HELM ? helm : steering->last_firm;
    steering->hunting =
        clamp(steering->hunting + (busy - BUSY_SHARE) * bandwidth_radps * step_s / CALMING_SLOWNESS,
              0, MOST_CALMING);
    if (!vessel->limits.helm_drives) {
        steering->swinging = clamp(
            steering->swinging + CALMING_PER_REVERSAL * (reverses - USUAL_REVERSALS_PER_S * step_s),
            0, MOST_CALMING);
    }
    return bandwidth_radps * exp(-greater(steering->hunting, steering->swinging));
}

double steering_step(struct steering *steering, const struct params *params,
                     const struct foresight *boat, struct heading_demand demand, double step_s)
{
    const struct vessel *vessel = boat->vessel;
    const double surge_mps = boat->motion.surge_mps;
    const double bandwidth_radps = calmed_radps(steering, boat, step_s);
    const double error_rad = angle_wrap(demand.heading_rad - boat->heading_rad);
    const double rate_gain = params->steering_derivative * 2 * DAMPING_RATIO * bandwidth_radps;
    const double heading_gain = params->steering_proportional * square(bandwidth_radps) / rate_gain;
    const double most_radps =
        TURN_LIMIT_SHARE * params->safety_turn_mps2 / greater(fabs(surge_mps), 0.1);
    const double rate_radps =
        clamp(demand.rate_radps + closing_rate_radps(boat, error_rad, heading_gain), -most_radps,
              most_radps);

    /* The hull damps itself, and the controller supplies only the rest. */
    const double natural = vessel_yaw_damping(vessel, surge_mps, 2 * boat->motion.yaw_radps);
    const double rate_push = greater(rate_gain - natural, LEAST_RATE_GAIN * bandwidth_radps) *
                             (rate_radps - boat->motion.yaw_radps);
    const struct heading_loop loop = {
        .params = params,
        .boat = boat,
        .error_rad = error_rad,
        .bandwidth_radps = bandwidth_radps,
        .ideal_radps2 = demand.acceleration_radps2 + rate_push +
                        vessel_yaw_damping(vessel, surge_mps, rate_radps) * rate_radps -
                        vessel->sway_turn * vessel_sway_turn_radps2(vessel, &boat->motion),
        .step_s = step_s,
    };
    return find_controller(params->steering_controller)(steering, &loop);
}
