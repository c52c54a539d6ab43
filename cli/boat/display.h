/* The daemon's status, for people, on standard output. The daemon has already made its texts safe
 * for a terminal. */
#pragma once

#include <jansson.h>

void display_status(const json_t *status);

/* These take what `cox check --json` prints. The first shows each caution and failed check with its
 * remedy, and `all_clear` if none fails. The second puts the devices' rates and ages before that.
 */
void display_findings(const json_t *findings, const char *all_clear);
void display_checks(const json_t *findings);

/* One line, after the events whose number is above *last_event, which it advances. */
void display_progress(const json_t *status, json_int_t *last_event);
