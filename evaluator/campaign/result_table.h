/* The results of a campaign, taken in order and printed alike whether they come from the simulator
 * or from shards. */
#pragma once

#include "evaluator/campaign/gather.h"
#include "evaluator/sim/outcome.h"

struct result_table {
    size_t total; /* the voyages to come */
    bool json;
    bool summary; /* even where there would otherwise be none */
    size_t taken;
    size_t mishaps; /* voyages that made contact or did not arrive */
};

/* A long table lists only the mishaps. */
bool result_table_shows(const struct result_table *table, const struct outcome *outcome);
void result_table_take(struct result_table *table, const char *name, const struct outcome *outcome,
                       json_t *encounters);
void result_table_finish(const struct result_table *table, const struct outcome *outcomes);

/* Takes a result as a shard does: it is printed for result_table_merge. */
void result_table_take_for_shard(struct result_table *table, const struct shard *shard,
                                 const char *name, const struct outcome *outcome);

/* Prints what the campaign would have printed had it not been cut into shards. */
bool result_table_merge(const struct gathering *gathering, bool json, bool summary,
                        struct error *error);
