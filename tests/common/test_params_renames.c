/* This file's table of renames is linked in place of the real one. */
#include "tests/support/testing.h"

#include "common/params.h"

const struct param_rename params_renames[] = {
    {"helm.kp", .new_name = "helm.gain"},
    {"helm.gain", .new_name = "steering.proportional"},
    {"planner.method", .choice = "dijkstra", .new_choice = "astar"},
    {"planner.method", .new_name = "planner.algorithm"},
    {.name = "helm.boost"},
    {0},
};

static struct error error;

TEST(every_reader_follows_the_table)
{
    json_t *old =
        json_pack("{s:f, s:s, s:i}", "helm.kp", 2.5, "planner.method", "dijkstra", "helm.boost", 3);
    struct params imported = params_default;
    struct params stored = {0};
    struct params assigned = params_default;
    assert_succeeds(params_from_json(&imported, old, &error) &&
                        params_from_stored(&stored, old, &error) &&
                        params_assign(&assigned, "Helm.Kp=2.5", &error) &&
                        params_assign(&assigned, "planner.method=dijkstra", &error),
                    error);
    assert_near(stored.steering_proportional, 2.5, 0);
    assert_string_equal(stored.planner_algorithm, "astar");
    assert_true(params_equal(&imported, &stored) && params_equal(&assigned, &stored));
    assert_false(params_assign(&assigned, "helm.boost=1", &error));
    assert_contains(error.message, "retired parameter 'helm.boost'");
    json_decref(old);
}

TEST(a_default_stands_in_only_for_a_set_that_no_boat_will_sail)
{
    json_t *old = json_pack("{s:s, s:s, s:i, s:i}", "failsafe.link_action", "anchor",
                            "planner.method", "dijkstra", "helm.boost", 3, "helm.kp", 2);
    struct params params;
    assert_false(params_from_stored(&params, old, &error));
    assert_contains(error.message, "'anchor' is not one of");
    json_t *notes = json_object();
    assert_succeeds(params_from_history(&params, old, notes, &error), error);
    assert_near(params.steering_proportional, 2, 0);
    char *text = json_dumps(notes, 0);
    assert_int_equal(json_object_size(notes), 3);
    assert_contains(text, "link_action cannot be 'anchor' in this release; return is used");
    assert_contains(text, "planner.method cannot be 'dijkstra' in this release; astar is used");
    assert_contains(text, "no parameter helm.boost; its value, 3, is not used");
    free(text);
    json_decref(notes);
    json_decref(old);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_reader_follows_the_table),
        cmocka_unit_test(a_default_stands_in_only_for_a_set_that_no_boat_will_sail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
