#include "evolution/identify/least_squares.h"

#include <string.h>

#include "common/memory.h"
#include "evolution/identify/noise.h"
#include "learner/gp/cholesky.h"

/* No hull is quite the model, and what differs comes back in every turn. So a residual is worth
 * only this share of an independent reading. */
#define EVIDENCE_SHARE 0.2
/* Past this many times the noise, a residual is a gust or a wake, and its pull grows no more. */
#define OUTLIER 2.0
/* The prior is Student's, with these degrees of freedom, as a value may be a wild guess. */
#define PRIOR_FREEDOM 3.0

#define PROBE 0.03 /* for the slopes */
#define LONGEST_STEP 2.0
#define MOST_ITERATIONS 25
#define SETTLED_GAIN 0.15
#define LEAST_DAMPING 1e-5
#define MOST_DAMPING 10.0
#define DAMPING_FACTOR 8.0

/* A stretch depends on the model's unknowns and on its own tide's surroundings: its slopes. The
 * whole fit has the model's unknowns and then every tide's surroundings: its variables. */
#define SLOPES (UNKNOWN_COUNT + SURROUNDING_COUNT)
#define MOST_VARIABLES (UNKNOWN_COUNT + LEAST_SQUARES_MOST_STRETCHES * SURROUNDING_COUNT)
#define MOST_PADDED (MOST_VARIABLES + LANES)

struct workspace {
    struct noise_model noise;
    struct residuals residuals[LEAST_SQUARES_MOST_STRETCHES];
    struct residuals slopes[SLOPES];
    size_t order;                                     /* the variables in use */
    double curvature[MOST_VARIABLES][MOST_VARIABLES]; /* its lower triangle */
    double gradient[MOST_VARIABLES];
    double factor[MOST_PADDED * MOST_PADDED];
};

/* The tides are numbered as they first appear among the fit's stretches. */
static size_t tide_of(const struct least_squares *fit, const struct stretch *stretch)
{
    size_t tide = 0;
    for (size_t index = 0; fit->stretches[index]->tide != stretch->tide; index++) {
        tide += fit->stretches[index + 1]->tide != fit->stretches[index]->tide;
    }
    return tide;
}

const struct surroundings *least_squares_surroundings(const struct least_squares *fit,
                                                      const struct stretch *stretch)
{
    return &fit->surroundings[tide_of(fit, stretch)];
}

static double *variable_at(struct least_squares *fit, size_t variable)
{
    const size_t beyond = variable - UNKNOWN_COUNT;
    return variable < UNKNOWN_COUNT
               ? &fit->shifts[variable]
               : &fit->surroundings[beyond / SURROUNDING_COUNT].of[beyond % SURROUNDING_COUNT];
}

struct vessel least_squares_vessel(const struct least_squares *fit)
{
    const struct params model = unknowns_apply(&fit->prior, fit->shifts);
    return vessel_from_params(&model);
}

static void find_residuals(const struct least_squares *fit, struct residuals *residuals)
{
    const struct vessel vessel = least_squares_vessel(fit);
    for (size_t index = 0; index < fit->count; index++) {
        const struct stretch *stretch = fit->stretches[index];
        noise_find_residuals(
            predictor_start(&vessel, least_squares_surroundings(fit, stretch), stretch),
            &residuals[index]);
    }
}

static double prior_cost(const struct least_squares *fit)
{
    double cost = 0;
    for (enum unknown unknown = 0; unknown < UNKNOWN_COUNT; unknown++) {
        cost += (PRIOR_FREEDOM + 1) / 2 * log1p(square(fit->shifts[unknown]) / PRIOR_FREEDOM);
    }
    for (size_t tide = 0; tide < fit->count; tide++) {
        cost += dot(fit->surroundings[tide].of, fit->surroundings[tide].of, SURROUNDING_COUNT) / 2;
    }
    return cost;
}

/* Whitens the residuals, and adds Huber's loss of them to the prior's cost. */
static double whitened_cost(const struct least_squares *fit, const struct noise_model *noise,
                            struct residuals *residuals)
{
    double cost = 0;
    for (struct residuals *part = residuals; part < residuals + fit->count; part++) {
        noise_whiten(noise, part);
        for (size_t channel = 0; channel < NOISE_CHANNELS; channel++) {
            cost += (double)part->count * log(noise->size[channel]);
            for (size_t bin = 0; bin < part->count; bin++) {
                const double size = fabs(part->of[channel][bin]);
                cost += lesser(size, OUTLIER) * (size - lesser(size, OUTLIER) / 2);
            }
        }
    }
    return EVIDENCE_SHARE * cost + prior_cost(fit);
}

static double learn_noise(const struct least_squares *fit, struct noise_model *noise,
                          struct residuals *residuals)
{
    find_residuals(fit, residuals);
    *noise = noise_learn(residuals, fit->count);
    return whitened_cost(fit, noise, residuals);
}

double least_squares_cost(const struct least_squares *fit)
{
    struct residuals residuals[LEAST_SQUARES_MOST_STRETCHES];
    struct noise_model noise;
    return learn_noise(fit, &noise, residuals);
}

/* Returns the size of the probe, which turns back at the end of a range. */
static double probe(struct least_squares *fit, size_t variable)
{
    double *value = variable_at(fit, variable);
    const bool barred =
        variable < UNKNOWN_COUNT &&
        unknown_bound((enum unknown)variable, &fit->prior, *value + PROBE) < *value + PROBE;
    *value += barred ? -PROBE : PROBE;
    return barred ? -PROBE : PROBE;
}

/* Fills in the slopes of a stretch's whitened residuals along a variable. */
static void find_slopes(const struct least_squares *fit, const struct workspace *work, size_t index,
                        size_t variable, struct residuals *slopes)
{
    struct least_squares probed = *fit;
    const double step = probe(&probed, variable);
    const struct vessel vessel = least_squares_vessel(&probed);
    const struct stretch *stretch = fit->stretches[index];
    noise_find_residuals(
        predictor_start(&vessel, least_squares_surroundings(&probed, stretch), stretch), slopes);
    noise_whiten(&work->noise, slopes);
    for (size_t channel = 0; channel < NOISE_CHANNELS; channel++) {
        for (size_t bin = 0; bin < slopes->count; bin++) {
            slopes->of[channel][bin] =
                (slopes->of[channel][bin] - work->residuals[index].of[channel][bin]) / step;
        }
    }
}

static void add_stretch(const struct least_squares *fit, struct workspace *work, size_t index)
{
    const size_t offset = tide_of(fit, fit->stretches[index]) * SURROUNDING_COUNT;
    const struct residuals *residuals = &work->residuals[index];
    size_t variables[SLOPES];
    size_t count = 0;
    for (size_t slope = 0; slope < SLOPES; slope++) {
        if (slope >= UNKNOWN_COUNT || fit->moves[slope]) {
            variables[count] = slope < UNKNOWN_COUNT ? slope : slope + offset;
            find_slopes(fit, work, index, variables[count], &work->slopes[count]);
            count++;
        }
    }
    for (size_t channel = 0; channel < NOISE_CHANNELS; channel++) {
        const double *errors = residuals->of[channel];
        for (size_t row = 0; row < count; row++) {
            double weighted[NOISE_MOST_BINS];
            for (size_t bin = 0; bin < residuals->count; bin++) {
                weighted[bin] = work->slopes[row].of[channel][bin] * EVIDENCE_SHARE * OUTLIER /
                                greater(fabs(errors[bin]), OUTLIER);
            }
            work->gradient[variables[row]] += dot(weighted, errors, residuals->count);
            for (size_t column = 0; column <= row; column++) {
                work->curvature[variables[row]][variables[column]] +=
                    dot(weighted, work->slopes[column].of[channel], residuals->count);
            }
        }
    }
}

static void linearise(struct least_squares *fit, struct workspace *work)
{
    memset(work->curvature, 0, sizeof work->curvature);
    for (size_t variable = 0; variable < work->order; variable++) {
        const double value = *variable_at(fit, variable);
        const double stiffness =
            variable < UNKNOWN_COUNT ? (PRIOR_FREEDOM + 1) / (PRIOR_FREEDOM + square(value)) : 1;
        work->curvature[variable][variable] = stiffness;
        work->gradient[variable] = stiffness * value;
    }
    for (size_t index = 0; index < fit->count; index++) {
        add_stretch(fit, work, index);
    }
}

/* An unknown stays if it is told to, or if it presses against the end of its range. */
static bool stays(const struct least_squares *fit, const struct workspace *work, size_t variable)
{
    if (variable >= UNKNOWN_COUNT) {
        return (variable - UNKNOWN_COUNT) % SURROUNDING_COUNT == SURROUNDING_HELM_DRAG &&
               !fit->helm_drag_moves;
    }
    const double shift = fit->shifts[variable];
    const double downhill = shift - copysign(PROBE, work->gradient[variable]);
    return !fit->moves[variable] ||
           unknown_bound((enum unknown)variable, &fit->prior, downhill) == shift;
}

static bool factorise(struct workspace *work, const bool *staying, double damping)
{
    const size_t stride = padded(work->order);
    memset(work->factor, 0, stride * stride * sizeof(double));
    for (size_t row = 0; row < work->order; row++) {
        for (size_t column = 0; column < row; column++) {
            work->factor[column * stride + row] =
                staying[row] || staying[column] ? 0 : work->curvature[row][column];
        }
        work->factor[row * stride + row] = work->curvature[row][row] * (1 + damping);
    }
    return cholesky_factorise(work->factor, work->order);
}

/* Takes the step if it lowers the cost under the present noise. Returns the gain. */
static double try_step(struct least_squares *fit, struct workspace *work, double damping)
{
    bool staying[MOST_VARIABLES] = {0};
    double step[MOST_PADDED] = {0};
    for (size_t variable = 0; variable < work->order; variable++) {
        staying[variable] = stays(fit, work, variable);
        step[variable] = staying[variable] ? 0 : -work->gradient[variable];
    }
    if (!factorise(work, staying, damping)) {
        return 0;
    }
    cholesky_solve(work->factor, work->order, step);
    double longest = LONGEST_STEP;
    for (size_t variable = 0; variable < work->order; variable++) {
        longest = greater(fabs(step[variable]), longest);
    }
    struct least_squares moved = *fit;
    for (size_t variable = 0; variable < work->order; variable++) {
        *variable_at(&moved, variable) += step[variable] * LONGEST_STEP / longest;
    }
    for (enum unknown unknown = 0; unknown < UNKNOWN_COUNT; unknown++) {
        moved.shifts[unknown] = unknown_bound(unknown, &fit->prior, moved.shifts[unknown]);
    }
    struct residuals residuals[LEAST_SQUARES_MOST_STRETCHES];
    find_residuals(&moved, residuals);
    const double gain = fit->cost - whitened_cost(&moved, &work->noise, residuals);
    if (!(gain > 0)) {
        return 0;
    }
    *fit = moved;
    fit->cost = learn_noise(fit, &work->noise, work->residuals);
    return gain;
}

static void find_doubts(struct least_squares *fit, struct workspace *work)
{
    const bool known = factorise(work, (bool[MOST_VARIABLES]){0}, 0);
    if (known) {
        cholesky_invert(work->factor, work->order);
    }
    for (enum unknown unknown = 0; unknown < UNKNOWN_COUNT; unknown++) {
        fit->doubts[unknown] = known && fit->moves[unknown]
                                   ? sqrt(work->factor[unknown * (padded(work->order) + 1)])
                                   : 1;
    }
}

void least_squares_solve(struct least_squares *fit)
{
    struct workspace *work = memory_new(1, sizeof *work);
    work->order = UNKNOWN_COUNT;
    for (size_t index = 0; index < fit->count; index++) {
        const size_t end =
            UNKNOWN_COUNT + (tide_of(fit, fit->stretches[index]) + 1) * SURROUNDING_COUNT;
        work->order = end > work->order ? end : work->order;
    }
    fit->cost = learn_noise(fit, &work->noise, work->residuals);
    double damping = LEAST_DAMPING;
    double gain = INFINITY;
    for (int iteration = 0; iteration < MOST_ITERATIONS && gain > SETTLED_GAIN; iteration++) {
        linearise(fit, work);
        while ((gain = try_step(fit, work, damping)) == 0 && damping < MOST_DAMPING) {
            damping *= DAMPING_FACTOR;
        }
        damping = greater(damping / DAMPING_FACTOR, LEAST_DAMPING);
    }
    find_doubts(fit, work);
    free(work);
}
