#include "learner/agent/trainer.h"

#include <string.h>

#include "common/memory.h"
#include "common/parallel.h"
#include "learner/agent/player.h"
#include "learner/descent/weights.h"

#define NOISE_PERSISTENCE 0.85 /* a theta of 0.15, as in the original DDPG */
#define CURRICULUM_SHARE (1.0 / 3)
#define FIRST_CORRECTION 0.4 /* of the importance weights; it rises to 1 */

struct trainer {
    const struct environment *environment;
    struct trainer_settings settings;
    uint64_t seed;
    size_t threads;
    struct trainer_counts counts;
    struct agent *agent;
    struct replay *replay; /* NULL if the agent learns from its latest steps */
    struct minibatch batch;
    struct random sampling;
    float *frozen_actor;
    struct player *players;
    struct player *examiners;
    size_t steps_kept;  /* since this process began */
    size_t updates_due; /* in the coming round */
    double loss_sum;
};

static struct agent *create_agent(const struct spaces *spaces,
                                  const struct trainer_settings *settings, struct random *random,
                                  struct error *error)
{
    if (settings->kind == AGENT_D3QN) {
        return d3qn_create(spaces, &settings->d3qn, random, error);
    }
    if (settings->kind == AGENT_PPO) {
        return ppo_create(spaces, &settings->ppo, random, error);
    }
    return ddpg_create(spaces, &settings->ddpg, random, error);
}

struct trainer *trainer_create(const struct environment *environment,
                               const struct trainer_settings *settings, uint64_t seed,
                               size_t threads, struct error *error)
{
    const struct spaces *spaces = &environment->spaces;
    struct random initial = random_stream(seed, "weights");
    struct agent *agent = create_agent(spaces, settings, &initial, error);
    if (!agent) {
        return NULL;
    }
    struct trainer *trainer = memory_new(1, sizeof *trainer);
    *trainer = (struct trainer){
        .environment = environment,
        .settings = *settings,
        .seed = seed,
        .threads = threads,
        .agent = agent,
        .replay = agent->update ? replay_create(spaces, &settings->replay) : NULL,
        .batch = minibatch_create(spaces, agent->batch),
        .sampling = random_stream(seed, "replay"),
        .frozen_actor = floats_new(agent->network->weight_count),
        .players = memory_new((size_t)settings->episodes_per_round, sizeof(struct player)),
        .examiners = memory_new((size_t)settings->evaluation_episodes, sizeof(struct player)),
    };
    for (int index = 0; index < settings->episodes_per_round; index++) {
        struct player *player = &trainer->players[index];
        player->steps = memory_new(environment->max_steps, sizeof(struct step));
        player->observations =
            memory_new(environment->max_steps * spaces_observation_size(spaces), sizeof(float));
    }
    return trainer;
}

void trainer_destroy(struct trainer *trainer)
{
    for (int index = 0; index < trainer->settings.episodes_per_round; index++) {
        free(trainer->players[index].steps);
        free(trainer->players[index].observations);
    }
    free(trainer->players);
    free(trainer->examiners);
    free(trainer->frozen_actor);
    minibatch_destroy(&trainer->batch);
    replay_destroy(trainer->replay);
    trainer->agent->destroy(trainer->agent);
    free(trainer);
}

struct agent *trainer_agent(struct trainer *trainer)
{
    return trainer->agent;
}

struct trainer_counts *trainer_counts(struct trainer *trainer)
{
    return &trainer->counts;
}

static double share_done(const struct trainer *trainer)
{
    return lesser(1, (double)trainer->counts.steps / trainer->settings.steps);
}

static struct schedule schedule_now(struct trainer *trainer)
{
    return (struct schedule){&trainer->counts.updates,
                             1 + share_done(trainer) * (trainer->settings.final_pace - 1)};
}

static double epsilon_now(const struct trainer *trainer)
{
    const struct epsilon *epsilon = &trainer->settings.epsilon;
    const double done = share_done(trainer);
    return done < epsilon->share
               ? epsilon->first + done / epsilon->share * (epsilon->last - epsilon->first)
               : epsilon->last;
}

static void prepare_player(struct trainer *trainer, struct player *player)
{
    const struct trainer_settings *settings = &trainer->settings;
    const uint64_t number = trainer->counts.episodes++;
    const bool taught = trainer->agent->taught;
    const double difficulty =
        settings->curriculum ? lesser(1, share_done(trainer) / CURRICULUM_SHARE) : 1;
    struct random random = random_stream(trainer->seed ^ (number << 32), "noise");
    /* Squared, so that many episodes are nearly as quiet as the real thing. */
    const double deviation = settings->noise * square(random_uniform(&random, 0, 1));
    *player = (struct player){
        .episode = {trainer->seed, number, .difficulty = difficulty, .taught = taught},
        .environment = trainer->environment,
        .network = trainer->agent->network,
        .weights = trainer->frozen_actor,
        .draws_choices = !trainer->replay,
        .follows_teacher = taught && trainer->counts.updates == 0,
        .noise = {deviation, settings->correlated_noise ? NOISE_PERSISTENCE : 0, random, {0}},
        .epsilon = epsilon_now(trainer),
        .steps = player->steps,
        .observations = player->observations,
    };
}

static void learn(struct trainer *trainer)
{
    const double done = share_done(trainer);
    const double correction = FIRST_CORRECTION + done * (1 - FIRST_CORRECTION);
    trainer->loss_sum = 0;
    for (size_t update = 0; update < trainer->updates_due; update++) {
        replay_sample(trainer->replay, correction, &trainer->sampling, &trainer->batch);
        trainer->loss_sum +=
            trainer->agent->update(trainer->agent, &trainer->batch, schedule_now(trainer));
        replay_prioritise(trainer->replay, &trainer->batch);
    }
}

/* Learning is the longest job, so it starts first. */
static void round_job(void *context, size_t index)
{
    struct trainer *trainer = context;
    if (index == 0) {
        learn(trainer);
    } else {
        player_play(&trainer->players[index - 1]);
    }
}

static void keep_episode(struct trainer *trainer, const struct player *player)
{
    const size_t size = spaces_observation_size(&trainer->environment->spaces);
    for (size_t index = 0; index < player->step_count; index++) {
        struct step step = player->steps[index];
        if (index + 1 == player->step_count) {
            step.ending = player->end == EPISODE_TIME_OUT ? STEP_CUT : STEP_TERMINAL;
        }
        const float *observation = player->observations + index * size;
        if (trainer->replay) {
            replay_add(trainer->replay, observation, &step);
        } else {
            trainer->agent->keep(trainer->agent, observation, &step);
        }
    }
}

double trainer_round(struct trainer *trainer)
{
    const struct trainer_settings *settings = &trainer->settings;
    const size_t count = (size_t)settings->episodes_per_round;
    struct agent *agent = trainer->agent;
    memcpy(trainer->frozen_actor, agent->weights, agent->network->weight_count * sizeof(float));
    for (size_t index = 0; index < count; index++) {
        prepare_player(trainer, &trainer->players[index]);
    }
    parallel_run(1 + count, trainer->threads, round_job, trainer);
    const double loss =
        trainer->updates_due > 0 ? trainer->loss_sum / (double)trainer->updates_due : NAN;

    size_t steps = 0;
    for (size_t index = 0; index < count; index++) {
        keep_episode(trainer, &trainer->players[index]);
        steps += trainer->players[index].step_count;
    }
    trainer->counts.steps += steps;
    if (!trainer->replay) {
        return agent->digest(agent, schedule_now(trainer));
    }
    trainer->steps_kept += steps;
    const bool warm =
        trainer->steps_kept >= (size_t)settings->warm_up_steps && replay_size(trainer->replay) > 0;
    trainer->updates_due = warm ? (size_t)ceil(settings->updates_per_step * (double)steps) : 0;
    return loss;
}

static void evaluation_job(void *context, size_t index)
{
    player_play(&((struct trainer *)context)->examiners[index]);
}

struct episode_summary trainer_evaluate(struct trainer *trainer)
{
    const size_t count = (size_t)trainer->settings.evaluation_episodes;
    for (size_t index = 0; index < count; index++) {
        trainer->examiners[index] = (struct player){
            .episode = {trainer->seed, index, .evaluation = true, .difficulty = 1},
            .environment = trainer->environment,
            .network = trainer->agent->network,
            .weights = trainer->agent->settled_weights,
        };
    }
    parallel_run(count, trainer->threads, evaluation_job, trainer);
    struct episode_summary sums = {0};
    for (size_t index = 0; index < count; index++) {
        const struct player *player = &trainer->examiners[index];
        sums.success_share += player->end == EPISODE_SUCCESS;
        sums.failure_share += player->end == EPISODE_FAILURE;
        sums.mean_return += player->total_reward;
    }
    return (struct episode_summary){sums.success_share / (double)count,
                                    sums.failure_share / (double)count,
                                    sums.mean_return / (double)count};
}
