#include "learner/gp/gp.h"

#include <assert.h>

#include "common/memory.h"
#include "common/units.h"
#include "learner/gp/cholesky.h"
#include "learner/gp/covariance.h"

/* The least noise that repairs a singular matrix, as a share of the signal. */
#define LEAST_JITTER 1e-7

struct gp {
    struct covariance covariance;
};

struct gp *gp_create(const struct gp_data *data, const struct gp_hyper *hyper)
{
    struct gp *gp = memory_new(1, sizeof *gp);
    covariance_init(&gp->covariance, data);
    struct gp_hyper usable = *hyper;
    while (!covariance_factorise(&gp->covariance, &usable, NULL)) {
        usable.noise_sd = greater(2 * usable.noise_sd, LEAST_JITTER * usable.signal_sd);
        assert(usable.noise_sd > 0 && isfinite(usable.noise_sd));
    }
    covariance_weigh(&gp->covariance);
    return gp;
}

void gp_destroy(struct gp *gp)
{
    if (gp) {
        covariance_release(&gp->covariance);
        free(gp);
    }
}

const struct gp_hyper *gp_hyper(const struct gp *gp)
{
    return &gp->covariance.hyper;
}

/* Conditions `count` priors on the data. Each has its covariances with the observations in `rows`,
 * which are overwritten. */
static void condition(const struct covariance *covariance, double *rows, size_t count,
                      struct gaussian *results)
{
    const size_t size = covariance->count;
    const size_t stride = covariance->stride;
    for (size_t index = 0; index < count; index++) {
        results[index].mean += dot(rows + index * stride, covariance->weights, size);
    }
    cholesky_whiten(covariance->factor, size, rows, count);
    for (size_t index = 0; index < count; index++) {
        const double *row = rows + index * stride;
        results[index].sd = sqrt(greater(square(results[index].sd) - dot(row, row, size), 0));
    }
}

void gp_predict(const struct gp *gp, const double *points, size_t count, struct gaussian *results)
{
    const struct covariance *covariance = &gp->covariance;
    double *rows = memory_new(count * covariance->stride, sizeof *rows);
    covariance_rows(covariance, points, count, rows);
    for (size_t index = 0; index < count; index++) {
        results[index] = (struct gaussian){covariance->hyper.mean, covariance->hyper.signal_sd};
    }
    condition(covariance, rows, count, results);
    free(rows);
}

double gp_mean(const struct gp *gp, const double *point)
{
    const struct covariance *covariance = &gp->covariance;
    double *row = memory_new(covariance->stride, sizeof *row);
    covariance_rows(covariance, point, 1, row);
    const double mean = covariance->hyper.mean + dot(row, covariance->weights, covariance->count);
    free(row);
    return mean;
}

void gp_compare(const struct gp *gp, const double *reference, const double *points, size_t count,
                struct gaussian *results)
{
    const struct covariance *covariance = &gp->covariance;
    const size_t size = covariance->stride;
    double *rows = memory_new((count + 1) * size, sizeof *rows);
    double *reference_row = rows + count * size;
    covariance_rows(covariance, reference, 1, reference_row);
    covariance_rows(covariance, points, count, rows);
    for (size_t index = 0; index < count; index++) {
        const double *point = points + index * covariance->inputs;
        double *row = rows + index * size;
        for (size_t other = 0; other < size; other++) {
            row[other] -= reference_row[other];
        }
        const double unshared =
            square(covariance->hyper.signal_sd) - covariance_between(covariance, point, reference);
        results[index] = (struct gaussian){0, sqrt(2 * greater(unshared, 0))};
    }
    condition(covariance, rows, count, results);
    free(rows);
}

struct gaussian gp_forecast(const struct gp *gp, const double *point, int group)
{
    const struct covariance *covariance = &gp->covariance;
    const struct gp_hyper *hyper = &covariance->hyper;
    double variance = square(hyper->signal_sd) + square(hyper->noise_sd);
    double *row = memory_new(covariance->stride, sizeof *row);
    covariance_rows(covariance, point, 1, row);
    if (covariance->groups) {
        variance += square(hyper->group_sd);
        for (size_t index = 0; index < covariance->count; index++) {
            row[index] += covariance->groups[index] == group ? square(hyper->group_sd) : 0;
        }
    }
    struct gaussian forecast = {hyper->mean, sqrt(variance)};
    condition(covariance, row, 1, &forecast);
    free(row);
    return forecast;
}

double gaussian_chance_above(struct gaussian value, double threshold)
{
    if (value.sd == 0) {
        return value.mean > threshold;
    }
    return erfc((threshold - value.mean) / value.sd * M_SQRT1_2) / 2;
}
