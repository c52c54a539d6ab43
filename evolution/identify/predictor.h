/* Runs a vessel model through a stretch under the logged commands. The readings pull it gently
 * towards the boat, so that each prediction looks only a few seconds ahead. It never sees a reading
 * before it has predicted it, and so the helm's answers to waves are not taken for their cause. */
#pragma once

#include "evolution/identify/stretch.h"
#include "planner/vessel/vessel.h"

#define PREDICTOR_RING 32 /* samples: enough for the latest fix */

/* What shapes the readings besides the boat, and is steady for the stretches of one tide. Each is
 * in units of its usual size, which predictor.c gives. */
enum {
    SURROUNDING_CURRENT_EAST,
    SURROUNDING_CURRENT_NORTH,
    SURROUNDING_TURNING_EAST, /* the wind turns the bow by as much of this as points to starboard */
    SURROUNDING_TURNING_NORTH,
    SURROUNDING_LIFTING_EAST, /* the same, by what grows with the speed: the hull's lift in leeway
                               */
    SURROUNDING_LIFTING_NORTH,
    SURROUNDING_PUSHING_EAST, /* and drives the boat by as much of this as points ahead */
    SURROUNDING_PUSHING_NORTH,
    SURROUNDING_WIND_EAST, /* for the leeway, while there is no anemometer */
    SURROUNDING_WIND_NORTH,
    SURROUNDING_COMPASS, /* it reads high by this, and by these times the heading's sine and cosine
                          */
    SURROUNDING_COMPASS_SINE,
    SURROUNDING_COMPASS_COSINE,
    SURROUNDING_LATENESS, /* of the fixes beside the compass */
    /* What helm costs in speed, beyond the model. It is the boat's own, but without it the turns
     * would spoil the speeds that are fitted for a straight course. */
    SURROUNDING_HELM_DRAG,
    SURROUNDING_COUNT,
};

struct surroundings {
    double of[SURROUNDING_COUNT];
};

/* It is plain data: a copy can run on by itself. */
struct predictor {
    const struct vessel *vessel;
    const struct surroundings *surroundings;
    const struct stretch *stretch;
    size_t next; /* sample */
    struct vessel_motion motion;
    double heading_rad;
    double gust_radps2; /* what has lately turned the bow, beyond the surroundings */
    struct vec2 velocities[PREDICTOR_RING]; /* the latest, over the ground */

    /* The latest readings, less what was predicted for them. */
    double heading_error_rad;
    struct vec2 velocity_error;
};

/* It borrows all three. */
struct predictor predictor_start(const struct vessel *vessel,
                                 const struct surroundings *surroundings,
                                 const struct stretch *stretch);

/* Moves on to the next sample. */
void predictor_step(struct predictor *predictor);

/* Moves on a predictor and a copy of it, on which the readings have no pull. With nobody at the
 * controls, a hull that does not run straight would soon circle, and one at its planing hump would
 * run away, however true its model. So the copy's errors of turn rate and speed are made to fade as
 * they would for an ordinary hull. */
void predictor_step_alone(struct predictor *predictor, struct predictor *alone);
