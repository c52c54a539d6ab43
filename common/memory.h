/* Allocation. Every reader bounds its input first, so running out of memory is not a fault that a
 * caller could repair: these abort, and never return NULL. Release with free. */
#pragma once

#include <stdio.h>
#include <stdlib.h>

static inline void *memory_require(void *block)
{
    if (!block) {
        fputs("out of memory\n", stderr);
        abort();
    }
    return block;
}

/* A zeroed array. */
static inline void *memory_new(size_t count, size_t size)
{
    return memory_require(calloc(count ? count : 1, size));
}

/* Makes room for `count` items, doubling so that appending one at a time stays linear. */
static inline void *memory_grow(void *block, size_t *capacity, size_t count, size_t size)
{
    if (count <= *capacity) {
        return block;
    }
    *capacity = count > 2 * *capacity ? count : 2 * *capacity;
    return memory_require(reallocarray(block, *capacity, size));
}
