#include "learner/agent/replay.h"

#include <assert.h>
#include <string.h>

#include "common/memory.h"
#include "common/units.h"

/* Priority is (|error| + floor) ^ exponent, or else (1 / rank) ^ exponent. */
#define PRIORITY_FLOOR 0.01
#define PRIORITY_EXPONENT 0.6

struct replay {
    struct replay_settings settings;
    size_t observation_size;
    size_t action_size;
    size_t capacity;
    size_t filled;
    size_t newest;
    size_t usable;
    float *observations;
    struct step *steps;
    /* A sum tree: node n is the sum of 2n and 2n + 1, and slot s has the leaf capacity + s. A step
     * that cannot be sampled has priority 0. */
    double *tree;
    double top_priority;
    /* For ranks: each slot's last error, and all of them in falling order as they were when last
     * sorted. A step that has never been sampled ranks first. */
    float *errors;
    float *ladder;
    size_t rung_count;
    size_t sampled_since_sort;
};

struct minibatch minibatch_create(const struct spaces *spaces, size_t size)
{
    const size_t observation_size = spaces_observation_size(spaces);
    return (struct minibatch){
        .size = size,
        .observations = memory_new(size * observation_size, sizeof(float)),
        .actions = memory_new(size * spaces->action_size, sizeof(float)),
        .demonstrations = memory_new(size * spaces->action_size, sizeof(float)),
        .returns = memory_new(size, sizeof(float)),
        .successors = memory_new(size * observation_size, sizeof(float)),
        .discounts = memory_new(size, sizeof(float)),
        .weights = memory_new(size, sizeof(float)),
        .errors = memory_new(size, sizeof(float)),
        .slots = memory_new(size, sizeof(size_t)),
    };
}

void minibatch_destroy(struct minibatch *batch)
{
    free(batch->observations);
    free(batch->actions);
    free(batch->demonstrations);
    free(batch->returns);
    free(batch->successors);
    free(batch->discounts);
    free(batch->weights);
    free(batch->errors);
    free(batch->slots);
}

struct replay *replay_create(const struct spaces *spaces, const struct replay_settings *settings)
{
    const size_t capacity = (size_t)settings->capacity;
    const size_t observation_size = spaces_observation_size(spaces);
    struct replay *replay = memory_new(1, sizeof *replay);
    *replay = (struct replay){
        .settings = *settings,
        .observation_size = observation_size,
        .action_size = spaces->action_size,
        .capacity = capacity,
        .newest = capacity - 1,
        .observations = memory_new(capacity * observation_size, sizeof(float)),
        .steps = memory_new(capacity, sizeof(struct step)),
        .tree = memory_new(2 * capacity, sizeof(double)),
        .top_priority = 1,
        .errors = memory_new(capacity, sizeof(float)),
        .ladder = memory_new(capacity, sizeof(float)),
    };
    return replay;
}

void replay_destroy(struct replay *replay)
{
    if (!replay) {
        return;
    }
    free(replay->errors);
    free(replay->ladder);
    free(replay->observations);
    free(replay->steps);
    free(replay->tree);
    free(replay);
}

static double priority(const struct replay *replay, size_t slot)
{
    return replay->tree[replay->capacity + slot];
}

static void set_priority(struct replay *replay, size_t slot, double value)
{
    replay->usable += value > 0;
    replay->usable -= priority(replay, slot) > 0;
    size_t node = replay->capacity + slot;
    replay->tree[node] = value;
    while ((node /= 2) > 0) {
        replay->tree[node] = replay->tree[2 * node] + replay->tree[2 * node + 1];
    }
}

static size_t next_slot(const struct replay *replay, size_t slot)
{
    return slot + 1 < replay->capacity ? slot + 1 : 0;
}

void replay_add(struct replay *replay, const float *observation, const struct step *step)
{
    if (replay->filled > 0 && replay->steps[replay->newest].ending == STEP_CONTINUES) {
        set_priority(replay, replay->newest, replay->top_priority);
    }
    const size_t slot = replay->newest = next_slot(replay, replay->newest);
    replay->filled += replay->filled < replay->capacity;
    replay->steps[slot] = *step;
    replay->errors[slot] = INFINITY;
    memcpy(replay->observations + slot * replay->observation_size, observation,
           replay->observation_size * sizeof(float));
    set_priority(replay, slot, step->ending == STEP_TERMINAL ? replay->top_priority : 0);
}

size_t replay_size(const struct replay *replay)
{
    return replay->usable;
}

static size_t draw_by_priority(const struct replay *replay, struct random *random)
{
    double mass = random_uniform(random, 0, replay->tree[1]);
    size_t node = 1;
    while (node < replay->capacity) {
        node *= 2;
        if (mass >= replay->tree[node]) {
            mass -= replay->tree[node++];
        }
    }
    return node - replay->capacity;
}

static size_t draw(const struct replay *replay, struct random *random)
{
    for (;;) {
        const size_t slot = replay->settings.prioritised ? draw_by_priority(replay, random)
                                                         : random_index(random, replay->filled);
        if (priority(replay, slot) > 0) {
            return slot;
        }
    }
}

static void copy_row(float *rows, size_t index, const float *row, size_t size)
{
    memcpy(rows + index * size, row, size * sizeof(float));
}

static void fill_sample(const struct replay *replay, size_t slot, struct minibatch *batch,
                        size_t index)
{
    const size_t size = replay->observation_size;
    batch->slots[index] = slot;
    copy_row(batch->observations, index, replay->observations + slot * size, size);
    copy_row(batch->actions, index, replay->steps[slot].action, replay->action_size);
    copy_row(batch->demonstrations, index, replay->steps[slot].demonstration, replay->action_size);

    double sum = 0;
    double discount = 1;
    for (int taken = 0; taken < replay->settings.return_steps && priority(replay, slot) > 0;
         taken++) {
        sum += discount * replay->steps[slot].reward;
        if (replay->steps[slot].ending == STEP_TERMINAL) {
            discount = 0;
            break;
        }
        discount *= replay->settings.discount;
        slot = next_slot(replay, slot);
    }
    batch->returns[index] = (float)sum;
    batch->discounts[index] = (float)discount;
    copy_row(batch->successors, index, replay->observations + slot * size, size);
}

void replay_sample(const struct replay *replay, double correction, struct random *random,
                   struct minibatch *batch)
{
    assert(replay->usable > 0);
    double least = INFINITY;
    for (size_t index = 0; index < batch->size; index++) {
        fill_sample(replay, draw(replay, random), batch, index);
        least = lesser(least, priority(replay, batch->slots[index]));
    }
    for (size_t index = 0; index < batch->size; index++) {
        const double ratio = least / priority(replay, batch->slots[index]);
        batch->weights[index] = ratio < 1 ? (float)pow(ratio, correction) : 1;
    }
}

static double priority_for(const struct replay *replay, float error)
{
    if (!replay->settings.ranked) {
        return pow(error + PRIORITY_FLOOR, PRIORITY_EXPONENT);
    }
    size_t above = 0;
    for (size_t end = replay->rung_count; above < end;) {
        const size_t middle = (above + end) / 2;
        if (replay->ladder[middle] > error) {
            above = middle + 1;
        } else {
            end = middle;
        }
    }
    return pow((double)above + 1, -PRIORITY_EXPONENT);
}

static int larger_first(const void *left, const void *right)
{
    const float a = *(const float *)left;
    const float b = *(const float *)right;
    return (a < b) - (a > b);
}

/* Keeping the order exact would cost more than an update, so it is made again only after as many
 * samples as there are steps. */
static void rank_afresh(struct replay *replay)
{
    replay->sampled_since_sort = 0;
    replay->rung_count = 0;
    for (size_t slot = 0; slot < replay->filled; slot++) {
        if (isfinite(replay->errors[slot])) {
            replay->ladder[replay->rung_count++] = replay->errors[slot];
        }
    }
    qsort(replay->ladder, replay->rung_count, sizeof(float), larger_first);
    for (size_t slot = 0; slot < replay->filled; slot++) {
        if (priority(replay, slot) > 0) {
            set_priority(replay, slot, priority_for(replay, replay->errors[slot]));
        }
    }
}

void replay_prioritise(struct replay *replay, const struct minibatch *batch)
{
    if (!replay->settings.prioritised) {
        return;
    }
    for (size_t index = 0; index < batch->size; index++) {
        /* The error of a learner that has diverged must not empty the replay. */
        const float error = isfinite(batch->errors[index]) ? fabsf(batch->errors[index]) : 0;
        const double value = priority_for(replay, error);
        replay->errors[batch->slots[index]] = error;
        replay->top_priority = greater(replay->top_priority, value);
        set_priority(replay, batch->slots[index], value);
    }
    replay->sampled_since_sort += batch->size;
    if (replay->settings.ranked && replay->sampled_since_sort >= replay->filled) {
        rank_afresh(replay);
    }
}
