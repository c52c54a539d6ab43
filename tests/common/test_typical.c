#include "common/typical.h"

#include "common/random.h"
#include "common/text.h"
#include "daemon/config/config.h"
#include "tests/support/testing.h"

static struct params read_vessel(const char *vessel)
{
    static struct config config;
    char text[256];
    struct error error;
    text_format(text, sizeof text, "vessel: {%s}\n", vessel);
    assert_succeeds(
        config_load(&config, testing_scratch_file("vessel.yaml", text), NULL, 0, &error), error);
    return config.params;
}

TEST(the_default_boat_is_typical)
{
    const struct params params =
        read_vessel("length_m: 7, propulsion: outboard, cruise_speed_mps: 4.1");
    assert_true(params_equal(&params, &params_default));
}

TEST(a_file_without_a_propulsion_keeps_the_defaults)
{
    struct params expected = params_default;
    expected.vessel_length_m = 3;
    const struct params params = read_vessel("length_m: 3");
    assert_true(params_equal(&params, &expected));
}

TEST(what_the_owner_gives_stays_and_shapes_the_rest)
{
    const struct params small = read_vessel("length_m: 2, propulsion: twin, cruise_speed_mps: 1.5");
    assert_between(small.vessel_turning_radius_m, 2, 5);
    assert_between(small.guidance_station_radius_m, 4, 10);

    /* 17 m is also the default, which must not be taken for silence. */
    const struct params wide = read_vessel("length_m: 2, propulsion: twin, turning_radius_m: 17");
    assert_near(wide.vessel_turning_radius_m, 17, 0);
    assert_near(wide.guidance_station_radius_m, params_default.guidance_station_radius_m, 0);
    assert_between(read_vessel("propulsion: rudder, max_speed_mps: 2").vessel_cruise_speed_mps, 1,
                   2);
}

TEST(any_boat_is_valid_and_keeps_its_safety_limits)
{
    static const char *const types[] = {"outboard", "rudder", "twin"};
    struct random random = random_stream(1, "typical");
    for (size_t boat = 0; boat < 500; boat++) {
        struct params params = params_default;
        struct error error;
        typical_forget(&params);
        params.vessel_propulsion = types[boat % COUNT_OF(types)];
        params.vessel_length_m = random_uniform(&random, 1, 15);
        params.vessel_cruise_speed_mps =
            random_uniform(&random, 0.1, 1.2) * sqrt(GRAVITY_MPS2 * params.vessel_length_m);
        typical_fill(&params);
        assert_succeeds(params_check(&params, &error), error);
        assert_true(params.vessel_draught_m >= params_default.vessel_draught_m);
        for (const struct field *field = params_fields; field->name; field++) {
            assert_false(params_role(field) == PARAM_SAFETY &&
                         params_differ(field, &params, &params_default));
            if (field->type == FIELD_NUMBER) {
                assert_between(*(const double *)field_value(field, &params), field->min,
                               field->max);
            }
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_boat_is_typical),
        cmocka_unit_test(a_file_without_a_propulsion_keeps_the_defaults),
        cmocka_unit_test(what_the_owner_gives_stays_and_shapes_the_rest),
        cmocka_unit_test(any_boat_is_valid_and_keeps_its_safety_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
