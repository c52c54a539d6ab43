#include "pilot/control/throttle.h"

#include "common/units.h"

static void set(struct throttle *throttle, double value, double step_s)
{
    throttle->rested_s = throttle->value == 0 && value == 0 ? throttle->rested_s + step_s : 0;
    throttle->direction = value == 0 ? throttle->direction : copysign(1, value);
    throttle->value = value;
}

double throttle_move(struct throttle *throttle, const struct params *params, double wanted,
                     double step_s)
{
    const bool reverses = wanted * throttle->direction < 0;
    const bool must_rest =
        reverses && (throttle->value != 0 || throttle->rested_s < params->throttle_dwell_s);
    set(throttle, slew(throttle->value, must_rest ? 0 : wanted, step_s / params->throttle_slew_s),
        step_s);
    return throttle->value;
}

void throttle_cut(struct throttle *throttle, double step_s)
{
    set(throttle, 0, step_s);
}
