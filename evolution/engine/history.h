/* What evolution remembers: a bounded number of scored legs, and the sets that it must avoid. */
#pragma once

#include "evolution/engine/conditions.h"
#include "evolution/engine/genome.h"

#define HISTORY_MAX_TRIALS 120
#define HISTORY_MAX_BARRED 64

struct trial {
    int64_t id; /* the leg's, in the log */
    struct genome genome;
    struct conditions conditions;
    struct geo_point from;
    struct geo_point to;
    double score;
};

struct history {
    size_t count;
    struct trial trials[HISTORY_MAX_TRIALS]; /* oldest first */
    size_t barred_count;
    struct genome barred[HISTORY_MAX_BARRED];
};

/* When it is full, repeats of one set are forgotten before any other set is. */
void history_add(struct history *history, const struct trial *trial);

/* The trials after leg `after`, of one set or with NULL of any. */
size_t history_count(const struct history *history, const struct genome *genome, int64_t after);

void history_bar(struct history *history, const struct genome *genome);
bool history_bars(const struct history *history, const struct genome *genome);

/* Whether two trials sailed the same stretch of water in the same direction. */
bool trial_same_water(const struct trial *a, const struct trial *b);
