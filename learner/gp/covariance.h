/* The covariance of a Gaussian process's observations: what fitting and prediction share. */
#pragma once

#include "learner/gp/gp.h"
#include "learner/gp/lanes.h"

/* The observations, laid out input by input so that loops over them vectorise. */
struct covariance {
    size_t count;
    size_t stride; /* of each padded run */
    size_t inputs;
    double *columns; /* a run for each input */
    double *values;
    double *noisiness;
    int *groups; /* or NULL */
    /* The most that an input's squared difference counts: 1 for a choice, else unbounded. */
    double ceilings[GP_MAX_INPUTS];

    struct gp_hyper hyper;
    double relevances[GP_MAX_INPUTS]; /* 1 / length^2 */
    double *factor;                   /* Cholesky's, lower, by columns */
    double *weights;                  /* the inverse covariance times the centred values */
};

void covariance_init(struct covariance *covariance, const struct gp_data *data);
void covariance_release(struct covariance *covariance);

/* Sets the hyperparameters and the factor. If `slopes` is not NULL, its lower triangle
 * receives -2 dk/d(r^2) of each pair. False if rounding has made the matrix singular. */
bool covariance_factorise(struct covariance *covariance, const struct gp_hyper *hyper,
                          double *slopes);

/* Sets the weights, from the factor. */
void covariance_weigh(struct covariance *covariance);

/* The function's covariances between each of `count` points and every observation, as padded runs;
 * and between two points. */
void covariance_rows(const struct covariance *covariance, const double *points, size_t count,
                     double *rows);
double covariance_between(const struct covariance *covariance, const double *a, const double *b);
