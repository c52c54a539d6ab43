/* Deep Q-learning, for an action that is one choice. It is double and dueling, and with both
 * switched off it is plain DQN. An update allocates nothing. */
#pragma once

#include "learner/agent/agent.h"
#include "learner/agent/fusion.h"

struct d3qn_settings {
    struct fusion_settings shape;
    int batch;
    double rate;
    /* Every so many updates, the target network moves this share of the way to the learner. */
    int target_period;
    double target_rate;
    bool doubled; /* the learner picks the successor's action, and the target network values it */
    bool dueling; /* Q is the state's value, plus the choice's score less the mean score */
    /* The loss is Huber's of the temporal difference, plus this times the cross-entropy from the
     * teacher's choice to a softmax of Q. A sample's importance weight scales both, so that their
     * balance holds as those weights shrink. */
    double demonstration_weight;
};

/* NULL if the settings do not suit the spaces. The state is the weights, the target network's, and
 * Adam's two arrays of moments. */
struct agent *d3qn_create(const struct spaces *spaces, const struct d3qn_settings *settings,
                          struct random *random, struct error *error);
