/* A round of tuning: candidates, the incumbent now and then for comparison, and a proof. */
#include "evolution/engine/engine.h"

#include "common/units.h"
#include "evolution/engine/candidate.h"
#include "evolution/engine/scope.h"

/* The last legs of a round sail the leader, the incumbent and the leader again. */
#define PROOF_LEGS 3
#define LEGS_TO_ADOPT 2
#define LEGS_BETWEEN_COMPARISONS 5
#define ENCOUNTER_ATTEMPTS 3

/* Shares of the tolerance: a smaller gain is not worth a change, nor a smaller hope a leg. */
#define LEAST_GAIN 0.1
#define LEAST_HOPE 0.005

/* The leader is chosen this many standard deviations below its mean, to favour what is known. */
#define CAUTION 0.5

static const struct evolution_settings *settings_of(const struct turn *turn)
{
    return turn->evolution->setup.settings;
}

/* Legs of the set in this round. */
static size_t legs_of(const struct turn *turn, const struct genome *genome)
{
    return history_count(&turn->evolution->history, genome, turn->evolution->phase_start);
}

/* The best, for the present conditions, of the sets that have been sailed and that the legs left in
 * the round could still prove. */
static struct genome find_leader(const struct turn *turn, int legs_left)
{
    const struct history *history = &turn->evolution->history;
    const struct genome *incumbent = &engine_kind(turn->evolution)->best;
    const struct genome *leader = incumbent;
    double lead = 0;
    for (size_t index = 0; index < history->count; index++) {
        const struct genome *genome = &history->trials[index].genome;
        const struct gaussian gain = surrogate_gain(turn->surrogate, incumbent, genome);
        if (gain.mean - CAUTION * gain.sd > lead && engine_admits(turn->evolution, genome) &&
            (int)legs_of(turn, genome) + legs_left >= LEGS_TO_ADOPT) {
            lead = gain.mean - CAUTION * gain.sd;
            leader = genome;
        }
    }
    return *leader;
}

/* Returns whether the best step from the leader is worth a leg. */
static bool find_step(const struct turn *turn, const struct genome *leader,
                      struct genome *candidate)
{
    struct evolution *evolution = turn->evolution;
    const struct evolution_setup *setup = &evolution->setup;
    const struct scope scope =
        scope_of(&setup->settings->space, &setup->baseline, &engine_kind(evolution)->centre);
    const struct box box = scope_box(&scope, leader);
    const struct candidate_request request = {
        .settings = setup->settings,
        .surrogate = turn->surrogate,
        .history = &evolution->history,
        .box = &box,
        .leader = leader,
        .seed = setup->seed + (uint64_t)turn->leg,
    };
    return candidate_choose(&request, candidate) >= LEAST_HOPE * setup->settings->tolerance;
}

/* A false hope is cheaper to dispel in the simulator than at sea. */
static bool find_step_twice(struct turn *turn, const struct genome *leader,
                            struct genome *candidate)
{
    if (!find_step(turn, leader, candidate)) {
        return false;
    }
    if (!prior_look_closer(engine_kind(turn->evolution)->prior, candidate)) {
        return true;
    }
    surrogate_destroy(turn->surrogate);
    turn->surrogate = refit_surrogate(turn->evolution, turn->leg);
    return find_step(turn, leader, candidate);
}

/* Returns whether it found a candidate that is worth a leg and passes the encounter suite. */
static bool try_candidate(struct turn *turn, const struct genome *leader)
{
    struct evolution *evolution = turn->evolution;
    const struct evolution_setup *setup = &evolution->setup;
    const struct space *space = &setup->settings->space;
    const struct conditions *conditions = &engine_kind(evolution)->centre;
    for (int attempt = 0; attempt < ENCOUNTER_ATTEMPTS; attempt++) {
        struct genome candidate;
        if (!find_step_twice(turn, leader, &candidate)) {
            return false;
        }
        const struct params params = genome_express(space, &candidate, &setup->baseline);
        candidate = genome_of(space, &params);
        struct error ignored;
        if (params_check(&params, &ignored) &&
            setup->rehearsal->passes(setup->rehearsal->context, &params, conditions)) {
            engine_answer(turn, &candidate, EVOLUTION_CANDIDATE);
            turn->answer->parent = genome_express(space, leader, &setup->baseline);
            return true;
        }
        history_bar(&evolution->history, &candidate);
    }
    return false;
}

/* Adopts the leader, which has had its legs, if they prove it. Returns whether they do. */
static bool judge(const struct turn *turn, const struct genome *leader)
{
    struct kind *kind = engine_kind(turn->evolution);
    const struct gaussian gain = surrogate_gain(turn->surrogate, &kind->best, leader);
    if (gain.mean < LEAST_GAIN * settings_of(turn)->tolerance ||
        gaussian_chance_above(gain, 0) < settings_of(turn)->confidence) {
        return false;
    }
    kind->best = *leader;
    events_add(&turn->answer->events, EVENT_INFO, "adopt",
               "adopted a set that scores %.1f more, plus or minus %.1f, after %zu legs of its own",
               gain.mean, gain.sd, legs_of(turn, leader));
    return true;
}

static void end_round(const struct turn *turn, const struct genome *leader)
{
    struct kind *kind = engine_kind(turn->evolution);
    /* A round that paid has probably not reached the top. */
    kind->tuned = !judge(turn, leader);
    const bool watching = turn->course_legs == 0 || (kind->tuned && turn->course_legs < 0);
    engine_begin_phase(turn->evolution, watching, turn->leg);
    if (watching) {
        events_add(&turn->answer->events, EVENT_INFO, "tuned",
                   "tuning has ended; the set stays unless the score or the conditions change");
    }
    engine_answer(turn, &kind->best, EVOLUTION_INCUMBENT);
}

/* A course's last round takes in what would be too few legs for another. */
static int legs_left(const struct turn *turn)
{
    const int round_legs = settings_of(turn)->round_legs;
    const int left = round_legs - (int)legs_of(turn, NULL);
    return turn->course_legs >= 0 && turn->course_legs < left + round_legs / 2 ? turn->course_legs
                                                                               : left;
}

static bool comparison_due(const struct turn *turn, const struct genome *incumbent)
{
    const struct history *history = &turn->evolution->history;
    for (size_t back = 1; back <= LEGS_BETWEEN_COMPARISONS && back <= history->count; back++) {
        const struct trial *trial = &history->trials[history->count - back];
        if (genome_equal(&trial->genome, incumbent)) {
            return false;
        }
    }
    return true;
}

void round_continue(struct turn *turn)
{
    const struct genome *incumbent = &engine_kind(turn->evolution)->best;
    const int left = legs_left(turn);
    const struct genome leader = find_leader(turn, left > 0 ? left : 0);
    const bool challenged = !genome_equal(&leader, incumbent);
    if (left <= 0) {
        end_round(turn, &leader);
        return;
    }
    const bool proving = left <= PROOF_LEGS && challenged;
    const bool comparing = proving ? left == PROOF_LEGS - 1 : comparison_due(turn, incumbent);
    if (turn->answer->reverted || comparing) {
        engine_answer(turn, incumbent, EVOLUTION_INCUMBENT);
    } else if (proving || left < LEGS_TO_ADOPT || !try_candidate(turn, &leader)) {
        engine_answer(turn, &leader, challenged ? EVOLUTION_PROOF : EVOLUTION_INCUMBENT);
    }
}
