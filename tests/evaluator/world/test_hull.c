/* What an owner would measure on a hull, against the parameters that it was built from. */
#include "tests/support/testing.h"

#include "common/random.h"
#include "evaluator/world/fleet.h"
#include "evaluator/world/hull_build.h"

#define STEP_S 0.1
#define BOATS 200

struct boat {
    struct params params;
    struct hull hull;
    struct hull_motion motion;
    struct vec2 wind; /* in the hull's axes */
    double cruise_throttle;
};

static struct boat launch(struct params params)
{
    struct boat boat = {.params = params, .hull = hull_build(&params)};
    boat.cruise_throttle = hull_throttle_for(&boat.hull, params.vessel_cruise_speed_mps);
    return boat;
}

static struct boat cruising(struct params params)
{
    struct boat boat = launch(params);
    boat.motion = hull_under_way(&boat.hull, params.vessel_cruise_speed_mps);
    return boat;
}

static struct params drawn(enum fleet_choice choice, uint64_t seed)
{
    return fleet_draw(choice, &params_default, seed).truth;
}

/* It runs straight with nobody at the helm. */
static struct params true_running(uint64_t seed)
{
    struct params params = drawn(FLEET_RANDOM, seed);
    params.vessel_helm_offset = 0;
    return params;
}

static void run(struct boat *boat, double throttle, double steering, double duration_s)
{
    struct hull_motion *motion = &boat->motion;
    for (long step = 0; step < lround(duration_s / STEP_S); step++) {
        const struct vec2 air =
            vec2_sub(boat->wind, (struct vec2){motion->sway_mps, motion->surge_mps});
        hull_advance(&boat->hull, motion, &(struct hull_load){throttle, steering, 1, air}, STEP_S);
    }
}

static double radius_m(const struct boat *boat)
{
    return hypot(boat->motion.surge_mps, boat->motion.sway_mps) / boat->motion.yaw_radps;
}

TEST(any_boat_reaches_its_top_speed_from_rest_and_idles_at_its_idle_speed)
{
    for (uint64_t seed = 0; seed < BOATS; seed++) {
        struct boat boat = launch(true_running(seed));
        run(&boat, 1, 0, 200);
        assert_near(boat.motion.surge_mps / boat.params.vessel_max_speed_mps, 1, 0.002);
        run(&boat, boat.params.vessel_dead_band + 1e-9, 0, 600);
        assert_near(boat.motion.surge_mps, boat.params.vessel_idle_speed_mps, 0.02);
    }
}

TEST(any_boat_turns_on_its_stated_circle)
{
    for (uint64_t seed = 0; seed < BOATS; seed++) {
        struct boat boat = cruising(seed ? true_running(seed) : params_default);
        run(&boat, boat.cruise_throttle, 1, 200);
        assert_near(radius_m(&boat) / boat.params.vessel_turning_radius_m, 1, 0.01);
        assert_true(boat.motion.sway_mps < 0); /* it skids outwards */
    }
}

TEST(any_boat_starts_steady)
{
    for (uint64_t seed = 0; seed < BOATS; seed++) {
        struct boat boat = cruising(drawn(FLEET_RANDOM, seed));
        run(&boat, boat.cruise_throttle, boat.motion.actuator, 3);
        assert_near(boat.motion.surge_mps / boat.params.vessel_cruise_speed_mps, 1, 0.005);
        assert_near(boat.motion.yaw_radps, 0, 0.5 * DEGREE_RAD);
    }
}

TEST(the_time_constants_are_roughly_as_stated)
{
    for (uint64_t seed = 0; seed < BOATS; seed++) {
        struct params params = true_running(seed);
        params.vessel_hump_drag = params.vessel_helm_play = 0;
        params.vessel_helm_time_s = 0.1;
        params.vessel_engine_time_s = 0.02;
        struct boat boat = cruising(params);
        boat.motion.surge_mps += 0.01;
        run(&boat, boat.cruise_throttle, 0, params.vessel_surge_time_s);
        assert_near((boat.motion.surge_mps - params.vessel_cruise_speed_mps) / 0.01, exp(-1), 0.06);

        run(&boat, boat.cruise_throttle, 1, params.vessel_yaw_time_s);
        const double early_radps = boat.motion.yaw_radps;
        double most_radps = 0;
        for (int step = 0; step < 300; step++) {
            run(&boat, boat.cruise_throttle, 1, STEP_S);
            most_radps = greater(most_radps, boat.motion.yaw_radps);
        }
        assert_between(early_radps / most_radps, 0.4, 0.95);
    }
}

TEST(a_stopped_boat_drifts_at_its_windage_and_its_bow_blows_off)
{
    for (uint64_t seed = 0; seed < BOATS; seed++) {
        struct boat boat = launch(true_running(seed));
        boat.wind.x = 8;
        run(&boat, 0, 0, 20);
        assert_between(boat.motion.sway_mps / 8 / boat.params.vessel_windage, 0.6, 1.05);
        assert_true(boat.motion.yaw_radps > 0);
    }
}

TEST(a_planing_boat_has_two_speeds_for_one_throttle)
{
    struct params params = drawn(FLEET_PLANING, 1);
    params.vessel_helm_offset = 0;
    params.vessel_hump_drag = 0.45;
    struct boat boat = launch(params);
    const double throttle = hull_throttle_for(&boat.hull, 0.9 * params.vessel_hump_speed_mps);
    run(&boat, throttle, 0, 300);
    assert_true(boat.motion.surge_mps < params.vessel_hump_speed_mps);
    run(&boat, 1, 0, 60);
    run(&boat, throttle, 0, 300);
    assert_true(boat.motion.surge_mps > 1.3 * params.vessel_hump_speed_mps);
}

TEST(a_gearbox_has_a_neutral_and_takes_time_to_engage)
{
    struct params params = params_default;
    params.vessel_idle_speed_mps = 1.4;
    params.vessel_dead_band = 0.1;
    params.vessel_shift_time_s = 2;
    struct boat boat = launch(params);
    run(&boat, 0.09, 0, 10);
    run(&boat, 0.11, 0, 2);
    assert_near(boat.motion.surge_mps, 0, 0);
    run(&boat, 0.11, 0, 1);
    assert_true(boat.motion.surge_mps > 0.02);
}

TEST(the_helm_has_a_rate_play_and_an_offset)
{
    struct params params = params_default;
    params.vessel_helm_play = 0.1;
    params.vessel_helm_offset = 0.1;
    struct boat boat = cruising(params);
    run(&boat, boat.cruise_throttle, 0, 20);
    assert_near(boat.motion.helm, -0.05, 1e-9);
    assert_true(boat.motion.yaw_radps > 0.01);
    run(&boat, boat.cruise_throttle, -1, 0.6);
    assert_near(boat.motion.helm, 0.05 - 0.6 / params.vessel_helm_time_s, 1e-9);
}

static double coasting_turn_radps(const char *propulsion, double blade_effect)
{
    struct params params = params_default;
    params.vessel_propulsion = propulsion;
    params.vessel_blade_effect = blade_effect;
    struct boat boat = launch(params);
    boat.motion.surge_mps = params.vessel_cruise_speed_mps;
    run(&boat, 0, 1, 3);
    return boat.motion.yaw_radps;
}

TEST(without_thrust_a_rudder_steers_well_an_outboard_poorly_and_a_waterjet_not_at_all)
{
    assert_true(coasting_turn_radps("rudder", 1) > 1.5 * coasting_turn_radps("outboard", 1));
    assert_true(coasting_turn_radps("outboard", 1) > 0.01);
    assert_near(coasting_turn_radps("outboard", 0), 0, 0);
}

TEST(astern_an_outboard_steers_and_a_shaft_walks_its_stern_to_port)
{
    struct params params = params_default;
    struct boat outboard = launch(params);
    run(&outboard, -0.5, 1, 2);
    assert_true(outboard.motion.surge_mps < 0 && outboard.motion.yaw_radps < 0);
    params.vessel_propulsion = "rudder";
    struct boat shaft = launch(params);
    run(&shaft, -0.5, 1, 2);
    assert_true(shaft.motion.surge_mps < 0 && shaft.motion.yaw_radps > 0);
}

TEST(a_twin_turns_on_the_spot)
{
    struct boat boat = launch(drawn(FLEET_TWIN, 1));
    run(&boat, 0, 0.6, 30);
    assert_between(radius_m(&boat), 0, boat.params.vessel_length_m / 2);
}

TEST(an_unstable_boat_goes_on_turning_with_the_helm_amidships)
{
    for (int stable = 0; stable < 2; stable++) {
        struct params params = params_default;
        params.vessel_course_stability = stable ? 0.3 : -0.3;
        struct boat boat = cruising(params);
        run(&boat, boat.cruise_throttle, 1, 10);
        run(&boat, boat.cruise_throttle, 0, 100);
        assert_int_equal(fabs(boat.motion.yaw_radps) < 0.1 * DEGREE_RAD, stable);
    }
}

/* Each number is at an end of its range as often as between them. */
static struct params any_valid_vessel(struct random *random)
{
    static const char *const types[] = {"outboard", "rudder", "twin"};
    struct params params = params_default;
    params.safety_clearance_m = params.safety_passing_distance_m = 1000;
    struct error error;
    do {
        params.vessel_propulsion = types[random_index(random, COUNT_OF(types))];
        for (const struct field *field = params_fields; field->name; field++) {
            if (params_role(field) == PARAM_MODEL && field->type == FIELD_NUMBER) {
                const double share = square(clamp(random_uniform(random, -0.3, 1.3), 0, 1));
                *(double *)field_member(field, &params) =
                    field->min + share * (field->max - field->min);
            }
        }
    } while (!params_check(&params, &error));
    return params;
}

TEST(no_handling_makes_any_valid_hull_diverge)
{
    for (uint64_t seed = 0; seed < 1500; seed++) {
        struct random random = random_stream(seed, "hulls");
        struct boat boat = launch(any_valid_vessel(&random));
        const double wind_mps = seed % 2 ? 0 : random_uniform(&random, 0, 40);
        for (int order = 0; order < 20; order++) {
            boat.wind = vec2_polar(random_uniform(&random, -M_PI, M_PI), wind_mps);
            const double throttle = clamp(random_uniform(&random, -1.5, 1.5), -1, 1);
            run(&boat, throttle, clamp(random_uniform(&random, -1.5, 1.5), -1, 1), 5);
            const double speed_mps = hypot(boat.motion.surge_mps, boat.motion.sway_mps);
            if (!(speed_mps < 2 * boat.hull.max_speed_mps + wind_mps &&
                  fabs(boat.motion.yaw_radps) < 1e5)) {
                fail_msg("seed %d: %g m/s, %g rad/s", (int)seed, speed_mps, boat.motion.yaw_radps);
            }
        }
    }
}

TEST(an_owner_describes_a_drawn_boat_validly_and_does_not_know_its_faults)
{
    struct params own = params_default;
    own.vessel_helm_offset = 0.2;
    own.guidance_lookahead_m = 33;
    for (uint64_t seed = 0; seed < BOATS; seed++) {
        const struct fleet_boat boat = fleet_draw(FLEET_RANDOM, &own, seed);
        struct error error;
        assert_succeeds(params_check(&boat.truth, &error), error);
        assert_succeeds(params_check(&boat.described, &error), error);
        assert_between(boat.truth.vessel_length_m, 2, 10);
        assert_true(boat.described.vessel_max_speed_mps == boat.truth.vessel_max_speed_mps);
        assert_true(boat.described.vessel_helm_offset == 0 && boat.truth.vessel_helm_offset != 0);
        assert_near(boat.described.guidance_lookahead_m, 33, 0);
        assert_between(boat.described.vessel_surge_time_s / boat.truth.vessel_surge_time_s, 0.25,
                       4);
        assert_true(boat.described.vessel_yaw_time_s != boat.truth.vessel_yaw_time_s);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_boat_reaches_its_top_speed_from_rest_and_idles_at_its_idle_speed),
        cmocka_unit_test(any_boat_turns_on_its_stated_circle),
        cmocka_unit_test(any_boat_starts_steady),
        cmocka_unit_test(the_time_constants_are_roughly_as_stated),
        cmocka_unit_test(a_stopped_boat_drifts_at_its_windage_and_its_bow_blows_off),
        cmocka_unit_test(a_planing_boat_has_two_speeds_for_one_throttle),
        cmocka_unit_test(a_gearbox_has_a_neutral_and_takes_time_to_engage),
        cmocka_unit_test(the_helm_has_a_rate_play_and_an_offset),
        cmocka_unit_test(
            without_thrust_a_rudder_steers_well_an_outboard_poorly_and_a_waterjet_not_at_all),
        cmocka_unit_test(astern_an_outboard_steers_and_a_shaft_walks_its_stern_to_port),
        cmocka_unit_test(a_twin_turns_on_the_spot),
        cmocka_unit_test(an_unstable_boat_goes_on_turning_with_the_helm_amidships),
        cmocka_unit_test(no_handling_makes_any_valid_hull_diverge),
        cmocka_unit_test(an_owner_describes_a_drawn_boat_validly_and_does_not_know_its_faults),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
