/* The web pages and the libraries they use, read once at the start. No request names a file. */
#pragma once

#include <limits.h>
#include <stddef.h>

#include "common/error.h"

struct asset {
    char path[NAME_MAX + 2]; /* as a URL has it */
    const char *type;
    char *bytes;
    size_t size;
};

struct assets {
    struct asset *items;
    size_t count;
    size_t capacity;
};

/* Starts as zeros. Release it whether or not this succeeds. */
bool assets_load(struct assets *assets, struct error *error);
void assets_release(struct assets *assets);

/* NULL if there is none. */
const struct asset *assets_find(const struct assets *assets, const char *path);
