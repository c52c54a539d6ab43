/* Sends the boat's status as NMEA 0183 once a second. It reads nothing, and waits for no listener.
 */
#pragma once

#include "console/server/feed.h"

struct outlet;

/* Listens on one HOST:PORT and sends datagrams to the other; either may be empty. Refuses a port on
 * which an instrument is read, since the boat would take its own estimates for measurements. */
struct outlet *outlet_start(struct feed *feed, const char *tcp, const char *udp,
                            const struct instruments_config *instruments, struct error *error);

/* Once the feed is closed. NULL is allowed. */
void outlet_destroy(struct outlet *outlet);
