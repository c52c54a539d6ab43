#include "evolution/engine/surrogate.h"

#include <assert.h>
#include <string.h>

#include "common/memory.h"
#include "common/units.h"

/* The inputs that follow the genes and the conditions. The prior's score is one so that the gap can
 * learn that the model exaggerates, or plays down, what the genes do. */
enum {
    INPUT_ERA,
    INPUT_PRIOR,
    EXTRA_INPUTS
};

/* After those, an input for each stretch of a repeated course, which is 1 there and 0 elsewhere. A
 * set may gain on a straight and lose at a corner, so what is known of it on one stretch is not
 * known of the course. Among more stretches than this, such differences pass for noise. */
#define MAX_WATERS 8
static_assert(SEARCH_MAX_AXES + CONDITION_COUNT + EXTRA_INPUTS + MAX_WATERS <= GP_MAX_INPUTS,
              "too many inputs");

/* Beliefs before the data, in points of score. */
#define SIGNAL_SD 6.0
#define GAP_SD 2.0
#define NOISE_SD 1.0
#define LEAST_NOISE_SD 0.3
#define WATER_SD 5.0
#define WATER_LENGTH 2.0    /* two stretches then share 70% of the gap */
#define PRIOR_AS_INPUT 30.0 /* the difference in the prior's score that counts as 1 */

struct surrogate {
    const struct space *space;
    const struct kinds *kinds;
    int64_t upheaval;
    size_t inputs;
    size_t count;
    struct trial trials[HISTORY_MAX_TRIALS];
    struct conditions present;
    struct scope scope; /* in those */
    size_t water_count;
    const struct trial *waters[MAX_WATERS]; /* a trial of each */
    struct gp *gap;
};

static const struct prior *prior_for(const struct surrogate *surrogate,
                                     const struct conditions *conditions)
{
    return surrogate->kinds->items[kinds_nearest(surrogate->kinds, conditions)].prior;
}

/* Of one leg's score, as the simulator has it; 0 if it has not said. */
static double scatter_in(const struct surrogate *surrogate, const struct conditions *conditions)
{
    const struct prior *prior = prior_for(surrogate, conditions);
    const struct gp_hyper *hyper = prior && prior->model ? gp_hyper(prior->model) : NULL;
    return hyper ? greater(hypot(hyper->noise_sd, hyper->group_sd), LEAST_NOISE_SD) : 0;
}

/* Beside a leg in the present conditions. One in a rough sea says less than one in a calm. */
static double noisiness_in(const struct surrogate *surrogate, const struct conditions *conditions)
{
    const double theirs = scatter_in(surrogate, conditions);
    const double present = scatter_in(surrogate, &surrogate->present);
    return theirs > 0 && present > 0 ? theirs / present : 1;
}

static size_t water_of(const struct surrogate *surrogate, const struct trial *trial)
{
    size_t water = 0;
    while (water < surrogate->water_count && !trial_same_water(surrogate->waters[water], trial)) {
        water++;
    }
    return water;
}

/* The latest stretches, if they are few enough to come round again. */
static void find_waters(struct surrogate *surrogate)
{
    for (size_t back = 1; back <= surrogate->count && back <= 2 * (size_t)MAX_WATERS; back++) {
        const struct trial *trial = &surrogate->trials[surrogate->count - back];
        const size_t water = water_of(surrogate, trial);
        if (water == MAX_WATERS) {
            surrogate->water_count = 0;
            return;
        }
        surrogate->waters[water] = trial;
        surrogate->water_count += water == surrogate->water_count;
    }
    surrogate->water_count = surrogate->water_count > 1 ? surrogate->water_count : 0;
}

/* Fills the gap's inputs, and returns the prior's score. Without a trial they are for the course as
 * a whole, in the present conditions. */
static double describe(const struct surrogate *surrogate, const double *genes,
                       const struct trial *trial, double *inputs)
{
    const struct conditions *conditions = trial ? &trial->conditions : &surrogate->present;
    const double expected = prior_score(prior_for(surrogate, conditions), genes);
    const struct genome effective = scope_effective(&surrogate->scope, genes);
    memcpy(inputs, effective.genes, surrogate->space->count * sizeof *genes);
    inputs += surrogate->space->count;
    for (enum condition condition = 0; condition < CONDITION_COUNT; condition++) {
        *inputs++ = conditions_input(conditions, condition);
    }
    inputs[INPUT_ERA] = !trial || trial->id > surrogate->upheaval;
    inputs[INPUT_PRIOR] = expected / PRIOR_AS_INPUT;
    const size_t own = trial ? water_of(surrogate, trial) : surrogate->water_count;
    for (size_t water = 0; water < surrogate->water_count; water++) {
        inputs[EXTRA_INPUTS + water] =
            own < surrogate->water_count ? water == own : 1 / (double)surrogate->water_count;
    }
    return expected;
}

/* Trials share an offset if they share water, kind and era. It goes by the first of them. */
static int group_of(const struct surrogate *surrogate, const struct trial *trial)
{
    const size_t kind = kinds_nearest(surrogate->kinds, &trial->conditions);
    for (size_t index = 0; index < surrogate->count; index++) {
        const struct trial *other = &surrogate->trials[index];
        if ((other->id > surrogate->upheaval) == (trial->id > surrogate->upheaval) &&
            trial_same_water(other, trial) &&
            kinds_nearest(surrogate->kinds, &other->conditions) == kind) {
            return (int)index;
        }
    }
    return GP_NEW_GROUP;
}

/* The gap is expected to vary along the genes that matter in the simulator, and gently: the sharp
 * features of the score are the prior's. */
static struct gp_belief believe(const struct surrogate *surrogate)
{
    struct gp_belief belief = {.signal_sd = SIGNAL_SD, .noise_sd = NOISE_SD, .group_sd = WATER_SD};
    for (size_t input = 0; input < surrogate->inputs; input++) {
        belief.lengths[input] =
            input < surrogate->inputs - surrogate->water_count ? 1 : WATER_LENGTH;
    }
    const struct prior *prior = prior_for(surrogate, &surrogate->present);
    if (prior && prior->model) {
        const struct gp_hyper *rehearsed = gp_hyper(prior->model);
        for (size_t gene = 0; gene < surrogate->space->count; gene++) {
            belief.lengths[gene] = greater(rehearsed->lengths[gene], 1);
        }
        belief.signal_sd = GAP_SD;
        belief.noise_sd = scatter_in(surrogate, &surrogate->present);
    }
    return belief;
}

static struct gp *fit_gap(const struct surrogate *surrogate)
{
    double *points = memory_new(surrogate->count * surrogate->inputs, sizeof *points);
    double gaps[HISTORY_MAX_TRIALS];
    double noisiness[HISTORY_MAX_TRIALS];
    int groups[HISTORY_MAX_TRIALS];
    bool categorical[GP_MAX_INPUTS] = {0};
    for (size_t index = 0; index < surrogate->count; index++) {
        const struct trial *trial = &surrogate->trials[index];
        gaps[index] = trial->score - describe(surrogate, trial->genome.genes, trial,
                                              points + index * surrogate->inputs);
        noisiness[index] = noisiness_in(surrogate, &trial->conditions);
        groups[index] = group_of(surrogate, trial);
    }
    for (size_t gene = 0; gene < surrogate->space->count; gene++) {
        categorical[gene] = surrogate->space->dimensions[gene].choice_count > 0;
    }
    const struct gp_data data = {surrogate->count, surrogate->inputs, points, gaps, categorical,
                                 groups,           noisiness};
    const struct gp_belief belief = believe(surrogate);
    struct gp_hyper hyper;
    gp_fit(&data, GP_MATERN, &belief, &hyper);
    struct gp *gap = gp_create(&data, &hyper);
    free(points);
    return gap;
}

struct surrogate *surrogate_fit(const struct surrogate_request *request)
{
    const struct history *history = request->history;
    if (history->count == 0 || history->trials[0].id > request->last_leg) {
        return NULL;
    }
    struct surrogate *surrogate = memory_new(1, sizeof *surrogate);
    surrogate->space = request->space;
    surrogate->kinds = request->kinds;
    surrogate->upheaval = request->upheaval;
    surrogate->present = request->kinds->items[request->kinds->present].centre;
    surrogate->scope = scope_of(request->space, request->baseline, &surrogate->present);
    for (size_t index = 0; index < history->count; index++) {
        if (history->trials[index].id <= request->last_leg) {
            surrogate->trials[surrogate->count++] = history->trials[index];
        }
    }
    find_waters(surrogate);
    surrogate->inputs =
        request->space->count + CONDITION_COUNT + EXTRA_INPUTS + surrogate->water_count;
    surrogate->gap = fit_gap(surrogate);
    return surrogate;
}

void surrogate_destroy(struct surrogate *surrogate)
{
    if (surrogate) {
        gp_destroy(surrogate->gap);
        free(surrogate);
    }
}

void surrogate_gains(const struct surrogate *surrogate, const struct genome *reference,
                     const double *points, size_t count, struct gaussian *gains)
{
    double origin[GP_MAX_INPUTS];
    const double base = describe(surrogate, reference->genes, NULL, origin);
    double *inputs = memory_new(count * surrogate->inputs, sizeof *inputs);
    double *expected = memory_new(count, sizeof *expected);
    for (size_t index = 0; index < count; index++) {
        expected[index] = describe(surrogate, points + index * surrogate->space->count, NULL,
                                   inputs + index * surrogate->inputs);
    }
    gp_compare(surrogate->gap, origin, inputs, count, gains);
    for (size_t index = 0; index < count; index++) {
        gains[index].mean += expected[index] - base;
    }
    free(inputs);
    free(expected);
}

struct gaussian surrogate_gain(const struct surrogate *surrogate, const struct genome *reference,
                               const struct genome *genome)
{
    struct gaussian gain;
    surrogate_gains(surrogate, reference, genome->genes, 1, &gain);
    return gain;
}

struct gaussian surrogate_forecast(const struct surrogate *surrogate, const struct trial *trial)
{
    double inputs[GP_MAX_INPUTS];
    const double expected = describe(surrogate, trial->genome.genes, trial, inputs);
    struct gaussian forecast = gp_forecast(surrogate->gap, inputs, group_of(surrogate, trial));
    forecast.mean += expected;
    return forecast;
}

double surrogate_noise_sd(const struct surrogate *surrogate)
{
    return gp_hyper(surrogate->gap)->noise_sd;
}
