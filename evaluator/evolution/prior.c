/* The prior's trials come in generations. The first fills the space. Each later one is bred from
 * the last, and a model of all the scores so far picks which children are worth a lap. */
#include "evaluator/evolution/prior.h"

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

struct trials {
    const struct prior_request *request;
    struct box box;
    size_t generation; /* its size */
    size_t count;
    double *points;
    double *scores; /* NaN for a failure */
    int *blocks;
};

static void rehearse(struct trials *trials, const struct genome *genome)
{
    const struct prior_request *request = trials->request;
    const size_t index = trials->count++;
    const size_t axes = trials->box.count;
    memcpy(trials->points + index * axes, genome->genes, axes * sizeof *trials->points);
    const struct params params =
        genome_express(&request->settings->space, genome, request->baseline);
    struct random random = random_stream(request->seed, "rehearsal");
    random.state += index / BLOCK;
    trials->blocks[index] = (int)(index / BLOCK);
    trials->scores[index] =
        request->rehearsal->score(request->rehearsal->context, &params, &request->conditions,
                                  request->response, random_bits(&random));
}

/* A few dreadful scores would blur the fit near the top, where it matters, so those below the
 * median of the first generation are drawn in. A failure counts as the worst. Returns false if
 * every trial failed. */
static bool soften(const struct trials *trials, double *values)
{
    size_t scored = 0;
    for (size_t index = 0; index < trials->count; index++) {
        if (!isnan(trials->scores[index]) && (index < trials->generation || scored == 0)) {
            values[scored++] = trials->scores[index];
        }
    }
    if (scored == 0) {
        return false;
    }
    sort_ascending(values, scored);
    const double worst = values[0];
    const double median = values[scored / 2];
    for (size_t index = 0; index < trials->count; index++) {
        const double score = isnan(trials->scores[index]) ? worst : trials->scores[index];
        values[index] = score < median ? median - CLIFF * log1p((median - score) / CLIFF) : score;
    }
    return true;
}

static struct gp *fit(const struct trials *trials)
{
    const struct box *box = &trials->box;
    bool categorical[SEARCH_MAX_AXES];
    for (size_t axis = 0; axis < box->count; axis++) {
        categorical[axis] = box->axes[axis].categorical;
    }
    double *values = memory_new(trials->count, sizeof *values);
    struct gp *model = NULL;
    if (soften(trials, values)) {
        const struct gp_data data = {
            trials->count, box->count, trials->points, values, categorical, trials->blocks, NULL};
        struct gp_hyper hyper;
        gp_fit(&data, GP_MATERN, &(struct gp_belief){0}, &hyper);
        model = gp_create(&data, &hyper);
    }
    free(values);
    return model;
}

static struct genome breed(const struct prior *prior, const struct trials *trials,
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

static struct genome design(const struct prior *prior, const struct trials *trials)
{
    double genes[SEARCH_MAX_AXES];
    box_design_point(&trials->box, trials->request->seed, trials->count, genes);
    return scope_effective(&prior->scope, genes);
}

struct prior *prior_create(const struct prior_request *request)
{
    const struct space *space = &request->settings->space;
    struct prior *prior = memory_new(1, sizeof *prior);
    *prior = (struct prior){request->conditions, request->response,
                            .scope = scope_of(space, request->baseline, &request->conditions)};
    const size_t total = (size_t)request->settings->prior_trials;
    struct trials trials = {
        .request = request,
        .box = scope_box(&prior->scope, &prior->scope.baseline),
        .generation = BLOCK * (size_t)ceil((double)total / (GENERATIONS * BLOCK)),
        .points = memory_new(total * space->count, sizeof *trials.points),
        .scores = memory_new(total, sizeof *trials.scores),
        .blocks = memory_new(total, sizeof *trials.blocks),
    };
    struct random random = random_stream(request->seed, "prior");
    while (trials.count < total) {
        const struct genome genome =
            prior->model ? breed(prior, &trials, &random) : design(prior, &trials);
        rehearse(&trials, &genome);
        if (trials.count % trials.generation == 0 || trials.count == total) {
            gp_destroy(prior->model);
            prior->model = fit(&trials);
        }
    }
    free(trials.points);
    free(trials.scores);
    free(trials.blocks);
    return prior;
}

void prior_destroy(struct prior *prior)
{
    if (prior) {
        gp_destroy(prior->model);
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
                    struct response response)
{
    return conditions_have_traffic(conditions) != conditions_have_traffic(&prior->conditions) ||
           fabs(response.turning_radius - prior->response.turning_radius) > NOTABLE_RESPONSE ||
           fabs(response.yaw_time - prior->response.yaw_time) > NOTABLE_RESPONSE;
}
