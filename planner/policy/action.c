#include "planner/policy/action.h"

#include "learner/network/spaces.h"
#include "planner/avoid/avoider.h"

/* The alteration is a hyperbolic sine of the action: 7 degrees at 0.13, and 50 at 0.58. */
#define COURSE_CURVE 3.0

void action_encode(const struct options *options, size_t index, float action[ACTION_SIZE])
{
    const struct guidance *guidance = &options->scorer->situation->guidance;
    const struct manoeuvre first = options->items[index].first;
    const double alteration_rad = angle_wrap(first.course_rad - guidance->wanted.course_rad);
    action[ACTION_COURSE] =
        (float)(asinh(alteration_rad * (sinh(COURSE_CURVE) / M_PI)) / COURSE_CURVE);
    action[ACTION_SPEED] = (float)clamp(
        (first.speed_mps - guidance->wanted.speed_mps) / guidance->top_speed_mps, -1, 1);
    for (size_t option = 0; option < OPTIONS_SHORTLISTED; option++) {
        action[ACTION_VOTES + option] = option == options_identity(options, index);
    }
}

static struct manoeuvre manoeuvre_of(const struct guidance *guidance, const float *action)
{
    const double alteration_rad =
        M_PI * sinh(COURSE_CURVE * action[ACTION_COURSE]) / sinh(COURSE_CURVE);
    const double speed_mps =
        guidance->wanted.speed_mps + action[ACTION_SPEED] * guidance->top_speed_mps;
    return (struct manoeuvre){angle_wrap(guidance->wanted.course_rad + alteration_rad),
                              clamp(speed_mps, 0, guidance->fastest_mps)};
}

size_t action_decode(struct options *options, const float action[ACTION_SIZE])
{
    const struct guidance *guidance = &options->scorer->situation->guidance;
    const size_t elected = spaces_best_choice(action + ACTION_VOTES, OPTIONS_SHORTLISTED);
    const struct manoeuvre asked = manoeuvre_of(guidance, action);
    if (!avoider_differ(guidance, asked, options->items[elected].first)) {
        return elected;
    }
    const size_t own = options_add(options, asked);
    return options_regret_s(options, own) < options_regret_s(options, elected) ? own : elected;
}
