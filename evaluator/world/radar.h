/* A small marine radar with automatic plotting. It paints each target once a sweep, misses some,
 * estimates their motion itself, gives tracks up and starts them again under another number, and
 * now and then tracks a patch of sea. */
#pragma once

#include "evaluator/world/sensing.h"

#define RADAR_SWEEP_STEPS 25
#define RADAR_MAX_PHANTOMS 4

/* What the radar makes of one echo. */
struct plot {
    struct random random;
    uint32_t id; /* 0 while it is not tracked */
    uint32_t hits;
    uint32_t misses; /* in a row */
    struct vec2 position;
    struct vec2 velocity;
};

struct phantom {
    struct plot plot;
    struct vessel_truth echo;
    uint32_t sweeps_left;
};

struct radar {
    struct plot *plots; /* one for each vessel */
    struct phantom phantoms[RADAR_MAX_PHANTOMS];
    struct random clutter_random;
    double phantom_chance; /* for each sweep */
    double offset_side;    /* of its bearings: 1 or -1 */
    uint32_t last_id;
};

/* The most reports that a step can give. */
size_t radar_max_reports(size_t vessel_count);

void radar_start(struct radar *radar, size_t vessel_count, uint64_t seed);
void radar_release(struct radar *radar);
void radar_set_sea_state(struct radar *radar, int state);
void radar_sense(struct radar *radar, struct sensing *sensing);
