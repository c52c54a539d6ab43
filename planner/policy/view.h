/* From the planner's search to a network's input, and from its action to a plan, for any method.
 * The same code serves in training and aboard. */
#pragma once

#include "planner/policy/method.h"
#include "planner/policy/orders.h"
#include "planner/policy/sensors.h"

/* The continuous method has `options`, and the discrete ones have orders and a sense each. */
struct view_input {
    struct observed boat;
    union {
        struct observed_option options[OPTIONS_SHORTLISTED];
        struct {
            struct observed_order orders[ORDER_CHOICES];
            union {
                struct {
                    float scan[SCAN_BEAMS];
                    float picture[PICTURE_SIDE][PICTURE_SIDE][PICTURE_FRAMES];
                };
                struct hit hits[HIT_ROWS];
            };
        };
    };
};

/* One decision. */
struct view {
    enum method method;
    struct options options;
    union {
        struct view_input named;
        float values[sizeof(struct view_input) / sizeof(float)];
    } input;
};

/* After a search. Returns the network's input, which lies in the view. */
const float *view_open(struct view *view, enum method method, const struct rollout *rollout,
                       const struct scorer *scorer, bool boat_frame);

/* Between an action and an option's index. Decode once: that may add an option. */
size_t view_decode(struct view *view, const float *action);
void view_encode(const struct view *view, size_t index, float *action);

/* Makes an option the plan that is sailed. `rollout` and `sailed` are as the search left them. */
void view_adopt(const struct view *view, size_t index, struct rollout *rollout,
                struct sailed_plan *sailed);
