/* Rehearsals in the simulator. */
#include "tests/support/testing.h"

#include "evolution/simulated/simulator.h"

static const struct helm_response as_modelled;
static struct params baseline;
static struct evolution_settings settings;

static struct rehearsal rehearsal(void)
{
    static const struct simulator simulator = {.settings = &settings, .baseline = &baseline};
    baseline = params_default;
    baseline.avoid_method = "rollout";
    evolution_settings_default(&settings, &baseline);
    return simulator_rehearsal(&simulator);
}

static struct conditions in_sea_state(double state)
{
    return (struct conditions){{[CONDITION_SEA] = state,
                                [CONDITION_WIND] = NAN,
                                [CONDITION_SPEED] = 4.1,
                                [CONDITION_DRIVE] = 1}};
}

TEST(the_suite_passes_the_baseline_and_fails_sluggish_steering)
{
    const struct rehearsal suite = rehearsal();
    const struct conditions conditions = in_sea_state(3);
    assert_true(suite.passes(suite.context, &baseline, &conditions));
    struct params sluggish = baseline;
    /* The bow closes an error of heading by the ratio of these gains: here 20 times too slowly. */
    sluggish.steering_proportional = 0.2;
    sluggish.steering_derivative = 4;
    sluggish.guidance_lookahead_m = 140;
    assert_false(suite.passes(suite.context, &sluggish, &conditions));
}

TEST(a_rehearsal_feels_the_measured_conditions)
{
    const struct rehearsal course = rehearsal();
    const struct conditions calm = in_sea_state(1);
    const struct conditions rough = in_sea_state(4);
    struct conditions weak = calm;
    weak.of[CONDITION_DRIVE] = 0.45;
    const double score = course.score(course.context, &baseline, &calm, as_modelled, 1);
    assert_between(score, 50, 100);
    assert_between(course.score(course.context, &baseline, &rough, as_modelled, 1), 20, score - 2);
    assert_between(course.score(course.context, &baseline, &weak, as_modelled, 1), 20, score - 2);
    const struct helm_response lazy = {log(2), log(2)};
    assert_between(course.score(course.context, &baseline, &calm, lazy, 1), 20, score - 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_suite_passes_the_baseline_and_fails_sluggish_steering),
        cmocka_unit_test(a_rehearsal_feels_the_measured_conditions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
