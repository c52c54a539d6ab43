/* The guard's forecast against what the simulated hull and the real steering then do. */
#include "tests/support/testing.h"

#include "planner/avoid/forecast.h"
#include "tests/pilot/rig.h"

#define ORDER_AT_S 90.0

/* Steers north at a speed, and then obeys an order. */
struct script {
    struct policy policy;
    double speed_mps;
    double swerve_s; /* for this long before the order, she is turning hard to port */
    struct manoeuvre after;
};

static struct manoeuvre recite(const struct policy *policy, const struct situation *situation)
{
    const struct script *script = (const struct script *)policy;
    const double wait_s = SIMULATION_LEAD_IN_S + ORDER_AT_S - situation->time_s;
    if (wait_s <= 0) {
        return script->after;
    }
    return (struct manoeuvre){wait_s > script->swerve_s ? 0 : -2, script->speed_mps};
}

/* The greatest distance between forecast and truth, and how much farther ahead the boat reached. */
struct mismatch {
    double position_m;
    double advance_m;
};

static struct mismatch compare(struct rig *rig, double speed_mps, double swerve_s,
                               struct manoeuvre order)
{
    const struct script script = {
        {.method = "ddpg", .propose = recite}, speed_mps, swerve_s, order};
    rig->policy = &script.policy;
    rig->params.avoid_method = "ddpg";
    rig->params.guard_enabled = false;
    rig_launch(rig, RIG_ORIGIN RIG_START "goal: {east_m: 0, north_m: 5000}\n");
    rig_sail(rig, ORDER_AT_S);
    const struct situation situation = *rig_status(rig).situation;
    const struct vec2 start = rig->truth->boat.position;
    struct forecast forecast;
    forecast_open(&forecast, &situation, &(struct caution){0});

    double position_m = 0;
    double forecast_reach_m = 0;
    double true_reach_m = 0;
    for (int second = 1; second <= 20; second++) {
        rig_sail(rig, 1);
        struct prospect prospect = forecast.start;
        forecast_sail(&forecast, &prospect, order, second);
        const struct vec2 foreseen = vec2_sub(prospect.position, situation.own.position);
        const struct vec2 sailed = vec2_sub(rig->truth->boat.position, start);
        position_m = greater(vec2_distance(foreseen, sailed), position_m);
        forecast_reach_m = greater(foreseen.y, forecast_reach_m);
        true_reach_m = greater(sailed.y, true_reach_m);
    }
    return (struct mismatch){position_m, true_reach_m - forecast_reach_m};
}

TEST(the_boat_goes_where_the_forecast_says_and_reaches_no_farther)
{
    static const double speeds_mps[] = {7, 4.1, 2.6, 1.4, 0};
    static const double turns_deg[] = {0, 25, 60, 100, 135};
    struct rig *rig = *state;
    for (size_t from = 0; from < COUNT_OF(speeds_mps); from++) {
        for (size_t to = 0; to < COUNT_OF(speeds_mps); to++) {
            for (size_t turn = 0; turn < COUNT_OF(turns_deg); turn++) {
                const struct mismatch mismatch =
                    compare(rig, speeds_mps[from], 0,
                            (struct manoeuvre){turns_deg[turn] * DEGREE_RAD, speeds_mps[to]});
                const double faster_mps = greater(speeds_mps[from], speeds_mps[to]);
                assert_between(mismatch.position_m, 0, 4 + 2.2 * faster_mps);
                assert_between(mismatch.advance_m, -INFINITY, 6);
            }
        }
    }
}

TEST(the_forecast_holds_in_the_middle_of_a_turn_either_way)
{
    static const double courses_deg[] = {-130, -90, 20, 60, 90};
    for (int swerve_s = 1; swerve_s <= 5; swerve_s++) {
        for (size_t course = 0; course < COUNT_OF(courses_deg); course++) {
            const struct manoeuvre order = {courses_deg[course] * DEGREE_RAD, 4.1};
            assert_between(compare(*state, 4.1, swerve_s, order).position_m, 0, 6);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(the_boat_goes_where_the_forecast_says_and_reaches_no_farther),
        RIG_TEST(the_forecast_holds_in_the_middle_of_a_turn_either_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
