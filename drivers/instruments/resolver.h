/* Makes observations true: applies each instrument's mounting, deviation and variation, and turns
 * relative bearings and motion into true ones with what every instrument has said of the boat.
 * It has no clock but the observations' own times, and no I/O. */
#pragma once

#include "drivers/instruments/config.h"
#include "drivers/instruments/own_ais.h"

/* Whose word a value is, and from when. */
struct origin {
    double time_s;
    uint8_t source;
};

struct own_estimate {
    struct own_motion motion;
    struct origin heading_origin;
    struct origin velocity_origin;
};

/* An instrument's last VTG, for its next fix if that has no motion of its own. */
struct track_to_lend {
    bool unused;
    double time_s;
    double speed_mps;
    double course_rad;
};

struct resolver {
    struct own_ais own_ais;
    double variation_rad; /* the last that any sentence gave */
    struct own_estimate own;
    struct own_estimate radar_own; /* is used where `own` is missing */
    struct track_to_lend tracks[INSTRUMENTS_MAX];
};

void resolver_start(struct resolver *resolver, uint32_t own_mmsi);

/* Corrects an observation, whose report has its time and source. What cannot be made true becomes
 * NaN, but a heading stays magnetic. False if the observation is the boat's own AIS. */
bool resolver_correct(struct resolver *resolver, const struct instrument_config *instrument,
                      struct observation *observation);

/* Remembers what a corrected observation says of the boat. */
void resolver_learn(struct resolver *resolver, const struct observation *observation);
