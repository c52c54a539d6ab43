#include "pilot/estimate/position.h"

#include <string.h>

#include "planner/avoid/handling.h"

/* Standard deviations: of the measurements, and of each state's wander in one second. */
#define FIX_M 2.0
#define FIX_VELOCITY_MPS 0.5
#define WANDER_M 0.3
#define WANDER_CURRENT_MPS 0.02
#define WANDER_SPEED_MPS 0.12
#define SKID_WANDER_M 1.2
#define SKID_MPS 2.0
#define UNKNOWN_CURRENT_MPS 0.5
#define UNKNOWN_SPEED_MPS 4.0

/* The model's pull on the speed is trusted little, or a tired motor would pass for a current. */
#define SPEED_MODEL_TRUST 0.2

/* A receiver's error changes slowly, so from one fix to the next it is far smaller than FIX_M. */
#define JUMP_M 6.0
#define JUMP_PATIENCE_S 8.0
#define FASTEST_MPS 60.0

/* A receiver may step aside and back. One that jumps again and again is repeating an old fix or
 * talking nonsense, and counts as lost until it has settled. */
#define MOST_JUMPS 2
#define SETTLED_S 20.0

typedef double row[POSITION_STATES];

void position_init(struct position_filter *filter)
{
    *filter = (struct position_filter){.ahead = {0, 1},
                                       .believed_s = -INFINITY,
                                       .trusted_s = -INFINITY,
                                       .jumped_s = -INFINITY,
                                       .rejected_s = NAN};
}

struct vec2 position_point(const struct position_filter *filter)
{
    return (struct vec2){filter->state[POSITION_EAST], filter->state[POSITION_NORTH]};
}

struct vec2 position_current(const struct position_filter *filter)
{
    return (struct vec2){filter->state[POSITION_CURRENT_EAST],
                         filter->state[POSITION_CURRENT_NORTH]};
}

struct vec2 position_velocity(const struct position_filter *filter)
{
    return vec2_along(position_current(filter), filter->ahead, filter->state[POSITION_SPEED]);
}

double position_error_m(const struct position_filter *filter)
{
    return sqrt(greater(filter->covariance[POSITION_EAST][POSITION_EAST],
                        filter->covariance[POSITION_NORTH][POSITION_NORTH]));
}

/* Applies the model's Jacobian to a vector of states. */
static void advance(double *vector, size_t stride, struct vec2 ahead, double speed_kept,
                    double step_s)
{
    const double speed = vector[POSITION_SPEED * stride];
    vector[POSITION_EAST * stride] +=
        step_s * (vector[POSITION_CURRENT_EAST * stride] + ahead.x * speed);
    vector[POSITION_NORTH * stride] +=
        step_s * (vector[POSITION_CURRENT_NORTH * stride] + ahead.y * speed);
    vector[POSITION_SPEED * stride] = speed * speed_kept;
}

void position_predict(struct position_filter *filter, const struct params *params,
                      double heading_rad, double turn_rate_radps, double throttle, double step_s)
{
    filter->ahead = vec2_polar(heading_rad, 1);
    filter->turning = lesser(fabs(turn_rate_radps) * params->vessel_turning_radius_m /
                                 params->vessel_cruise_speed_mps,
                             1);
    if (!filter->started) {
        return;
    }
    advance(filter->state, 1, filter->ahead, 1, step_s);
    /* Drag stiffens with speed. By its steepest slope on the way, no step can overshoot. */
    const double speed_mps = filter->state[POSITION_SPEED];
    const double fastest_mps =
        greater(fabs(speed_mps), fabs(throttle) * params->vessel_max_speed_mps);
    filter->state[POSITION_SPEED] += step_s *
                                     handling_acceleration_mps2(params, speed_mps, throttle) /
                                     greater(1 + step_s / params->vessel_surge_time_s,
                                             step_s * handling_surge_damping(params, fastest_mps));

    const double speed_kept = 1 / (1 + SPEED_MODEL_TRUST * step_s / params->vessel_surge_time_s);
    double *matrix = (double *)filter->covariance;
    for (size_t column = 0; column < POSITION_STATES; column++) {
        advance(matrix + column, POSITION_STATES, filter->ahead, speed_kept, step_s);
    }
    const double wander_m = WANDER_M + SKID_WANDER_M * filter->turning;
    const row wander = {wander_m, wander_m, WANDER_CURRENT_MPS, WANDER_CURRENT_MPS,
                        WANDER_SPEED_MPS};
    for (size_t index = 0; index < POSITION_STATES; index++) {
        advance(filter->covariance[index], 1, filter->ahead, speed_kept, step_s);
        filter->covariance[index][index] += square(wander[index]) * step_s;
    }
}

/* Corrects the state by one measurement of a weighted sum of it. */
static void measure(struct position_filter *filter, const row weights, double value,
                    double deviation)
{
    row spread = {0};
    double variance = square(deviation);
    for (size_t i = 0; i < POSITION_STATES; i++) {
        for (size_t j = 0; j < POSITION_STATES; j++) {
            spread[i] += filter->covariance[i][j] * weights[j];
        }
        variance += weights[i] * spread[i];
        value -= weights[i] * filter->state[i];
    }
    const double inverse = 1 / variance;
    for (size_t i = 0; i < POSITION_STATES; i++) {
        filter->state[i] += spread[i] * value * inverse;
        for (size_t j = 0; j < POSITION_STATES; j++) {
            filter->covariance[i][j] -= spread[i] * spread[j] * inverse;
        }
    }
}

static void restart(struct position_filter *filter, struct vec2 position)
{
    const row deviations = {FIX_M, FIX_M, UNKNOWN_CURRENT_MPS, UNKNOWN_CURRENT_MPS,
                            UNKNOWN_SPEED_MPS};
    memset(filter->covariance, 0, sizeof filter->covariance);
    for (size_t index = 0; index < POSITION_STATES; index++) {
        filter->covariance[index][index] = square(deviations[index]);
    }
    filter->state[POSITION_EAST] = position.x;
    filter->state[POSITION_NORTH] = position.y;
    filter->started = true;
}

/* Whether to believe a fix; the filter starts again from one that it cannot explain. */
static bool admit(struct position_filter *filter, const struct plane_fix *fix,
                  struct events *events)
{
    const double jump_m = vec2_distance(fix->position, position_point(filter));
    if (filter->started && jump_m < JUMP_M + 2 * position_error_m(filter)) {
        return true;
    }
    const bool after_outage =
        isnan(filter->rejected_s) && fix->time_s - filter->believed_s > JUMP_PATIENCE_S;
    if (filter->started && !fix->switched && !after_outage) {
        if (isnan(filter->rejected_s)) {
            filter->rejected_s = fix->time_s;
            events_add(events, EVENT_WARNING, "position", "rejected a fix that jumped %.0f m",
                       jump_m);
        }
        if (fix->time_s - filter->rejected_s < JUMP_PATIENCE_S) {
            return false;
        }
        events_add(events, EVENT_WARNING, "position",
                   "the fixes have stayed %.0f m from the dead reckoning; following them", jump_m);
        filter->jumps = fix->time_s - filter->jumped_s < SETTLED_S ? filter->jumps + 1 : 1;
        filter->jumped_s = fix->time_s;
    }
    restart(filter, fix->position);
    return true;
}

void position_take(struct position_filter *filter, const struct plane_fix *fix,
                   struct events *events)
{
    if (admit(filter, fix, events)) {
        measure(filter, (row){[POSITION_EAST] = 1}, fix->position.x, FIX_M);
        measure(filter, (row){[POSITION_NORTH] = 1}, fix->position.y, FIX_M);
        filter->believed_s = fix->time_s;
        filter->rejected_s = NAN;
        if (filter->jumps <= MOST_JUMPS || fix->time_s - filter->jumped_s >= SETTLED_S) {
            filter->trusted_s = fix->time_s;
        }
    }
    /* A receiver finds its velocity by Doppler shift, which a jump in position leaves alone. */
    if (vec2_length(fix->velocity) < FASTEST_MPS) {
        const double deviation_mps = FIX_VELOCITY_MPS + SKID_MPS * filter->turning;
        measure(filter, (row){[POSITION_CURRENT_EAST] = 1, [POSITION_SPEED] = filter->ahead.x},
                fix->velocity.x, deviation_mps);
        measure(filter, (row){[POSITION_CURRENT_NORTH] = 1, [POSITION_SPEED] = filter->ahead.y},
                fix->velocity.y, deviation_mps);
    }
}
