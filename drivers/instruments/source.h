/* The ways in which observations arrive, behind one interface. Private to this folder. */
#pragma once

#include "drivers/instruments/config.h"
#include "drivers/nmea/observation.h"

/* What a source has met since it was opened. */
struct source_news {
    uint64_t damaged;
    const char *problem; /* static: something that limits it although it is open; or NULL */
};

struct observation_source {
    size_t state_size;  /* the caller provides this much, zeroed at every opening */
    const char *advice; /* for when it is open and says nothing */
    bool (*open)(void *state, const struct instrument_config *instrument,
                 const struct observer *observer, struct error *error);
    /* True as soon as there is something to read. It changes nothing. NULL if `read` sets its own
     * pace. */
    bool (*ready)(const void *state, double timeout_s);
    /* Hands over what has come. False once the device is lost. */
    bool (*read)(void *state, struct source_news *news, struct error *error);
    void (*close)(void *state);
};

extern const struct observation_source source_nmea;
extern const struct observation_source source_gpsd;
extern const struct observation_source source_imu;
