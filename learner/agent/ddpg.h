/* Deep deterministic policy gradient: a critic learns the value of actions from replayed steps, and
 * the actor follows the critic's gradient. An update allocates nothing. */
#pragma once

#include "learner/agent/agent.h"
#include "learner/agent/shapes.h"

struct ddpg_settings {
    struct shape_settings shape;
    int batch;
    double actor_rate;
    double critic_rate;
    double target_rate; /* tau */
    bool twin_critics;  /* learn from the lower of two estimates: the actor exploits a high one */
    /* The actor's loss is -value_weight * Q, plus demonstration_weight times its distance from the
     * teacher: a cross-entropy if it scores options, and else half the squared difference. */
    double value_weight;
    double demonstration_weight;
    /* Bounds each sample's slope of Q along the action. The slope is steepest near disaster, which
     * is rare, and so just where the critic knows least. */
    double slope_limit;
};

/* NULL if the settings make a network too large, or ask for options where there are none. The state
 * is the actor's weights, its target's and Adam's two arrays of moments, and then the same for each
 * critic. The settled weights are the actor's target. An update's loss is the first critic's. */
struct agent *ddpg_create(const struct spaces *spaces, const struct ddpg_settings *settings,
                          struct random *random, struct error *error);
