/* How a voyage went, judged on the simulator's truth. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The rules of the road that are scored. */
enum road_rule {
    RULE_6,  /* safe speed */
    RULE_8,  /* action to avoid collision */
    RULE_9,  /* narrow channels */
    RULE_10, /* traffic separation schemes */
    RULE_13, /* overtaking */
    RULE_14, /* head-on */
    RULE_15, /* crossing */
    RULE_16, /* giving way */
    RULE_17, /* standing on */
    RULE_18, /* duties between kinds of vessel */
    RULE_COUNT,
};

static inline const char *rule_number(enum road_rule rule)
{
    return (const char *const[]){"6", "8", "9", "10", "13", "14", "15", "16", "17", "18"}[rule];
}

/* A least distance is INFINITY when there was nothing to measure it to. */
struct outcome {
    bool arrived;      /* within 20 m of the goal */
    bool waiting;      /* not arrived, but holding its place in safety */
    uint32_t contacts; /* with vessels, obstacles and land; each meeting counts once */
    double time_s;
    double track_m;
    double straight_m; /* from the start through the waypoints */
    double straight_s; /* the same, at the ordered speed */

    double min_distance_m; /* to any vessel, centre to centre */
    double min_gap_m;      /* between the outlines; negative for an overlap */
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

    /* Scores run from 0 to 1, and are not finite where nothing was scored. */
    double rules[RULE_COUNT]; /* the mean over the encounters to which each applies */
    double least_score;       /* under any rule, in any encounter */
    double least_range_score;
    uint32_t bow_crossings;   /* close ahead of any vessel, where that is a fault */
    uint32_t changes_of_mind; /* in heading or speed */
    double channel_s;         /* sailed along channels and fairways */
    double wrong_side_s;      /* of that, in their port halves */
    double scheme_s;          /* in separation schemes */
    double scheme_kept_s;     /* the same, weighted by its score */

    uint32_t decisions;
    uint32_t overrides; /* decisions that the guard changed */
    uint32_t fallbacks; /* decisions that the chosen avoider did not make */
    uint32_t failsafes; /* a bit for each enum failsafe that has been in force */
};

static inline double outcome_share(const struct outcome *outcome, uint32_t decisions)
{
    return outcome->decisions ? (double)decisions / outcome->decisions : 0;
}

/* NaN for a voyage without a channel. */
static inline double outcome_starboard_share(const struct outcome *outcome)
{
    return 1 - outcome->wrong_side_s / outcome->channel_s;
}
