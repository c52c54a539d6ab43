/* The rules of the evolution engine. */
#include "tests/support/testing.h"

#include "common/memory.h"
#include "evolution/engine/surrogate.h"
#include "tests/evolution/engine/toy_boat.h"

#define PATIENCE 48

static void start_tuned(struct pond *pond, uint64_t seed)
{
    pond_start(pond, seed);
    assert_true(pond_sail_until(pond, "tuned", PATIENCE) > 0);
    assert_between(pond_truth(pond, &pond->sailing), pond->top - 1, pond->top);
}

static void assert_sails_the_baseline(const struct pond *pond)
{
    assert_true(params_equal(&pond->sailing, &params_default));
}

static void assert_bounded_step(const struct pond *pond)
{
    const struct params *next = &pond->answer.next;
    struct params parent = pond->answer.parent;
    const double step = pond->settings.max_step * 2 + 1e-3;
    assert_between(next->steering_proportional / POND_GAIN, 1, 3);
    assert_between(next->guidance_lookahead_m / POND_LOOKAHEAD_M, 1, 3);
    assert_near(next->steering_proportional, parent.steering_proportional, step * POND_GAIN);
    assert_near(next->guidance_lookahead_m, parent.guidance_lookahead_m, step * POND_LOOKAHEAD_M);
    parent.steering_proportional = next->steering_proportional;
    parent.guidance_lookahead_m = next->guidance_lookahead_m;
    assert_true(params_equal(&parent, next));
}

TEST(it_climbs_in_bounded_steps_and_adopts_only_what_it_has_sailed_twice)
{
    for (uint64_t seed = 1; seed <= 3; seed++) {
        struct pond pond;
        pond_start(&pond, seed);
        struct params *sailed = memory_new(PATIENCE, sizeof *sailed);
        int legs = 0;
        for (; !pond_heard(&pond, "adopt"); legs++) {
            assert_true(legs < PATIENCE);
            sailed[legs] = pond.sailing;
            pond_sail(&pond);
            assert_int_equal(pond.answer.trials, legs + 1);
            assert_bounded_step(&pond);
        }
        const struct params adopted = evolution_incumbent(pond.evolution);
        int of_adopted = 0;
        int of_baseline = 0;
        for (int leg = 0; leg < legs; leg++) {
            of_adopted += params_equal(&sailed[leg], &adopted);
            of_baseline += params_equal(&sailed[leg], &params_default);
        }
        free(sailed);
        assert_true(of_adopted >= 2 && of_baseline >= 3);
        assert_between(pond_truth(&pond, &adopted), pond.top - 1.5, pond.top);
        evolution_destroy(pond.evolution);
    }
}

TEST(a_model_that_is_wrong_is_overruled_by_the_sea)
{
    struct pond pond;
    pond_start(&pond, 1);
    pond.best_gain = 0;
    pond.model_gain = 3;
    assert_true(pond_sail_until(&pond, "revert", 3) > 0);
    assert_true(pond.answer.reverted);
    assert_sails_the_baseline(&pond);
    assert_true(pond_sail_until(&pond, "tuned", PATIENCE) > 0);
    assert_true(pond_truth(&pond, &pond.sailing) >= pond_truth(&pond, &params_default));
    evolution_destroy(pond.evolution);
}

TEST(steady_conditions_change_nothing_nor_does_one_bad_leg_or_a_small_decline)
{
    struct pond pond;
    start_tuned(&pond, 4);
    const struct params tuned = pond.sailing;
    for (int leg = 0; leg < 30; leg++) {
        pond.top = leg == 10 ? 60 : leg > 15 ? 79 : 80;
        pond_sail(&pond);
        assert_int_equal(pond.answer.events.count, 0);
        assert_true(params_equal(&pond.sailing, &tuned));
    }
    evolution_destroy(pond.evolution);
}

TEST(a_decline_that_the_conditions_do_not_show_is_noticed_and_mended)
{
    struct pond pond;
    start_tuned(&pond, 5);
    pond.best_gain = 2.9;
    assert_between(pond_sail_until(&pond, "decline", 3), 2, 3);
    assert_true(pond_sail_until(&pond, "tuned", PATIENCE) > 0);
    assert_between(pond_truth(&pond, &pond.sailing), pond.top - 1.2, pond.top);
    evolution_destroy(pond.evolution);
}

TEST(a_slow_decline_is_not_got_used_to)
{
    struct pond pond;
    start_tuned(&pond, 6);
    while (!pond_heard(&pond, "decline")) {
        pond.top -= 0.2;
        assert_true(pond.top > 75);
        pond_sail(&pond);
    }
    evolution_destroy(pond.evolution);
}

TEST(each_kind_of_conditions_keeps_its_own_best_set)
{
    struct pond pond;
    start_tuned(&pond, 7);
    const struct params calm = pond.sailing;
    pond.sea_state = 4;
    pond.best_gain = pond.model_gain = 1.3;
    assert_int_equal(pond_sail_until(&pond, "kind", 3), 2);
    assert_true(pond_sail_until(&pond, "tuned", PATIENCE) > 0);
    assert_near(pond.sailing.steering_proportional, 1.3, 0.3);
    pond.sea_state = 2;
    pond.best_gain = 2;
    assert_int_equal(pond_sail_until(&pond, "kind", 3), 2);
    assert_true(params_equal(&pond.sailing, &calm));
    evolution_destroy(pond.evolution);
}

TEST(a_near_miss_ends_a_set_however_well_it_scores)
{
    struct pond pond;
    start_tuned(&pond, 8);
    const struct params barred = pond.sailing;
    pond.leg.passing_ratio = 0.5;
    pond_sail(&pond);
    assert_true(pond.answer.reverted && pond_heard(&pond, "near miss"));
    assert_sails_the_baseline(&pond);
    pond.leg.passing_ratio = INFINITY;
    pond.sea_state = 4;
    for (int leg = 0; leg < 16; leg++) {
        pond_sail(&pond);
        assert_false(params_equal(&pond.sailing, &barred));
    }
    evolution_destroy(pond.evolution);
}

TEST(what_fails_the_encounter_suite_is_never_sailed)
{
    struct pond pond;
    pond_start(&pond, 9);
    pond.safe_gain = 1.3;
    while (!pond_heard(&pond, "tuned")) {
        assert_true(pond.legs < PATIENCE);
        pond_sail(&pond);
        assert_true(pond.sailing.steering_proportional <= pond.safe_gain);
    }
    assert_true(pond_truth(&pond, &pond.sailing) > pond_truth(&pond, &params_default));
    evolution_destroy(pond.evolution);
}

TEST(a_broken_off_leg_is_not_scored_and_only_a_second_counts_against_candidates)
{
    struct pond pond;
    pond_start(&pond, 10);
    for (int times = 1; times <= 2; times++) {
        pond.leg.clean = true;
        pond_sail(&pond);
        assert_int_equal(pond.answer.purpose, EVOLUTION_CANDIDATE);
        pond.leg.clean = false;
        pond_sail(&pond);
        assert_true(isnan(pond.answer.score) && pond.answer.trials == 0);
        assert_int_equal(pond.answer.reverted, times == 2);
        assert_int_equal(pond.answer.barred, times == 2);
        assert_sails_the_baseline(&pond);
    }
    evolution_destroy(pond.evolution);
}

TEST(a_survey_tunes_on_its_lines_and_not_on_the_steps_between)
{
    struct pond pond;
    pond_start(&pond, 11);
    while (!pond_heard(&pond, "adopt")) {
        assert_true(pond.legs < PATIENCE);
        pond.leg.straight_m = pond.legs % 2 ? 30 : 1000;
        pond_sail(&pond);
    }
    evolution_destroy(pond.evolution);
}

TEST(the_shore_is_told_once_when_nothing_copes)
{
    struct pond pond;
    start_tuned(&pond, 12);
    pond.top = 20;
    assert_int_equal(pond_sail_until(&pond, "cope", 5), 3);
    const struct event *alarm = &pond.answer.events.items[pond.answer.events.count - 1];
    assert_int_equal(alarm->level, EVENT_ALARM);
    assert_contains(alarm->text, "(cox return), take remote control, or change the mission");
    assert_int_equal(pond_sail_until(&pond, "cope", 6), 0);
    pond.top = 80;
    pond_sail(&pond);
    pond.leg.clearance_m = 5;
    assert_int_equal(pond_sail_until(&pond, "cope", 5), 3);
    evolution_destroy(pond.evolution);
}

TEST(a_saved_state_is_restored_unless_the_bounds_now_exclude_its_set)
{
    struct pond pond;
    start_tuned(&pond, 13);
    json_t *saved = evolution_save(pond.evolution);
    for (int narrowed = 0; narrowed <= 1; narrowed++) {
        pond.settings.space.dimensions[0].max = narrowed ? 1.2 : 4;
        struct evolution *resumed = pond_new_engine(&pond);
        assert_true(evolution_restore(resumed, saved));
        const struct params incumbent = evolution_incumbent(resumed);
        assert_true(params_equal(&incumbent, narrowed ? &params_default : &pond.sailing));
        evolution_destroy(resumed);
    }
    json_object_set_new(saved, "version", json_integer(2));
    assert_false(evolution_restore(pond.evolution, saved));
    json_decref(saved);
    evolution_destroy(pond.evolution);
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
    struct pond pond;
    pond_start(&pond, 14);
    evolution_destroy(pond.evolution);
    struct space *space = &pond.settings.space;
    space->dimensions[GOAL_BIAS] = (struct dimension){"planner.goal_bias", .max = 0.5};
    space->dimensions[COMFORT] = (struct dimension){"avoid.comfort_weight", .min = 0.5, .max = 2};
    space->dimensions[OBSERVER] = (struct dimension){"steering.observer", .min = 0.5, .max = 2};
    space->dimensions[CONTROLLER] =
        (struct dimension){"steering.controller", .choice_count = 2, .choices = {"pid", "adrc"}};
    space->count = CONTROLLER + 1;
    pond.evolution = pond_new_engine(&pond);
    assert_true(pond_sail_until(&pond, "adopt", PATIENCE) > 0);

    struct surrogate *surrogate = evolution_surrogate(pond.evolution, &(size_t){0});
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
    evolution_destroy(pond.evolution);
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
                           const struct conditions *conditions, struct response response,
                           uint64_t seed)
{
    const struct pond *pond = context;
    const bool in_pit = fabs(params->steering_proportional - 1.5) < 1e-3;
    return pond->rehearsal.score(context, params, conditions, response, seed) - 2 * in_pit;
}

TEST(a_closer_look_corrects_what_the_prior_had_guessed)
{
    struct pond pond;
    pond_start(&pond, 15);
    pond.settings.prior_trials = 168;
    const struct rehearsal pitted = {rehearse_pit, NULL, &pond};
    struct prior *prior = prior_create(
        &(struct prior_request){&pond.settings, &params_default, .rehearsal = &pitted, .seed = 1});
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
    evolution_destroy(pond.evolution);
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

/* What a new engine expects of a higher gain, with the pond's state and only its last leg. */
static double resumed_gain(struct pond *pond, struct evolution *earlier)
{
    struct evolution *resumed = pond_new_engine(pond);
    json_t *saved = evolution_save(pond->evolution);
    assert_true(evolution_restore(resumed, saved));
    json_decref(saved);
    evolution_recall(resumed, &(struct sailed_leg){1, &pond->leg, &params_default, NULL});
    evolution_take_priors(resumed, earlier);
    struct surrogate *surrogate = evolution_surrogate(resumed, &(size_t){0});
    struct params higher = params_default;
    higher.steering_proportional = 2.3 * POND_GAIN;
    const struct genome from = genome_of(&pond->settings.space, &params_default);
    const struct genome to = genome_of(&pond->settings.space, &higher);
    const double gain = surrogate_gain(surrogate, &from, &to).mean;
    surrogate_destroy(surrogate);
    evolution_destroy(resumed);
    return gain;
}

TEST(priors_that_are_handed_on_are_not_rehearsed_again)
{
    struct pond pond;
    pond_start(&pond, 1);
    pond_sail(&pond);
    pond.model_gain = 0; /* which only a new rehearsal would find */
    assert_true(resumed_gain(&pond, pond.evolution) > 1);
    assert_true(resumed_gain(&pond, pond.evolution) < -1);
    evolution_destroy(pond.evolution);
}

TEST(a_prior_that_is_handed_on_outlives_the_engine_that_made_it)
{
    struct pond pond;
    pond_start(&pond, 1);
    pond.settings.prior_trials = 56; /* enough for closer looks, which rehearse anew */
    pond_sail(&pond);
    struct evolution *heir = pond_new_engine(&pond);
    json_t *saved = evolution_save(pond.evolution);
    assert_true(evolution_restore(heir, saved));
    json_decref(saved);
    evolution_recall(heir, &(struct sailed_leg){1, &pond.leg, &params_default, NULL});
    evolution_take_priors(heir, pond.evolution);
    evolution_destroy(pond.evolution);

    pond.evolution = heir;
    assert_true(pond_sail_until(&pond, "tuned", PATIENCE) > 0);
    assert_between(pond_truth(&pond, &pond.sailing), pond.top - 1, pond.top);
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
