/* The boat's status as NMEA 0183, for chart plotters. */
#pragma once

#include <stdbool.h>

#include "common/json.h"

/* Own position and heading, and the targets. `with_details` adds what seldom changes: the route
 * and the targets' names. Nothing is said of what the boat does not know. */
void status_sentences_write(FILE *stream, const json_t *status, double utc_s, bool with_details);
