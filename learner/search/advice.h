/* Bayesian optimisation of a noisy score, higher being better: from the trials so far, the one to
 * run next and the best setting known. It keeps no state, so a table of trials is all it needs. */
#pragma once

#include "learner/search/search.h"

/* With more trials than this, the model keeps the best and an even sample of the others. */
#define ADVICE_MAX_TRIALS 400

/* In place of a score. After the first design, all advice keeps away from such a trial. */
#define ADVICE_FAILED (-INFINITY)

struct advice_request {
    const struct box *box;
    const double *points; /* `count` of them, end to end; they may lie outside the box */
    const double *scores; /* or ADVICE_FAILED, or NaN for a pending trial, which is not repeated */
    size_t count;
    enum search_method method;
    bool kernel_given; /* else the data choose */
    enum gp_kernel kernel;
    uint64_t seed;
};

/* The model of the scores, for the caller to destroy; NULL if no trial has one. */
struct gp *advice_model(const struct advice_request *request);

/* `model` is advice_model's. Returns whether the trial is still one of the first design. */
bool advice_next(const struct advice_request *request, const struct gp *model, double *next);

/* The setting to use if there were no more trials. */
void advice_best(const struct advice_request *request, const struct gp *model, double *best);

/* What each of `count` settings will score on average. The truth is within two standard deviations
 * about 19 times in 20, which the model's own prediction does not achieve. Returns the scatter of
 * single trials. */
double advice_predict(const struct advice_request *request, const struct gp *model,
                      const double *points, size_t count, struct gaussian *scores);

/* The logarithm of the expected improvement, given the `gain` over the best known. It is discounted
 * where noise would hide what a trial could teach, which stops a search from repeating itself. */
double advice_log_improvement(struct gaussian gain, double noise_sd);
