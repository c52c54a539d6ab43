/* A make-believe boat for the engine's tests. Her score is a noisy hill over the heading gain and
 * the look-ahead, and nothing is simulated. */
#pragma once

#include "common/random.h"
#include "evolution/engine/evolution.h"

/* Both parameters run from 1 to 3 times these, so the defaults lie at the foot of the hill. */
#define POND_GAIN 1.0
#define POND_LOOKAHEAD_M 40.0

struct pond {
    struct evolution_settings settings;
    struct rehearsal rehearsal;
    struct evolution *evolution;
    struct random random;

    double top;       /* the best score */
    double best_gain; /* where it is; the look-ahead is best at twice its default */
    double noise_sd;
    double sea_state;
    double model_gain; /* where the simulator says that it is */
    double safe_gain;  /* above it, a set fails the encounter suite */

    struct params sailing;
    struct leg leg; /* what the next leg will be, but for its score */
    int64_t legs;
    struct evolution_answer answer;
};

/* The caller destroys the engine. */
void pond_start(struct pond *pond, uint64_t seed);
struct evolution *pond_new_engine(struct pond *pond);

double pond_truth(const struct pond *pond, const struct params *params);

/* Sails one leg of a mission and takes the answer's set. */
void pond_sail(struct pond *pond);

/* The number of legs until there is an event on the topic, or 0 if `most` are not enough. */
int pond_sail_until(struct pond *pond, const char *topic, int most);
bool pond_heard(const struct pond *pond, const char *topic);
