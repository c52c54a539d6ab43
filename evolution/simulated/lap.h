/* Sails a scenario leg by leg, as the pilot counts legs. */
#pragma once

#include "evaluator/score/score.h"
#include "evaluator/sim/simulation.h"

struct lap {
    struct simulation *simulation;
    double time_limit_s;
    bool over;
};

/* The caller destroys the lap's voyage. */
struct lap lap_start(const struct simulation_setup *setup);

/* Sails to the end of the next leg, which holds until the next call. One that runs out of time ends
 * unfinished. NULL when there is no other. */
const struct leg *lap_next_leg(struct lap *lap);

struct lap_result {
    double score; /* the mean of the legs that count; NaN if none does */
    bool arrived;
    double room; /* the least of its legs', as score_room gives it; 0 after a contact */
};

/* A whole lap on one set. */
struct lap_result lap_sail(const struct simulation_setup *setup,
                           const struct score_weights *weights);
