/* Scores to tune on, for the tests and the benchmark of advice. */
#pragma once

#include "learner/search/advice.h"

enum terrain_shape {
    TERRAIN_BOWL,   /* upside down, as are the others that are named for their minimum */
    TERRAIN_HILL,   /* a bell on a plain */
    TERRAIN_CONE,   /* with creases along the axes */
    TERRAIN_SPARSE, /* only two inputs matter */
    TERRAIN_ROSENBROCK,
    TERRAIN_ACKLEY,
    TERRAIN_STYBLINSKI_TANG,
    TERRAIN_WAVES,
    TERRAIN_SHAPES
};

#define TERRAIN_MAX_TRIALS 60

/* A shape on the unit cube, moved and stretched at random, and the trials so far. */
struct terrain {
    enum terrain_shape shape;
    struct box box;
    double centre[SEARCH_MAX_AXES];
    double stretch[SEARCH_MAX_AXES];
    double spread;   /* the standard deviation of its heights, which is the unit of scores */
    double noise_sd; /* of a trial */
    uint64_t seed;
    struct random random;
    size_t count;
    double points[TERRAIN_MAX_TRIALS * SEARCH_MAX_AXES];
    double scores[TERRAIN_MAX_TRIALS];
};

void terrain_draw(struct terrain *terrain, enum terrain_shape shape, size_t inputs, double noise_sd,
                  uint64_t seed);

/* Adds trials until there are `count`: those that are advised, or else any. */
void terrain_try(struct terrain *terrain, size_t count, bool advised);

/* How much too hopeful the prediction at the best setting is, in its standard deviations. */
struct hope {
    double averaged; /* as advice gives it */
    double fitted;   /* by the most probable hyperparameters alone */
};

struct hope terrain_hope(const struct terrain *terrain);
