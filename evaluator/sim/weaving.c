#include "evaluator/sim/weaving.h"

#include "common/units.h"

/* Three swings within this are too quick for another skipper to tell what the boat means to do. */
#define SOON_S 40.0

struct weaving weaving_start(double value, double least_swing)
{
    return (struct weaving){least_swing, value, value, 0, {-INFINITY, -INFINITY}};
}

bool weaving_watch(struct weaving *weaving, double value, double time_s)
{
    weaving->low = lesser(weaving->low, value);
    weaving->high = greater(weaving->high, value);
    const bool up = weaving->direction <= 0 && value - weaving->low >= weaving->least_swing;
    const bool down = weaving->direction >= 0 && weaving->high - value >= weaving->least_swing;
    if (!up && !down) {
        return false;
    }
    const bool soon = time_s - weaving->swung_s[0] <= SOON_S;
    *weaving = (struct weaving){
        weaving->least_swing, value, value, up ? 1 : -1, {weaving->swung_s[1], time_s}};
    return soon;
}
