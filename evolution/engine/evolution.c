#include "evolution/engine/engine.h"

#include "common/memory.h"

/* A leg that spent more of its time avoiding traffic says little about a decline. */
#define MOST_AVOIDING_SHARE 0.02
#define INTERRUPTIONS_TO_BAR 2

const char *const evolution_purpose_names[] = {"incumbent", "candidate", "proof"};

struct evolution *evolution_create(const struct evolution_setup *setup)
{
    struct evolution *evolution = memory_new(1, sizeof *evolution);
    evolution->setup = *setup;
    evolution->baseline = genome_of(&setup->settings->space, &setup->baseline);
    return evolution;
}

void evolution_destroy(struct evolution *evolution)
{
    if (evolution) {
        evolution_forget_priors(evolution);
        free(evolution);
    }
}

struct params evolution_incumbent(const struct evolution *evolution)
{
    return genome_express(&evolution->setup.settings->space, engine_incumbent(evolution),
                          &evolution->setup.baseline);
}

/* The baseline is a person's choice, and the last resort: it is never barred. */
static void bar(struct evolution *evolution, const struct genome *genome)
{
    if (genome_equal(genome, &evolution->baseline)) {
        return;
    }
    history_bar(&evolution->history, genome);
    for (size_t index = 0; index < evolution->kinds.count; index++) {
        struct kind *kind = &evolution->kinds.items[index];
        if (genome_equal(&kind->best, genome)) {
            kind->best = evolution->baseline;
        }
    }
}

void evolution_bar(struct evolution *evolution, const struct params *params)
{
    const struct genome genome = genome_of(&evolution->setup.settings->space, params);
    bar(evolution, &genome);
}

/* Under manual control the room kept is the helmsman's doing. */
static bool near_miss(const struct evolution *evolution, const struct sailed_leg *sailed)
{
    return sailed->leg->clean &&
           score_room(sailed->leg, sailed->params) < evolution->setup.settings->least_room;
}

/* Returns whether the leg became a trial. A near miss does not: no score makes up for it. */
static bool remember(struct evolution *evolution, const struct sailed_leg *sailed)
{
    const struct evolution_settings *settings = evolution->setup.settings;
    if (!genome_kindred(&settings->space, sailed->params, &evolution->setup.baseline)) {
        return false;
    }
    const struct genome genome = genome_of(&settings->space, sailed->params);
    if (near_miss(evolution, sailed)) {
        bar(evolution, &genome);
        return false;
    }
    if (score_exclusion(sailed->leg, sailed->params)) {
        return false;
    }
    struct trial trial = {
        .id = sailed->id,
        .genome = genome,
        .conditions = conditions_of(sailed->leg, sailed->params),
        .from = sailed->leg->from,
        .to = sailed->leg->to,
        .score = score_leg(sailed->leg, &settings->weights),
    };
    if (sailed->stretches) {
        recent_response_take(&evolution->recent, sailed->params, &trial.conditions,
                             sailed->stretches);
    }
    history_add(&evolution->history, &trial);
    return true;
}

void evolution_recall(struct evolution *evolution, const struct sailed_leg *sailed)
{
    remember(evolution, sailed);
}

/* Returns whether the boat is now in another kind of conditions. */
static bool follow_conditions(const struct turn *turn, const struct trial *trial)
{
    struct evolution *evolution = turn->evolution;
    if (evolution->kinds.count == 0) {
        engine_begin_phase(evolution, false, turn->leg - 1);
    }
    if (!kinds_observe(&evolution->kinds, &trial->conditions, &evolution->baseline)) {
        return false;
    }
    const struct kind *kind = engine_kind(evolution);
    char words[EVENT_TEXT_SIZE];
    conditions_describe(&trial->conditions, words, sizeof words);
    events_add(&turn->answer->events, EVENT_INFO, "kind", "conditions have changed to %s; %s",
               words, kind->tuned ? "taking the best set known for them" : "tuning for them");
    engine_begin_phase(evolution, kind->tuned, turn->leg);
    return true;
}

static void answer_trial(struct turn *turn, const struct sailed_leg *sailed)
{
    struct evolution *evolution = turn->evolution;
    const struct trial *trial = &evolution->history.trials[evolution->history.count - 1];
    if (!genome_equal(&turn->sailed, engine_incumbent(evolution))) {
        evolution->interruptions = 0;
    }
    const bool changed = follow_conditions(turn, trial);
    if (evolution->watching && turn->course_legs > 0) {
        engine_begin_phase(evolution, false, turn->leg - 1);
    }
    if (evolution->watching && !changed && !evolution->kinds.strayed &&
        sailed->leg->avoiding_share <= MOST_AVOIDING_SHARE) {
        watch_for_decline(turn, trial);
    }
    refit_drop_outdated_prior(evolution);
    turn->surrogate = refit_surrogate(evolution, turn->leg);
    turn->answer->trials = evolution->history.count;
    if (!changed) {
        watch_for_regression(turn);
    }
    watch_coping(turn, trial->score < evolution->setup.settings->least_score);
    /* While the conditions are in doubt, a candidate's leg could not be judged. */
    if (!evolution->watching && (!evolution->kinds.strayed || turn->course_legs == 0)) {
        round_continue(turn);
    } else {
        engine_answer(turn, engine_incumbent(evolution), EVOLUTION_INCUMBENT);
    }
    surrogate_destroy(turn->surrogate);
}

static void answer_near_miss(const struct turn *turn, const struct sailed_leg *sailed)
{
    turn->answer->reverted = !genome_equal(&turn->sailed, &turn->evolution->baseline);
    turn->answer->barred = turn->answer->reverted;
    events_add(&turn->answer->events, EVENT_WARNING, "near miss",
               "the leg kept only %.0f%% of the required room; %s",
               100 * score_room(sailed->leg, sailed->params),
               turn->answer->reverted ? "its set will not be used again"
                                      : "it was sailed on the baseline");
    watch_coping(turn, true);
    engine_answer(turn, engine_incumbent(turn->evolution), EVOLUTION_INCUMBENT);
}

/* One broken-off leg is no failure: people pause a mission for many reasons. But a candidate may be
 * why a failsafe fired or somebody took the helm, so the incumbent sails next. */
static void answer_interruption(const struct turn *turn)
{
    struct evolution *evolution = turn->evolution;
    if (!genome_equal(&turn->sailed, engine_incumbent(evolution)) &&
        !genome_equal(&turn->sailed, &evolution->baseline) &&
        ++evolution->interruptions >= INTERRUPTIONS_TO_BAR) {
        bar(evolution, &turn->sailed);
        turn->answer->reverted = turn->answer->barred = true;
        events_add(&turn->answer->events, EVENT_WARNING, "revert",
                   "the legs of %d candidates in a row were interrupted; this candidate is dropped",
                   evolution->interruptions);
    }
    engine_answer(turn, engine_incumbent(evolution), EVOLUTION_INCUMBENT);
}

/* Such as the step between two survey lines. A set on trial waits for a leg that counts. */
static void answer_short_leg(const struct turn *turn)
{
    const struct evolution *evolution = turn->evolution;
    if (evolution->purpose != EVOLUTION_INCUMBENT && engine_admits(evolution, &evolution->next)) {
        engine_answer(turn, &evolution->next, evolution->purpose);
    } else {
        engine_answer(turn, engine_incumbent(evolution), EVOLUTION_INCUMBENT);
    }
}

void evolution_step(struct evolution *evolution, const struct sailed_leg *sailed, int course_legs,
                    struct evolution_answer *answer)
{
    const struct evolution_settings *settings = evolution->setup.settings;
    const bool counts = !score_exclusion(sailed->leg, sailed->params);
    *answer = (struct evolution_answer){.score = counts ? score_leg(sailed->leg, &settings->weights)
                                                        : NAN};
    struct turn turn = {
        .evolution = evolution,
        .leg = sailed->id,
        .sailed = genome_of(&settings->space, sailed->params),
        .course_legs = course_legs,
        .answer = answer,
    };
    if (remember(evolution, sailed)) {
        answer_trial(&turn, sailed);
    } else if (near_miss(evolution, sailed)) {
        answer_near_miss(&turn, sailed);
    } else if (!sailed->leg->clean) {
        answer_interruption(&turn);
    } else {
        answer_short_leg(&turn);
    }
}
