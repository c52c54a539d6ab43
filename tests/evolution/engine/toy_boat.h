/* A make-believe boat for the engine's tests. Its score is a noisy hill over the heading gain and
 * the look-ahead, and nothing is simulated. */
#pragma once

#include "common/random.h"
#include "evolution/engine/evolution.h"

/* Both parameters run from 1 to 3 times these, so the defaults lie at the foot of the hill. */
#define TOY_BOAT_GAIN 1.0
#define TOY_BOAT_LOOKAHEAD_M 40.0

struct toy_boat {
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
void toy_boat_start(struct toy_boat *boat, uint64_t seed);
struct evolution *toy_boat_new_engine(struct toy_boat *boat);

double toy_boat_truth(const struct toy_boat *boat, const struct params *params);

/* Sails one leg of a mission and takes the answer's set. */
void toy_boat_sail(struct toy_boat *boat);

/* The number of legs until there is an event on the topic, or 0 if `most` are not enough. */
int toy_boat_sail_until(struct toy_boat *boat, const char *topic, int most);
bool toy_boat_heard(const struct toy_boat *boat, const char *topic);
