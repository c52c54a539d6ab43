/* YAML files and JSON sets, read through the parameter table. */
#include "tests/support/testing.h"

#include <string.h>

#include "common/document.h"
#include "common/params.h"
#include "common/units.h"

static bool read_text(const char *text, struct params *params, struct error *error)
{
    *params = params_default;
    struct document document;
    if (!document_open(&document, testing_scratch_file("boat.yaml", text), error)) {
        return false;
    }
    const bool read =
        document_read(&document, document_root(&document), params_fields, params, error);
    document_close(&document);
    return read;
}

TEST(a_file_reads_the_same_however_it_was_saved)
{
    static const char *const forms[] = {
        "planner:\n  step_m: 80\n  algorithm: rrt\n",
        "\xEF\xBB\xBFplanner:\r\n\r\n  step_m: 80.0\r\n  algorithm: rrt\r\n",
        "---\nPlanner: {STEP_M: '80', Algorithm: RRT}\nsafety:\n---\n",
        "# title\nplanner.step_m: 8e1\nplanner.algorithm: rrt",
    };
    for (size_t index = 0; index < COUNT_OF(forms); index++) {
        struct params params;
        struct error error;
        assert_succeeds(read_text(forms[index], &params, &error), error);
        assert_near(params.planner_step_m, 80, 0);
        assert_string_equal(params.planner_algorithm, "rrt");
    }
}

/* Reads the part `tuning` twice, since an alias can make a reader do that. */
static bool read_part(const char *text, struct params *params, struct error *error)
{
    struct parts {
        const yaml_node_t *tuning;
    } parts = {0};
    static const struct field fields[] = {
        {"tuning", FIELD_OF(struct parts, tuning, FIELD_NODE), .required = true}, {0}};
    struct document document;
    assert_true(document_open(&document, testing_scratch_file("boat.yaml", text), error));
    bool read = true;
    for (int pass = 0; read && pass < 2; pass++) {
        *params = params_default;
        read = document_read(&document, document_root(&document), fields, &parts, error) &&
               document_read(&document, parts.tuning, params_fields, params, error);
    }
    document_close(&document);
    return read;
}

TEST(a_part_may_be_written_with_dotted_keys)
{
    static const char *const forms[] = {
        "tuning.planner.step_m: 80\nTuning.planner.runs: 3\n",
        "tuning.planner: {step_m: 80}\ntuning: {planner.runs: 3}\n",
        "tuning:\ntuning.planner: {step_m: 80, runs: 3}\n",
    };
    struct params params;
    struct error error;
    for (size_t index = 0; index < COUNT_OF(forms); index++) {
        assert_succeeds(read_part(forms[index], &params, &error), error);
        assert_near(params.planner_step_m, 80, 0);
        assert_int_equal(params.planner_runs, 3);
    }
    static const char *const faults[][2] = {
        {"tuning: {}\ntuning.planner.stepm: 80\n", ":2: unknown key 'planner.stepm'"},
        {"tuning: [1]\ntuning.planner.runs: 3\n", ":2: 'tuning' is already set on line 1"},
        {"tuning: {planner.runs: 2}\ntuning.planner.runs: 3\n", "'planner.runs' is repeated"},
    };
    for (size_t index = 0; index < COUNT_OF(faults); index++) {
        assert_false(read_part(faults[index][0], &params, &error));
        assert_non_null(strstr(error.message, faults[index][1]));
    }
}

TEST(each_fault_is_named_with_its_line)
{
    static const char *const cases[][2] = {
        {"planner:\n  stepm: 80\n",
         "boat.yaml:2: unknown key 'planner.stepm'; the nearest is 'planner.step_m'"},
        {"origin: 1\n", "unknown key 'origin'; the keys here are vessel, "},
        {"throttle: {colour: red}\n", "the keys here are slew_s, "},
        {"clearance_m: 20\n", "the nearest is 'safety.clearance_m'"},
        {"planner:\n  step_m: 80\n  step_m: 90\n",
         ":3: 'planner.step_m' is repeated; it is first set on line 2"},
        {"safety: {}\nsafety: {}\n", ":2: 'safety' is repeated"},
        {"planner:\n  step_m: 1,5\n",
         ":2: planner.step_m: '1,5' is not a number; use a decimal point"},
        {"planner: {step_m: 10,5}\n", ":1: unexpected '5' after a comma"},
        {"planner:\n  step_m: nan\n", "'nan' is not a number"},
        {"planner:\n  step_m: 1\n", ":2: planner.step_m: 1 is out of range; use 5 to 2000"},
        {"planner:\n  step_m: [1]\n", ":2: planner.step_m: expected a single value"},
        {"planner: 3\n", ":1: planner: expected 'name: value' pairs"},
        {"guard:\n  enabled: flase\n", "'flase' is neither true nor false"},
        {"vessel:\n  mmsi: 1.5\n", "not a whole number"},
        {"steering:\n  controller: lqr\n", "'lqr' is not one of pid, adrc"},
        {"planner:\n\tstep_m: 80\n", ":2: not valid YAML"},
        {"planner:\n\tstep_m: 80\n", "indent with spaces"},
        {"planner:\n  step_m:\xC2\xA0 80\n  runs: 2\n", "no-break space"},
        {"```yaml\nplanner: {}\n```\n", "remove the lines of ```"},
        {"\n# 90\xB0\n", ":2: invalid leading UTF-8 octet; save the file as UTF-8"},
        {"safety: {}\n---\nguard: {}\n", ":3: a second document"},
        {"a: [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[", "nested more than 32 deep"},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        struct params params;
        struct error error;
        assert_false(read_text(cases[index][0], &params, &error));
        assert_int_equal(error.kind, ERROR_INPUT);
        assert_contains(error.message, cases[index][1]);
    }
}

TEST(a_set_survives_json_exactly_and_every_default_is_in_range)
{
    struct params params = params_default;
    params.planner_goal_bias = 0.1 + 0.2;
    params.steering_controller = "adrc";
    json_t *object = params_to_json(&params);
    struct params back = {0};
    struct error error;
    assert_succeeds(params_from_json(&back, object, &error), error);
    json_decref(object);
    for (const struct field *field = params_fields; field->name; field++) {
        char before[64];
        char after[64];
        field_format(field, &params, before, sizeof before);
        field_format(field, &back, after, sizeof after);
        assert_string_equal(before, after);
    }
    assert_true(back.planner_goal_bias == 0.1 + 0.2);
    assert_succeeds(params_check(&params_default, &error), error);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_reads_the_same_however_it_was_saved),
        cmocka_unit_test(a_part_may_be_written_with_dotted_keys),
        cmocka_unit_test(each_fault_is_named_with_its_line),
        cmocka_unit_test(a_set_survives_json_exactly_and_every_default_is_in_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
