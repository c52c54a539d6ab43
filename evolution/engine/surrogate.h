/* The score as a function of the genes and the conditions.
 *
 * It is the simulated prior plus a Gaussian process for the gap between model and boat. Each
 * stretch of water has an offset of its own, so that a hard leg is not blamed on its set. */
#pragma once

#include "evolution/engine/history.h"
#include "evolution/engine/kinds.h"

struct surrogate_request {
    const struct space *space;
    const struct params *baseline;
    const struct history *history;
    const struct kinds *kinds; /* their priors are borrowed for the surrogate's life */
    int64_t last_leg;          /* later trials are left out */
    /* After this leg something changed that the conditions do not show, so trials before it are
     * trusted only as far as they agree with those since. */
    int64_t upheaval;
};

struct surrogate;

/* NULL if there is no trial to fit. */
struct surrogate *surrogate_fit(const struct surrogate_request *request);
void surrogate_destroy(struct surrogate *surrogate);

/* How much better than `reference` each of `count` points is, in the present kind of conditions.
 * A point has as many genes as the space. */
void surrogate_gains(const struct surrogate *surrogate, const struct genome *reference,
                     const double *points, size_t count, struct gaussian *gains);
struct gaussian surrogate_gain(const struct surrogate *surrogate, const struct genome *reference,
                               const struct genome *genome);

/* What the trial should have scored, with the scatter of a single leg. */
struct gaussian surrogate_forecast(const struct surrogate *surrogate, const struct trial *trial);

double surrogate_noise_sd(const struct surrogate *surrogate);
