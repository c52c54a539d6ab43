/* Proximal policy optimisation with the clipped objective, for actions of one or more choices. */
#pragma once

#include "learner/agent/agent.h"
#include "learner/agent/fusion.h"

struct ppo_settings {
    struct fusion_settings shape;
    int horizon; /* it learns once the episodes collected have this many steps, and then drops them
                  */
    int epochs;
    int batch;
    double rate;
    double discount;
    double trace; /* lambda, of the generalised advantage estimate */
    double clip;  /* how far the odds of an action may move from those it was played at */
    /* The other terms of the loss, beside the clipped objective on standardised advantages. */
    double value_weight;
    double entropy_weight;
    double demonstration_weight; /* of the cross-entropy from the teacher's action */
    double curiosity;            /* the reward for a surprise of 1; 0 for none */
};

/* NULL if the settings do not suit the spaces. The state starts with the weights. */
struct agent *ppo_create(const struct spaces *spaces, const struct ppo_settings *settings,
                         struct random *random, struct error *error);
