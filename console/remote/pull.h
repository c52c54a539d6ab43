/* Brings a copy of the boat's trial log up to date. */
#pragma once

#include "console/remote/uplink.h"
#include "daemon/client/boat.h"

struct pull {
    struct uplink *link;
    const char *path;
    bool sets_only;
    int retries; /* after a break, how many times in a row to try again */
    size_t wire_size;
};

/* What has come is kept, even if this fails. */
bool pull_log(struct pull *pull, struct error *error);
