/* A frame's reports, orders, mission and route as bytes that are the same on every machine and
 * lose no bit. docs/log.md gives the format. */
#pragma once

#include "pilot/pilot.h"

#define CODEC_MAX_REPORTS 4096

/* More than the longest frame takes. */
#define CODEC_MAX_BYTES ((size_t)1 << 19)

/* Returns the size. */
size_t codec_encode(const struct pilot_input *input, unsigned char bytes[CODEC_MAX_BYTES]);

/* What a decoded input points to. */
struct codec_room {
    struct report reports[CODEC_MAX_REPORTS];
    struct order orders[PILOT_MAX_ORDERS];
    struct mission mission;
    struct route route;
};

/* Sets the input's reports, orders, mission and route. False if the bytes are damaged. */
bool codec_decode(const void *bytes, size_t size, struct codec_room *room,
                  struct pilot_input *input);
