/* A network playing one episode: exploring, or else being evaluated. */
#pragma once

#include "learner/agent/noise.h"
#include "learner/agent/replay.h"
#include "learner/network/network.h"

/* Start from zeros but for the first two groups. The pointers are borrowed. */
struct player {
    struct episode episode; /* without its callbacks */
    const struct environment *environment;
    const struct network *network;
    const float *weights;

    /* How it explores, and room for max_steps of what it does. An evaluation needs neither. */
    bool draws_choices; /* at the odds of its scores, in place of the next three */
    bool follows_teacher;
    struct noise noise;
    double epsilon;
    struct step *steps;
    float *observations;

    size_t step_count;
    double total_reward;
    enum episode_end end;
    float *values; /* room for a pass of the network, during the episode */
};

void player_play(struct player *player);
