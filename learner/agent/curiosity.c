#include "learner/agent/curiosity.h"

#include <math.h>
#include <string.h>

#include "common/memory.h"
#include "learner/agent/choices.h"
#include "learner/descent/backward.h"
#include "learner/descent/weights.h"

#define HIDDEN_WIDTH 64
#define FEATURES ((size_t)32)
#define ARRAYS_PER_MODEL 3

struct model {
    struct network network;
    struct tape tape;
    float *inputs;
    float *weights; /* and then Adam's moments */
    float *gradients;
};

struct curiosity {
    struct spaces spaces;
    struct model inverse; /* from two observations, through their features, to the action */
    struct model forward; /* from features and an action to the next features */
    int features;         /* a layer of the first, with a row for each observation */
    float *actions;
    float *updates; /* in the state, so that Adam resumes where it was */
};

static void add_head(struct network *network, int from, size_t width)
{
    const int hidden = network_dense(network, from, LAYER_NONE, HIDDEN_WIDTH, ACTIVATION_RELU);
    network_dense(network, hidden, LAYER_NONE, width, ACTIVATION_LINEAR);
}

static void model_open(struct model *model, size_t batch)
{
    model->tape = tape_create(&model->network, batch);
    model->inputs = floats_new(batch * model->network.observation_size);
    model->gradients = floats_new(model->network.weight_count);
}

static void model_close(struct model *model)
{
    tape_destroy(&model->tape);
    free(model->inputs);
    free(model->gradients);
}

static void model_descend(struct model *model, double rate, uint64_t number)
{
    const size_t count = model->network.weight_count;
    tape_to_weights(&model->tape, model->gradients);
    weights_descend(model->weights, model->gradients,
                    (struct moments){model->weights + count, model->weights + 2 * count}, count,
                    INFINITY, rate, number);
}

struct curiosity *curiosity_create(const struct spaces *spaces, size_t batch)
{
    const size_t size = spaces_observation_size(spaces);
    const size_t choices = spaces_output_size(spaces);
    if (size > NETWORK_MAX_WIDTH) {
        return NULL;
    }
    struct curiosity *curiosity = memory_new(1, sizeof *curiosity);
    curiosity->spaces = *spaces;
    curiosity->actions = floats_new(batch * spaces->action_size);

    struct network *inverse = &curiosity->inverse.network;
    inverse->observation_size = 2 * size;
    const int hidden = network_dense(inverse, network_observation(inverse, 0, 2, size, size),
                                     LAYER_NONE, HIDDEN_WIDTH, ACTIVATION_RELU);
    /* Bounded features bound the reward. */
    curiosity->features = network_dense(inverse, hidden, LAYER_NONE, FEATURES, ACTIVATION_TANH);
    add_head(inverse, network_flatten(inverse, curiosity->features), choices);
    model_open(&curiosity->inverse, batch);

    struct network *forward = &curiosity->forward.network;
    forward->observation_size = FEATURES + choices;
    add_head(forward, network_observation(forward, 0, 1, forward->observation_size, 0), FEATURES);
    model_open(&curiosity->forward, batch);
    return curiosity;
}

void curiosity_destroy(struct curiosity *curiosity)
{
    model_close(&curiosity->inverse);
    model_close(&curiosity->forward);
    free(curiosity->actions);
    free(curiosity);
}

size_t curiosity_state_count(const struct curiosity *curiosity)
{
    return 1 + ARRAYS_PER_MODEL * (curiosity->inverse.network.weight_count +
                                   curiosity->forward.network.weight_count);
}

void curiosity_start(struct curiosity *curiosity, float *state, struct random *random)
{
    struct model *inverse = &curiosity->inverse;
    struct model *forward = &curiosity->forward;
    curiosity->updates = state;
    inverse->weights = state + 1;
    forward->weights = inverse->weights + ARRAYS_PER_MODEL * inverse->network.weight_count;
    weights_randomise(&inverse->network, inverse->weights, random);
    weights_randomise(&forward->network, forward->weights, random);
}

void curiosity_load(struct curiosity *curiosity, size_t sample, const float *observation,
                    const float *action)
{
    const size_t pair_size = curiosity->inverse.network.observation_size;
    const size_t action_size = curiosity->spaces.action_size;
    memcpy(curiosity->inverse.inputs + sample * pair_size, observation, pair_size * sizeof(float));
    memcpy(curiosity->actions + sample * action_size, action, action_size * sizeof(float));
}

static const float *features_of(const struct curiosity *curiosity, size_t sample)
{
    const struct model *inverse = &curiosity->inverse;
    return pass_sample(&inverse->tape.pass, &inverse->network.layers[curiosity->features], sample)
        .values;
}

/* Runs the inverse model, leaves its gradient on the tape and makes the forward model's inputs. */
static void tell_actions(struct curiosity *curiosity)
{
    const struct spaces *spaces = &curiosity->spaces;
    struct model *inverse = &curiosity->inverse;
    const size_t batch = inverse->tape.pass.batch;
    const size_t choices = spaces_output_size(spaces);
    const float *scores = tape_forward(&inverse->tape, inverse->weights, inverse->inputs, NULL);
    float *gradient = tape_gradient(&inverse->tape, network_output(&inverse->network));
    for (size_t sample = 0; sample < batch; sample++) {
        const float *action = curiosity->actions + sample * spaces->action_size;
        float odds[CHOICES_MAX];
        choices_odds(spaces, scores + sample * choices, 1, odds);
        choices_pull(spaces, odds, action, 1 / (float)batch, gradient + sample * choices);

        float *inputs = curiosity->forward.inputs + sample * (FEATURES + choices);
        memcpy(inputs, features_of(curiosity, sample), FEATURES * sizeof(float));
        memset(inputs + FEATURES, 0, choices * sizeof(float));
        choices_mark(spaces, action, 1, inputs + FEATURES);
    }
}

void curiosity_learn(struct curiosity *curiosity, double rate, float *surprises)
{
    struct model *forward = &curiosity->forward;
    const size_t batch = forward->tape.pass.batch;
    tell_actions(curiosity);
    const float *guesses = tape_forward(&forward->tape, forward->weights, forward->inputs, NULL);
    float *gradient = tape_gradient(&forward->tape, network_output(&forward->network));
    for (size_t sample = 0; sample < batch; sample++) {
        const float *next = features_of(curiosity, sample) + FEATURES;
        surprises[sample] = 0;
        for (size_t feature = 0; feature < FEATURES; feature++) {
            const float error = guesses[sample * FEATURES + feature] - next[feature];
            surprises[sample] += error * error / FEATURES;
            gradient[sample * FEATURES + feature] = 2 * error / (float)(FEATURES * batch);
        }
    }
    const uint64_t number = (uint64_t)++ * curiosity->updates;
    model_descend(&curiosity->inverse, rate, number);
    model_descend(forward, rate, number);
}
