/* The tracks of real vessels, from AIS as CSV or NMEA, or from a trial log. */
#pragma once

#include <limits.h>

#include "common/error.h"
#include "common/report.h"
#include "evaluator/recording/time_stamp.h"

#define RECORDING_TIME_SIZE 48

/* Which file, and which part of it. */
struct recording_choice {
    char file[PATH_MAX];
    char from[RECORDING_TIME_SIZE]; /* a time stamp; or empty for the file's first report */
    double from_s;                  /* after that */
    double for_s;
    double within_m; /* a track must come this close to the area */
    enum date_order dates;
    int run; /* of a trial log; 0 if it has only one */
    int leave_out_mmsi;
};

struct recording_area {
    struct geo_point origin;
    struct vec2 low; /* corners, in the plane at the origin */
    struct vec2 high;
};

struct recorded_fix {
    double time_s; /* from the chosen start */
    struct vec2 position;
    double heading_rad;
};

/* One vessel, for as long as it was heard without a long gap. */
struct recorded_track {
    size_t first_fix;
    size_t fix_count; /* at least 2, at rising times */
    char name[VESSEL_NAME_SIZE];
    double length_m; /* these two are 0 if unknown */
    double beam_m;
    bool has_ais;
    enum ais_sender sender;
    enum ais_status status; /* unknown unless it was the same throughout */
};

struct recording {
    size_t track_count;
    size_t fix_count;
    struct recorded_track *tracks;
    struct recorded_fix *fixes;
};

/* The format is known by the file's contents. A choice that holds no track is refused. Release the
 * recording whether or not this succeeds. */
bool recording_read(struct recording *recording, const struct recording_choice *choice,
                    const struct recording_area *area, struct error *error);
void recording_release(struct recording *recording);
