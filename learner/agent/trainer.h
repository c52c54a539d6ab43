/* Trains an agent in rounds. In each, several episodes are played with the actor as it was when the
 * round began, while the agent learns from the rounds before. So the work spreads over cores, and
 * the result depends on the seed alone and not on the number of threads. An agent without a replay
 * learns between rounds instead. */
#pragma once

#include "learner/agent/d3qn.h"
#include "learner/agent/ddpg.h"
#include "learner/agent/ppo.h"

enum agent_kind {
    AGENT_DDPG,
    AGENT_D3QN,
    AGENT_PPO,
};

/* The chance of a random choice falls in a line over a share of the budget, and then stays. */
struct epsilon {
    double first;
    double last;
    double share;
};

struct trainer_settings {
    enum agent_kind kind; /* only its own settings are read */
    struct ddpg_settings ddpg;
    struct d3qn_settings d3qn;
    struct ppo_settings ppo;
    struct replay_settings replay;
    int steps;               /* the whole budget, along which the schedules below run */
    int warm_up_steps;       /* played before the first update, by the teacher if there is one */
    int episodes_per_round;  /* the environments that run side by side */
    double updates_per_step; /* averaged over a round */
    double noise;            /* the deviation of an episode's noise is drawn from 0 to this */
    bool correlated_noise;   /* Ornstein-Uhlenbeck, or else white */
    struct epsilon epsilon;  /* in place of noise, for choices learnt from a replay */
    bool curriculum;         /* difficulty rises from 0 to 1 over the first third */
    double final_pace;       /* the learning rates fall in a line to this share of themselves */
    int evaluation_episodes;
};

/* What a set of episodes came to. */
struct episode_summary {
    double success_share;
    double failure_share;
    double mean_return; /* undiscounted */
};

/* How far training has come. With the agent's state, it is what a checkpoint keeps. */
struct trainer_counts {
    uint64_t steps;
    uint64_t episodes;
    uint64_t updates;
};

struct trainer;

/* The environment is borrowed. NULL if the agent cannot be made. */
struct trainer *trainer_create(const struct environment *environment,
                               const struct trainer_settings *settings, uint64_t seed,
                               size_t threads, struct error *error);
void trainer_destroy(struct trainer *trainer);

struct agent *trainer_agent(struct trainer *trainer);

/* Set these, and the agent's state, to resume. The replay then fills again, for a warm-up's
 * length, before updates go on. */
struct trainer_counts *trainer_counts(struct trainer *trainer);

/* Plays one round, and returns the critic's mean loss over its updates; NaN if there were none. */
double trainer_round(struct trainer *trainer);

/* Plays the agent's settled weights, without exploring, on the same evaluation scenes every time.
 */
struct episode_summary trainer_evaluate(struct trainer *trainer);
