/* Discrete actions for the boat. Each choice names a group of options, such as "hard to starboard",
 * and the cheapest option within every group chosen is the one sailed. */
#pragma once

#include "planner/policy/observation.h"

enum helm_order {
    HELM_CARRY_ON,
    HELM_STOP, /* or back */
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

/* What the plain alterations steer, where the search has found nothing better of their kind. */
#define ORDER_EASY_RAD (12 * DEGREE_RAD)
#define ORDER_PLAIN_RAD (25 * DEGREE_RAD)
#define ORDER_HARD_RAD (70 * DEGREE_RAD)

/* What a network sees of a choice. */
struct observed_order {
    struct observed_option cheapest;
    float part; /* 0 or 1 */
};

/* Adds a plain manoeuvre for each order to the shortlist, so that no group is empty. The other
 * functions need that. */
void orders_offer(struct options *options);

void orders_describe(const struct options *options, size_t parts,
                     struct observed_order orders[ORDER_CHOICES]);

/* Between an option's index and the choices of its order. */
void orders_encode(const struct options *options, size_t parts, size_t index, float *choices);
size_t orders_decode(const struct options *options, size_t parts, const float *choices);
