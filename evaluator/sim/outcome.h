/* How a voyage went, judged on the simulator's truth. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A least distance is INFINITY when there was nothing to measure it to. */
struct outcome {
    bool arrived;      /* within 20 m of the goal */
    uint32_t contacts; /* with vessels, obstacles and land; each meeting counts once */
    double time_s;
    double track_m;
    double straight_m; /* from the start through the waypoints */
    double straight_s; /* the same, at the ordered speed */

    double min_distance_m; /* to any vessel, centre to centre */
    double min_gap_m;      /* the same, less half of both lengths */
    double passing_ratio;  /* least distance to a vessel over the one required: 1 or more is kept */
    double clearance_m;    /* from the boat's centre to obstacles and land */

    double turning_rad; /* summed changes of heading, without the yaw that waves add */
    uint32_t helm_reversals;
    uint32_t gear_changes; /* into or out of neutral, of a gearbox */
    double reversing_mps;  /* the greatest speed at which it was put into the opposite gear */
    double sideways_mps2;  /* the greatest sideways acceleration, without the waves */

    uint32_t encounters;      /* head-on or crossing, with risk of collision */
    uint32_t port_turns;      /* encounters with a turn to port that the rules forbid */
    uint32_t crossings_ahead; /* encounters where the boat gave way by crossing close ahead */

    uint32_t decisions;
    uint32_t overrides; /* decisions that the guard changed */
    uint32_t fallbacks; /* decisions that the chosen avoider did not make */
    uint32_t failsafes; /* a bit for each enum failsafe that has been in force */
};

static inline double outcome_share(const struct outcome *outcome, uint32_t decisions)
{
    return outcome->decisions ? (double)decisions / outcome->decisions : 0;
}
