/* Finds the model and the surroundings that make some stretches most probable, by Levenberg and
 * Marquardt's method. The noise is learned along with them. */
#pragma once

#include "evolution/identify/predictor.h"
#include "evolution/identify/unknowns.h"

#define LEAST_SQUARES_MOST_STRETCHES 20 /* bounds the time that a long log takes */

/* It is plain data, so a copy can try something else. Zeroed shifts and surroundings are a start.
 */
struct least_squares {
    struct params prior; /* the model that is believed without a log */
    size_t count;
    const struct stretch *stretches[LEAST_SQUARES_MOST_STRETCHES];
    bool moves[UNKNOWN_COUNT];
    bool helm_drag_moves; /* the other surroundings always do */

    double shifts[UNKNOWN_COUNT];
    struct surroundings surroundings[LEAST_SQUARES_MOST_STRETCHES]; /* see the next function */

    /* Results. The cost is a negative log-probability, to compare fits of the same stretches. A
     * doubt is the standard deviation of a shift: 1 if the log says nothing of it. */
    double cost;
    double doubts[UNKNOWN_COUNT];
};

/* The prior with its shifts. */
struct vessel least_squares_vessel(const struct least_squares *fit);

/* Those of a stretch's tide, which one of the fit's stretches must share. */
const struct surroundings *least_squares_surroundings(const struct least_squares *fit,
                                                      const struct stretch *stretch);

/* Goes on from the present shifts and surroundings. There must be at least one stretch. */
void least_squares_solve(struct least_squares *fit);

/* The cost as things stand. */
double least_squares_cost(const struct least_squares *fit);
