/* Keeps the engine and the log in step: resumes the one from the other, and records each answer. */
#pragma once

#include "evolution/engine/evolution.h"
#include "evolution/sets/set_store.h"
#include "planner/avoid/policy.h"

struct engine_log {
    struct set_store *store;
    const struct evolution_settings *settings;
    struct evolution *evolution;
    uint32_t baseline; /* the version of the engine's */
    /* Only runs of this host count, and only those that are, or are not, simulated: what a boat
     * learned in a simulation or on a bench is no evidence afloat. */
    const char *host;
    bool simulated;
    const struct policy *policy; /* the list that the boat has now; or NULL */
};

/* The runs whose legs are evidence, as the text of a JSON array for the caller to free. Besides the
 * host, they had the present policy for each avoider that evolution may sail. */
char *engine_log_runs(const struct engine_log *engine_log, struct error *error);

/* Gives a new engine the legs up to `last_leg`, the rejected sets, and its last state. That state
 * holds if it had this baseline, or if its incumbent has been approved since. */
bool engine_log_resume(const struct engine_log *engine_log, int64_t last_leg, struct error *error);

/* Bars the sets that people have rejected, and those that evolution barred before a restart. */
bool engine_log_heed_rejections(const struct engine_log *engine_log, struct error *error);

/* Whether a set is the baseline or one that evolution made, and so evolution's to replace. */
bool engine_log_owns(const struct engine_log *engine_log, uint32_t version, bool *owned,
                     struct error *error);

/* Records the leg's score, if it counts. */
bool engine_log_score(const struct engine_log *engine_log, const struct sailed_leg *sailed,
                      struct error *error);

/* Stages a set. If it is new, it is stored with the evidence, which is released and may be NULL. */
bool engine_log_stage(const struct engine_log *engine_log, const struct params *params,
                      json_t *evidence, struct error *error);

/* Stages the answer's next set, and records it with the refit and the events. */
bool engine_log_record(const struct engine_log *engine_log, const struct sailed_leg *sailed,
                       const struct evolution_answer *answer, struct error *error);
