#include "learner/agent/ppo.h"

#include <string.h>

#include "common/memory.h"
#include "common/units.h"
#include "learner/agent/choices.h"
#include "learner/agent/curiosity.h"
#include "learner/descent/backward.h"
#include "learner/descent/weights.h"

#define STATE_ARRAYS 3
#define LONGEST_GRADIENT 0.5
#define LEAST_DEVIATION 1e-8

/* A step, and what the network made of it before learning. */
struct lesson {
    struct step step;
    float log_odds;
    float value;
    float advantage;
    float goal; /* for the value */
};

struct ppo {
    struct agent agent;
    struct spaces spaces;
    struct ppo_settings settings;
    struct fusion fusion;
    struct curiosity *curiosity; /* or NULL */
    struct random random;
    struct tape tape;
    float *gradients;
    float *inputs;    /* of one batch */
    float *surprises; /* likewise */

    size_t lesson_count;
    size_t lesson_room;
    struct lesson *lessons;
    size_t observation_room;
    float *observations;
    /* The lessons collected, as a list to go through batch by batch. The last batch wraps round. */
    size_t order_count;
    size_t order_room;
    size_t *order;
};

static void keep(struct agent *agent, const float *observation, const struct step *step)
{
    struct ppo *ppo = (struct ppo *)agent;
    const size_t size = agent->network->observation_size;
    const size_t count = ++ppo->lesson_count;
    ppo->lessons = memory_grow(ppo->lessons, &ppo->lesson_room, count, sizeof *ppo->lessons);
    ppo->order = memory_grow(ppo->order, &ppo->order_room, count, sizeof *ppo->order);
    ppo->observations =
        memory_grow(ppo->observations, &ppo->observation_room, count * size, sizeof(float));
    ppo->lessons[count - 1] = (struct lesson){.step = *step};
    memcpy(ppo->observations + (count - 1) * size, observation, size * sizeof(float));
}

/* Lists the lessons whose ending is no later in its enumeration than `last`. */
static void list_lessons(struct ppo *ppo, enum step_ending last)
{
    ppo->order_count = 0;
    for (size_t index = 0; index < ppo->lesson_count; index++) {
        if (ppo->lessons[index].step.ending <= last) {
            ppo->order[ppo->order_count++] = index;
        }
    }
}

static void shuffle(struct ppo *ppo)
{
    for (size_t left = ppo->order_count; left > 1; left--) {
        const size_t other = random_index(&ppo->random, left);
        const size_t index = ppo->order[other];
        ppo->order[other] = ppo->order[left - 1];
        ppo->order[left - 1] = index;
    }
}

static struct lesson *lesson_at(const struct ppo *ppo, size_t place)
{
    return &ppo->lessons[ppo->order[place % ppo->order_count]];
}

static const float *observation_of(const struct ppo *ppo, const struct lesson *lesson)
{
    return ppo->observations +
           (size_t)(lesson - ppo->lessons) * ppo->fusion.network.observation_size;
}

static const struct layer *value_layer(const struct ppo *ppo)
{
    return &ppo->fusion.network.layers[ppo->fusion.value];
}

static void run_batch(struct ppo *ppo, size_t first)
{
    const size_t size = ppo->fusion.network.observation_size;
    for (size_t sample = 0; sample < ppo->agent.batch; sample++) {
        memcpy(ppo->inputs + sample * size, observation_of(ppo, lesson_at(ppo, first + sample)),
               size * sizeof(float));
    }
    tape_forward(&ppo->tape, ppo->agent.weights, ppo->inputs, NULL);
}

/* From the last batch run. Returns the value. */
static float read_sample(const struct ppo *ppo, size_t sample, float *odds)
{
    const struct pass *pass = &ppo->tape.pass;
    choices_odds(&ppo->spaces, pass_sample(pass, network_output(pass->network), sample).values, 1,
                 odds);
    return pass_values(pass, value_layer(ppo))[sample];
}

/* The weights have not moved since the steps were played, so the odds can be had in batches. */
static void appraise(struct ppo *ppo)
{
    list_lessons(ppo, STEP_CUT);
    for (size_t place = 0; place < ppo->order_count; place++) {
        const size_t sample = place % ppo->agent.batch;
        if (sample == 0) {
            run_batch(ppo, place);
        }
        struct lesson *lesson = lesson_at(ppo, place);
        float odds[CHOICES_MAX];
        lesson->value = read_sample(ppo, sample, odds);
        lesson->log_odds = choices_log_odds(&ppo->spaces, odds, lesson->step.action);
    }
}

static void reward_surprises(struct ppo *ppo, double rate)
{
    const size_t batch = ppo->agent.batch;
    list_lessons(ppo, STEP_CONTINUES);
    shuffle(ppo);
    for (size_t first = 0; first < ppo->order_count; first += batch) {
        for (size_t sample = 0; sample < batch; sample++) {
            const struct lesson *lesson = lesson_at(ppo, first + sample);
            curiosity_load(ppo->curiosity, sample, observation_of(ppo, lesson),
                           lesson->step.action);
        }
        curiosity_learn(ppo->curiosity, rate, ppo->surprises);
        for (size_t sample = 0; sample < batch && first + sample < ppo->order_count; sample++) {
            lesson_at(ppo, first + sample)->step.reward +=
                (float)ppo->settings.curiosity * ppo->surprises[sample];
        }
    }
}

/* A step that was cut short keeps an advantage of 0, and lends its value to the one before. */
static void estimate_advantages(struct ppo *ppo)
{
    const struct ppo_settings *settings = &ppo->settings;
    double sum = 0;
    double squares = 0;
    for (size_t place = ppo->order_count; place-- > 0;) {
        struct lesson *lesson = lesson_at(ppo, place);
        const double ahead = lesson->step.ending == STEP_CONTINUES
                                 ? lesson[1].value + settings->trace * lesson[1].advantage
                                 : 0;
        lesson->goal = (float)(lesson->step.reward + settings->discount * ahead);
        lesson->advantage = lesson->goal - lesson->value;
        sum += lesson->advantage;
        squares += square(lesson->advantage);
    }
    const double count = (double)ppo->order_count;
    const double deviation = sqrt(greater(squares / count - square(sum / count), 0));
    for (size_t place = 0; place < ppo->order_count; place++) {
        struct lesson *lesson = lesson_at(ppo, place);
        lesson->advantage =
            (float)((lesson->advantage - sum / count) / (deviation + LEAST_DEVIATION));
    }
}

/* Adds one sample's gradient to the tape, and returns the squared error of its value. */
static double judge(struct ppo *ppo, const struct lesson *lesson, size_t sample)
{
    const struct ppo_settings *settings = &ppo->settings;
    const struct spaces *spaces = &ppo->spaces;
    const struct layer *output = network_output(&ppo->fusion.network);
    const float share = 1 / (float)ppo->agent.batch;
    float *at_scores = tape_gradient(&ppo->tape, output) + sample * output->width;
    float odds[CHOICES_MAX];
    const float error = read_sample(ppo, sample, odds) - lesson->goal;
    tape_gradient(&ppo->tape, value_layer(ppo))[sample] =
        2 * (float)settings->value_weight * share * error;

    const float ratio =
        expf(choices_log_odds(spaces, odds, lesson->step.action) - lesson->log_odds);
    const bool clipped =
        lesson->advantage > 0 ? ratio > 1 + settings->clip : ratio < 1 - settings->clip;
    if (!clipped) {
        choices_pull(spaces, odds, lesson->step.action, share * ratio * lesson->advantage,
                     at_scores);
    }
    if (settings->entropy_weight > 0) {
        choices_spread(spaces, odds, share * (float)settings->entropy_weight, at_scores);
    }
    if (ppo->agent.taught) {
        choices_pull(spaces, odds, lesson->step.demonstration,
                     share * (float)settings->demonstration_weight, at_scores);
    }
    return error * error;
}

static double update(struct ppo *ppo, size_t first, struct schedule schedule)
{
    const size_t count = ppo->fusion.network.weight_count;
    float *state = ppo->agent.state;
    run_batch(ppo, first);
    double loss = 0;
    for (size_t sample = 0; sample < ppo->agent.batch; sample++) {
        loss += judge(ppo, lesson_at(ppo, first + sample), sample);
    }
    tape_to_weights(&ppo->tape, ppo->gradients);
    weights_descend(state, ppo->gradients, (struct moments){state + count, state + 2 * count},
                    count, LONGEST_GRADIENT, schedule.pace * ppo->settings.rate,
                    ++*schedule.updates);
    return loss / (double)ppo->agent.batch;
}

static double digest(struct agent *agent, struct schedule schedule)
{
    struct ppo *ppo = (struct ppo *)agent;
    list_lessons(ppo, STEP_TERMINAL);
    if (ppo->order_count < (size_t)ppo->settings.horizon) {
        return NAN;
    }
    appraise(ppo);
    if (ppo->curiosity) {
        reward_surprises(ppo, schedule.pace * ppo->settings.rate);
    }
    list_lessons(ppo, STEP_TERMINAL);
    estimate_advantages(ppo);
    const uint64_t before = *schedule.updates;
    double loss = 0;
    for (int epoch = 0; epoch < ppo->settings.epochs; epoch++) {
        shuffle(ppo);
        for (size_t first = 0; first < ppo->order_count; first += agent->batch) {
            loss += update(ppo, first, schedule);
        }
    }
    ppo->lesson_count = 0;
    return loss / (double)(*schedule.updates - before);
}

static void destroy(struct agent *agent)
{
    struct ppo *ppo = (struct ppo *)agent;
    if (ppo->curiosity) {
        curiosity_destroy(ppo->curiosity);
    }
    tape_destroy(&ppo->tape);
    free(agent->state);
    free(ppo->gradients);
    free(ppo->inputs);
    free(ppo->surprises);
    free(ppo->lessons);
    free(ppo->observations);
    free(ppo->order);
    free(ppo);
}

struct agent *ppo_create(const struct spaces *spaces, const struct ppo_settings *settings,
                         struct random *random, struct error *error)
{
    struct fusion fusion;
    if (!fusion_build(&fusion, spaces, &settings->shape, FUSION_OWN_VALUE, error)) {
        return NULL;
    }
    const size_t batch = (size_t)settings->batch;
    struct curiosity *curiosity = NULL;
    if (settings->curiosity > 0 && !(curiosity = curiosity_create(spaces, batch))) {
        error_set(error, ERROR_INPUT, "the observation is too large for curiosity");
        return NULL;
    }
    const size_t count = fusion.network.weight_count;
    const size_t state_count =
        STATE_ARRAYS * count + (curiosity ? curiosity_state_count(curiosity) : 0);
    float *state = floats_new(state_count);
    struct ppo *ppo = memory_new(1, sizeof *ppo);
    *ppo = (struct ppo){
        .agent = {.network = &ppo->fusion.network,
                  .weights = state,
                  .settled_weights = state,
                  .state = state,
                  .state_count = state_count,
                  .taught = settings->demonstration_weight > 0,
                  .batch = batch,
                  .keep = keep,
                  .digest = digest,
                  .destroy = destroy},
        .spaces = *spaces,
        .settings = *settings,
        .fusion = fusion,
        .curiosity = curiosity,
        .random = random_stream(random_bits(random), "batches"),
        .gradients = floats_new(count),
        .inputs = floats_new(batch * fusion.network.observation_size),
        .surprises = floats_new(batch),
    };
    ppo->tape = tape_create(ppo->agent.network, batch);
    weights_randomise(ppo->agent.network, state, random);
    if (curiosity) {
        curiosity_start(curiosity, state + STATE_ARRAYS * count, random);
    }
    return &ppo->agent;
}
