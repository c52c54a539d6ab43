#include "planner/policy/orders.h"

#include <assert.h>

#include "planner/avoid/avoider.h"

#define WIDEST_EASY_RAD (20 * DEGREE_RAD)
#define WIDEST_PLAIN_RAD (60 * DEGREE_RAD)
#define SLOW_SHARE 0.5

/* By helm order, from HELM_ROUTE. */
static const double alterations_rad[] = {0,
                                         ORDER_EASY_RAD,
                                         -ORDER_EASY_RAD,
                                         ORDER_PLAIN_RAD,
                                         -ORDER_PLAIN_RAD,
                                         ORDER_HARD_RAD,
                                         -ORDER_HARD_RAD};

/* The options that are offered: the stop, each alteration but the route's at full speed, and each
 * at slow speed. */
#define OPTION_STOP OPTIONS_SHORTLISTED
static_assert(OPTION_STOP + 2 * COUNT_OF(alterations_rad) == OPTIONS_MAX, "each has its place");

struct helm_and_speed {
    enum helm_order helm;
    bool slow;
};

void orders_offer(struct options *options)
{
    const struct situation *situation = options->scorer->situation;
    const struct manoeuvre wanted = situation->guidance.wanted;
    options_add(options, (struct manoeuvre){situation->own.heading_rad, 0});
    for (size_t place = 1; place < 2 * COUNT_OF(alterations_rad); place++) {
        const bool slow = place >= COUNT_OF(alterations_rad);
        options_add(options,
                    (struct manoeuvre){wanted.course_rad +
                                           alterations_rad[place % COUNT_OF(alterations_rad)],
                                       wanted.speed_mps * (slow ? SLOW_SHARE : 1)});
    }
}

/* A plan that the search has found goes by what it steers first. */
static struct helm_and_speed order_of_found(const struct options *options)
{
    const struct guidance *guidance = &options->scorer->situation->guidance;
    const struct manoeuvre first = options->items[OPTION_FOUND].first;
    const struct candidate *held = &options->items[OPTION_HOLD];
    if (held->plan.count > 0 && !avoider_differ(guidance, first, held->first)) {
        return (struct helm_and_speed){HELM_CARRY_ON, false};
    }
    if (first.speed_mps <= 0) {
        return (struct helm_and_speed){HELM_STOP, false};
    }
    const double alteration_rad = angle_wrap(first.course_rad - guidance->wanted.course_rad);
    const double size_rad = fabs(alteration_rad);
    const enum helm_order starboard = size_rad < WIDEST_EASY_RAD    ? HELM_EASY_STARBOARD
                                      : size_rad < WIDEST_PLAIN_RAD ? HELM_STARBOARD
                                                                    : HELM_HARD_STARBOARD;
    return (struct helm_and_speed){
        size_rad < AVOIDER_DEPARTURE_RAD ? HELM_ROUTE : starboard + (alteration_rad < 0),
        first.speed_mps < (1 - AVOIDER_DEPARTURE_SPEED_SHARE) * guidance->wanted.speed_mps};
}

static struct helm_and_speed order_of(const struct options *options, size_t index)
{
    switch (index == OPTION_HOLD ? index : options_identity(options, index)) {
    case OPTION_HOLD:
        return (struct helm_and_speed){HELM_CARRY_ON, false};
    case OPTION_ROUTE:
        return (struct helm_and_speed){HELM_ROUTE, false};
    case OPTION_FOUND:
        return order_of_found(options);
    case OPTION_STOP:
        return (struct helm_and_speed){HELM_STOP, false};
    default: {
        const size_t place = index - OPTION_STOP;
        return (struct helm_and_speed){HELM_ROUTE + place % COUNT_OF(alterations_rad),
                                       place >= COUNT_OF(alterations_rad)};
    }
    }
}

static void classify(const struct options *options, size_t parts, size_t index,
                     size_t choices[ORDER_MAX_PARTS])
{
    const struct helm_and_speed order = order_of(options, index);
    const bool to_port =
        order.helm == HELM_EASY_PORT || order.helm == HELM_PORT || order.helm == HELM_HARD_PORT;
    choices[0] = parts == 1 && order.slow ? (size_t)HELM_ORDER_COUNT + to_port : order.helm;
    choices[1] = order.slow;
}

/* OPTIONS_MAX stands for none yet. */
static void keep_cheaper(const struct options *options, size_t *cheapest, size_t index)
{
    if (*cheapest == OPTIONS_MAX ||
        options_regret_s(options, index) < options_regret_s(options, *cheapest)) {
        *cheapest = index;
    }
}

void orders_describe(const struct options *options, size_t parts,
                     struct observed_order orders[ORDER_CHOICES])
{
    size_t cheapest[ORDER_CHOICES];
    for (size_t choice = 0; choice < ORDER_CHOICES; choice++) {
        cheapest[choice] = OPTIONS_MAX;
    }
    for (size_t index = 0; index < options->count; index++) {
        size_t choices[ORDER_MAX_PARTS];
        classify(options, parts, index, choices);
        keep_cheaper(options, &cheapest[choices[0]], index);
        if (parts > 1) {
            keep_cheaper(options, &cheapest[HELM_ORDER_COUNT + choices[1]], index);
        }
    }
    for (size_t choice = 0; choice < ORDER_CHOICES; choice++) {
        orders[choice] = (struct observed_order){observation_of_option(options, cheapest[choice]),
                                                 parts > 1 && choice >= HELM_ORDER_COUNT};
    }
}

void orders_encode(const struct options *options, size_t parts, size_t index, float *choices)
{
    size_t order[ORDER_MAX_PARTS];
    classify(options, parts, options_identity(options, index), order);
    choices[0] = (float)order[0];
    if (parts > 1) {
        choices[1] = (float)order[1];
    }
}

size_t orders_decode(const struct options *options, size_t parts, const float *choices)
{
    size_t cheapest = OPTIONS_MAX;
    for (size_t index = 0; index < options->count; index++) {
        size_t order[ORDER_MAX_PARTS];
        classify(options, parts, index, order);
        /* To carry on or to stop settles the speed too. */
        if (order[0] == (size_t)choices[0] &&
            (parts == 1 || order[0] < HELM_ROUTE || order[1] == (size_t)choices[1])) {
            keep_cheaper(options, &cheapest, index);
        }
    }
    return cheapest;
}
