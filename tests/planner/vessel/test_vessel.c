/* The vessel model, for any parameters that a vessel file may hold. */
#include "tests/support/testing.h"

#include "planner/vessel/vessel.h"
#include "tests/pilot/draw.h"

#define HULLS 400

static struct params params_of(uint64_t hull, struct draw *draw)
{
    *draw = (struct draw){.random = random_stream(hull, "vessel")};
    return draw_params(draw);
}

TEST(no_orders_make_a_prediction_run_away)
{
    for (uint64_t hull = 0; hull < HULLS; hull++) {
        struct draw draw;
        const struct params params = params_of(hull, &draw);
        const struct vessel vessel = vessel_from_params(&params);
        const double step_s = random_uniform(&draw.random, 0.05, 2);
        struct vessel_motion motion = {0};
        struct drive_command command = {true, 1, 0};
        for (int step = 0; step < 200; step++) {
            if (draw_chance(&draw, 0.3)) {
                command.throttle = clamp(random_uniform(&draw.random, -2, 3), -1, 1);
                command.steering = clamp(random_uniform(&draw.random, -2, 2), -1, 1);
            }
            vessel_predict(&vessel, &motion, command, (struct vessel_disturbance){0}, step_s);
            assert_between(hypot(motion.surge_mps, motion.sway_mps), 0,
                           3 * params.vessel_max_speed_mps);
            assert_true(isfinite(motion.yaw_radps));
        }
    }
}

TEST(the_throttle_for_a_middling_speed_holds_it)
{
    for (uint64_t hull = 0; hull < HULLS; hull++) {
        struct draw draw;
        const struct params params = params_of(hull, &draw);
        const struct vessel vessel = vessel_from_params(&params);
        const double speed_mps =
            vessel.idle_mps + random_uniform(&draw.random, 0.2, 0.8) *
                                  (params.vessel_max_speed_mps - vessel.idle_mps);
        struct vessel_motion motion = vessel_under_way(&vessel, speed_mps);
        const struct drive_command command = {true, vessel_throttle_for(&vessel, speed_mps), 0};
        vessel_steady_push(&vessel, &motion, command);
        const double least = command.throttle < 1 ? 0.99 : 0; /* a hump may be too much for it */
        assert_between(vessel_thrust(&motion) / vessel_drag(&vessel, speed_mps), least, 1.01);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_orders_make_a_prediction_run_away),
        cmocka_unit_test(the_throttle_for_a_middling_speed_holds_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
