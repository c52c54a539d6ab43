/* The results of a campaign, taken in order and printed alike whether they come from the simulator
 * or from shards. */
#pragma once

#include "evaluator/campaign/gather.h"
#include "evaluator/sim/outcome.h"

struct tally {
    size_t total; /* the voyages to come */
    bool json;
    bool summary; /* even where there would otherwise be none */
    size_t taken;
    size_t mishaps; /* voyages that made contact or did not arrive */
};

/* A long table lists only the mishaps. */
bool tally_shows(const struct tally *tally, const struct outcome *outcome);
void tally_take(struct tally *tally, const char *name, const struct outcome *outcome);
void tally_finish(const struct tally *tally, const struct outcome *outcomes);

/* Takes a result as a shard does: it is printed for tally_merge. */
void tally_take_for_shard(struct tally *tally, const struct shard *shard, const char *name,
                          const struct outcome *outcome);

/* Prints what the campaign would have printed had it not been cut into shards. */
bool tally_merge(const struct gathering *gathering, bool json, bool summary, struct error *error);
