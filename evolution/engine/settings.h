/* The `evolution:` section of the vessel file. docs/evolution.md describes each key. */
#pragma once

#include "evaluator/score/score.h"
#include "learner/search/space.h"

struct evolution_settings {
    bool enabled; /* if not, legs are only scored */
    /* What evolves, and the operator's bounds. Every name is of a tunable parameter. */
    struct space space;
    bool bounds_listed; /* else they are the defaults */
    struct score_weights weights;
    double max_step;    /* as a share of each range */
    int round_legs;     /* legs spent on a round of tuning, its proof included */
    double confidence;  /* that a set is better, before it is adopted */
    double tolerance;   /* points of score that may be lost without a response */
    double least_score; /* below it, the shore is told that no known set is good enough */
    double least_room;  /* share of a required distance below which a leg is a near miss */
    int prior_trials;   /* simulated for each kind of conditions */
    enum search_method search;
};

/* Without listed bounds, every tunable number evolves around its value in `params`. */
void evolution_settings_default(struct evolution_settings *settings, const struct params *params);

/* The same, then whatever the vessel file says. */
bool evolution_settings_read(struct evolution_settings *settings, const char *vessel_path,
                             const struct params *params, struct error *error);

/* Default bounds are only a guess, so a value that a person has approved outside them is not pulled
 * back: that parameter no longer evolves. */
void evolution_settings_respect(struct evolution_settings *settings, const struct params *baseline);
