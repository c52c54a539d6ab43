/* What an instrument said, before anything that is known of the boat has been applied to it. */
#pragma once

#include "common/report.h"

#define TALKER_SIZE 16
#define RADAR_UNNUMBERED UINT32_MAX

enum observation_kind {
    OBSERVATION_REPORT,
    OBSERVATION_AIS_AID,     /* report.ais_position is a buoy's or a beacon's */
    OBSERVATION_AIS_STATION, /* report.ais_position is a shore station's */
    OBSERVATION_ILLEGIBLE,   /* a radar target that arrived intact, in a form that we cannot read */
    OBSERVATION_RADAR_BLIND, /* a heartbeat from a radar that says it cannot track */
    OBSERVATION_TRACK,       /* report.fix has only speed and course */
};

/* What an angle is measured from; for a target's motion, what it is measured against. */
enum reference {
    REFERENCE_TRUE,
    REFERENCE_RELATIVE,
    REFERENCE_MAGNETIC,
    REFERENCE_UNKNOWN,
};

struct own_motion {
    double heading_rad;
    double speed_mps;
    double course_rad;
};

struct observation {
    enum observation_kind kind;
    struct report report;
    char talker[TALKER_SIZE]; /* tells apart the devices on one port */
    uint8_t grade;            /* of the sentences that give one quantity, the lowest is the best */
    double variation_rad;     /* east is positive; NaN if the sentence had none */
    enum reference bearing_reference; /* as sent: of a heading, a radar target or a true wind */
    enum reference motion_reference;
    bool acquiring;              /* the radar has not settled on this target's motion */
    bool vdo;                    /* AIS that some transponder gives as its own vessel's */
    bool virtual_aid;            /* an aid that is only a signal */
    bool marks_danger;           /* an aid whose type says that it stands on a danger */
    struct own_motion radar_own; /* with a heartbeat: the radar's own idea of the boat's motion */
};

/* Takes each observation as it is made. It may change it, and must not keep the pointer. */
struct observer {
    void (*take)(void *context, struct observation *observation);
    void *context;
};

static inline struct observation observation_of(enum report_kind kind)
{
    return (struct observation){
        .report.kind = kind, .variation_rad = NAN, .radar_own = {NAN, NAN, NAN}};
}

/* The value, or the other if it is NaN. */
static inline double known_or(double value, double other)
{
    return isnan(value) ? other : value;
}
