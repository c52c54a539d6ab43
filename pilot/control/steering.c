#include "pilot/control/steering.h"

#include <assert.h>
#include <string.h>

#include "planner/avoid/handling.h"

#define DAMPING_RATIO 0.95
#define BANDWIDTH_REACTIONS 1.3 /* the heading loop's bandwidth, times the hull's reaction time */
#define TRIM_RAD (10 * DEGREE_RAD)
#define MOST_TRIM 0.3
/* The helm stays put until it is this far from what is asked, which rests it in a seaway. */
#define HELM_SLACK 0.03

/* The bandwidth follows the thrust, between these shares of its value at cruise. */
#define LEAST_BANDWIDTH 0.4
#define MOST_BANDWIDTH 1.6
#define TRIM_SLOWNESS 10.0 /* beside the heading loop */

#define SPEED_GAIN 0.6
#define SPEED_TRIM_BAND 0.4 /* the trim learns only within this share of the wanted speed */
#define LEAST_SPEED_TRIM (-0.4)
#define MOST_SPEED_TRIM 0.6
#define SLOWING_THRUST 0.5 /* the least share of the steady throttle, which keeps steerage */
#define SPEED_TRIM_TIMES 4.0
#define TURNING_RAD (25 * DEGREE_RAD)
#define TURNING_THRUST 1.1 /* keeps the speed that a full turn would otherwise scrub off */
#define STOPPED_SHARE 0.12
#define ASTERN_THRUST 1.4 /* a propeller pulls less well than it pushes */
#define ASTERN_GAIN 2.0

/* What a heading controller works from. */
struct heading_loop {
    const struct params *params;
    double error_rad;
    double rate_radps;
    double power; /* of the helm at this thrust, and the hull's damping at this speed */
    double damping;
    double bandwidth_radps;
    double step_s;
};

typedef double controller_function(struct steering *steering, const struct heading_loop *loop);

/* The angular acceleration that would close the error at the designed bandwidth. */
static double wanted_acceleration(const struct heading_loop *loop, double rate_radps)
{
    const struct params *params = loop->params;
    return params->steering_proportional * square(loop->bandwidth_radps) * loop->error_rad -
           params->steering_derivative * 2 * DAMPING_RATIO * loop->bandwidth_radps * rate_radps;
}

static double pid(struct steering *steering, const struct heading_loop *loop)
{
    if (fabs(loop->error_rad) < TRIM_RAD) {
        const double gain = loop->params->steering_integral * loop->bandwidth_radps / TRIM_SLOWNESS;
        const double change = gain * wanted_acceleration(loop, 0) / loop->power * loop->step_s;
        steering->trim = clamp(steering->trim + change, -MOST_TRIM, MOST_TRIM);
    }
    /* The hull damps itself, and the controller supplies only the rest. */
    const double natural = lesser(loop->damping, loop->bandwidth_radps) * loop->rate_radps;
    return (wanted_acceleration(loop, loop->rate_radps) + natural) / loop->power + steering->trim;
}

/* Linear active disturbance rejection: an observer finds whatever turns the boat other than the
 * helm, be it wind or an error in the model, and the helm cancels it. */
static double adrc(struct steering *steering, const struct heading_loop *loop)
{
    const double observer_radps =
        lesser(loop->params->steering_observer * loop->bandwidth_radps, 0.5 / loop->step_s);
    const double surprise_radps = loop->rate_radps - steering->observed_rate_radps;
    const double natural =
        lesser(loop->damping, loop->bandwidth_radps) * steering->observed_rate_radps;
    steering->observed_rate_radps += loop->step_s * (loop->power * steering->helm - natural +
                                                     steering->observed_disturbance_radps2 +
                                                     2 * observer_radps * surprise_radps);
    steering->observed_disturbance_radps2 += loop->step_s * square(observer_radps) * surprise_radps;
    return (wanted_acceleration(loop, loop->rate_radps) + natural -
            steering->observed_disturbance_radps2) /
           loop->power;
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

static double throttle_for(struct steering *steering, const struct heading_loop *loop,
                           double speed_mps, double wanted_mps)
{
    const struct params *params = loop->params;
    const double shortfall = (wanted_mps - speed_mps) / params->vessel_max_speed_mps;
    const double steady = wanted_mps / params->vessel_max_speed_mps;
    const double turning = lesser(fabs(loop->error_rad) / TURNING_RAD, 1);
    if (fabs(shortfall) < SPEED_TRIM_BAND * steady) {
        const double change = (1 - turning) * shortfall * loop->step_s /
                              (SPEED_TRIM_TIMES * params->vessel_surge_time_s);
        steering->throttle_trim =
            clamp(steering->throttle_trim + change / steady, LEAST_SPEED_TRIM, MOST_SPEED_TRIM);
    }
    /* Slowing takes the steering away with the thrust, so a turn is made first. */
    const double turning_mps =
        lesser(TURNING_THRUST * speed_mps, greater(speed_mps, params->vessel_cruise_speed_mps));
    const double steerage =
        greater(SLOWING_THRUST * steady, turning * turning_mps / params->vessel_max_speed_mps);
    return clamp(greater(steady * (1 + steering->throttle_trim) + SPEED_GAIN * shortfall, steerage),
                 0, 1);
}

struct params steering_stiffened(struct params params)
{
    params.steering_proportional = greater(params.steering_proportional, 1.8);
    params.steering_derivative = greater(params.steering_derivative, 1.6);
    params.steering_integral = lesser(params.steering_integral, 0.3);
    params.estimator_wave_filter_s = lesser(params.estimator_wave_filter_s, 0.6);
    return params;
}

/* The bow follows the helm the other way when the propeller pulls. */
static struct drive_command back(struct steering *steering, const struct params *params,
                                 const struct own_state *own, struct manoeuvre manoeuvre,
                                 double throttle)
{
    const double swing_rad = own->turn_rate_radps * handling_reaction_s(params);
    const double error_rad = angle_wrap(manoeuvre.course_rad - own->heading_rad) - swing_rad;
    steering->helm = throttle < 0 ? clamp(-error_rad / TURNING_RAD, -1, 1) : 0;
    const double wanted_mps =
        ASTERN_THRUST * manoeuvre.speed_mps + ASTERN_GAIN * (manoeuvre.speed_mps - own->speed_mps);
    return (struct drive_command){
        true, clamp(wanted_mps / params->vessel_max_speed_mps, -params->throttle_astern, 0),
        steering->helm};
}

static struct drive_command stop(struct steering *steering, const struct params *params,
                                 const struct own_state *own, double throttle)
{
    const double cruise_mps = params->vessel_cruise_speed_mps;
    const double way = own->speed_mps / (STOPPED_SHARE * cruise_mps);
    steering->helm = 0;
    /* Once begun, braking goes on to a lower speed, so that the drive does not hunt. */
    const bool has_headway = way > (throttle < 0 ? 1 : 2);
    const bool has_sternway = way < (throttle > 0 ? -0.5 : -1.5);
    const double ahead = has_sternway ? cruise_mps / params->vessel_max_speed_mps / 2 : 0;
    return (struct drive_command){true, has_headway ? -params->throttle_astern : ahead, 0};
}

struct drive_command steering_step(struct steering *steering, const struct params *params,
                                   const struct own_state *own, struct manoeuvre manoeuvre,
                                   double throttle, double step_s)
{
    if (manoeuvre.speed_mps <= 0) {
        return manoeuvre.speed_mps < 0 ? back(steering, params, own, manoeuvre, throttle)
                                       : stop(steering, params, own, throttle);
    }
    const double cruise_mps = params->vessel_cruise_speed_mps;
    const struct manoeuvre through_water = handling_through_water(params, manoeuvre, own->current);
    const struct heading_loop loop = {
        .params = params,
        .error_rad = angle_wrap(through_water.course_rad - own->heading_rad),
        .rate_radps = own->turn_rate_radps,
        .power =
            handling_helm_power(params, greater(throttle, HANDLING_LEAST_STEERAGE * cruise_mps /
                                                              params->vessel_max_speed_mps)),
        .damping = handling_yaw_damping(params, own->speed_mps),
        .bandwidth_radps = BANDWIDTH_REACTIONS / handling_reaction_s(params) *
                           clamp(throttle * params->vessel_max_speed_mps / cruise_mps,
                                 LEAST_BANDWIDTH, MOST_BANDWIDTH),
        .step_s = step_s,
    };
    const double asked = find_controller(params->steering_controller)(steering, &loop);
    const double slackened = clamp(steering->helm, asked - HELM_SLACK, asked + HELM_SLACK);
    steering->helm =
        throttle < 0
            ? 0
            : clamp(slew(steering->helm, slackened, step_s / params->vessel_helm_time_s), -1, 1);
    return (struct drive_command){
        .enabled = true,
        .throttle = throttle_for(steering, &loop, own->speed_mps, through_water.speed_mps),
        .steering = steering->helm,
    };
}
