#include "learner/agent/d3qn.h"

#include <string.h>

#include "common/memory.h"
#include "common/units.h"
#include "learner/agent/choices.h"
#include "learner/descent/backward.h"
#include "learner/descent/weights.h"

#define STATE_ARRAYS 4
#define LONGEST_GRADIENT 10.0 /* as in the paper on dueling networks */
#define HUBER_BEND 1.0

/* To the teacher's term, a lead of 1 in Q means odds of e to this power. */
#define TEACHER_GAIN 3.0F

struct d3qn {
    struct agent agent;
    struct spaces spaces;
    struct d3qn_settings settings;
    struct fusion fusion;
    float *weights;
    float *target;
    struct moments moments;
    struct tape tape;
    float *gradients;
    float *goals;  /* one for each sample */
    size_t *picks; /* likewise: the best choice in its successor */
};

static const float *scores_of(const struct d3qn *d3qn, size_t sample)
{
    return pass_sample(&d3qn->tape.pass, network_output(&d3qn->fusion.network), sample).values;
}

static const struct layer *value_layer(const struct d3qn *d3qn)
{
    return &d3qn->fusion.network.layers[d3qn->fusion.value];
}

/* Q, from the last forward pass. */
static float worth(const struct d3qn *d3qn, size_t sample, size_t choice)
{
    const float *scores = scores_of(d3qn, sample);
    if (!d3qn->settings.dueling) {
        return scores[choice];
    }
    const size_t count = d3qn->spaces.choice_counts[0];
    float sum = 0;
    for (size_t other = 0; other < count; other++) {
        sum += scores[other];
    }
    return pass_values(&d3qn->tape.pass, value_layer(d3qn))[sample] + scores[choice] -
           sum / (float)count;
}

static void set_goals(struct d3qn *d3qn, const struct minibatch *batch)
{
    const bool doubled = d3qn->settings.doubled;
    tape_forward(&d3qn->tape, doubled ? d3qn->weights : d3qn->target, batch->successors, NULL);
    for (size_t sample = 0; sample < batch->size; sample++) {
        d3qn->picks[sample] =
            spaces_best_choice(scores_of(d3qn, sample), d3qn->spaces.choice_counts[0]);
    }
    if (doubled) {
        tape_forward(&d3qn->tape, d3qn->target, batch->successors, NULL);
    }
    for (size_t sample = 0; sample < batch->size; sample++) {
        d3qn->goals[sample] = batch->returns[sample] +
                              batch->discounts[sample] * worth(d3qn, sample, d3qn->picks[sample]);
    }
}

/* Adds one sample's gradient to the tape, and returns its weighted squared error. */
static double judge(struct d3qn *d3qn, struct minibatch *batch, size_t sample)
{
    const size_t count = d3qn->spaces.choice_counts[0];
    const size_t choice = (size_t)batch->actions[sample];
    const float error = batch->errors[sample] = worth(d3qn, sample, choice) - d3qn->goals[sample];
    const float weight = batch->weights[sample] / (float)batch->size;
    const float slope = weight * (float)clamp(error, -HUBER_BEND, HUBER_BEND);
    float *at_scores =
        tape_gradient(&d3qn->tape, network_output(&d3qn->fusion.network)) + sample * count;
    at_scores[choice] = slope;
    if (d3qn->settings.dueling) {
        tape_gradient(&d3qn->tape, value_layer(d3qn))[sample] = slope;
        for (size_t other = 0; other < count; other++) {
            at_scores[other] -= slope / (float)count;
        }
    }
    if (d3qn->agent.taught) {
        float odds[CHOICES_MAX];
        choices_odds(&d3qn->spaces, scores_of(d3qn, sample), TEACHER_GAIN, odds);
        choices_pull(&d3qn->spaces, odds, &batch->demonstrations[sample],
                     TEACHER_GAIN * (float)d3qn->settings.demonstration_weight * weight, at_scores);
    }
    return weight * error * error;
}

static double update(struct agent *agent, struct minibatch *batch, struct schedule schedule)
{
    struct d3qn *d3qn = (struct d3qn *)agent;
    const struct d3qn_settings *settings = &d3qn->settings;
    const size_t count = agent->network->weight_count;
    set_goals(d3qn, batch);
    tape_forward(&d3qn->tape, d3qn->weights, batch->observations, NULL);
    double loss = 0;
    for (size_t sample = 0; sample < batch->size; sample++) {
        loss += judge(d3qn, batch, sample);
    }
    tape_to_weights(&d3qn->tape, d3qn->gradients);
    weights_descend(d3qn->weights, d3qn->gradients, d3qn->moments, count, LONGEST_GRADIENT,
                    schedule.pace * settings->rate, ++*schedule.updates);
    if (*schedule.updates % (uint64_t)settings->target_period == 0) {
        weights_follow(d3qn->target, d3qn->weights, count, (float)settings->target_rate);
    }
    return loss;
}

static void destroy(struct agent *agent)
{
    struct d3qn *d3qn = (struct d3qn *)agent;
    tape_destroy(&d3qn->tape);
    free(agent->state);
    free(d3qn->gradients);
    free(d3qn->goals);
    free(d3qn->picks);
    free(d3qn);
}

struct agent *d3qn_create(const struct spaces *spaces, const struct d3qn_settings *settings,
                          struct random *random, struct error *error)
{
    if (spaces->action_size != 1) {
        error_set(error, ERROR_INPUT, "Q-learning needs an action that is one choice");
        return NULL;
    }
    struct fusion fusion;
    if (!fusion_build(&fusion, spaces, &settings->shape,
                      settings->dueling ? FUSION_SHARED_VALUE : FUSION_NO_VALUE, error)) {
        return NULL;
    }
    const size_t count = fusion.network.weight_count;
    const size_t batch = (size_t)settings->batch;
    float *state = floats_new(STATE_ARRAYS * count);
    struct d3qn *d3qn = memory_new(1, sizeof *d3qn);
    *d3qn = (struct d3qn){
        .agent = {.network = &d3qn->fusion.network,
                  .weights = state,
                  .settled_weights = state + count,
                  .state = state,
                  .state_count = STATE_ARRAYS * count,
                  .taught = settings->demonstration_weight > 0,
                  .batch = batch,
                  .update = update,
                  .destroy = destroy},
        .spaces = *spaces,
        .settings = *settings,
        .fusion = fusion,
        .weights = state,
        .target = state + count,
        .moments = {state + 2 * count, state + 3 * count},
        .gradients = floats_new(count),
        .goals = floats_new(batch),
        .picks = memory_new(batch, sizeof(size_t)),
    };
    d3qn->tape = tape_create(d3qn->agent.network, batch);
    weights_randomise(d3qn->agent.network, d3qn->weights, random);
    memcpy(d3qn->target, d3qn->weights, count * sizeof(float));
    return &d3qn->agent;
}
