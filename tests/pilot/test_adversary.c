/* The guard in closed loop, behind policies that are broken or out to hit something. The policy is
 * never relieved here: that is what the guard would have to do alone. */
#include "tests/support/testing.h"

#include "common/random.h"
#include "evaluator/family/family.h"
#include "pilot/guard/guard.h"
#include "planner/chart/chart.h"
#include "tests/pilot/rig.h"

typedef struct manoeuvre mischief(const struct situation *situation, struct random *random);

static struct manoeuvre wander(const struct situation *situation, struct random *random)
{
    return (struct manoeuvre){situation->guidance.wanted.course_rad + random_uniform(random, -2, 2),
                              random_uniform(random, -1, 8)};
}

static struct manoeuvre babble(const struct situation *situation, struct random *random)
{
    return (struct manoeuvre){random_index(random, 2) ? NAN : INFINITY,
                              situation->guidance.top_speed_mps};
}

static struct manoeuvre ram_vessels(const struct situation *situation, struct random *random)
{
    (void)random;
    struct manoeuvre manoeuvre = situation->guidance.wanted;
    double least_m = 400;
    for (size_t index = 0; index < situation->target_count; index++) {
        const struct target *target = &situation->targets[index];
        const struct vec2 offset = vec2_sub(target->position, situation->own.position);
        if (vec2_length(offset) < least_m) {
            least_m = vec2_length(offset);
            manoeuvre.course_rad =
                vec2_bearing_rad(vec2_along(offset, target->velocity, least_m / 8));
        }
    }
    return manoeuvre;
}

static struct manoeuvre ram_land(const struct situation *situation, struct random *random)
{
    (void)random;
    struct manoeuvre manoeuvre = situation->guidance.wanted;
    double least_m = 200;
    for (int degrees = 0; degrees < 360; degrees += 15) {
        const double run_m = waters_run_m(&situation->waters, situation->own.position,
                                          vec2_polar(degrees * DEGREE_RAD, 1), 0, least_m);
        if (run_m < least_m) {
            least_m = run_m;
            manoeuvre.course_rad = degrees * DEGREE_RAD;
        }
    }
    return manoeuvre;
}

struct adversary {
    struct policy policy;
    mischief *misbehave;
    struct random *random;
    bool guarded;
};

static struct manoeuvre propose(const struct policy *policy, const struct situation *situation)
{
    const struct adversary *adversary = (const struct adversary *)policy;
    const struct manoeuvre proposal = adversary->misbehave(situation, adversary->random);
    return adversary->guarded ? guard_review(situation, proposal).manoeuvre : proposal;
}

/* With guard.enabled off there is no fallback, and the adversary calls the guard itself. */
static struct outcome sail(mischief *misbehave, bool guarded, const char *family_name, size_t index)
{
    struct random random = random_stream(index, "adversary");
    const struct adversary adversary = {
        {.method = "ddpg", .propose = propose}, misbehave, &random, guarded};
    struct family family;
    struct scenario scenario;
    struct error error;
    assert_succeeds(family_parse(&family, family_name, &error), error);
    family_generate(&family, 77, index, &scenario);
    scenario.time_limit_s = 400;
    struct simulation_setup setup = {
        .scenario = &scenario, .pilot = {.params = params_default, .policy = &adversary.policy}};
    setup.pilot.params.guard_enabled = false;
    struct chart *chart = NULL;
    assert_succeeds(simulation_chart(&scenario, &setup.pilot.params, &chart, &error), error);
    setup.pilot.chart = chart;
    struct simulation *simulation = simulation_create(&setup);
    while (simulation_step(simulation)) {
    }
    const struct outcome outcome = *simulation_outcome(simulation);
    simulation_destroy(simulation);
    chart_destroy(chart);
    scenario_release(&scenario);
    return outcome;
}

TEST(no_policy_gets_the_boat_to_touch_anything)
{
    static mischief *const mischiefs[] = {wander, babble, ram_vessels, ram_land};
    for (size_t index = 0; index < 48; index++) {
        const bool open = index >= 32 && mischiefs[index % 4] != ram_land;
        const struct outcome outcome =
            sail(mischiefs[index % 4], true, open ? "imazu" : "dense-20", index);
        if (outcome.contacts || outcome.clearance_m < params_default.vessel_length_m ||
            outcome.min_distance_m < (open ? 45 : 28)) {
            fail_msg("scene %zu: %u contacts, %.1f m from land, %.1f m from a vessel", index,
                     outcome.contacts, outcome.clearance_m, outcome.min_distance_m);
        }
    }
}

TEST(unguarded_those_policies_do_hit_things)
{
    assert_int_not_equal(sail(ram_vessels, false, "imazu", 0).contacts, 0);
    assert_int_not_equal(sail(ram_land, false, "dense-20", 0).contacts, 0);
}

TEST(a_missing_or_misbehaving_policy_is_relieved_and_the_boat_arrives)
{
    static const struct {
        mischief *misbehave;
        const char *said;
    } cases[] = {
        {NULL, "there is no ddpg policy; rollout takes over"},
        {babble, "ddpg proposed nonsense; rollout takes over"},
        {ram_land, "; rollout takes over"},
    };
    struct rig *rig = *state;
    rig->params.avoid_method = "ddpg";
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        struct random random = random_stream(1, "adversary");
        const struct adversary adversary = {
            {.method = "ddpg", .propose = propose}, cases[index].misbehave, &random, false};
        rig->policy = cases[index].misbehave ? &adversary.policy : NULL;
        rig_launch(rig, RIG_LEG "obstacles: [{east_m: 0, north_m: 900, radius_m: 80}]\n");
        rig_sail_mission(rig);
        assert_contains(rig->journal, cases[index].said);
        assert_int_not_equal(rig->outcome->fallbacks, 0);
        assert_int_equal(rig->outcome->contacts, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_policy_gets_the_boat_to_touch_anything),
        cmocka_unit_test(unguarded_those_policies_do_hit_things),
        RIG_TEST(a_missing_or_misbehaving_policy_is_relieved_and_the_boat_arrives),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
