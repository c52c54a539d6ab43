/* Judges where the boat sails, whoever else is there: the side of a channel under rule 9(a), and
 * its heading in a separation scheme under rule 10. */
#pragma once

#include "evaluator/sim/narrows.h"
#include "evaluator/sim/passing.h"
#include "evaluator/sim/separation.h"

#define WATERWAY_INTERVAL_S 2

struct waterway {
    const struct chart *chart;
    double clearance_m;
    struct narrows_finder narrows;
    struct separation separation;
    bool in_channel;   /* at the last look, sailing along one */
    bool wrong_side;   /* of that channel */
    struct vec2 along; /* the way that it last sailed along it */
};

/* The chart is borrowed, and may be NULL. The caller releases the result. */
struct waterway waterway_start(const struct chart *chart, const struct params *params);
void waterway_release(struct waterway *waterway);

/* Call it every WATERWAY_INTERVAL_S, with the boat's heading as a unit vector. */
void waterway_watch(struct waterway *waterway, const struct truth *truth, struct vec2 ahead,
                    bool avoiding, struct outcome *outcome);

/* Whether the chart could hold any channel or lane. */
bool waterway_has_ways(const struct waterway *waterway);

/* Whether the vessel is sailing along a channel. */
bool waterway_leads(const struct waterway *waterway, const struct vessel_truth *vessel);

/* Whether the vessel is a ship that follows a channel, which rule 9(b) forbids the boat to impede.
 */
bool waterway_confines(const struct waterway *waterway, const struct vessel_truth *vessel);

/* Whether it is a power-driven vessel that follows a traffic lane, for which rule 10(j) does the
 * same. */
bool waterway_has_in_lane(const struct waterway *waterway, const struct vessel_truth *vessel);
