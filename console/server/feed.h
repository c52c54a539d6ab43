/* The boat's state, fetched from coxd over one connection however many people are watching. */
#pragma once

#include "daemon/client/boat.h"

#define FEED_INTERVAL_S 0.5

struct feed;

/* With a NULL address there is no boat, and the feed only keeps time. */
struct feed *feed_start(const struct boat_address *address);

/* Ends every wait, now and later. */
void feed_close(struct feed *feed);
void feed_destroy(struct feed *feed);

/* The console's clock: UTC as of the start, which from then on never steps. */
double feed_clock_s(const struct feed *feed);

/* Each function below returns coxd's detailed status with the console's own members, which
 * docs/console.md lists. The caller releases it, and must not change it. */

/* As of now, unless coxd takes over a second to answer. */
json_t *feed_fresh(struct feed *feed);

/* Waits for the next regular status after number *beat, and advances that. If none comes in time
 * it gives the last again. NULL once the feed is closed. */
json_t *feed_next(struct feed *feed, uint64_t *beat);
