/* From the throttle to thrust: the dead band, the gearbox, the thrust curve and its lag. Thrust is
 * in the model's unit of force (vessel.h), and a throttle runs from -1 to 1. */
#pragma once

#include <stdbool.h>

struct engine {
    double full_thrust;
    double idle_thrust; /* the least in gear; 0 without a gearbox */
    double exponent;
    double idle_share; /* of full throttle that would give idle_thrust on the bare curve */
    double astern_share;
    double dead_band;
    double lag_s;
    double shift_s;
};

struct engine_state {
    double thrust;
    int gear;          /* -1, 0 or 1 */
    double shifting_s; /* until that gear drives */
};

static inline bool engine_has_gearbox(const struct engine *engine)
{
    return engine->idle_thrust > 0;
}

/* Sets the exponent, and what follows from it and from the two thrusts. */
void engine_shape_curve(struct engine *engine, double exponent);

/* The steady thrust. */
double engine_thrust(const struct engine *engine, double throttle);

/* The inverse. Any thrust but 0 selects a gear, so less than the idle thrust gives idle. */
double engine_throttle(const struct engine *engine, double thrust);

/* The least throttle that is sure to select a gear. The dead band may be only a guess. */
double engine_sure_throttle(const struct engine *engine);

void engine_predict(const struct engine *engine, struct engine_state *state, double throttle,
                    double step_s);
