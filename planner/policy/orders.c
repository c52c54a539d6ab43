#include "planner/policy/orders.h"

/* In the units of an action. */
#define EASY_COURSE 0.315F /* 20 degrees */
#define HARD_COURSE 0.64F  /* 60 */
#define STRAIGHT_COURSE 0.01F
#define FULL_SPEED 0.9F

static enum helm_order helm_order_of(const struct observed *seen, size_t option)
{
    if (option < OPTION_ROUTE) {
        return option == OPTION_HOLD ? HELM_CARRY_ON : HELM_STOP;
    }
    const float course = seen->options[option].course;
    if (fabsf(course) < STRAIGHT_COURSE) {
        return HELM_ROUTE;
    }
    if (fabsf(course) < EASY_COURSE) {
        return course > 0 ? HELM_EASY_STARBOARD : HELM_EASY_PORT;
    }
    if (fabsf(course) < HARD_COURSE) {
        return course > 0 ? HELM_STARBOARD : HELM_PORT;
    }
    return course > 0 ? HELM_HARD_STARBOARD : HELM_HARD_PORT;
}

/* The order that an option belongs to. */
static void classify(const struct observed *seen, size_t parts, size_t option,
                     size_t choices[ORDER_MAX_PARTS])
{
    const bool slow = option >= OPTION_ROUTE && seen->options[option].speed < FULL_SPEED;
    choices[0] = helm_order_of(seen, option);
    choices[1] = slow;
    if (parts == 1 && slow) {
        choices[0] = HELM_ORDER_COUNT + (seen->options[option].course < -STRAIGHT_COURSE);
    }
}

static void keep_cheaper(const struct observed_option **cheapest,
                         const struct observed_option *option)
{
    if (!*cheapest || option->regret < (*cheapest)->regret) {
        *cheapest = option;
    }
}

void orders_describe(const struct observed *seen, size_t parts,
                     struct observed_order orders[ORDER_CHOICES])
{
    const struct observed_option *cheapest[ORDER_CHOICES] = {0};
    for (size_t option = 0; option < LOOKAHEAD_OPTIONS; option++) {
        size_t choices[ORDER_MAX_PARTS];
        classify(seen, parts, option, choices);
        keep_cheaper(&cheapest[choices[0]], &seen->options[option]);
        if (parts > 1) {
            keep_cheaper(&cheapest[HELM_ORDER_COUNT + choices[1]], &seen->options[option]);
        }
    }
    /* A group is empty only if the situation holds a NaN. */
    for (size_t choice = 0; choice < ORDER_CHOICES; choice++) {
        orders[choice] = (struct observed_order){cheapest[choice] ? *cheapest[choice]
                                                                  : seen->options[OPTION_STOP],
                                                 parts > 1 && choice >= HELM_ORDER_COUNT};
    }
}

static double gap(const struct observed_option *option, const float action[ACTION_SIZE])
{
    return square(option->course - action[ACTION_COURSE]) +
           square(option->speed - action[ACTION_SPEED]);
}

void orders_from_action(const struct observed *seen, size_t parts, const float action[ACTION_SIZE],
                        float *choices)
{
    /* On the route, to carry on is the same as to follow it, and is called the latter. */
    size_t nearest = OPTION_ROUTE;
    for (size_t option = 0; option < LOOKAHEAD_OPTIONS; option++) {
        if (gap(&seen->options[option], action) < gap(&seen->options[nearest], action)) {
            nearest = option;
        }
    }
    size_t order[ORDER_MAX_PARTS];
    classify(seen, parts, nearest, order);
    choices[0] = (float)order[0];
    if (parts > 1) {
        choices[1] = (float)order[1];
    }
}

void orders_to_action(const struct observed *seen, size_t parts, const float *choices,
                      float action[ACTION_SIZE])
{
    const struct observed_option *cheapest = NULL;
    for (size_t option = 0; option < LOOKAHEAD_OPTIONS; option++) {
        size_t order[ORDER_MAX_PARTS];
        classify(seen, parts, option, order);
        /* To carry on or to stop settles the speed too. */
        if (order[0] == (size_t)choices[0] &&
            (parts == 1 || option < OPTION_ROUTE || order[1] == (size_t)choices[1])) {
            keep_cheaper(&cheapest, &seen->options[option]);
        }
    }
    action[ACTION_COURSE] = cheapest ? cheapest->course : NAN;
    action[ACTION_SPEED] = cheapest ? cheapest->speed : NAN;
}
