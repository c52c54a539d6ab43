#include "planner/vessel/engine.h"

#include "common/units.h"

/* A drive rounds its throttle, so one that selects a gear stands this far clear of neutral. */
#define IN_GEAR_MARGIN 0.004
#define SURE_MARGIN 0.025
#define WIDEST_DEAD_BAND 0.11 /* of the usual electronic controls */

void engine_shape_curve(struct engine *engine, double exponent)
{
    engine->exponent = exponent;
    engine->idle_share = pow(engine->idle_thrust / engine->full_thrust, 1 / exponent);
}

static double full_thrust(const struct engine *engine, double direction)
{
    return engine->full_thrust * (direction < 0 ? -engine->astern_share : 1);
}

double engine_thrust(const struct engine *engine, double throttle)
{
    const double travel = (lesser(fabs(throttle), 1) - engine->dead_band) / (1 - engine->dead_band);
    if (travel <= 0) {
        return 0;
    }
    return full_thrust(engine, throttle) *
           pow(engine->idle_share + (1 - engine->idle_share) * travel, engine->exponent);
}

double engine_throttle(const struct engine *engine, double thrust)
{
    if (thrust == 0) {
        return 0;
    }
    const double share = pow(thrust / full_thrust(engine, thrust), 1 / engine->exponent);
    const double travel = clamp((share - engine->idle_share) / (1 - engine->idle_share),
                                engine_has_gearbox(engine) ? IN_GEAR_MARGIN : 0, 1);
    return copysign(engine->dead_band + (1 - engine->dead_band) * travel, thrust);
}

double engine_sure_throttle(const struct engine *engine)
{
    return greater(engine->dead_band + SURE_MARGIN, WIDEST_DEAD_BAND);
}

void engine_predict(const struct engine *engine, struct engine_state *state, double throttle,
                    double step_s)
{
    const int gear = (throttle > engine->dead_band) - (throttle < -engine->dead_band);
    if (gear != state->gear) {
        state->gear = gear;
        state->shifting_s = engine->shift_s;
    }
    const double driving_s = clamp(step_s - state->shifting_s, 0, step_s);
    const double wanted = engine_thrust(engine, throttle) * driving_s / step_s;
    state->shifting_s = greater(state->shifting_s - step_s, 0);
    state->thrust += (wanted - state->thrust) * lesser(step_s / (engine->lag_s + step_s / 2), 1);
}
