/* Of several instruments that give one quantity, uses one at a time. Their errors differ, so
 * mixing them would look like motion. */
#pragma once

#include "common/event.h"
#include "common/report.h"

struct source_selector {
    bool any;
    uint8_t rank; /* of the one in use */
    double heard_s;
    /* A better one, which must be steady for a while before it takes over. */
    uint8_t rival_rank;
    double rival_since_s;
    double rival_heard_s;
};

enum source_choice {
    SOURCE_IGNORE,
    SOURCE_USE,
    SOURCE_SWITCH, /* use it; it is not the instrument that gave the last value */
};

/* A switch is announced under the quantity's name. */
enum source_choice source_selector_choose(struct source_selector *source,
                                          const struct report *report, const char *quantity,
                                          struct events *events);
