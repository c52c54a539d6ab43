/* A progress bar on standard error, with the time left. On a terminal it redraws in place;
 * elsewhere it writes a line now and then. A job that ends quickly shows nothing. */
#pragma once

#include <stdbool.h>

struct progress {
    const char *label;
    double started_s;
    double next_draw_s;
    bool terminal;
    bool drawn;
};

struct progress progress_start(const char *label);

/* `done` runs from 0 to 1. `note` follows the bar, and may be empty. */
void progress_update(struct progress *progress, double done, const char *note);

/* Takes the bar off the screen: before other output, and at the end. */
void progress_clear(struct progress *progress);
