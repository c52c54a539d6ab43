/* From a situation to a network's input, and from its action to a manoeuvre, for any method. The
 * same code serves in training and aboard. */
#pragma once

#include "planner/policy/method.h"
#include "planner/policy/orders.h"
#include "planner/policy/sensors.h"

/* The observation of a method with discrete actions. */
struct observed_orders {
    struct observed_own own;
    struct observed_vessel vessels[OBSERVATION_VESSELS];
    struct observed_order orders[ORDER_CHOICES];
    union {
        struct {
            float scan[SCAN_BEAMS];
            float picture[PICTURE_SIDE][PICTURE_SIDE][PICTURE_FRAMES];
        };
        struct hit hits[HIT_ROWS];
    };
};

/* One decision. */
struct view {
    enum method method;
    const struct situation *situation;
    union policy_observation options;
    union {
        struct observed_orders named;
        float values[sizeof(struct observed_orders) / sizeof(float)];
    } orders;
};

/* Returns the network's input, which lies in the view. The wanted speed must be above 0. */
const float *view_open(struct view *view, enum method method, const struct situation *situation,
                       bool boat_frame);

struct manoeuvre view_decode(const struct view *view, const float *action);
void view_encode(const struct view *view, struct manoeuvre manoeuvre, float *action);
