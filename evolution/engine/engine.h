/* The inside of the engine, for the files that make it up. */
#pragma once

#include "evolution/engine/evolution.h"
#include "evolution/engine/recent_response.h"
#include "evolution/engine/surrogate.h"

#define LEGS_TO_GIVE_UP 3

/* Each int64_t is a leg's id. */
struct evolution {
    struct evolution_setup setup;
    struct genome baseline;
    struct history history;
    struct kinds kinds;
    struct recent_response recent;

    bool watching;
    int64_t phase_start; /* the last leg before this round, or this watch */
    int64_t upheaval;    /* see surrogate.h */
    double doubt;        /* the summed shortfall of the watched legs, in standard deviations */
    int64_t doubt_start; /* the last leg at which there was none */
    int failures;        /* legs in a row that were near misses or scored too little */

    /* The rest is not saved. */
    struct genome next; /* the last answer */
    enum evolution_purpose purpose;
    int interruptions;             /* of candidates' legs, in a row */
    struct surrogate *expectation; /* as fitted when the watch began; NULL until it is needed */
};

/* What the engine works with while it answers one leg. */
struct turn {
    struct evolution *evolution;
    int64_t leg;
    struct genome sailed;
    int course_legs;
    struct surrogate *surrogate; /* NULL after a leg that does not count */
    struct evolution_answer *answer;
};

/* There must be a kind. */
static inline struct kind *engine_kind(struct evolution *evolution)
{
    return &evolution->kinds.items[evolution->kinds.present];
}

static inline const struct genome *engine_incumbent(const struct evolution *evolution)
{
    const struct kinds *kinds = &evolution->kinds;
    return kinds->count > 0 ? &kinds->items[kinds->present].best : &evolution->baseline;
}

/* Whether the set may be sailed: it may be barred, or the operator may have narrowed the bounds. */
bool engine_admits(const struct evolution *evolution, const struct genome *genome);

/* Starts a round of tuning, or a watch, after the leg. */
void engine_begin_phase(struct evolution *evolution, bool watching, int64_t leg);

/* Sets the answer's next set. */
void engine_answer(const struct turn *turn, const struct genome *next,
                   enum evolution_purpose purpose);

/* Answers a leg of a round of tuning, and ends the round when it is time. */
void round_continue(struct turn *turn);

/* The surrogate of the trials up to a leg, for the caller to destroy; NULL if there is none. */
struct surrogate *refit_surrogate(struct evolution *evolution, int64_t last_leg);

/* Acts only in the first legs of a round. */
void refit_drop_outdated_prior(struct evolution *evolution);

/* Each may add an event to the answer, and the first two may begin another phase. */
void watch_for_decline(const struct turn *turn, const struct trial *trial);
void watch_for_regression(const struct turn *turn);
void watch_coping(const struct turn *turn, bool failed);
