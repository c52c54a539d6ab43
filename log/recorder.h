/* Turns the pilot's steps into rows. It is for a host that must not wait for the disk: that host
 * fills batches here, and another thread of it calls log_write_batch. Others use log_step. */
#pragma once

#include "log/batch.h"
#include "pilot/pilot.h"

/* A batch of this size has room for any one step. */
#define RECORDER_STEP_BYTES ((size_t)1 << 21)

struct recorder {
    int64_t run;
    int64_t steps;    /* so far, recorded or not */
    int64_t recorded; /* the step after the last one that was */
    uint32_t params_version;
    double time_s;
    double utc_s;
    double gps_offset_s; /* from the frames' clock to the time of the fixes */
    unsigned char *encoded;
};

struct recorder recorder_create(int64_t run);
void recorder_destroy(struct recorder *recorder);

/* A direction in the pilot's plane as the log stores it: from true north, in [0, 2 pi). */
double recorder_bearing_rad(const struct pilot_status *status, double bearing_rad);

/* Adds all of a step or, if the batch is full, none: the next step that fits then marks the gap. */
bool recorder_add_step(struct recorder *recorder, struct batch *batch, double utc_s,
                       const struct pilot_input *input, const struct pilot_output *output,
                       const struct pilot_status *status);

/* Adds an event at the last step. */
bool recorder_add_event(const struct recorder *recorder, struct batch *batch,
                        const struct event *event);

/* Ends the run, and marks a gap that is still open. */
bool recorder_add_ending(const struct recorder *recorder, struct batch *batch, const char *ending);
