/* The rules of the evolution engine. */
#include "tests/support/testing.h"

#include "common/memory.h"
#include "evolution/engine/surrogate.h"
#include "tests/evolution/engine/toy_boat.h"

#define PATIENCE 48

static void start_tuned(struct toy_boat *boat, uint64_t seed)
{
    toy_boat_start(boat, seed);
    assert_true(toy_boat_sail_until(boat, "tuned", PATIENCE) > 0);
    assert_between(toy_boat_truth(boat, &boat->sailing), boat->top - 1, boat->top);
}

static void assert_sails_the_baseline(const struct toy_boat *boat)
{
    assert_true(params_equal(&boat->sailing, &params_default));
}

static void assert_bounded_step(const struct toy_boat *boat)
{
    const struct params *next = &boat->answer.next;
    struct params parent = boat->answer.parent;
    const double step = boat->settings.max_step * 2 + 1e-3;
    assert_between(next->steering_proportional / TOY_BOAT_GAIN, 1, 3);
    assert_between(next->guidance_lookahead_m / TOY_BOAT_LOOKAHEAD_M, 1, 3);
    assert_near(next->steering_proportional, parent.steering_proportional, step * TOY_BOAT_GAIN);
    assert_near(next->guidance_lookahead_m, parent.guidance_lookahead_m,
                step * TOY_BOAT_LOOKAHEAD_M);
    parent.steering_proportional = next->steering_proportional;
    parent.guidance_lookahead_m = next->guidance_lookahead_m;
    assert_true(params_equal(&parent, next));
}

TEST(it_climbs_in_bounded_steps_and_adopts_only_what_it_has_sailed_twice)
{
    for (uint64_t seed = 1; seed <= 3; seed++) {
        struct toy_boat boat;
        toy_boat_start(&boat, seed);
        struct params *sailed = memory_new(PATIENCE, sizeof *sailed);
        int legs = 0;
        for (; !toy_boat_heard(&boat, "adopt"); legs++) {
            assert_true(legs < PATIENCE);
            sailed[legs] = boat.sailing;
            toy_boat_sail(&boat);
            assert_int_equal(boat.answer.trials, legs + 1);
            assert_bounded_step(&boat);
        }
        const struct params adopted = evolution_incumbent(boat.evolution);
        int of_adopted = 0;
        int of_baseline = 0;
        for (int leg = 0; leg < legs; leg++) {
            of_adopted += params_equal(&sailed[leg], &adopted);
            of_baseline += params_equal(&sailed[leg], &params_default);
        }
        free(sailed);
        assert_true(of_adopted >= 2 && of_baseline >= 3);
        assert_between(toy_boat_truth(&boat, &adopted), boat.top - 1.5, boat.top);
        evolution_destroy(boat.evolution);
    }
}

TEST(a_model_that_is_wrong_is_overruled_by_the_sea)
{
    struct toy_boat boat;
    toy_boat_start(&boat, 1);
    boat.best_gain = 0;
    boat.model_gain = 3;
    assert_true(toy_boat_sail_until(&boat, "revert", 3) > 0);
    assert_true(boat.answer.reverted);
    assert_sails_the_baseline(&boat);
    assert_true(toy_boat_sail_until(&boat, "tuned", PATIENCE) > 0);
    assert_true(toy_boat_truth(&boat, &boat.sailing) >= toy_boat_truth(&boat, &params_default));
    evolution_destroy(boat.evolution);
}

TEST(steady_conditions_change_nothing_nor_does_one_bad_leg_or_a_small_decline)
{
    struct toy_boat boat;
    start_tuned(&boat, 4);
    const struct params tuned = boat.sailing;
    for (int leg = 0; leg < 30; leg++) {
        boat.top = leg == 10 ? 60 : leg > 15 ? 79 : 80;
        toy_boat_sail(&boat);
        assert_int_equal(boat.answer.events.count, 0);
        assert_true(params_equal(&boat.sailing, &tuned));
    }
    evolution_destroy(boat.evolution);
}

TEST(a_decline_that_the_conditions_do_not_show_is_noticed_and_mended)
{
    struct toy_boat boat;
    start_tuned(&boat, 5);
    boat.best_gain = 2.9;
    assert_between(toy_boat_sail_until(&boat, "decline", 3), 2, 3);
    assert_true(toy_boat_sail_until(&boat, "tuned", PATIENCE) > 0);
    assert_between(toy_boat_truth(&boat, &boat.sailing), boat.top - 1.2, boat.top);
    evolution_destroy(boat.evolution);
}

TEST(a_slow_decline_is_not_got_used_to)
{
    struct toy_boat boat;
    start_tuned(&boat, 6);
    while (!toy_boat_heard(&boat, "decline")) {
        boat.top -= 0.2;
        assert_true(boat.top > 75);
        toy_boat_sail(&boat);
    }
    evolution_destroy(boat.evolution);
}

TEST(each_kind_of_conditions_keeps_its_own_best_set)
{
    struct toy_boat boat;
    start_tuned(&boat, 7);
    const struct params calm = boat.sailing;
    boat.sea_state = 4;
    boat.best_gain = boat.model_gain = 1.3;
    assert_int_equal(toy_boat_sail_until(&boat, "kind", 3), 2);
    assert_true(toy_boat_sail_until(&boat, "tuned", PATIENCE) > 0);
    assert_near(boat.sailing.steering_proportional, 1.3, 0.3);
    boat.sea_state = 2;
    boat.best_gain = 2;
    assert_int_equal(toy_boat_sail_until(&boat, "kind", 3), 2);
    assert_true(params_equal(&boat.sailing, &calm));
    evolution_destroy(boat.evolution);
}

TEST(a_near_miss_ends_a_set_however_well_it_scores)
{
    struct toy_boat boat;
    start_tuned(&boat, 8);
    const struct params barred = boat.sailing;
    boat.leg.passing_ratio = 0.5;
    toy_boat_sail(&boat);
    assert_true(boat.answer.reverted && toy_boat_heard(&boat, "near miss"));
    assert_sails_the_baseline(&boat);
    boat.leg.passing_ratio = INFINITY;
    boat.sea_state = 4;
    for (int leg = 0; leg < 16; leg++) {
        toy_boat_sail(&boat);
        assert_false(params_equal(&boat.sailing, &barred));
    }
    evolution_destroy(boat.evolution);
}

TEST(what_fails_the_encounter_suite_is_never_sailed)
{
    struct toy_boat boat;
    toy_boat_start(&boat, 9);
    boat.safe_gain = 1.3;
    while (!toy_boat_heard(&boat, "tuned")) {
        assert_true(boat.legs < PATIENCE);
        toy_boat_sail(&boat);
        assert_true(boat.sailing.steering_proportional <= boat.safe_gain);
    }
    assert_true(toy_boat_truth(&boat, &boat.sailing) > toy_boat_truth(&boat, &params_default));
    evolution_destroy(boat.evolution);
}

TEST(a_broken_off_leg_is_not_scored_and_only_a_second_counts_against_candidates)
{
    struct toy_boat boat;
    toy_boat_start(&boat, 10);
    for (int times = 1; times <= 2; times++) {
        boat.leg.clean = true;
        toy_boat_sail(&boat);
        assert_int_equal(boat.answer.purpose, EVOLUTION_CANDIDATE);
        boat.leg.clean = false;
        toy_boat_sail(&boat);
        assert_true(isnan(boat.answer.score) && boat.answer.trials == 0);
        assert_int_equal(boat.answer.reverted, times == 2);
        assert_int_equal(boat.answer.barred, times == 2);
        assert_sails_the_baseline(&boat);
    }
    evolution_destroy(boat.evolution);
}

TEST(a_survey_tunes_on_its_lines_and_not_on_the_steps_between)
{
    struct toy_boat boat;
    toy_boat_start(&boat, 11);
    while (!toy_boat_heard(&boat, "adopt")) {
        assert_true(boat.legs < PATIENCE);
        boat.leg.straight_m = boat.legs % 2 ? 30 : 1000;
        toy_boat_sail(&boat);
    }
    evolution_destroy(boat.evolution);
}

TEST(the_shore_is_told_once_when_nothing_copes)
{
    struct toy_boat boat;
    start_tuned(&boat, 12);
    boat.top = 20;
    assert_int_equal(toy_boat_sail_until(&boat, "cope", 5), 3);
    const struct event *alarm = &boat.answer.events.items[boat.answer.events.count - 1];
    assert_int_equal(alarm->level, EVENT_ALARM);
    assert_contains(alarm->text, "(cox return), take manual control, or change the mission");
    assert_int_equal(toy_boat_sail_until(&boat, "cope", 6), 0);
    boat.top = 80;
    toy_boat_sail(&boat);
    boat.leg.clearance_m = 5;
    assert_int_equal(toy_boat_sail_until(&boat, "cope", 5), 3);
    evolution_destroy(boat.evolution);
}

TEST(a_saved_state_is_restored_unless_the_bounds_now_exclude_its_set)
{
    struct toy_boat boat;
    start_tuned(&boat, 13);
    json_t *saved = evolution_save(boat.evolution);
    for (int narrowed = 0; narrowed <= 1; narrowed++) {
        boat.settings.space.dimensions[0].max = narrowed ? 1.2 : 4;
        struct evolution *resumed = toy_boat_new_engine(&boat);
        assert_true(evolution_restore(resumed, saved));
        const struct params incumbent = evolution_incumbent(resumed);
        assert_true(params_equal(&incumbent, narrowed ? &params_default : &boat.sailing));
        evolution_destroy(resumed);
    }
    json_object_set_new(saved, "version", json_integer(2));
    assert_false(evolution_restore(boat.evolution, saved));
    json_decref(saved);
    evolution_destroy(boat.evolution);
}

TEST(a_value_approved_outside_the_default_bounds_is_left_alone)
{
    static struct evolution_settings settings;
    evolution_settings_default(&settings, &params_default);
    const size_t count = settings.space.count;
    struct params approved = params_default;
    approved.guidance_lookahead_m *= 3;
    approved.steering_proportional *= 2;
    evolution_settings_respect(&settings, &approved);
    assert_int_equal(settings.space.count, count - 1);
    assert_null(space_find(&settings.space, "guidance.lookahead_m"));
}

TEST(an_idle_parameter_is_credited_with_nothing)
{
    enum {
        GOAL_BIAS = 2,
        COMFORT,
        OBSERVER,
        CONTROLLER
    };
    struct toy_boat boat;
    toy_boat_start(&boat, 14);
    evolution_destroy(boat.evolution);
    struct space *space = &boat.settings.space;
    space->dimensions[GOAL_BIAS] = (struct dimension){"planner.goal_bias", .max = 0.5};
    space->dimensions[COMFORT] = (struct dimension){"avoid.comfort_weight", .min = 0.5, .max = 2};
    space->dimensions[OBSERVER] = (struct dimension){"steering.observer", .min = 0.5, .max = 2};
    space->dimensions[CONTROLLER] =
        (struct dimension){"steering.controller", .choice_count = 2, .choices = {"pid", "adrc"}};
    space->count = CONTROLLER + 1;
    boat.evolution = toy_boat_new_engine(&boat);
    assert_true(toy_boat_sail_until(&boat, "adopt", PATIENCE) > 0);

    struct surrogate *surrogate = evolution_surrogate(boat.evolution, &(size_t){0});
    for (int adrc = 0; adrc <= 1; adrc++) {
        for (int gene = GOAL_BIAS; gene <= OBSERVER; gene++) {
            struct genome from = genome_of(space, &params_default);
            from.genes[CONTROLLER] = adrc;
            struct genome to = from;
            to.genes[gene] = 1;
            const struct gaussian gain = surrogate_gain(surrogate, &from, &to);
            assert_int_equal(gain.mean != 0 || gain.sd != 0, adrc && gene == OBSERVER);
        }
    }
    surrogate_destroy(surrogate);
    evolution_destroy(boat.evolution);
}

TEST(traffic_that_comes_later_frees_the_parameters_that_it_exercises)
{
    struct kinds kinds = {0};
    struct conditions conditions = {{[CONDITION_SEA] = 2, [CONDITION_SPEED] = 4}};
    for (int leg = 0; leg < 20; leg++) {
        conditions.of[CONDITION_TRAFFIC] = leg >= 10;
        assert_false(kinds_observe(&kinds, &conditions, &(struct genome){0}));
        assert_true(leg == 10 || conditions_have_traffic(&kinds.items[0].centre) == (leg > 10));
    }
}

/* A pit that is too narrow for the prior's own trials to find. */
static double rehearse_pit(void *context, const struct params *params,
                           const struct conditions *conditions, struct helm_response response,
                           uint64_t seed)
{
    const struct toy_boat *boat = context;
    const bool in_pit = fabs(params->steering_proportional - 1.5) < 1e-3;
    return boat->rehearsal.score(context, params, conditions, response, seed) - 2 * in_pit;
}

TEST(a_closer_look_corrects_what_the_prior_had_guessed)
{
    struct toy_boat boat;
    toy_boat_start(&boat, 15);
    boat.settings.prior_trials = 168;
    const struct rehearsal pitted = {rehearse_pit, NULL, &boat};
    struct prior *prior = prior_create(
        &(struct prior_request){&boat.settings, &params_default, .rehearsal = &pitted, .seed = 1});
    const struct genome top = {{0.65, 0.5}};
    const struct genome pit = {{0.25, 0.5}};
    const double guessed = prior_score(prior, top.genes) - prior_score(prior, pit.genes);
    assert_true(prior_look_closer(prior, &top) && prior_look_closer(prior, &pit));
    assert_false(prior_look_closer(prior, &pit));
    assert_true(prior_score(prior, top.genes) - prior_score(prior, pit.genes) > guessed + 0.3);
    for (int look = 0; look < 50; look++) {
        assert_true(prior_look_closer(prior, &(struct genome){{look / 50.0, 0.9}}));
    }
    assert_true(prior_look_closer(prior, &pit));
    prior_destroy(prior);
    evolution_destroy(boat.evolution);
}

/* The baseline is sailed on one stretch only, and a candidate gains 6 points there. */
static struct gaussian gain_on_course(int stretches)
{
    static struct history history;
    const struct space space = {1, {{"steering.proportional", .min = 1, .max = 3}}};
    const struct conditions conditions = {{[CONDITION_SEA] = 2, [CONDITION_SPEED] = 4}};
    const struct genome sets[] = {{{0}}, {{0.5}}};
    history.count = 0;
    for (int leg = 0; leg < 18; leg++) {
        const int stretch = leg % stretches;
        const bool candidate = leg % 6 > 0;
        history_add(&history, &(struct trial){leg + 1,
                                              sets[candidate],
                                              conditions,
                                              {30, 122},
                                              {30.01, 122 + 0.01 * stretch},
                                              70 + 6 * candidate - 5 * stretch});
    }
    struct kinds kinds = {0};
    kinds_observe(&kinds, &conditions, &sets[0]);
    struct surrogate *surrogate = surrogate_fit(
        &(struct surrogate_request){&space, &params_default, &history, &kinds, INT64_MAX, 0});
    const struct gaussian gain = surrogate_gain(surrogate, &sets[0], &sets[1]);
    surrogate_destroy(surrogate);
    return gain;
}

TEST(a_gain_on_one_stretch_is_not_known_of_the_whole_course)
{
    const struct gaussian alone = gain_on_course(1);
    assert_near(alone.mean, 6, 0.2);
    assert_true(gain_on_course(3).sd > 3 * alone.sd);
}

TEST(a_long_watch_does_not_push_out_what_tuning_learned)
{
    static struct history history;
    for (int64_t id = 1; id <= 400; id++) {
        history_add(&history, &(struct trial){id, .genome.genes[0] = id <= 50 ? (double)id : 0});
    }
    assert_int_equal(history.count, HISTORY_MAX_TRIALS);
    assert_int_equal(history.trials[54].id, 55);
    assert_int_equal(history_count(&history, NULL, 390), 10);
}

/* What a new engine expects of a higher gain, with the toy boat's state and only its last leg. */
static double resumed_gain(struct toy_boat *boat, struct evolution *earlier)
{
    struct evolution *resumed = toy_boat_new_engine(boat);
    json_t *saved = evolution_save(boat->evolution);
    assert_true(evolution_restore(resumed, saved));
    json_decref(saved);
    evolution_recall(resumed, &(struct sailed_leg){1, &boat->leg, &params_default, NULL});
    evolution_take_priors(resumed, earlier);
    struct surrogate *surrogate = evolution_surrogate(resumed, &(size_t){0});
    struct params higher = params_default;
    higher.steering_proportional = 2.3 * TOY_BOAT_GAIN;
    const struct genome from = genome_of(&boat->settings.space, &params_default);
    const struct genome to = genome_of(&boat->settings.space, &higher);
    const double gain = surrogate_gain(surrogate, &from, &to).mean;
    surrogate_destroy(surrogate);
    evolution_destroy(resumed);
    return gain;
}

TEST(priors_that_are_handed_on_are_not_rehearsed_again)
{
    struct toy_boat boat;
    toy_boat_start(&boat, 1);
    toy_boat_sail(&boat);
    boat.model_gain = 0; /* which only a new rehearsal would find */
    assert_true(resumed_gain(&boat, boat.evolution) > 1);
    assert_true(resumed_gain(&boat, boat.evolution) < -1);
    evolution_destroy(boat.evolution);
}

TEST(a_prior_that_is_handed_on_outlives_the_engine_that_made_it)
{
    struct toy_boat boat;
    toy_boat_start(&boat, 1);
    boat.settings.prior_trials = 56; /* enough for closer looks, which rehearse anew */
    toy_boat_sail(&boat);
    struct evolution *heir = toy_boat_new_engine(&boat);
    json_t *saved = evolution_save(boat.evolution);
    assert_true(evolution_restore(heir, saved));
    json_decref(saved);
    evolution_recall(heir, &(struct sailed_leg){1, &boat.leg, &params_default, NULL});
    evolution_take_priors(heir, boat.evolution);
    evolution_destroy(boat.evolution);

    boat.evolution = heir;
    assert_true(toy_boat_sail_until(&boat, "tuned", PATIENCE) > 0);
    assert_between(toy_boat_truth(&boat, &boat.sailing), boat.top - 1, boat.top);
    evolution_destroy(heir);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_climbs_in_bounded_steps_and_adopts_only_what_it_has_sailed_twice),
        cmocka_unit_test(a_model_that_is_wrong_is_overruled_by_the_sea),
        cmocka_unit_test(steady_conditions_change_nothing_nor_does_one_bad_leg_or_a_small_decline),
        cmocka_unit_test(a_decline_that_the_conditions_do_not_show_is_noticed_and_mended),
        cmocka_unit_test(a_slow_decline_is_not_got_used_to),
        cmocka_unit_test(each_kind_of_conditions_keeps_its_own_best_set),
        cmocka_unit_test(a_near_miss_ends_a_set_however_well_it_scores),
        cmocka_unit_test(what_fails_the_encounter_suite_is_never_sailed),
        cmocka_unit_test(
            a_broken_off_leg_is_not_scored_and_only_a_second_counts_against_candidates),
        cmocka_unit_test(a_survey_tunes_on_its_lines_and_not_on_the_steps_between),
        cmocka_unit_test(the_shore_is_told_once_when_nothing_copes),
        cmocka_unit_test(a_saved_state_is_restored_unless_the_bounds_now_exclude_its_set),
        cmocka_unit_test(a_value_approved_outside_the_default_bounds_is_left_alone),
        cmocka_unit_test(priors_that_are_handed_on_are_not_rehearsed_again),
        cmocka_unit_test(a_prior_that_is_handed_on_outlives_the_engine_that_made_it),
        cmocka_unit_test(an_idle_parameter_is_credited_with_nothing),
        cmocka_unit_test(traffic_that_comes_later_frees_the_parameters_that_it_exercises),
        cmocka_unit_test(a_closer_look_corrects_what_the_prior_had_guessed),
        cmocka_unit_test(a_gain_on_one_stretch_is_not_known_of_the_whole_course),
        cmocka_unit_test(a_long_watch_does_not_push_out_what_tuning_learned),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
