/* This file's table of renames is linked in place of the real one. */
#include "tests/support/testing.h"

#include "evolution/engine/genome.h"

const struct param_rename params_renames[] = {
    {"helm.gain", .new_name = "steering.proportional"},
    {0},
};

TEST(a_saved_set_keeps_a_parameter_that_was_renamed)
{
    const struct space space = {
        .count = 1, .dimensions = {{.name = "steering.proportional", .min = 1, .max = 3}}};
    json_t *saved = json_pack("{s:f, s:f}", "helm.gain", 2.5, "planner.step_m", 99.0);
    struct genome genome;
    assert_true(genome_from_json(&space, saved, &params_default, &genome));
    const struct params restored = genome_express(&space, &genome, &params_default);
    assert_near(restored.steering_proportional, 2.5, 1e-9);
    assert_near(restored.planner_step_m, params_default.planner_step_m, 0);
    json_decref(saved);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_saved_set_keeps_a_parameter_that_was_renamed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
