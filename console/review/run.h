/* A logged run as the console and the report show it. Times are seconds from the run's first step.
 * Each JSON result is the caller's to release, and NULL on failure. */
#pragma once

#include "common/json.h"
#include "log/reader.h"

#define RUN_MAX_SAMPLES 1500
#define RUN_MAX_EVENTS 1000

/* Every run, or with a number that one: its row of the view run_list, when it has steps,
 * and a `warning` or null. */
json_t *run_list(struct log *log, int64_t run, struct error *error);

/* That row with the run's totals, legs and events. Of too many events, the gravest are kept. */
json_t *run_describe(struct log *log, int64_t run, struct error *error);

/* An array for each measure, over equal spans of time. Position, speed, heading and helm are taken
 * as a span starts. So that none is lost in a long run, cross-track error is the span's worst, the
 * nearest vessel its nearest, and the guard's overrides are counted. */
json_t *run_series(struct log *log, int64_t run, double from_s, double to_s, struct error *error);

/* The boat, its reason and the vessels near it, as last recorded at that time. */
json_t *run_moment(struct log *log, int64_t run, double time_s, struct error *error);

/* Every scored leg of the log, with its score's details. */
json_t *run_scores(struct log *log, struct error *error);

/* The chart that the run was sailed on, for the caller to destroy; NULL for open water. */
bool run_chart(struct log *log, int64_t run, struct chart **chart, struct error *error);
