/* Averages a prediction over the hyperparameters. The mean and the signal's size are integrated in
 * closed form, and a Metropolis chain walks over the kernel, the lengths and the noise. */
#include "learner/gp/gp.h"

#include <string.h>

#include "common/memory.h"
#include "common/random.h"
#include "common/units.h"
#include "learner/gp/cholesky.h"
#include "learner/gp/covariance.h"
#include "learner/gp/fit.h"

/* Log-normal priors. The noise is a share of the signal, and may well be far below its median. */
#define USUAL_NOISE 0.2
#define NOISE_SPREAD_ABOVE 1.5
#define NOISE_SPREAD_BELOW 2.5
#define SHARED_LENGTH_SPREAD 0.6
#define OWN_LENGTH_SPREAD 0.6

/* Less would drown in the rounding of the variance. */
#define LEAST_NOISE 1e-6

#define NOISE_STEP 1.5
#define NOISE_REACH 3.0
#define GOLDEN_TURN 0.6180339887498949
#define SHARED_LENGTH_STEP 0.3
#define MATERN_LONGER 0.35 /* than a squared exponential that fits as well, as a logarithm */

#define STEPS_PER_UNKNOWN 24
#define SETTLING_SHARE 0.25
/* With more observations than a few, a step costs more and there is less to average over. With very
 * few it is the other way round. */
#define FEW 60
#define CHEAP_BELOW 28
#define LEAST_STEPS 8

enum move {
    MOVE_NOISE,
    MOVE_NOISE_FAR,
    MOVE_LENGTHS,
    MOVE_SMOOTHNESS,
};

static const enum move moves[] = {MOVE_NOISE,     MOVE_LENGTHS,    MOVE_SMOOTHNESS,
                                  MOVE_LENGTHS,   MOVE_NOISE_FAR,  MOVE_LENGTHS,
                                  MOVE_NOISE_FAR, MOVE_SMOOTHNESS, MOVE_LENGTHS};

/* Logarithms of ratios to the priors' medians. */
struct average_place {
    enum gp_kernel kernel;
    double noise;
    double shared_length;
    double own_lengths[GP_MAX_INPUTS];
};

/* A place, and what follows from it. */
struct average_view {
    struct average_place place;
    double density;
    double noise_sd;
    struct gaussian *predictions;
};

struct chain {
    struct covariance covariance;
    struct gaussian summary; /* of the values */
    const double *points;
    size_t count;
    bool either_kernel;
    struct random random;
    double turn;
    double *whitened; /* padded runs: ones, the values, and their covariances with each point */
};

static double prior_density(const struct average_place *place, size_t inputs)
{
    double sum =
        square(place->noise / (place->noise > 0 ? NOISE_SPREAD_ABOVE : NOISE_SPREAD_BELOW)) +
        square(place->shared_length / SHARED_LENGTH_SPREAD);
    for (size_t input = 0; input < inputs; input++) {
        sum += square(place->own_lengths[input] / OWN_LENGTH_SPREAD);
    }
    return -sum / 2;
}

/* With a scatter of 1 in all, for the data to scale. */
static struct gp_hyper hyper_at(const struct average_place *place, size_t inputs)
{
    const double noise = greater(USUAL_NOISE * exp(place->noise), LEAST_NOISE);
    const double signal_sd = 1 / sqrt(1 + square(noise));
    struct gp_hyper hyper = {place->kernel, .signal_sd = signal_sd, .noise_sd = noise * signal_sd};
    for (size_t input = 0; input < inputs; input++) {
        hyper.lengths[input] =
            fit_guess_length(inputs) * exp(place->shared_length + place->own_lengths[input]);
    }
    return hyper;
}

/* Fills in the view from its place. */
static void look(struct chain *chain, struct average_view *view)
{
    struct covariance *covariance = &chain->covariance;
    const size_t size = covariance->count;
    const struct gp_hyper hyper = hyper_at(&view->place, covariance->inputs);
    if (!covariance_factorise(covariance, &hyper, NULL)) {
        view->density = -INFINITY;
        return;
    }
    double *ones = chain->whitened;
    double *values = ones + covariance->stride;
    double *row = values + covariance->stride;
    for (size_t index = 0; index < size; index++) {
        ones[index] = 1;
        values[index] = covariance->values[index] - chain->summary.mean;
    }
    covariance_rows(covariance, chain->points, chain->count, row);
    cholesky_whiten(covariance->factor, size, chain->whitened, 2 + chain->count);

    const double evidence = dot(ones, ones, size); /* for the mean */
    const double mean = dot(ones, values, size) / evidence;
    /* The scale's prior counts as one observation, and the mean uses one up. A prediction is then
     * Student's, with `size` degrees of freedom. */
    const double misfit =
        dot(values, values, size) - square(mean) * evidence + square(chain->summary.sd);
    const double scale = sqrt(misfit / greater((double)size - 2, 1));
    view->density = prior_density(&view->place, covariance->inputs) -
                    cholesky_log_root(covariance->factor, size) -
                    (log(evidence) + (double)size * log(misfit)) / 2;
    view->noise_sd = scale * hyper.noise_sd;
    for (size_t index = 0; index < chain->count; index++, row += covariance->stride) {
        const double unexplained = 1 - dot(ones, row, size);
        const double variance = greater(square(hyper.signal_sd) - dot(row, row, size), 0) +
                                square(unexplained) / evidence;
        view->predictions[index] =
            (struct gaussian){chain->summary.mean + mean * unexplained + dot(row, values, size),
                              scale * sqrt(variance)};
    }
}

static struct average_place propose(struct chain *chain, struct average_place place, enum move move)
{
    struct random *random = &chain->random;
    const size_t inputs = chain->covariance.inputs;
    /* A far move must be one that could be undone. */
    if (move == MOVE_NOISE || (move == MOVE_NOISE_FAR && fabs(place.noise) > NOISE_REACH)) {
        place.noise += NOISE_STEP * random_normal(random);
    } else if (move == MOVE_NOISE_FAR) {
        /* Few observations fit any noise about as well, and small steps would not cross the range.
         * Turns by the golden ratio cover it evenly. */
        chain->turn = fmod(chain->turn + GOLDEN_TURN, 1);
        place.noise = NOISE_REACH * (2 * chain->turn - 1);
    } else if (move == MOVE_SMOOTHNESS) {
        double step = SHARED_LENGTH_STEP * random_normal(random);
        if (chain->either_kernel && random_index(random, 2)) {
            place.kernel = place.kernel == GP_MATERN ? GP_SQUARED_EXPONENTIAL : GP_MATERN;
            step += place.kernel == GP_MATERN ? MATERN_LONGER : -MATERN_LONGER;
        }
        place.shared_length += step;
        place.noise -= step; /* longer lengths go with a larger signal */
    } else {
        for (size_t input = 0; input < inputs; input++) {
            place.own_lengths[input] += random_normal(random) / sqrt((double)inputs);
        }
    }
    return place;
}

/* Where the fit is, but with more noise if the observations are few: it then finds too little. */
static struct average_place start(const struct gp_hyper *fitted, const struct gp_data *data)
{
    const size_t inputs = data->inputs;
    struct average_place place = {
        .kernel = fitted->kernel,
        .noise = log(fitted->noise_sd / fitted->signal_sd / USUAL_NOISE) +
                 (data->count <= FEW ? NOISE_STEP : 0),
    };
    for (size_t input = 0; input < inputs; input++) {
        place.own_lengths[input] = log(fitted->lengths[input] / fit_guess_length(inputs));
        place.shared_length += place.own_lengths[input] / (double)inputs;
    }
    for (size_t input = 0; input < inputs; input++) {
        place.own_lengths[input] -= place.shared_length;
    }
    return place;
}

/* The weighted average of the views so far. */
struct mixture {
    size_t count;
    double weight;
    double noise_sd;
    struct gaussian *predictions;
};

static void mix(struct mixture *mixture, const struct average_view *view, double weight)
{
    if (weight == 0) {
        return;
    }
    mixture->weight += weight;
    const double share = weight / mixture->weight;
    mixture->noise_sd += share * (view->noise_sd - mixture->noise_sd);
    for (size_t index = 0; index < mixture->count; index++) {
        struct gaussian *whole = &mixture->predictions[index];
        const struct gaussian part = view->predictions[index];
        const double apart = part.mean - whole->mean;
        whole->mean += share * apart;
        whole->sd = sqrt(share * square(part.sd) +
                         (1 - share) * (square(whole->sd) + share * square(apart)));
    }
}

static double count_steps(const struct covariance *covariance)
{
    const double size = (double)covariance->count;
    const double afforded = size > FEW ? square(FEW / size) : clamp(CHEAP_BELOW / size, 1, 4);
    return greater(afforded * STEPS_PER_UNKNOWN * (double)(covariance->inputs + 2), LEAST_STEPS);
}

/* A refused proposal has its say too, by the chance that it had. That steadies a short chain. */
static void walk(struct chain *chain, struct average_place first, struct mixture *mixture)
{
    struct gaussian *predictions = memory_new(2 * chain->count, sizeof *predictions);
    struct average_view views[] = {{first, .predictions = predictions},
                                   {.predictions = predictions + chain->count}};
    size_t here = 0;
    for (look(chain, views); views->density == -INFINITY; look(chain, views)) {
        views->place.noise += NOISE_STEP;
    }
    const double steps = count_steps(&chain->covariance);
    for (size_t step = 0; step < (size_t)steps; step++) {
        struct average_view *other = &views[1 - here];
        other->place = propose(chain, views[here].place, moves[step % COUNT_OF(moves)]);
        look(chain, other);
        const double chance = exp(lesser(other->density - views[here].density, 0));
        if ((double)step >= SETTLING_SHARE * steps) {
            mix(mixture, &views[here], 1 - chance);
            mix(mixture, other, chance);
        }
        here = random_uniform(&chain->random, 0, 1) < chance ? 1 - here : here;
    }
    free(predictions);
}

double gp_average(const struct gp_doubt *doubt, const double *points, size_t count,
                  struct gaussian *results)
{
    const struct gp_data *data = doubt->data;
    struct chain chain = {
        .summary = fit_summarise(data->values, data->count),
        .points = points,
        .count = count,
        .either_kernel = doubt->either_kernel,
        .random = random_stream(doubt->seed, "average"),
        .whitened = memory_new((2 + count) * padded(data->count), sizeof(double)),
    };
    covariance_init(&chain.covariance, data);
    memset(results, 0, count * sizeof *results);
    struct mixture mixture = {count, .predictions = results};
    walk(&chain, start(doubt->fitted, data), &mixture);
    covariance_release(&chain.covariance);
    free(chain.whitened);
    return mixture.noise_sd;
}
