/* Reads runs back. For anything else, query the views of docs/log.md through log_query. */
#pragma once

#include <jansson.h>

#include "log/log.h"
#include "pilot/pilot.h"

/* The rows of a statement, as an array of objects for the caller to release. `arguments` is NULL,
 * or an array of values for ?1, ?2... which the call releases. */
json_t *log_query(struct log *log, const char *sql, json_t *arguments, struct error *error);

/* The same, a row at a time. */
typedef void log_row_visitor(void *context, json_t *row);
bool log_query_each(struct log *log, const char *sql, json_t *arguments, log_row_visitor *visit,
                    void *context, struct error *error);

/* From now on, a logged set that has a value which this release refuses is read with the default in
 * its place, and the object `notes` gets a key that says so. NULL ends that. */
void log_allow_stand_ins(struct log *log, json_t *notes);

/* What a run's pilot was made from. The setup's chart and policy are left NULL. */
struct logged_start {
    struct pilot_setup setup;
    struct log_file chart;
    struct log_file policy;
};

/* Release it whether or not this succeeds. */
bool log_read_start(struct log *log, int64_t run, struct logged_start *start, struct error *error);
void log_release_start(struct logged_start *start);

struct logged_leg {
    int64_t id; /* counts the log's legs from 1, across runs */
    int64_t run;
    bool simulated;
    double score; /* the last one given, or NaN */
    struct leg leg;
};

/* The legs whose id is above `after`, oldest first, in an array for the caller to free. */
struct logged_leg *log_read_legs(struct log *log, int64_t after, size_t *count,
                                 struct error *error);

/* One step: what the pilot was given, and what it answered. */
struct logged_frame {
    int64_t step; /* from 0; it jumps over a gap */
    struct pilot_input input;
    struct drive_command command;
    enum mode mode;
    uint32_t failsafes;
};

/* The frame lasts until it returns. False stops the reading, and it has then filled the error. */
typedef bool log_frame_visitor(void *context, const struct logged_frame *frame,
                               struct error *error);

/* Visits a run's frames in order. */
bool log_read_frames(struct log *log, int64_t run, log_frame_visitor *visit, void *context,
                     struct error *error);

/* The same, from step `first` to step `last`. */
bool log_read_steps(struct log *log, int64_t run, int64_t first, int64_t last,
                    log_frame_visitor *visit, void *context, struct error *error);

/* The decision of a step, if it made one. Its courses are from true north. */
bool log_read_decision(struct log *log, int64_t run, int64_t step, struct decision *decision,
                       bool *found, struct error *error);
