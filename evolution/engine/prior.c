/* The prior's trials come in generations. The first fills the space. Each later one is bred from
 * the last, and a model of all the scores so far picks which children are worth a lap. */
#include "evolution/engine/prior.h"

#include <string.h>

#include "common/memory.h"
#include "common/sort.h"
#include "common/units.h"
#include "learner/search/search.h"

#define GENERATIONS 6
#define RIVALS 16        /* children, of which one is sailed */
#define FIRST_SPREAD 0.2 /* of a child about its parent, as a share of each range */
#define NARROWING 0.75   /* of that spread, with each generation */

/* Trials sail the same waves and noise in blocks. Most of a score's scatter is then the block's,
 * and is fitted as its offset. */
#define BLOCK 8

/* Points of score. Further than this below the middling, it hardly matters how far. */
#define CLIFF 2.0

/* As the logarithm of a ratio. */
#define NOTABLE_RESPONSE 0.15

/* A closer look at a set has a lap for each so many trials. The oldest looks are forgotten. */
#define TRIALS_PER_LOOK_LAP 28
#define MAX_LOOKS 48
#define LOOKS_BLOCK (-2)
#define SAME_SET 1e-3 /* a distance that is only the rounding of values */

/* The generations, and after them the closer looks. */
struct prior_trials {
    struct prior_request request;
    struct params baseline; /* the request's, since a prior may outlive the engine that asked */
    struct box box;
    size_t generation; /* its size */
    size_t count;
    size_t looks; /* ever taken */
    double *points;
    double *scores; /* NaN for a failure, until it is softened */
    double *noisiness;
    int *blocks;

    size_t softened; /* how many of the scores */
    double worst;    /* of the first generation that had any score */
    double median;
};

static double sail(const struct prior_request *request, const struct genome *genome,
                   const char *purpose, size_t lap)
{
    const struct params params =
        genome_express(&request->settings->space, genome, request->baseline);
    struct random random = random_stream(request->seed, purpose);
    random.state += lap;
    return request->rehearsal->score(request->rehearsal->context, &params, &request->conditions,
                                     request->response, random_bits(&random));
}

static void record(struct prior_trials *trials, size_t index, const struct genome *genome,
                   double score, int block, size_t laps)
{
    const size_t axes = trials->box.count;
    memcpy(trials->points + index * axes, genome->genes, axes * sizeof *trials->points);
    trials->scores[index] = score;
    trials->blocks[index] = block;
    trials->noisiness[index] = 1 / sqrt((double)laps);
    trials->count += index == trials->count;
}

/* A few dreadful scores would blur the fit near the top, where it matters, so those below the
 * median are drawn in. A failure counts as the worst. */
static double soften(const struct prior_trials *trials, double score)
{
    const double shortfall = trials->median - (isnan(score) ? trials->worst : score);
    return trials->median - (shortfall > 0 ? CLIFF * log1p(shortfall / CLIFF) : shortfall);
}

/* Returns false if every trial has failed. */
static bool find_usual_scores(struct prior_trials *trials)
{
    double *sorted = memory_new(trials->count, sizeof *sorted);
    size_t scored = 0;
    for (size_t index = 0; index < trials->count; index++) {
        if (!isnan(trials->scores[index])) {
            sorted[scored++] = trials->scores[index];
        }
    }
    sort_ascending(sorted, scored);
    trials->worst = sorted[0];
    trials->median = sorted[scored / 2];
    free(sorted);
    return scored > 0;
}

/* `hyper` is NULL to fit that too. */
static void remodel(struct prior *prior, const struct gp_hyper *hyper)
{
    const struct prior_trials *trials = prior->trials;
    const struct box *box = &trials->box;
    bool categorical[SEARCH_MAX_AXES];
    for (size_t axis = 0; axis < box->count; axis++) {
        categorical[axis] = box->axes[axis].categorical;
    }
    const struct gp_data data = {trials->count, box->count,     trials->points,   trials->scores,
                                 categorical,   trials->blocks, trials->noisiness};
    struct gp_hyper fitted;
    if (!hyper) {
        gp_fit(&data, GP_MATERN, &(struct gp_belief){0}, &fitted);
    }
    struct gp *model = gp_create(&data, hyper ? hyper : &fitted);
    gp_destroy(prior->model);
    prior->model = model;
}

static void end_generation(struct prior *prior)
{
    struct prior_trials *trials = prior->trials;
    if (prior->model || find_usual_scores(trials)) {
        for (; trials->softened < trials->count; trials->softened++) {
            trials->scores[trials->softened] = soften(trials, trials->scores[trials->softened]);
        }
        remodel(prior, NULL);
    }
}

static struct genome breed(const struct prior *prior, const struct prior_trials *trials,
                           struct random *random)
{
    const struct box *box = &trials->box;
    const size_t elders = trials->count / trials->generation - 1;
    const double spread = FIRST_SPREAD * pow(NARROWING, (double)elders);
    struct genome best = {0};
    double best_score = -INFINITY;
    for (int rival = 0; rival < RIVALS; rival++) {
        const size_t parent =
            elders * trials->generation + random_index(random, trials->generation);
        double genes[SEARCH_MAX_AXES];
        for (size_t axis = 0; axis < box->count; axis++) {
            genes[axis] = trials->points[parent * box->count + axis] +
                          (box->axes[axis].categorical ? 0 : spread * random_normal(random));
        }
        box_admit(box, genes);
        const double score = prior_score(prior, genes);
        if (score > best_score) {
            best_score = score;
            best = scope_effective(&prior->scope, genes);
        }
    }
    return best;
}

static struct genome design(const struct prior *prior, const struct prior_trials *trials)
{
    double genes[SEARCH_MAX_AXES];
    box_design_point(&trials->box, trials->request.seed, trials->count, genes);
    return scope_effective(&prior->scope, genes);
}

struct prior *prior_create(const struct prior_request *request)
{
    const struct space *space = &request->settings->space;
    struct prior *prior = memory_new(1, sizeof *prior);
    *prior = (struct prior){request->conditions, request->response,
                            .scope = scope_of(space, request->baseline, &request->conditions)};
    const size_t total = (size_t)request->settings->prior_trials;
    const size_t room = total + MAX_LOOKS;
    struct prior_trials *trials = prior->trials = memory_new(1, sizeof *trials);
    *trials = (struct prior_trials){
        .request = *request,
        .baseline = *request->baseline,
        .box = scope_box(&prior->scope, &prior->scope.baseline),
        .generation = BLOCK * (size_t)ceil((double)total / (GENERATIONS * BLOCK)),
        .points = memory_new(room * space->count, sizeof *trials->points),
        .scores = memory_new(room, sizeof *trials->scores),
        .noisiness = memory_new(room, sizeof *trials->noisiness),
        .blocks = memory_new(room, sizeof *trials->blocks),
    };
    trials->request.baseline = &trials->baseline;
    struct random random = random_stream(request->seed, "prior");
    while (trials->count < total) {
        const struct genome genome =
            prior->model ? breed(prior, trials, &random) : design(prior, trials);
        const size_t block = trials->count / BLOCK;
        record(trials, trials->count, &genome, sail(request, &genome, "rehearsal", block),
               (int)block, 1);
        if (trials->count % trials->generation == 0 || trials->count == total) {
            end_generation(prior);
        }
    }
    return prior;
}

bool prior_look_closer(struct prior *prior, const struct genome *genome)
{
    if (!prior || !prior->model) {
        return false;
    }
    struct prior_trials *trials = prior->trials;
    const struct space *space = prior->scope.space;
    const size_t first = (size_t)trials->request.settings->prior_trials;
    const size_t laps = first / TRIALS_PER_LOOK_LAP;
    const struct genome effective = scope_effective(&prior->scope, genome->genes);
    bool wanted = laps > 0;
    for (size_t index = first; wanted && index < trials->count; index++) {
        wanted = genome_distance(space, trials->points + index * space->count, effective.genes) >
                 SAME_SET;
    }
    if (!wanted) {
        return false;
    }
    double sum = 0;
    for (size_t lap = 0; lap < laps; lap++) {
        sum += soften(trials, sail(&trials->request, &effective, "look", lap));
    }
    record(trials, first + trials->looks++ % MAX_LOOKS, &effective, sum / (double)laps, LOOKS_BLOCK,
           laps);
    remodel(prior, gp_hyper(prior->model));
    return true;
}

void prior_destroy(struct prior *prior)
{
    if (prior) {
        gp_destroy(prior->model);
        free(prior->trials->points);
        free(prior->trials->scores);
        free(prior->trials->noisiness);
        free(prior->trials->blocks);
        free(prior->trials);
        free(prior);
    }
}

double prior_score(const struct prior *prior, const double *genes)
{
    if (!prior || !prior->model) {
        return 0;
    }
    const struct genome effective = scope_effective(&prior->scope, genes);
    return gp_mean(prior->model, effective.genes) - gp_hyper(prior->model)->mean;
}

bool prior_outdated(const struct prior *prior, const struct conditions *conditions,
                    struct helm_response response)
{
    return conditions_have_traffic(conditions) != conditions_have_traffic(&prior->conditions) ||
           fabs(response.turning_radius - prior->response.turning_radius) > NOTABLE_RESPONSE ||
           fabs(response.yaw_time - prior->response.yaw_time) > NOTABLE_RESPONSE;
}
