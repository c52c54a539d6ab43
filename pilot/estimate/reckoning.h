/* Position, speed through the water and current. Between fixes, and without them, it runs on
 * heading and the vessel model: that is the dead reckoning. What the fixes then show teaches it the
 * thrust curve, the compass's error on each heading, and how late the fixes come. */
#pragma once

#include "pilot/estimate/kalman.h"
#include "pilot/estimate/motion_step.h"

enum {
    RECKONING_EAST,
    RECKONING_NORTH,
    RECKONING_CURRENT_EAST,
    RECKONING_CURRENT_NORTH,
    RECKONING_SURGE,
    RECKONING_SLIDE,    /* to starboard, beyond the model's sway: gusts, and its error in a turn */
    RECKONING_SHOVE,    /* ahead, in the model's unit of force: likewise */
    RECKONING_THRUST,   /* the logarithm of the thrust at cruise, over the model's */
    RECKONING_EXPONENT, /* the same of the thrust curve's exponent */
    /* The compass reads high by a constant, and by these times the sine and cosine of the heading.
     */
    RECKONING_COMPASS,
    RECKONING_COMPASS_SINE,
    RECKONING_COMPASS_COSINE,
    RECKONING_LATENESS, /* of the fixes beside the compass, beyond what the receiver is said to have
                         */
};

struct reckoning {
    struct kalman kalman;
    struct vec2 ahead;        /* the unit heading, with the waves and without the compass's error */
    double sway_mps;          /* the model's */
    struct vec2 leeway;       /* by the anemometer */
    struct vec2 acceleration; /* lately, over the ground */
    double surprise_mps;      /* how far the fixes' velocity has lately been from the prediction */
};

void reckoning_init(struct reckoning *reckoning);

/* Takes a position as it stands. What has been learned of the boat stays. */
void reckoning_restart(struct reckoning *reckoning, struct vec2 position, double accuracy_m);

/* Forgets what the fixes have shown of the compass and of their lateness, for another instrument.
 */
void reckoning_change_instrument(struct reckoning *reckoning);

/* `compass_rad` is a bearing in the plane. `wind` is the way that the air goes, or zero. */
void reckoning_predict(struct reckoning *reckoning, const struct motion_step *step,
                       double compass_rad, struct vec2 wind);

/* Each is of a fix that the receiver made delay_s ago, as far as is known. */
struct vec2 reckoning_expected_fix(const struct reckoning *reckoning, double delay_s);
void reckoning_take_position(struct reckoning *reckoning, struct vec2 position, double accuracy_m,
                             double delay_s);
void reckoning_take_velocity(struct reckoning *reckoning, struct vec2 velocity, double delay_s);

/* Corrects a model's thrust curve by what has been learned. */
void reckoning_correct_model(const struct reckoning *reckoning, struct vessel *vessel);

double reckoning_compass_error_rad(const struct reckoning *reckoning, double compass_rad);

struct vec2 reckoning_position(const struct reckoning *reckoning);
double reckoning_error_m(const struct reckoning *reckoning);

/* The current and the leeway. */
struct vec2 reckoning_drift(const struct reckoning *reckoning);

/* Over the ground, on a unit heading. */
struct vec2 reckoning_velocity(const struct reckoning *reckoning, struct vec2 ahead);
