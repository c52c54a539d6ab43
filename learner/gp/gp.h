/* Gaussian-process regression with a length scale for each input, learned noise, and an optional
 * offset for each group of observations. Inputs should be scaled so that their range is about 1. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define GP_MAX_INPUTS 48

/* Stands for a group that has no observations yet. */
#define GP_NEW_GROUP (-1)

enum gp_kernel {
    GP_MATERN, /* smoothness 5/2 */
    GP_SQUARED_EXPONENTIAL,
};

struct gp_data {
    size_t count;
    size_t inputs;
    const double *points; /* `count` rows of `inputs` */
    const double *values;
    /* Which inputs are whole numbers that name a choice, any two being 1 apart; or NULL. */
    const bool *categorical;
    /* Observations with the same number share an unknown offset; or NULL. */
    const int *groups;
    /* Each observation's noise, as a multiple of noise_sd; or NULL if they are all alike. */
    const double *noisiness;
};

struct gp_hyper {
    enum gp_kernel kernel;
    double lengths[GP_MAX_INPUTS];
    double mean;
    double signal_sd;
    double noise_sd;
    double group_sd;
};

/* What is believed of the hyperparameters before the data: the medians of log-normal priors.
 * A member that is 0 is taken from the data. */
struct gp_belief {
    double lengths[GP_MAX_INPUTS];
    double signal_sd;
    double noise_sd;
    double group_sd;
};

struct gaussian {
    double mean;
    double sd;
};

struct gp;

/* The most probable hyperparameters, given at least one observation. Returns their log density, up
 * to a constant that is the same for both kernels. */
double gp_fit(const struct gp_data *data, enum gp_kernel kernel, const struct gp_belief *belief,
              struct gp_hyper *hyper);

/* The posterior at fixed hyperparameters. It keeps its own copy of the data. */
struct gp *gp_create(const struct gp_data *data, const struct gp_hyper *hyper);
void gp_destroy(struct gp *gp);

const struct gp_hyper *gp_hyper(const struct gp *gp);

/* The function at `count` points, without noise or group offsets. */
void gp_predict(const struct gp *gp, const double *points, size_t count, struct gaussian *results);

/* The mean alone, which costs much less. */
double gp_mean(const struct gp *gp, const double *point);

/* The difference f(point) - f(reference) at `count` points. Neighbours err together, so it is
 * better known than either. */
void gp_compare(const struct gp *gp, const double *reference, const double *points, size_t count,
                struct gaussian *results);

/* What one more observation would read, with noise_sd and its group's offset. */
struct gaussian gp_forecast(const struct gp *gp, const double *point, int group);

/* As gp_predict, but averaged over the hyperparameters that the data allow. With few observations
 * the most probable ones explain too much, and a prediction by them alone is too sure. Returns the
 * noise, averaged likewise. */
struct gp_doubt {
    const struct gp_data *data;    /* without groups */
    const struct gp_hyper *fitted; /* to those */
    bool either_kernel;
    uint64_t seed;
};
double gp_average(const struct gp_doubt *doubt, const double *points, size_t count,
                  struct gaussian *results);

double gaussian_chance_above(struct gaussian value, double threshold);
