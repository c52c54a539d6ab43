/* The guard's prediction against what the real controller then does with the simulator's hulls. */
#include "tests/support/testing.h"

#include "evaluator/family/family.h"
#include "tests/pilot/proposer.h"

#define ORDER_AT_S 70.0
#define WATCHED_S 20.0
#define DIRECTIONS 8

/* The boat is settled on one order, perhaps swerves, and is then given another. */
struct trial {
    struct manoeuvre before;
    double swerve_s;
    struct manoeuvre after;

    struct sweep_point points[SWEEP_MAX_POINTS];
    struct sweep sweep;
    struct vec2 start;
    double reach_m[DIRECTIONS]; /* the farthest that it truly went each way */
};

static struct vec2 direction(size_t index)
{
    return vec2_polar(2 * M_PI * (double)index / DIRECTIONS, 1);
}

static void conduct(struct proposer *proposer, const struct situation *situation,
                    struct trajectory *trajectory)
{
    struct trial *trial = proposer->context;
    const double wait_s = ORDER_AT_S - proposer->truth->time_s;
    struct manoeuvre order = wait_s > 0 ? trial->before : trial->after;
    order.course_rad -= wait_s > 0 && wait_s < trial->swerve_s ? 1.5 : 0;
    trajectory->points[0].course_rad = order.course_rad;
    trajectory->points[0].speed_mps = order.speed_mps;
    if (wait_s > 0) {
        return;
    }
    if (trial->sweep.count == 0) {
        const struct escape escape = {NULL, 0, INFINITY, order, order};
        trial->sweep = sweep_predict(trial->points, situation, proposer->guard->boat, &escape);
        trial->start = proposer->truth->boat.position;
    }
    for (size_t index = 0; index < DIRECTIONS; index++) {
        trial->reach_m[index] = greater(
            vec2_dot(vec2_sub(proposer->truth->boat.position, trial->start), direction(index)),
            trial->reach_m[index]);
    }
}

/* How much farther the boat reached than the prediction and its error, in the worst direction. */
static double excess_m(const struct trial *trial)
{
    double worst_m = 0;
    for (size_t index = 0; index < DIRECTIONS; index++) {
        double reach_m = 0;
        for (size_t step = 0; step < trial->sweep.count; step++) {
            const struct sweep_point *point = &trial->sweep.points[step];
            const struct vec2 made = vec2_sub(point->position, trial->sweep.points[0].position);
            reach_m = greater(vec2_dot(made, direction(index)) + point->error_m, reach_m);
        }
        worst_m = greater(trial->reach_m[index] - reach_m, worst_m);
    }
    return worst_m;
}

static double try_order(size_t index)
{
    struct random random = random_stream(index, "model");
    struct family family;
    struct scenario scenario;
    struct error error;
    assert_succeeds(family_parse(&family, "imazu", &error), error);
    family_generate(&family, 1, 0, &scenario);
    scenario.traffic_count = 0;
    scenario.start_heading_rad = 0;
    scenario.time_limit_s = ORDER_AT_S + WATCHED_S;
    struct fleet_boat boat = fleet_draw(FLEET_OUTBOARD + index % 4, &params_default, index);
    boat.described = boat.truth;
    const double cruise_mps = scenario.start_speed_mps = boat.truth.vessel_cruise_speed_mps;
    static const double speeds[] = {1, 0, 0.5, 1, 1.4};
    struct trial trial = {.before = {0, cruise_mps * random_uniform(&random, 0.2, 1.4)},
                          .swerve_s = index % 3 ? 0 : random_uniform(&random, 1, 4),
                          .after = {random_uniform(&random, -2.3, 1.5),
                                    cruise_mps * speeds[index % COUNT_OF(speeds)]}};
    struct proposer proposer = {.propose = conduct, .unguarded = true, .context = &trial};
    proposer_sail(&proposer, &scenario, &boat);
    scenario_release(&scenario);
    assert_int_not_equal(trial.sweep.count, 0);
    return excess_m(&trial);
}

TEST(the_boat_reaches_no_farther_than_the_prediction_and_the_margin)
{
    double worst_m = 0;
    for (size_t index = 0; index < 200; index++) {
        worst_m = greater(try_order(index), worst_m);
    }
    assert_between(worst_m, 0, params_default.safety_clearance_m / 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_boat_reaches_no_farther_than_the_prediction_and_the_margin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
