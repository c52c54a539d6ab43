/* A policy that is missing or misbehaves is relieved by the planner. */
#include "tests/support/testing.h"

#include "tests/pilot/rig.h"

static struct manoeuvre babble(const struct policy *policy, const struct situation *situation)
{
    (void)policy;
    return (struct manoeuvre){NAN, situation->guidance.top_speed_mps};
}

static struct manoeuvre ram_rock(const struct policy *policy, const struct situation *situation)
{
    (void)policy;
    const struct vec2 offset = vec2_sub((struct vec2){0, 900}, situation->own.position);
    return offset.y > 0 ? (struct manoeuvre){vec2_bearing_rad(offset), 4.1}
                        : situation->guidance.wanted;
}

TEST(a_missing_or_misbehaving_policy_is_relieved_and_the_boat_arrives)
{
    static const struct {
        struct policy policy;
        const char *said;
    } cases[] = {
        {{.method = "ppo"}, "there is no ddpg policy; rollout takes over"},
        {{"ddpg", .propose = babble}, "ddpg proposed nonsense; rollout takes over"},
        {{"ddpg", .propose = ram_rock}, "; rollout takes over"},
    };
    struct rig *rig = *state;
    rig->params.avoid_method = "ddpg";
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        rig->policy = &cases[index].policy;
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
        RIG_TEST(a_missing_or_misbehaving_policy_is_relieved_and_the_boat_arrives),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
