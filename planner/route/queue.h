/* The searches' priority queue: a binary heap, least key first. */
#pragma once

#include <assert.h>
#include <stdint.h>

#include "common/memory.h"

struct queue_entry {
    double key;
    uint32_t from;
    uint32_t to;
};

struct queue {
    struct queue_entry *entries; /* for the owner to free; the first is the least */
    size_t count;
    size_t capacity;
};

static inline void queue_rise(struct queue *queue, size_t hole, struct queue_entry entry)
{
    while (hole > 0 && entry.key < queue->entries[(hole - 1) / 2].key) {
        queue->entries[hole] = queue->entries[(hole - 1) / 2];
        hole = (hole - 1) / 2;
    }
    queue->entries[hole] = entry;
}

static inline void queue_push(struct queue *queue, struct queue_entry entry)
{
    queue->entries = memory_grow(queue->entries, &queue->capacity, queue->count + 1, sizeof entry);
    queue_rise(queue, queue->count++, entry);
}

/* The hole sinks to a leaf before the last entry rises into it, which saves a comparison a level.
 */
static inline struct queue_entry queue_pop(struct queue *queue)
{
    assert(queue->count > 0 && queue->entries);
    struct queue_entry *entries = queue->entries;
    const struct queue_entry least = entries[0];
    const size_t count = --queue->count;
    size_t hole = 0;
    for (size_t child = 1; child < count; child = 2 * hole + 1) {
        child += entries[child + 1].key < entries[child].key;
        entries[hole] = entries[child];
        hole = child;
    }
    queue_rise(queue, hole, entries[count]);
    return least;
}
