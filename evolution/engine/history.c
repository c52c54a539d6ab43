#include "evolution/engine/history.h"

#include <string.h>

#define REPEATS_KEPT 24
#define SAME_END_SHARE 0.1 /* of a leg's length */

size_t history_count(const struct history *history, const struct genome *genome, int64_t after)
{
    size_t count = 0;
    for (size_t index = 0; index < history->count; index++) {
        const struct trial *trial = &history->trials[index];
        if (trial->id > after && (!genome || genome_equal(&trial->genome, genome))) {
            count++;
        }
    }
    return count;
}

/* The middle one of a much repeated set, so that its first legs stay to be compared with its
 * latest; failing that, the oldest of all. */
static size_t least_useful(const struct history *history)
{
    for (size_t index = 0; index < history->count; index++) {
        const struct trial *trial = &history->trials[index];
        const size_t repeats = history_count(history, &trial->genome, 0);
        if (repeats > REPEATS_KEPT &&
            history_count(history, &trial->genome, trial->id) == REPEATS_KEPT / 2) {
            return index;
        }
    }
    return 0;
}

void history_add(struct history *history, const struct trial *trial)
{
    if (history->count == HISTORY_MAX_TRIALS) {
        const size_t gone = least_useful(history);
        history->count--;
        memmove(history->trials + gone, history->trials + gone + 1,
                (history->count - gone) * sizeof *trial);
    }
    history->trials[history->count++] = *trial;
}

void history_bar(struct history *history, const struct genome *genome)
{
    if (history_bars(history, genome)) {
        return;
    }
    if (history->barred_count == HISTORY_MAX_BARRED) {
        memmove(history->barred, history->barred + 1, --history->barred_count * sizeof *genome);
    }
    history->barred[history->barred_count++] = *genome;
}

bool history_bars(const struct history *history, const struct genome *genome)
{
    for (size_t index = 0; index < history->barred_count; index++) {
        if (genome_equal(&history->barred[index], genome)) {
            return true;
        }
    }
    return false;
}

bool trial_same_water(const struct trial *a, const struct trial *b)
{
    const double slack_m = SAME_END_SHARE * geo_distance_m(a->from, a->to);
    return geo_distance_m(a->from, b->from) <= slack_m && geo_distance_m(a->to, b->to) <= slack_m;
}
