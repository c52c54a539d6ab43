/* Discrete actions for the boat. Each choice names a group of the look-ahead's options, such as
 * "hard to starboard", and the cheapest option within every group chosen is the one steered. */
#pragma once

#include "planner/policy/action.h"
#include "planner/policy/observation.h"

enum helm_order {
    HELM_CARRY_ON,
    HELM_STOP,
    HELM_ROUTE,
    HELM_EASY_STARBOARD, /* up to 20 degrees from the route's course */
    HELM_EASY_PORT,
    HELM_STARBOARD, /* up to 60 */
    HELM_PORT,
    HELM_HARD_STARBOARD,
    HELM_HARD_PORT,
    HELM_ORDER_COUNT,
};

/* There are two ways to give an order, with this many choices each. As one part, it is a helm order
 * at full speed, or slow with the helm amidships or to starboard, or slow to port. As two, it is a
 * helm order and then full or slow. */
#define ORDER_CHOICES (HELM_ORDER_COUNT + 2)
#define ORDER_MAX_PARTS 2

/* What a network sees of a choice. */
struct observed_order {
    struct observed_option cheapest;
    float part; /* 0 or 1 */
};

void orders_describe(const struct observed *seen, size_t parts,
                     struct observed_order orders[ORDER_CHOICES]);

/* Between the choices of an order and a continuous action (action.h). An action is taken for the
 * option nearest to it. */
void orders_from_action(const struct observed *seen, size_t parts, const float action[ACTION_SIZE],
                        float *choices);
void orders_to_action(const struct observed *seen, size_t parts, const float *choices,
                      float action[ACTION_SIZE]);
