/* The evolution engine: it is given each leg as it ends, and answers with the set for the next.
 * It has no I/O and no clock, so a simulated campaign and the boat run the same logic.
 *
 * In each kind of conditions there is an incumbent. A round of tuning tries candidates, re-sails
 * the incumbent between them, and ends with a proof that adopts the best or keeps the incumbent.
 * Between rounds the engine only watches. docs/evolution.md has the rules. */
#pragma once

#include "common/event.h"
#include "evolution/engine/rehearsal.h"
#include "evolution/engine/settings.h"

/* The pointers are borrowed for the engine's life. */
struct evolution_setup {
    const struct evolution_settings *settings;
    struct params baseline; /* the last set that a person approved */
    const struct rehearsal *rehearsal;
    uint64_t seed;
};

struct sailed_leg {
    int64_t id; /* above that of every earlier leg, and above 0 */
    const struct leg *leg;
    const struct params *params; /* the set that sailed it */
    const struct stretches
        *stretches; /* of the leg, to learn the boat's recent response from; or NULL */
};

enum evolution_purpose {
    EVOLUTION_INCUMBENT,
    EVOLUTION_CANDIDATE, /* a step from the best set so far */
    EVOLUTION_PROOF,     /* the best candidate, once more */
};

extern const char *const evolution_purpose_names[];

struct evolution_answer {
    double score;  /* of the leg; NaN if it does not count */
    size_t trials; /* that the surrogate was refitted to; 0 if it was not */
    bool reverted; /* the set that sailed the leg has been given up */
    bool barred;   /* and permanently, which the host must remember for evolution_bar */
    struct params next;
    enum evolution_purpose purpose;
    struct params parent; /* a candidate is one step from this */
    struct gaussian gain; /* expected of `next` over the incumbent, in points */
    /* Their topics are "kind", "decline", "adopt", "revert", "tuned", "near miss" and "cope". */
    struct events events;
};

struct evolution;

struct evolution *evolution_create(const struct evolution_setup *setup);
void evolution_destroy(struct evolution *evolution);

/* `course_legs` is how many legs of a standard course are left after this one, all of which go to
 * tuning; or EVOLUTION_ON_MISSION. */
#define EVOLUTION_ON_MISSION (-1)
void evolution_step(struct evolution *evolution, const struct sailed_leg *sailed, int course_legs,
                    struct evolution_answer *answer);

/* The rehearsal has another course now, so its priors must be built again. */
void evolution_forget_priors(struct evolution *evolution);

/* Takes over those priors of an earlier engine that still hold. Both have the same setup. */
void evolution_take_priors(struct evolution *evolution, struct evolution *earlier);

/* The set proved best for the present conditions; at first, the baseline. */
struct params evolution_incumbent(const struct evolution *evolution);

/* For people to look at: the surrogate (surrogate.h) of every remembered trial, and how many those
 * are. The caller destroys it before the engine. NULL if there is nothing to fit. */
struct surrogate *evolution_surrogate(struct evolution *evolution, size_t *trials);

/* To resume: restore a saved state, recall the legs that came before it, oldest first, and bar the
 * sets that were barred or that people have rejected. A state that cannot be read is ignored, and
 * false returned. */
json_t *evolution_save(const struct evolution *evolution);
bool evolution_restore(struct evolution *evolution, const json_t *saved);
void evolution_recall(struct evolution *evolution, const struct sailed_leg *sailed);
void evolution_bar(struct evolution *evolution, const struct params *params);

/* Other water has been sailed since the `saved` state, up to `last_leg`. Goes back to the kind of
 * conditions that was present then, and begins a round in it. */
void evolution_go_back(struct evolution *evolution, const json_t *saved, int64_t last_leg);
