/* Keeps each kind's prior rehearsed, and fits the surrogate over them. */
#include "evolution/engine/engine.h"

/* A first leg may have no turn to show the recent response by. Later in a round, a new prior would
 * unsettle the choice of what to prove. */
#define LEGS_TO_SETTLE_A_PRIOR 4

void evolution_forget_priors(struct evolution *evolution)
{
    surrogate_destroy(evolution->expectation);
    evolution->expectation = NULL;
    kinds_forget_priors(&evolution->kinds);
}

void evolution_take_priors(struct evolution *evolution, struct evolution *earlier)
{
    struct kinds *kinds = &evolution->kinds;
    for (size_t index = 0; kinds->count > 0 && index < earlier->kinds.count; index++) {
        struct kind *giver = &earlier->kinds.items[index];
        struct kind *taker = &kinds->items[kinds_nearest(kinds, &giver->centre)];
        if (giver->prior && !taker->prior &&
            conditions_distance(&taker->centre, &giver->prior->conditions) <= 1 &&
            !prior_outdated(giver->prior, &taker->centre, evolution->recent.response)) {
            taker->prior = giver->prior;
            giver->prior = NULL;
        }
    }
}

/* Builds the priors that the remembered trials lack. */
static void rehearse_kinds(struct evolution *evolution)
{
    const struct evolution_setup *setup = &evolution->setup;
    for (size_t index = 0; index < evolution->history.count; index++) {
        const struct conditions *conditions = &evolution->history.trials[index].conditions;
        struct kind *kind = &evolution->kinds.items[kinds_nearest(&evolution->kinds, conditions)];
        if (!kind->prior) {
            kind->prior = prior_create(
                &(struct prior_request){setup->settings, &setup->baseline, kind->centre,
                                        evolution->recent.response, setup->rehearsal, setup->seed});
        }
    }
}

void refit_drop_outdated_prior(struct evolution *evolution)
{
    struct kind *kind = engine_kind(evolution);
    if (!evolution->watching &&
        history_count(&evolution->history, NULL, evolution->phase_start) <=
            LEGS_TO_SETTLE_A_PRIOR &&
        kind->prior && prior_outdated(kind->prior, &kind->centre, evolution->recent.response)) {
        prior_destroy(kind->prior);
        kind->prior = NULL;
    }
}

/* At the sets that the round must choose among. */
static void look_closer(struct evolution *evolution)
{
    struct kind *kind = engine_kind(evolution);
    prior_look_closer(kind->prior, &kind->best);
    for (size_t index = 0; index < evolution->history.count; index++) {
        const struct trial *trial = &evolution->history.trials[index];
        if (trial->id > evolution->phase_start) {
            prior_look_closer(kind->prior, &trial->genome);
        }
    }
}

struct surrogate *refit_surrogate(struct evolution *evolution, int64_t last_leg)
{
    rehearse_kinds(evolution);
    if (!evolution->watching) {
        look_closer(evolution);
    }
    return surrogate_fit(&(struct surrogate_request){
        &evolution->setup.settings->space, &evolution->setup.baseline, &evolution->history,
        &evolution->kinds, last_leg, evolution->upheaval});
}

struct surrogate *evolution_surrogate(struct evolution *evolution, size_t *trials)
{
    *trials = evolution->history.count;
    const bool restored = evolution->kinds.count > 0;
    for (size_t index = 0; !restored && index < *trials; index++) {
        kinds_observe(&evolution->kinds, &evolution->history.trials[index].conditions,
                      &evolution->baseline);
    }
    return *trials > 0 ? refit_surrogate(evolution, INT64_MAX) : NULL;
}
