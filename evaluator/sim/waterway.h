/* Judges where the boat sails, whoever else is there: the side of a channel under rule 9(a). */
#pragma once

#include "evaluator/sim/narrows.h"
#include "evaluator/sim/passing.h"

#define WATERWAY_INTERVAL_S 2

struct waterway {
    const struct chart *chart;
    double clearance_m;
    bool has_banks;
    bool in_channel; /* at the last look, sailing along one */
    bool wrong_side; /* of that channel */
};

/* The chart is borrowed, and may be NULL. */
struct waterway waterway_start(const struct chart *chart, const struct params *params);

/* Call it every WATERWAY_INTERVAL_S, with the boat's heading as a unit vector. */
void waterway_watch(struct waterway *waterway, const struct truth *truth, struct vec2 ahead,
                    struct outcome *outcome);

/* The water between banks at a point, if it is narrow. */
struct narrows waterway_banks(const struct waterway *waterway, struct vec2 point,
                              struct vec2 direction);

/* Whether the vessel is a ship that follows a channel, which rule 9(b) forbids the boat to impede.
 */
bool waterway_confines(const struct waterway *waterway, const struct vessel_truth *vessel);
