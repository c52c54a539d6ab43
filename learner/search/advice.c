#include "learner/search/advice.h"

#include <string.h>

#include "common/memory.h"
#include "common/units.h"

#define HINTS 5
#define MAX_UNSCORED 32 /* failed trials, and as many that are pending */
#define SAMPLE_ROOM (ADVICE_MAX_TRIALS + 2 * MAX_UNSCORED)

/* Scored trials that come before the model is trusted. */
#define DESIGN_BASE 3
#define DESIGN_PER_AXIS 1.5
#define MAX_DESIGN 12
#define MAX_PASSED_OVER 100
#define SAME_TRIAL 1e-18 /* as a squared distance */

/* A recommendation gives up this many standard deviations, to stay near the evidence. */
#define CAUTION 0.25

/* No real score is quite a Gaussian process: at a crease or a narrow peak it errs by more than any
 * hyperparameters allow, and that is more of the error as trials remove the rest. A prediction's
 * standard deviation grows by up to this share, and by half as much at so many trials. */
#define WIDENING 0.6
#define HALF_WIDENED_AT 15.0

/* For shun_failures: a trial may look for the edge, but a recommendation stays well inside it. */
#define TRIAL_NEARNESS 0.7
#define BEST_NEARNESS 0.25
#define SHUNNED (-1e200) /* below any score, but finite, so that a search can climb out */

/* The trials that the model is built on, best first; and after them, the latest with no score. */
struct advice_sample {
    struct gp_data data;
    size_t unscored;
    size_t failed; /* the first of those */
    double points[SAMPLE_ROOM * SEARCH_MAX_AXES];
    double values[SAMPLE_ROOM];
    bool categorical[SEARCH_MAX_AXES];
};

static void sample_add(struct advice_sample *sample, const double *point, double value)
{
    struct gp_data *data = &sample->data;
    memcpy(sample->points + data->count * data->inputs, point, data->inputs * sizeof *point);
    sample->values[data->count++] = value;
}

static void sample_add_unscored(struct advice_sample *sample, const struct advice_request *request,
                                bool failed)
{
    const size_t axes = sample->data.inputs;
    const size_t room = sample->unscored + MAX_UNSCORED;
    for (size_t index = request->count; index-- > 0 && sample->unscored < room;) {
        if (failed ? request->scores[index] == ADVICE_FAILED : isnan(request->scores[index])) {
            memcpy(sample->points + (sample->data.count + sample->unscored++) * axes,
                   request->points + index * axes, axes * sizeof *sample->points);
        }
    }
}

static int by_score_descending(const void *a, const void *b, void *scores)
{
    const size_t first = *(const size_t *)a;
    const size_t second = *(const size_t *)b;
    const double difference = ((double *)scores)[second] - ((double *)scores)[first];
    return difference != 0 ? (difference > 0) - (difference < 0) : first < second ? -1 : 1;
}

static struct advice_sample *sample_take(const struct advice_request *request)
{
    const struct box *box = request->box;
    struct advice_sample *sample = memory_new(1, sizeof *sample);
    sample->data = (struct gp_data){.inputs = box->count,
                                    .points = sample->points,
                                    .values = sample->values,
                                    .categorical = sample->categorical};
    for (size_t axis = 0; axis < box->count; axis++) {
        sample->categorical[axis] = box->axes[axis].categorical;
    }
    size_t *order = memory_new(request->count, sizeof *order);
    size_t scored = 0;
    for (size_t index = 0; index < request->count; index++) {
        if (isfinite(request->scores[index])) {
            order[scored++] = index;
        }
    }
    qsort_r(order, scored, sizeof *order, by_score_descending, (void *)request->scores);
    const size_t kept = scored < ADVICE_MAX_TRIALS ? scored : ADVICE_MAX_TRIALS;
    for (size_t place = 0; place < kept; place++) {
        /* The ranks that are left out grow with the square of the place, so the best stay dense. */
        const size_t skipped = (scored - kept) * place * place / (kept * kept);
        const size_t trial = order[place + skipped];
        sample_add(sample, request->points + trial * box->count, request->scores[trial]);
    }
    free(order);
    sample_add_unscored(sample, request, true);
    sample->failed = sample->unscored;
    sample_add_unscored(sample, request, false);
    return sample;
}

struct gp *advice_model(const struct advice_request *request)
{
    struct advice_sample *sample = sample_take(request);
    struct gp *model = NULL;
    if (sample->data.count > 0) {
        const struct gp_belief belief = {0};
        const enum gp_kernel first = request->kernel_given ? request->kernel : GP_MATERN;
        struct gp_hyper hyper;
        struct gp_hyper smoother;
        const double density = gp_fit(&sample->data, first, &belief, &hyper);
        if (!request->kernel_given &&
            gp_fit(&sample->data, GP_SQUARED_EXPONENTIAL, &belief, &smoother) > density) {
            hyper = smoother;
        }
        model = gp_create(&sample->data, &hyper);
    }
    free(sample);
    return model;
}

double advice_log_improvement(struct gaussian gain, double noise_sd)
{
    if (gain.sd == 0) {
        return -INFINITY;
    }
    const double z = gain.mean / gain.sd;
    const double log_density = -square(z) / 2 - log(2 * M_PI) / 2;
    /* Far below the best, the exact form cancels to nothing; its asymptote still points uphill. */
    const double far_below = -20;
    const double unit = z > far_below ? log(z * gaussian_chance_above(gain, 0) + exp(log_density))
                                      : log_density - 2 * log(-z);
    const double total_sd = hypot(gain.sd, noise_sd);
    const double audible = square(gain.sd) / (total_sd * (total_sd + noise_sd));
    return unit + log(gain.sd) + log(audible) / 2;
}

struct rating {
    const struct gp *model;
    const struct advice_sample *sample;
    double best_mean;
};

/* The squared distance to the nearest of the sample's trials from `first` up to `end`. */
static double nearest_trial(const struct advice_sample *sample, size_t first, size_t end,
                            const double *point)
{
    const size_t axes = sample->data.inputs;
    double least = INFINITY;
    for (size_t index = first; index < end; index++) {
        double sum = 0;
        for (size_t axis = 0; axis < axes; axis++) {
            const double apart = square(point[axis] - sample->points[index * axes + axis]);
            sum += sample->categorical[axis] ? lesser(apart, 1) : apart;
        }
        least = lesser(sum, least);
    }
    return least;
}

/* The model knows nothing of failures, and would lead on into them. A point must be nearer to a
 * scored trial than this share of its distance from a failed one. */
static void shun_failures(const struct advice_sample *sample, double share, const double *points,
                          size_t count, double *ratings)
{
    const size_t scored = sample->data.count;
    for (size_t index = 0; sample->failed > 0 && index < count; index++) {
        const double *point = points + index * sample->data.inputs;
        const double from_scored = nearest_trial(sample, 0, scored, point);
        const double from_failed = nearest_trial(sample, scored, scored + sample->failed, point);
        if (from_scored > square(share) * from_failed) {
            ratings[index] = SHUNNED * from_scored / from_failed;
        }
    }
}

static void rate_improvement(void *context, const double *points, size_t count, double *ratings)
{
    const struct rating *rating = context;
    struct gaussian *scores = memory_new(count, sizeof *scores);
    gp_predict(rating->model, points, count, scores);
    for (size_t index = 0; index < count; index++) {
        scores[index].mean -= rating->best_mean;
        ratings[index] = advice_log_improvement(scores[index], gp_hyper(rating->model)->noise_sd);
    }
    shun_failures(rating->sample, TRIAL_NEARNESS, points, count, ratings);
    free(scores);
}

static void rate_cautiously(void *context, const double *points, size_t count, double *ratings)
{
    const struct rating *rating = context;
    struct gaussian *scores = memory_new(count, sizeof *scores);
    gp_predict(rating->model, points, count, scores);
    for (size_t index = 0; index < count; index++) {
        ratings[index] = scores[index].mean - CAUTION * scores[index].sd;
    }
    shun_failures(rating->sample, BEST_NEARNESS, points, count, ratings);
    free(scores);
}

static void maximise(const struct advice_request *request, const struct advice_sample *sample,
                     struct objective objective, bool near_trials, double *point)
{
    const struct search search = {
        .method = request->method,
        .box = request->box,
        .objective = objective,
        .hints = sample->points,
        .hint_count = sample->data.count < HINTS ? sample->data.count : HINTS,
        .seed = request->seed + request->count,
        .near_hints = near_trials,
    };
    search_maximise(&search, point);
}

/* The model as it would be if the latest trials without a score had scored as predicted. */
static struct gp *believe_unscored(const struct gp *model, struct advice_sample *sample)
{
    struct gp_data data = sample->data;
    for (; data.count < sample->data.count + sample->unscored; data.count++) {
        sample->values[data.count] = gp_mean(model, sample->points + data.count * data.inputs);
    }
    return gp_create(&data, gp_hyper(model));
}

/* Among choices and whole numbers the design comes back to a setting, which is then skipped. */
static void design_next(const struct advice_request *request, const struct advice_sample *sample,
                        double *next)
{
    const size_t tried = sample->data.count + sample->unscored;
    size_t passed = 0;
    do {
        box_design_point(request->box, request->seed, request->count + passed, next);
    } while (nearest_trial(sample, 0, tried, next) < SAME_TRIAL && ++passed < MAX_PASSED_OVER);
}

bool advice_next(const struct advice_request *request, const struct gp *model, double *next)
{
    struct advice_sample *sample = sample_take(request);
    const size_t axes = request->box->count;
    const bool designed = (double)sample->data.count <
                          lesser(DESIGN_BASE + DESIGN_PER_AXIS * (double)axes, MAX_DESIGN);
    if (designed) {
        design_next(request, sample, next);
    } else {
        struct gp *believer = believe_unscored(model, sample);
        struct rating rating = {believer, sample, -INFINITY};
        for (size_t index = 0; index < sample->data.count; index++) {
            rating.best_mean =
                greater(gp_mean(model, sample->points + index * axes), rating.best_mean);
        }
        maximise(request, sample, (struct objective){rate_improvement, &rating}, false, next);
        gp_destroy(believer);
    }
    free(sample);
    return designed;
}

void advice_best(const struct advice_request *request, const struct gp *model, double *best)
{
    struct advice_sample *sample = sample_take(request);
    maximise(
        request, sample,
        (struct objective){rate_cautiously, &(struct rating){.model = model, .sample = sample}},
        true, best);
    free(sample);
}

double advice_predict(const struct advice_request *request, const struct gp *model,
                      const double *points, size_t count, struct gaussian *scores)
{
    struct advice_sample *sample = sample_take(request);
    const struct gp_doubt doubt = {&sample->data, gp_hyper(model), !request->kernel_given,
                                   request->seed + request->count};
    const double trials = (double)sample->data.count;
    const double noise_sd = gp_average(&doubt, points, count, scores);
    for (size_t index = 0; index < count; index++) {
        scores[index].sd *= 1 + WIDENING * trials / (trials + HALF_WIDENED_AT);
    }
    free(sample);
    return noise_sd;
}
