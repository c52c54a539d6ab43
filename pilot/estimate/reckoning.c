#include "pilot/estimate/reckoning.h"

/* Standard deviations. A wander is over one second. */
#define LEAST_VELOCITY_MPS 0.07
#define SURPRISE_MEMORY 0.05  /* of each new one */
#define SURPRISE_DISTRUST 3.0 /* a wave outlasts several fixes, so they are not independent */
#define WANDER_M 0.04
#define UNKNOWN_CURRENT_MPS 0.5
#define UNKNOWN_SPEED_MPS 4.0
#define SPEED_WANDER_MPS 0.03
#define THRUST_ERROR_SHARE 0.1
#define MODEL_ERROR_SHARE 0.15 /* of an acceleration */

/* The current includes whatever leeway no anemometer explains, which is greatest at rest. */
#define CURRENT_WANDER_MPS 0.006
#define RESTING_WANDER_MPS 0.012

#define SLIDE_MPS 0.03
#define SLIDE_S 8.0
#define SWAY_ERROR_SHARE 0.3
#define SHOVE_SHARE 0.1 /* of the present thrust, and half as much of that at cruise */
#define SHOVE_S 60.0

#define RELEARNING_S 2000.0 /* in which a lesson may change by its first doubt */
#define ACCELERATION_S 0.3

/* What is learned: how far it may be from the model at first, and at most. */
static const struct {
    size_t index;
    double doubt;
    double most;
    bool of_instrument;
} lessons[] = {
    {RECKONING_THRUST, 0.3, 1.2, false},
    {RECKONING_EXPONENT, 0.25, 0.7, false},
    {RECKONING_COMPASS, 1 * DEGREE_RAD, 12 * DEGREE_RAD, true},
    {RECKONING_COMPASS_SINE, 1.5 * DEGREE_RAD, 8 * DEGREE_RAD, true},
    {RECKONING_COMPASS_COSINE, 1.5 * DEGREE_RAD, 8 * DEGREE_RAD, true},
    {RECKONING_LATENESS, 0.25, 1.5, true},
};

void reckoning_init(struct reckoning *reckoning)
{
    *reckoning = (struct reckoning){.ahead = {0, 1}};
    for (size_t lesson = 0; lesson < COUNT_OF(lessons); lesson++) {
        kalman_doubt(&reckoning->kalman, lessons[lesson].index, lessons[lesson].doubt);
    }
}

void reckoning_change_instrument(struct reckoning *reckoning)
{
    for (size_t lesson = 0; lesson < COUNT_OF(lessons); lesson++) {
        if (lessons[lesson].of_instrument) {
            reckoning->kalman.state[lessons[lesson].index] = 0;
            kalman_doubt(&reckoning->kalman, lessons[lesson].index, lessons[lesson].doubt);
        }
    }
}

static void doubt_current(struct kalman *kalman)
{
    kalman_doubt(kalman, RECKONING_CURRENT_EAST, UNKNOWN_CURRENT_MPS);
    kalman_doubt(kalman, RECKONING_CURRENT_NORTH, UNKNOWN_CURRENT_MPS);
}

void reckoning_restart(struct reckoning *reckoning, struct vec2 position, double accuracy_m)
{
    struct kalman *kalman = &reckoning->kalman;
    kalman->state[RECKONING_EAST] = position.x;
    kalman->state[RECKONING_NORTH] = position.y;
    kalman_doubt(kalman, RECKONING_EAST, accuracy_m);
    kalman_doubt(kalman, RECKONING_NORTH, accuracy_m);
    kalman_doubt(kalman, RECKONING_SURGE, UNKNOWN_SPEED_MPS);
    doubt_current(kalman);
}

struct vec2 reckoning_position(const struct reckoning *reckoning)
{
    const double *state = reckoning->kalman.state;
    return (struct vec2){state[RECKONING_EAST], state[RECKONING_NORTH]};
}

double reckoning_error_m(const struct reckoning *reckoning)
{
    const struct kalman *kalman = &reckoning->kalman;
    return sqrt(greater(kalman->covariance[RECKONING_EAST][RECKONING_EAST],
                        kalman->covariance[RECKONING_NORTH][RECKONING_NORTH]));
}

struct vec2 reckoning_drift(const struct reckoning *reckoning)
{
    const double *state = reckoning->kalman.state;
    return vec2_add((struct vec2){state[RECKONING_CURRENT_EAST], state[RECKONING_CURRENT_NORTH]},
                    reckoning->leeway);
}

static struct vec2 through_water(const struct reckoning *reckoning, struct vec2 ahead)
{
    const double *state = reckoning->kalman.state;
    return vec2_along(vec2_scale(ahead, state[RECKONING_SURGE]), vec2_starboard(ahead),
                      reckoning->sway_mps + state[RECKONING_SLIDE]);
}

struct vec2 reckoning_velocity(const struct reckoning *reckoning, struct vec2 ahead)
{
    return vec2_add(reckoning_drift(reckoning), through_water(reckoning, ahead));
}

double reckoning_compass_error_rad(const struct reckoning *reckoning, double compass_rad)
{
    const double *state = reckoning->kalman.state;
    return state[RECKONING_COMPASS] + state[RECKONING_COMPASS_SINE] * sin(compass_rad) +
           state[RECKONING_COMPASS_COSINE] * cos(compass_rad);
}

/* The curve swings about the cruising throttle, so that its two lessons do not undo each other. */
void reckoning_correct_model(const struct reckoning *reckoning, struct vessel *vessel)
{
    const double *state = reckoning->kalman.state;
    struct engine *engine = &vessel->engine;
    const double steepening = exp(state[RECKONING_EXPONENT]);
    const double scale = exp(state[RECKONING_THRUST]);
    engine->full_thrust = scale * pow(engine->full_thrust, steepening);
    engine->idle_thrust = lesser(engine->idle_thrust, engine->full_thrust / 2);
    engine_shape_curve(engine, engine->exponent * steepening);
}

/* How the velocity along a unit axis depends on each state. */
static void velocity_slopes(const struct reckoning *reckoning, struct vec2 axis,
                            double slopes[KALMAN_STATES])
{
    const struct vec2 ahead = reckoning->ahead;
    const double swing_mps = -vec2_dot(vec2_starboard(through_water(reckoning, ahead)), axis);
    slopes[RECKONING_CURRENT_EAST] = axis.x;
    slopes[RECKONING_CURRENT_NORTH] = axis.y;
    slopes[RECKONING_SURGE] = vec2_dot(ahead, axis);
    slopes[RECKONING_SLIDE] = vec2_dot(vec2_starboard(ahead), axis);
    slopes[RECKONING_COMPASS] = swing_mps;
    slopes[RECKONING_COMPASS_SINE] = swing_mps * ahead.x;
    slopes[RECKONING_COMPASS_COSINE] = swing_mps * ahead.y;
}

static const struct vec2 axes[] = {[RECKONING_EAST] = {1, 0}, [RECKONING_NORTH] = {0, 1}};

static void predict_position(struct reckoning *reckoning, struct vec2 velocity, double step_s)
{
    struct kalman *kalman = &reckoning->kalman;
    for (size_t axis = 0; axis < COUNT_OF(axes); axis++) {
        double slopes[KALMAN_STATES] = {0};
        velocity_slopes(reckoning, axes[axis], slopes);
        for (size_t from = 0; from < KALMAN_STATES; from++) {
            if (slopes[from] != 0) {
                kalman_couple(kalman, axis, from, slopes[from] * step_s);
            }
        }
        kalman->state[axis] += vec2_dot(velocity, axes[axis]) * step_s;
        kalman_wander(kalman, axis, WANDER_M + reckoning->surprise_mps / 2, step_s);
    }
}

static void predict_surge(struct kalman *kalman, const struct motion_step *step)
{
    const struct vessel *vessel = step->vessel;
    const double surge_mps = step->motion->surge_mps;
    const double thrust = step->push.ahead;
    const double slowing = vessel->acceleration_mps2 * vessel_drag_slope(vessel, surge_mps);
    const double gain_mps = vessel->acceleration_mps2 * step->step_s / (1 + slowing * step->step_s);
    kalman_couple(kalman, RECKONING_SURGE, RECKONING_SURGE, 1 / (1 + slowing * step->step_s) - 1);
    kalman_couple(kalman, RECKONING_SURGE, RECKONING_SHOVE, gain_mps);
    /* The idle thrust is known from the idle speed, whatever the curve above it. */
    const double above_idle = thrust - vessel->engine.idle_thrust;
    if (above_idle > 1e-3) {
        kalman_couple(kalman, RECKONING_SURGE, RECKONING_THRUST, gain_mps * above_idle);
        kalman_couple(kalman, RECKONING_SURGE, RECKONING_EXPONENT,
                      gain_mps * above_idle * (log(thrust) - kalman->state[RECKONING_THRUST]));
    }
    const double change_mps2 = fabs(surge_mps - kalman->state[RECKONING_SURGE]) / step->step_s;
    kalman_wander(kalman, RECKONING_SURGE,
                  SPEED_WANDER_MPS + MODEL_ERROR_SHARE * change_mps2 +
                      THRUST_ERROR_SHARE * vessel->acceleration_mps2 * fabs(thrust),
                  step->step_s);
    kalman->state[RECKONING_SURGE] = surge_mps;
    kalman_fade(kalman, RECKONING_SHOVE, SHOVE_SHARE * (0.5 + fabs(thrust)), SHOVE_S, step->step_s);
}

static void predict_surroundings(struct reckoning *reckoning, const struct motion_step *step)
{
    struct kalman *kalman = &reckoning->kalman;
    const double resting = 1 / (1 + square(3 * step->motion->surge_mps / step->vessel->cruise_mps));
    for (size_t axis = 0; axis < COUNT_OF(axes); axis++) {
        kalman_wander(kalman, RECKONING_CURRENT_EAST + axis,
                      CURRENT_WANDER_MPS + resting * RESTING_WANDER_MPS, step->step_s);
    }
    kalman_fade(kalman, RECKONING_SLIDE, SLIDE_MPS, SLIDE_S, step->step_s);
    kalman_wander(kalman, RECKONING_SLIDE, SWAY_ERROR_SHARE * fabs(reckoning->sway_mps),
                  step->step_s);
    for (size_t lesson = 0; lesson < COUNT_OF(lessons); lesson++) {
        const size_t index = lessons[lesson].index;
        const double room = square(lessons[lesson].doubt) - kalman->covariance[index][index];
        kalman_wander(kalman, index, sqrt(greater(room, 0) / RELEARNING_S), step->step_s);
        kalman_bound(kalman, index, lessons[lesson].most);
    }
}

void reckoning_predict(struct reckoning *reckoning, const struct motion_step *step,
                       double compass_rad, struct vec2 wind)
{
    const double step_s = step->step_s;
    const struct vec2 before = reckoning_velocity(reckoning, reckoning->ahead);
    reckoning->ahead =
        vec2_polar(compass_rad - reckoning_compass_error_rad(reckoning, compass_rad), 1);
    reckoning->sway_mps = step->motion->sway_mps;
    reckoning->leeway =
        vessel_leeway(step->vessel, wind, reckoning->ahead, step->motion->surge_mps);
    predict_surge(&reckoning->kalman, step);
    predict_surroundings(reckoning, step);
    /* At a berth the boat shows no current, and must not be sure of that when it casts off. */
    if (!step->driven) {
        doubt_current(&reckoning->kalman);
    }
    const struct vec2 after = reckoning_velocity(reckoning, reckoning->ahead);
    predict_position(reckoning, vec2_scale(vec2_add(before, after), 0.5), step_s);
    reckoning->acceleration =
        vec2_scale(vec2_along(vec2_sub(after, before), reckoning->acceleration, ACCELERATION_S),
                   1 / (ACCELERATION_S + step_s));
}

static double lateness_s(const struct reckoning *reckoning, double delay_s)
{
    return delay_s + reckoning->kalman.state[RECKONING_LATENESS];
}

static struct vec2 velocity_ago(const struct reckoning *reckoning, double ago_s)
{
    return vec2_along(reckoning_velocity(reckoning, reckoning->ahead), reckoning->acceleration,
                      -ago_s);
}

struct vec2 reckoning_expected_fix(const struct reckoning *reckoning, double delay_s)
{
    const double ago_s = lateness_s(reckoning, delay_s);
    return vec2_along(reckoning_position(reckoning), velocity_ago(reckoning, ago_s / 2), -ago_s);
}

void reckoning_take_position(struct reckoning *reckoning, struct vec2 position, double accuracy_m,
                             double delay_s)
{
    for (size_t axis = 0; axis < COUNT_OF(axes); axis++) {
        const double ago_s = lateness_s(reckoning, delay_s);
        double slopes[KALMAN_STATES] = {0};
        velocity_slopes(reckoning, vec2_scale(axes[axis], -ago_s), slopes);
        slopes[axis] = 1;
        slopes[RECKONING_LATENESS] = -vec2_dot(velocity_ago(reckoning, ago_s), axes[axis]);
        const struct vec2 surprise = vec2_sub(position, reckoning_expected_fix(reckoning, delay_s));
        kalman_measure(&reckoning->kalman, slopes, vec2_dot(surprise, axes[axis]), accuracy_m);
    }
}

/* Waves move the antenna in ways that no model foresees. The more they have lately surprised the
 * filter, the less it makes of each velocity. */
void reckoning_take_velocity(struct reckoning *reckoning, struct vec2 velocity, double delay_s)
{
    const double surprise_mps =
        vec2_distance(velocity, velocity_ago(reckoning, lateness_s(reckoning, delay_s))) / M_SQRT2;
    reckoning->surprise_mps =
        sqrt(square(reckoning->surprise_mps) +
             SURPRISE_MEMORY * (square(surprise_mps) - square(reckoning->surprise_mps)));
    for (size_t axis = 0; axis < COUNT_OF(axes); axis++) {
        double slopes[KALMAN_STATES] = {0};
        velocity_slopes(reckoning, axes[axis], slopes);
        slopes[RECKONING_LATENESS] = -vec2_dot(reckoning->acceleration, axes[axis]);
        const struct vec2 expected = velocity_ago(reckoning, lateness_s(reckoning, delay_s));
        kalman_measure(&reckoning->kalman, slopes,
                       vec2_dot(vec2_sub(velocity, expected), axes[axis]),
                       greater(LEAST_VELOCITY_MPS, SURPRISE_DISTRUST * reckoning->surprise_mps));
    }
}
