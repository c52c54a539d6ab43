/* The vessel file's `instruments:` list. docs/instruments.md describes the keys. */
#pragma once

#include "drivers/imu/imu.h"
#include "drivers/nmea/observation.h"
#include "drivers/transport/endpoint.h"

#define INSTRUMENTS_MAX 16
#define DEVIATION_MAX_POINTS 36

/* What an instrument may be trusted for. */
enum quantity {
    QUANTITY_POSITION,
    QUANTITY_HEADING,
    QUANTITY_TURN_RATE,
    QUANTITY_ATTITUDE,
    QUANTITY_RADAR,
    QUANTITY_AIS,
    QUANTITY_WIND,
    QUANTITY_DEPTH,
    QUANTITY_COUNT,
};

extern const char *const quantity_names[];

enum quantity quantity_of(enum report_kind kind);

/* One row of a deviation card: compass heading plus deviation is magnetic heading. */
struct deviation {
    double heading_deg;
    double deviation_deg;
};

/* Angles stay in the file's degrees. East and starboard are positive. */
struct instrument_config {
    char name[DEVICE_NAME_SIZE];
    struct endpoint endpoint;
    char talker[3];            /* only sentences from this talker, or from any if empty */
    unsigned quantities;       /* a bit for each that is used */
    double variation_deg;      /* NaN to take it from the sentences */
    double heading_offset_deg; /* these five are added to what the instrument says */
    double roll_offset_deg;
    double pitch_offset_deg;
    double bearing_offset_deg;
    double wind_offset_deg;
    double forward_m; /* where the GPS antenna or the radar is, from the boat's centre */
    double starboard_m;
    double accuracy_m; /* the best that its fixes are trusted for; NaN if not given */
    double delay_s;    /* of its fixes; likewise */
    size_t deviation_count;
    struct deviation deviations[DEVIATION_MAX_POINTS]; /* by rising heading */
    struct imu_mounting mounting;                      /* these two for an IIO unit */
    struct compass_calibration compass;
};

/* In order of priority: an instrument's index is the `source` of its reports. */
struct instruments_config {
    size_t count;
    struct instrument_config items[INSTRUMENTS_MAX];
};

/* An instrument that is used for everything and needs no correction. */
extern const struct instrument_config instrument_default;

/* Whether the observation is from its talker, and of something that it is used for. */
bool instrument_takes(const struct instrument_config *instrument,
                      const struct observation *observation);

/* A NULL node is an empty list. */
bool instruments_config_read(struct instruments_config *config, const struct document *document,
                             const yaml_node_t *node, struct error *error);

const struct instrument_config *instruments_config_find(const struct instruments_config *config,
                                                        const char *name, struct error *error);

/* True if every instrument is on a pseudo-terminal or loopback. The error names one that is not. */
bool instruments_config_simulated(const struct instruments_config *config, struct error *error);
