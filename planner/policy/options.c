#include "planner/policy/options.h"

#include <assert.h>

#define HELD_S 40.0 /* long enough to step a passing distance or two aside */

static double cost_s(const struct options *options, size_t index)
{
    return options->items[index].price.total_s + options->items[index].change_s;
}

void options_open(struct options *options, const struct rollout *rollout,
                  const struct scorer *scorer)
{
    options->rollout = rollout;
    options->scorer = scorer;
    options->count = OPTIONS_SHORTLISTED;
    options->items[OPTION_HOLD] = rollout->shortlist.held;
    options->items[OPTION_ROUTE] = rollout->shortlist.route;
    options->items[OPTION_FOUND] = rollout->shortlist.best;
    options->cheapest = options_identity(options, OPTION_FOUND);
}

size_t options_add(struct options *options, struct manoeuvre manoeuvre)
{
    assert(options->count < OPTIONS_MAX);
    const size_t index = options->count++;
    const struct plan plan = plan_of_manoeuvre(options->scorer->situation, manoeuvre, HELD_S);
    options->items[index] = rollout_appraise(options->rollout, options->scorer, &plan);
    if (cost_s(options, index) < cost_s(options, options->cheapest)) {
        options->cheapest = index;
    }
    return index;
}

size_t options_identity(const struct options *options, size_t index)
{
    const struct candidate *option = &options->items[index];
    if (index >= OPTIONS_SHORTLISTED) {
        return index;
    }
    if (option->plan.count == 0) {
        return OPTION_ROUTE;
    }
    return option->change_s == 0 ? OPTION_HOLD : index;
}

double options_regret_s(const struct options *options, size_t index)
{
    return cost_s(options, index) - cost_s(options, options->cheapest);
}
