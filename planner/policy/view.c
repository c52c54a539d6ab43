#include "planner/policy/view.h"

const float *view_open(struct view *view, enum method method, const struct rollout *rollout,
                       const struct scorer *scorer, bool boat_frame)
{
    struct view_input *input = &view->input.named;
    struct options *options = &view->options;
    view->method = method;
    options_open(options, rollout, scorer);
    if (method == METHOD_DDPG) {
        for (size_t index = 0; index < OPTIONS_SHORTLISTED; index++) {
            input->options[index] = observation_of_option(options, index);
        }
    } else {
        orders_offer(options);
        orders_describe(options, method_spaces(method)->action_size, input->orders);
    }
    if (method == METHOD_D3QN) {
        sensors_scan(scorer->situation, input->scan);
        sensors_picture(scorer->situation, input->picture);
    } else if (method == METHOD_PPO) {
        sensors_hits(scorer->situation, input->hits);
    }
    input->boat = observation_of_boat(options, boat_frame);
    return view->input.values;
}

size_t view_decode(struct view *view, const float *action)
{
    const struct spaces *spaces = method_spaces(view->method);
    return spaces_are_discrete(spaces) ? orders_decode(&view->options, spaces->action_size, action)
                                       : action_decode(&view->options, action);
}

void view_encode(const struct view *view, size_t index, float *action)
{
    const struct spaces *spaces = method_spaces(view->method);
    if (spaces_are_discrete(spaces)) {
        orders_encode(&view->options, spaces->action_size, index, action);
    } else {
        action_encode(&view->options, index, action);
    }
}

void view_adopt(const struct view *view, size_t index, struct rollout *rollout,
                struct sailed_plan *sailed)
{
    const struct options *options = &view->options;
    if (options_identity(options, index) != options_identity(options, OPTION_FOUND)) {
        rollout_adopt(rollout, options->scorer, options->items[index].plan, sailed);
    }
}
