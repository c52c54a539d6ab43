#include "learner/agent/ddpg.h"

#include <math.h>
#include <string.h>

#include "common/memory.h"
#include "common/units.h"
#include "learner/descent/backward.h"
#include "learner/descent/weights.h"

#define MAX_CRITICS 2
#define ARRAYS_PER_PART 4

/* Options within about 0.01 of the teacher's action share the credit for it. */
#define TEACHER_GAIN 5000.0F

/* A network in training. The arrays are parts of the agent's state. */
struct part {
    const struct network *network;
    float *weights;
    float *target; /* a running mean of the weights */
    struct moments moments;
};

struct ddpg {
    struct agent agent;
    struct ddpg_settings settings;
    struct network actor_network;
    struct network critic_network;
    struct part actor;
    struct part critics[MAX_CRITICS];
    size_t critic_count;

    struct tape actor_tape;
    struct tape critic_tape;
    float *gradients; /* of whichever network is being stepped */
    float *goals;     /* for the critics, one for each sample */
};

/* Takes the gradient that waits on the tape back to the part's weights, and steps them. */
static void descend(struct ddpg *ddpg, const struct part *part, struct tape *tape, double rate,
                    uint64_t number)
{
    const size_t count = part->network->weight_count;
    tape_to_weights(tape, ddpg->gradients);
    weights_descend(part->weights, ddpg->gradients, part->moments, count, INFINITY, rate, number);
    weights_follow(part->target, part->weights, count, (float)ddpg->settings.target_rate);
}

/* The return, and then what the target networks expect from the successor. */
static void set_goals(struct ddpg *ddpg, const struct minibatch *batch)
{
    const float *actions =
        tape_forward(&ddpg->actor_tape, ddpg->actor.target, batch->successors, NULL);
    for (size_t critic = 0; critic < ddpg->critic_count; critic++) {
        const float *values = tape_forward(&ddpg->critic_tape, ddpg->critics[critic].target,
                                           batch->successors, actions);
        for (size_t index = 0; index < batch->size; index++) {
            const float goal = batch->returns[index] + batch->discounts[index] * values[index];
            if (critic == 0 || goal < ddpg->goals[index]) {
                ddpg->goals[index] = goal;
            }
        }
    }
}

static double update_critic(struct ddpg *ddpg, const struct part *critic, struct minibatch *batch,
                            uint64_t number, double pace)
{
    struct tape *tape = &ddpg->critic_tape;
    const float *values = tape_forward(tape, critic->weights, batch->observations, batch->actions);
    float *gradient = tape_gradient(tape, network_output(critic->network));
    double loss = 0;
    for (size_t index = 0; index < batch->size; index++) {
        const float error = batch->errors[index] = values[index] - ddpg->goals[index];
        const float weight = batch->weights[index] / (float)batch->size;
        gradient[index] = 2 * weight * error;
        loss += weight * error * error;
    }
    descend(ddpg, critic, tape, pace * ddpg->settings.critic_rate, number);
    return loss;
}

/* The cross-entropy from the teacher's choice among the options to the actor's odds. */
static void imitate_choices(struct tape *tape, const struct minibatch *batch, float weight)
{
    const struct network *network = tape->pass.network;
    const struct layer *options = &network->layers[network_output(network)->from];
    const struct layer *scores = &network->layers[network_output(network)->with];
    const size_t count = options->rows;
    float *gradient = tape_gradient(tape, scores);
    for (size_t sample = 0; sample < batch->size; sample++) {
        float taught[MATRIX_MAX_SIDE];
        matrix_nearness(pass_sample(&tape->pass, options, sample),
                        batch->demonstrations + sample * options->width, taught);
        matrix_softmax(taught, count, 1, TEACHER_GAIN);
        float odds[MATRIX_MAX_SIDE];
        memcpy(odds, pass_sample(&tape->pass, scores, sample).values, count * sizeof *odds);
        matrix_softmax(odds, count, 1, 1);
        for (size_t option = 0; option < count; option++) {
            gradient[sample * count + option] += weight * (odds[option] - taught[option]);
        }
    }
}

static void update_actor(struct ddpg *ddpg, const struct minibatch *batch, uint64_t number,
                         double pace)
{
    const struct ddpg_settings *settings = &ddpg->settings;
    struct tape *tape = &ddpg->actor_tape;
    const struct layer *output = network_output(&ddpg->actor_network);
    const size_t count = batch->size * output->width;
    const float *actions = tape_forward(tape, ddpg->actor.weights, batch->observations, NULL);

    tape_forward(&ddpg->critic_tape, ddpg->critics[0].weights, batch->observations, actions);
    float *at_values = tape_gradient(&ddpg->critic_tape, network_output(&ddpg->critic_network));
    for (size_t index = 0; index < batch->size; index++) {
        at_values[index] = 1;
    }
    float *gradient = tape_gradient(tape, output);
    const float *slopes = tape_to_action(&ddpg->critic_tape);
    for (size_t index = 0; index < count; index++) {
        const double slope = clamp(slopes[index], -settings->slope_limit, settings->slope_limit);
        gradient[index] = (float)(-settings->value_weight * slope / (double)batch->size);
    }

    const float weight = (float)(settings->demonstration_weight / (double)batch->size);
    if (settings->shape.options) {
        imitate_choices(tape, batch, weight);
    } else {
        for (size_t index = 0; index < count; index++) {
            gradient[index] += weight * (actions[index] - batch->demonstrations[index]);
        }
    }
    descend(ddpg, &ddpg->actor, tape, pace * settings->actor_rate, number);
}

static double update(struct agent *agent, struct minibatch *batch, struct schedule schedule)
{
    struct ddpg *ddpg = (struct ddpg *)agent;
    const uint64_t number = ++*schedule.updates;
    set_goals(ddpg, batch);
    /* The first critic goes last, so that the errors left in the batch are its own. */
    double loss = 0;
    for (size_t critic = ddpg->critic_count; critic-- > 0;) {
        loss = update_critic(ddpg, &ddpg->critics[critic], batch, number, schedule.pace);
    }
    update_actor(ddpg, batch, number, schedule.pace);
    return loss;
}

static void destroy(struct agent *agent)
{
    struct ddpg *ddpg = (struct ddpg *)agent;
    tape_destroy(&ddpg->actor_tape);
    tape_destroy(&ddpg->critic_tape);
    free(agent->state);
    free(ddpg->gradients);
    free(ddpg->goals);
    free(ddpg);
}

/* Takes the part's arrays from the front of `*block`. */
static struct part part_create(const struct network *network, float **block, struct random *random)
{
    const size_t count = network->weight_count;
    float *start = *block;
    *block += ARRAYS_PER_PART * count;
    const struct part part = {
        network, start, start + count, {start + 2 * count, start + 3 * count}};
    weights_randomise(network, part.weights, random);
    memcpy(part.target, part.weights, count * sizeof(float));
    return part;
}

struct agent *ddpg_create(const struct spaces *spaces, const struct ddpg_settings *settings,
                          struct random *random, struct error *error)
{
    if (settings->shape.options && !spaces->items_are_options) {
        error_set(error, ERROR_INPUT, "this task offers no options for the actor to score");
        return NULL;
    }
    const struct network actor = shape_actor(spaces, &settings->shape);
    const struct network critic = shape_critic(spaces, &settings->shape);
    if (actor.invalid || critic.invalid) {
        error_set(error, ERROR_INPUT, "the network is too large: make it narrower or less deep");
        return NULL;
    }
    const size_t critic_count = settings->twin_critics ? MAX_CRITICS : 1;
    const size_t weight_count = actor.weight_count + critic_count * critic.weight_count;
    const size_t batch = (size_t)settings->batch;
    float *state = floats_new(ARRAYS_PER_PART * weight_count);
    struct ddpg *ddpg = memory_new(1, sizeof *ddpg);
    *ddpg = (struct ddpg){
        .agent = {.network = &ddpg->actor_network,
                  .weights = state,
                  .settled_weights = state + actor.weight_count,
                  .state = state,
                  .state_count = ARRAYS_PER_PART * weight_count,
                  .taught = settings->demonstration_weight > 0,
                  .batch = batch,
                  .update = update,
                  .destroy = destroy},
        .settings = *settings,
        .actor_network = actor,
        .critic_network = critic,
        .critic_count = critic_count,
        .gradients = floats_new(weight_count),
        .goals = floats_new(batch),
    };
    ddpg->actor = part_create(&ddpg->actor_network, &state, random);
    for (size_t index = 0; index < critic_count; index++) {
        ddpg->critics[index] = part_create(&ddpg->critic_network, &state, random);
    }
    ddpg->actor_tape = tape_create(&ddpg->actor_network, batch);
    ddpg->critic_tape = tape_create(&ddpg->critic_network, batch);
    return &ddpg->agent;
}
