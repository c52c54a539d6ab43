/* The covariance of a Gaussian process's observations: what fitting and prediction share. */
#pragma once

#include "learner/gp/gp.h"

/* The observations, laid out input by input so that loops over them vectorise. */
struct covariance {
    size_t count;
    size_t inputs;
    double *columns; /* `inputs` runs of `count` */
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

/* Sets the hyperparameters, the factor and the weights. If `slopes` is not NULL, its lower triangle
 * receives -2 dk/d(r^2) of each pair. False if rounding has made the matrix singular. */
bool covariance_factorise(struct covariance *covariance, const struct gp_hyper *hyper,
                          double *slopes);

/* The function's covariance between a point and every observation, and between two points. */
void covariance_row(const struct covariance *covariance, const double *point, double *row);
double covariance_between(const struct covariance *covariance, const double *a, const double *b);
