/* What the readers of the three formats gather: reports, in any order. */
#pragma once

#include "evaluator/recording/recording.h"

#define SIGHTINGS_MAX 2000000
#define SIGHTING_RADAR_ID (UINT64_C(1) << 32) /* and up: a target without an MMSI */

struct sighting {
    uint64_t id;
    size_t order; /* in the file */
    double utc_s;
    struct geo_point position;
    double heading_rad; /* true, or NaN */
    enum ais_status status;
    enum ais_sender sender;
};

/* Start it zeroed, with a first_utc_s of INFINITY. */
struct sightings {
    double first_utc_s;
    bool overflowed;
    size_t count;
    size_t capacity;
    struct sighting *items;
    size_t static_count;
    size_t static_capacity;
    struct ais_static_report *statics;
};

/* These pass over what is no vessel or buoy, and positions that mean "not available". */
void sightings_add(struct sightings *sightings, struct sighting sighting);
void sightings_add_report(struct sightings *sightings, const struct report *report, double utc_s);

/* Each error names the file. */
bool sightings_from_csv(struct sightings *sightings, const struct recording_choice *choice,
                        struct error *error);
bool sightings_from_nmea(struct sightings *sightings, char *text,
                         const struct recording_choice *choice, struct error *error);
bool sightings_from_log(struct sightings *sightings, const struct recording_choice *choice,
                        struct error *error);
