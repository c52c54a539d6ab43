/* Fits the hyperparameters: the marginal likelihood times weak priors, maximised by L-BFGS. */
#include "learner/gp/fit.h"

#include <nlopt.h>
#include <string.h>

#include "common/memory.h"
#include "common/units.h"
#include "learner/gp/cholesky.h"
#include "learner/gp/covariance.h"

/* The unknowns: the mean in units of the signal's prior, then logarithms of ratios to the priors'
 * medians. So all start at 0 and have about the same scale. */
enum {
    MEAN,
    SIGNAL,
    NOISE,
    GROUP,
    FIRST_LENGTH,
    MAX_UNKNOWNS = FIRST_LENGTH + GP_MAX_INPUTS
};

/* Standard deviations of the priors, in those units. A spread that the caller has stated is known
 * better than one guessed from the data. */
#define MEAN_SPREAD 3.0
#define LENGTH_SPREAD 0.8
#define GUESSED_SPREAD 1.5
#define STATED_SPREAD 0.8
#define SPREADS_SEARCHED 5.0

#define GUESSED_LENGTH 0.25 /* times the root of the number of inputs, as distances grow */
#define GUESSED_NOISE 0.1   /* of the signal */

#define DENSITY_TOLERANCE 0.01
#define MAX_EVALUATIONS 120

/* Above this size, a third of the data is fitted first: it costs a 27th and lands close. */
#define COARSE_ABOVE 150
#define COARSE_STRIDE 3

struct fit {
    struct covariance covariance;
    struct gp_hyper median;
    double spreads[MAX_UNKNOWNS];
    double *slopes;
    double scale; /* the optimiser sees the density over this, so its first step is moderate */
    double best_density;
    double best[MAX_UNKNOWNS];
};

static struct gp_hyper hyper_at(const struct fit *fit, size_t inputs, const double *unknowns)
{
    struct gp_hyper hyper = fit->median;
    hyper.mean += unknowns[MEAN] * fit->median.signal_sd;
    hyper.signal_sd *= exp(unknowns[SIGNAL]);
    hyper.noise_sd *= exp(unknowns[NOISE]);
    hyper.group_sd *= exp(unknowns[GROUP]);
    for (size_t input = 0; input < inputs; input++) {
        hyper.lengths[input] *= exp(unknowns[FIRST_LENGTH + input]);
    }
    return hyper;
}

/* Adds one column's share of tr(S dK) / 2 for each length, where S is the surprise. */
static void add_length_gradients(const struct covariance *covariance, size_t column,
                                 const double *sloped_surprise, double *gradient)
{
    const size_t count = covariance->count - column;
    for (size_t input = 0; input < covariance->inputs; input++) {
        const double *places = covariance->columns + input * covariance->stride + column;
        const double origin = places[0];
        const double ceiling = covariance->ceilings[input];
        double sum = 0;
#pragma omp simd reduction(+ : sum)
        for (size_t index = 0; index < count; index++) {
            sum += sloped_surprise[index] * lesser(square(places[index] - origin), ceiling);
        }
        gradient[FIRST_LENGTH + input] += sum * covariance->relevances[input];
    }
}

/* The likelihood's gradient is tr(S dK) / 2, with the surprise S = w w' - inverse(K).
 * This spends the factor and the slopes. */
static void likelihood_gradient(struct fit *fit, double misfit, double *gradient)
{
    struct covariance *covariance = &fit->covariance;
    const size_t count = covariance->count;
    const double *weights = covariance->weights;
    const int *groups = covariance->groups;
    cholesky_invert(covariance->factor, count);
    double on_diagonal = 0;
    double within_groups = 0;
    for (size_t column = 0; column < count; column++) {
        const double *inverse = covariance->factor + column * covariance->stride;
        double *slopes = fit->slopes + column * covariance->stride;
        for (size_t row = column; row < count; row++) {
            const double surprise = weights[row] * weights[column] - inverse[row];
            slopes[row] *= surprise;
            if (groups && groups[row] == groups[column]) {
                within_groups += row == column ? surprise : 2 * surprise;
            }
        }
        on_diagonal +=
            (square(weights[column]) - inverse[column]) * square(covariance->noisiness[column]);
        gradient[MEAN] += weights[column] * fit->median.signal_sd;
        add_length_gradients(covariance, column, slopes + column, gradient);
    }
    gradient[NOISE] = on_diagonal * square(covariance->hyper.noise_sd);
    gradient[GROUP] = within_groups * square(covariance->hyper.group_sd);
    /* The three parts of K make up tr(S K), which is known without a pass over the matrix. */
    gradient[SIGNAL] = misfit - (double)count - gradient[NOISE] - gradient[GROUP];
}

static double scaled_density(unsigned size, const double *unknowns, double *gradient, void *context)
{
    struct fit *fit = context;
    struct covariance *covariance = &fit->covariance;
    const struct gp_hyper hyper = hyper_at(fit, covariance->inputs, unknowns);
    memset(gradient, 0, size * sizeof *gradient);
    if (!covariance_factorise(covariance, &hyper, fit->slopes)) {
        return -HUGE_VAL;
    }
    covariance_weigh(covariance);
    double misfit = 0;
    for (size_t index = 0; index < covariance->count; index++) {
        misfit += (covariance->values[index] - hyper.mean) * covariance->weights[index];
    }
    double density = -cholesky_log_root(covariance->factor, covariance->count) - misfit / 2;
    likelihood_gradient(fit, misfit, gradient);
    for (size_t index = 0; index < size; index++) {
        const double deviation = unknowns[index] / fit->spreads[index];
        density -= square(deviation) / 2;
        gradient[index] = (gradient[index] - deviation / fit->spreads[index]) / fit->scale;
    }
    if (density > fit->best_density) {
        fit->best_density = density;
        memcpy(fit->best, unknowns, size * sizeof *unknowns);
    }
    return density / fit->scale;
}

/* Climbs from fit->best. However the optimiser ends, the best point that it tried is kept. */
static void climb(struct fit *fit, const struct gp_data *data)
{
    const unsigned size = FIRST_LENGTH + (unsigned)data->inputs;
    double unknowns[MAX_UNKNOWNS];
    double lower[MAX_UNKNOWNS];
    double upper[MAX_UNKNOWNS];
    for (size_t index = 0; index < size; index++) {
        unknowns[index] = fit->best[index];
        upper[index] = SPREADS_SEARCHED * fit->spreads[index];
        lower[index] = -upper[index];
    }
    covariance_init(&fit->covariance, data);
    fit->slopes = memory_new(data->count * fit->covariance.stride, sizeof *fit->slopes);
    fit->scale = 1 + (double)data->count / 4;
    fit->best_density = -HUGE_VAL;

    nlopt_opt optimiser = memory_require(nlopt_create(NLOPT_LD_LBFGS, size));
    nlopt_set_max_objective(optimiser, scaled_density, fit);
    nlopt_set_lower_bounds(optimiser, lower);
    nlopt_set_upper_bounds(optimiser, upper);
    nlopt_set_ftol_abs(optimiser, DENSITY_TOLERANCE / fit->scale);
    nlopt_set_maxeval(optimiser, MAX_EVALUATIONS);
    nlopt_set_vector_storage(optimiser, size);
    double reached = 0;
    nlopt_optimize(optimiser, unknowns, &reached);
    nlopt_destroy(optimiser);
    free(fit->slopes);
    covariance_release(&fit->covariance);
}

static void climb_coarse_to_fine(struct fit *fit, const struct gp_data *data)
{
    if (data->count > COARSE_ABOVE) {
        struct gp_data part = *data;
        part.count = data->count / COARSE_STRIDE;
        double *points = memory_new(part.count * data->inputs, sizeof *points);
        double *values = memory_new(part.count, sizeof *values);
        int *groups = memory_new(part.count, sizeof *groups);
        for (size_t index = 0; index < part.count; index++) {
            const size_t source = index * COARSE_STRIDE;
            memcpy(points + index * data->inputs, data->points + source * data->inputs,
                   data->inputs * sizeof *points);
            values[index] = data->values[source];
            groups[index] = data->groups ? data->groups[source] : 0;
        }
        part.noisiness = NULL; /* this is only a start */
        part.points = points;
        part.values = values;
        part.groups = data->groups ? groups : NULL;
        climb_coarse_to_fine(fit, &part);
        free(points);
        free(values);
        free(groups);
    }
    climb(fit, data);
}

struct gaussian fit_summarise(const double *values, size_t count)
{
    struct gaussian summary = {0};
    for (size_t index = 0; index < count; index++) {
        summary.mean += values[index] / (double)count;
    }
    for (size_t index = 0; index < count; index++) {
        summary.sd = hypot(summary.sd, (values[index] - summary.mean) / sqrt((double)count));
    }
    /* Values that are all alike say nothing of the scale. */
    if (summary.sd <= 1e-12 * fabs(summary.mean)) {
        summary.sd = summary.mean == 0 ? 1 : GUESSED_NOISE * fabs(summary.mean);
    }
    return summary;
}

double fit_guess_length(size_t inputs)
{
    return GUESSED_LENGTH * sqrt((double)inputs);
}

static double stated_or(double stated, double guess, double *spread)
{
    *spread = stated > 0 ? STATED_SPREAD : GUESSED_SPREAD;
    return stated > 0 ? stated : guess;
}

double gp_fit(const struct gp_data *data, enum gp_kernel kernel, const struct gp_belief *belief,
              struct gp_hyper *hyper)
{
    const struct gaussian summary = fit_summarise(data->values, data->count);
    struct fit fit = {.median = {.kernel = kernel, .mean = summary.mean}};
    struct gp_hyper *median = &fit.median;
    fit.spreads[MEAN] = MEAN_SPREAD;
    median->signal_sd = stated_or(belief->signal_sd, summary.sd, &fit.spreads[SIGNAL]);
    const double guessed_noise = GUESSED_NOISE * median->signal_sd;
    median->noise_sd = stated_or(belief->noise_sd, guessed_noise, &fit.spreads[NOISE]);
    median->group_sd = stated_or(belief->group_sd, median->signal_sd, &fit.spreads[GROUP]);
    for (size_t input = 0; input < data->inputs; input++) {
        const double stated = belief->lengths[input];
        median->lengths[input] = stated > 0 ? stated : fit_guess_length(data->inputs);
        fit.spreads[FIRST_LENGTH + input] = LENGTH_SPREAD;
    }
    climb_coarse_to_fine(&fit, data);
    *hyper = hyper_at(&fit, data->inputs, fit.best);
    return fit.best_density;
}
