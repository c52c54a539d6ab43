#include "tests/support/testing.h"

#include <string.h>

#include "common/file.h"
#include "common/memory.h"
#include "common/random.h"
#include "common/text.h"
#include "learner/network/archive.h"
#include "learner/network/forward.h"
#include "planner/chart/chart.h"
#include "planner/policy/list.h"
#include "planner/policy/view.h"

#define SHIPPED SOURCE_DIR "/config/policies/ddpg.policy"
#define MAX_TARGETS 40

/* At the origin, steady on the route. */
static struct situation cruising(double course_rad, double speed_mps)
{
    const struct manoeuvre wanted = {course_rad, speed_mps};
    static struct vessel vessel;
    vessel = vessel_from_params(&params_default);
    return (struct situation){
        .params = &params_default,
        .vessel = &vessel,
        .own = {.velocity = vec2_polar(course_rad, speed_mps),
                .heading_rad = course_rad,
                .speed_mps = speed_mps,
                .position_error_m = 1},
        .guidance = {.wanted = wanted,
                     .aim = vec2_polar(course_rad, 130 * speed_mps),
                     .goal = vec2_polar(course_rad, 3000),
                     .top_speed_mps = speed_mps,
                     .clear_m = 40,
                     .remaining_m = 3000},
        .previous = wanted,
    };
}

static struct target vessel(struct vec2 position, struct vec2 velocity, enum encounter encounter)
{
    return (struct target){.encounter = encounter,
                           .position = position,
                           .velocity = velocity,
                           .position_error_m = 2,
                           .velocity_error_mps = 0.05,
                           .length_m = 20,
                           .passing_m = 50};
}

/* The same seed gives the same scene, turned through `turn_rad`. */
static struct situation random_traffic(uint64_t seed, double turn_rad, struct target *targets)
{
    struct random random = random_stream(seed, "traffic");
    struct situation situation = cruising(turn_rad, random_uniform(&random, 0.3, 12));
    situation.previous.course_rad += random_uniform(&random, -2, 2);
    situation.crowded = random_index(&random, 2);
    situation.targets = targets;
    situation.target_count = random_index(&random, MAX_TARGETS + 1);
    for (size_t index = 0; index < situation.target_count; index++) {
        double draws[4];
        for (size_t draw = 0; draw < COUNT_OF(draws); draw++) {
            draws[draw] = random_uniform(&random, 0, 1);
        }
        targets[index] = vessel(vec2_polar(turn_rad + 2 * M_PI * draws[0], 900 * draws[1]),
                                vec2_polar(turn_rad + 2 * M_PI * draws[2], 9 * draws[3]),
                                (enum encounter)random_index(&random, ENCOUNTER_STATIONARY + 1));
    }
    return situation;
}

TEST(actions_decode_to_what_was_encoded_and_settle_on_the_route)
{
    const struct situation situation = cruising(3, 5);
    float action[ACTION_SIZE];
    for (int degrees = -175; degrees < 180; degrees += 10) {
        const double course_rad = angle_wrap(3 + degrees * DEGREE_RAD);
        action_encode(&situation, (struct manoeuvre){course_rad, 2}, action);
        assert_between(action[ACTION_COURSE], -1, 1);
        assert_near(action_decode(&situation, action).course_rad, course_rad, 1e-5);
        assert_near(action_decode(&situation, action).speed_mps, 2, 1e-5);
    }
    const struct manoeuvre settled = action_decode(&situation, (const float[]){0.02F, 0.9F});
    assert_true(settled.course_rad == 3 && settled.speed_mps == 5);
    assert_true(isnan(action_decode(&situation, (const float[]){NAN, NAN}).course_rad));
}

TEST(observations_are_bounded_and_the_same_on_any_heading)
{
    for (uint64_t seed = 0; seed < 100; seed++) {
        struct target targets[MAX_TARGETS];
        union policy_observation seen[2];
        for (int turned = 0; turned < 2; turned++) {
            const struct situation situation = random_traffic(seed, 2.0 * turned, targets);
            observation_build(&seen[turned], &situation, true);
        }
        for (size_t index = 0; index < COUNT_OF(seen[0].values); index++) {
            assert_between(seen[0].values[index], -1, 1);
            assert_near(seen[1].values[index], seen[0].values[index], 0.01);
        }
    }
}

TEST(the_lookahead_times_a_vessel_and_a_rock)
{
    struct chart_builder *builder = chart_builder_create(&(struct geo_point){30, 120});
    chart_add_obstacle(builder, (struct vec2){45, 25}, 10);
    struct chart *chart = chart_build(builder, &params_default);
    const struct target target =
        vessel((struct vec2){0, 600}, (struct vec2){0, -5}, ENCOUNTER_HEAD_ON);
    struct situation situation = cruising(0, 5);
    situation.waters.chart = chart;
    situation.targets = &target;
    situation.target_count = 1;
    struct lookahead lookahead;
    lookahead_scan(&lookahead, &situation);

    /* She closes at 10 m/s, to a distance between 50 m and 70 m with the doubt. */
    assert_between(lookahead.options[OPTION_ROUTE].vessel_s, 53, 55);
    assert_true(lookahead.options[OPTION_ROUTE].risk > 3);
    for (size_t index = 0; index < LOOKAHEAD_OPTIONS; index++) {
        const struct option *option = &lookahead.options[index];
        const double course_deg = option->manoeuvre.course_rad / DEGREE_RAD;
        assert_int_equal(option->wrong_turn, course_deg < 0);
        if (course_deg <= 0) {
            assert_near(option->turn_risk, 0, 0);
        } else if (course_deg > 120) {
            assert_true(option->turn_risk > 0);
        }
    }
    chart_destroy(chart);
}

TEST(every_order_steers_an_option_of_its_own_group)
{
    for (uint64_t seed = 0; seed < 50; seed++) {
        struct target targets[MAX_TARGETS];
        struct situation situation = random_traffic(seed, 1, targets);
        situation.previous.course_rad = situation.guidance.wanted.course_rad + 2.8;
        for (enum method method = METHOD_D3QN; method <= METHOD_PPO; method++) {
            const struct spaces *spaces = method_spaces(method);
            struct view view;
            const float *observation = view_open(&view, method, &situation, true);
            for (size_t index = 0; index < spaces_observation_size(spaces); index++) {
                assert_between(observation[index], -1, 1);
            }
            for (size_t order = 0; order < 2 * spaces->choice_counts[0]; order++) {
                const float given[] = {(float)(order >> 1), (float)(order & 1)};
                float read[ORDER_MAX_PARTS];
                view_encode(&view, view_decode(&view, given), read);
                assert_memory_equal(
                    read, given, (given[0] < HELM_ROUTE ? 1 : spaces->action_size) * sizeof *read);
            }
        }
    }
}

/* Heading east, with a ship ahead and a shoal abeam to starboard. */
TEST(the_sensors_are_head_up_and_sound_a_shoal_whether_or_not_it_bars_the_hull)
{
    const double passing_m = params_default.safety_passing_distance_m;
    const struct target ship =
        vessel((struct vec2){4 * passing_m, 0}, (struct vec2){-2, 0}, ENCOUNTER_HEAD_ON);
    for (int deep = 0; deep <= 1; deep++) {
        struct chart_builder *builder = chart_builder_create(&(struct geo_point){30, 120});
        chart_add(builder,
                  &(struct chart_shape){CHART_SHOAL, CHART_CIRCLE, deep ? 1.75 : 0.75, passing_m, 1,
                                        &(uint32_t){1}, &(struct vec2){0, -3.5 * passing_m}});
        struct situation situation = cruising(M_PI_2, 4);
        struct chart *chart = chart_build(builder, &params_default);
        situation.waters.chart = chart;
        situation.targets = &ship;
        situation.target_count = 1;

        struct hit hits[HIT_ROWS];
        sensors_hits(&situation, hits);
        assert_true(hits[0].vessel == 1 && hits[0].across == 0);
        assert_near(hits[0].closing, 0.5, 1e-6);
        assert_near(hits[0].nearness, 1 - (4 - 25 / passing_m) / 8, 1e-6);
        assert_near(hits[1].nearness, deep ? 0 : 1 - 2.5 / 8, 1e-6);
        const struct hit *sounding = &hits[RAY_COUNT];
        sounding += sounding[1].nearness > 0; /* the ray before may graze it */
        assert_true(sounding->shoal == 1 && sounding->bridge == 0 && sounding->across == 1);
        assert_near(sounding->nearness,
                    1 - (2.5 - params_default.safety_clearance_m / passing_m) / 8, 1e-6);
        assert_near(sounding->room, deep ? 0.5 : -0.75, 1e-6);
        float scan[SCAN_BEAMS];
        sensors_scan(&situation, scan);
        assert_true(scan[0] == 0 && scan[SCAN_BEAMS - 1] == hits[1].nearness);

        float pixels[PICTURE_SIDE][PICTURE_SIDE][PICTURE_FRAMES];
        sensors_picture(&situation, pixels);
        assert_near(pixels[3][9][0], deep ? 0 : -1, 1e-6);
        assert_near(pixels[7][5][0] + pixels[7][6][0], 1, 1e-6);
        assert_near(pixels[8][5][3] + pixels[8][6][3], 24 / passing_m, 1e-6);
        chart_destroy(chart);
    }
}

/* The shipped policies, as they come back from a trial log. */
static struct policy *shipped_list(void)
{
    struct error error;
    struct policy *loaded[METHOD_COUNT];
    for (enum method method = METHOD_COUNT; method-- > 0;) {
        char path[PATH_MAX];
        text_format(path, sizeof path, SOURCE_DIR "/config/policies/%s.policy",
                    method_name(method));
        loaded[method] = policy_load(path, &error);
        assert_succeeds(loaded[method], error);
        assert_string_equal(loaded[method]->method, method_name(method));
        loaded[method]->next = method + 1 < METHOD_COUNT ? loaded[method + 1] : NULL;
    }
    size_t size;
    void *bytes = policy_list_pack(loaded[0], &size);
    assert_null(policy_list_unpack(bytes, size - 1, "cut", &error));
    struct policy *list = policy_list_unpack(bytes, size, "list", &error);
    assert_succeeds(list, error);
    assert_string_equal(policy_checksum(list->next->next), policy_checksum(loaded[2]));
    policy_free(loaded[0]);
    free(bytes);
    return list;
}

TEST(each_shipped_policy_holds_the_route_exactly_in_empty_water)
{
    struct policy *list = shipped_list();
    struct random random = random_stream(1, "empty");
    for (int trial = 0; trial < 300; trial++) {
        struct situation situation = cruising(random_uniform(&random, -3, 3), 0);
        situation =
            cruising(situation.own.heading_rad, trial ? random_uniform(&random, 0.5, 15) : 0);
        const double off_rad = random_uniform(&random, -M_PI, M_PI);
        situation.own.heading_rad += off_rad;
        /* While she comes about her helm is hard over, and a few degrees change nothing. */
        const double slack_rad = fabs(off_rad) > 120 * DEGREE_RAD ? 15 * DEGREE_RAD : 0;
        situation.own.speed_mps *= random_uniform(&random, 0, 1.2);
        situation.own.velocity = vec2_polar(situation.own.heading_rad, situation.own.speed_mps);
        situation.guidance.place.offset_m = 20 * random_normal(&random);
        situation.crowded = random_index(&random, 2);
        for (const struct policy *policy = list; policy; policy = policy->next) {
            const struct manoeuvre manoeuvre = policy->propose(policy, &situation);
            assert_near(angle_wrap(manoeuvre.course_rad - situation.guidance.wanted.course_rad), 0,
                        slack_rad);
            assert_near(manoeuvre.speed_mps, situation.guidance.wanted.speed_mps, 0);
        }
    }
    policy_free(list);
}

TEST(each_shipped_policy_turns_plainly_to_starboard_when_head_on)
{
    const struct target target =
        vessel((struct vec2){5, 700}, (struct vec2){0, -4}, ENCOUNTER_HEAD_ON);
    struct situation situation = cruising(0, 4.1);
    situation.targets = &target;
    situation.target_count = 1;
    struct policy *list = shipped_list();
    for (const struct policy *policy = list; policy; policy = policy->next) {
        assert_between(policy->propose(policy, &situation).course_rad / DEGREE_RAD, 14, 75);
    }
    policy_free(list);
}

/* Changes one member of the shipped policy's header, with a checksum to match. */
static void assert_refused(const char *part, const char *key, json_t *value, const char *reason)
{
    struct error error;
    struct archive archive;
    size_t size;
    char *bytes = memory_require(file_read(SHIPPED, MEBIBYTE, &size, &error));
    assert_succeeds(archive_unpack(&archive, "policy", bytes, size, &error), error);
    json_object_set_new(part ? json_object_get(archive.header, part) : archive.header, key, value);
    const char *path = testing_scratch_path("odd.policy");
    assert_succeeds(archive_save(&archive, "policy", path, &error), error);
    assert_null(policy_load(path, &error));
    assert_contains(error.message, "odd.policy: ");
    assert_contains(error.message, reason);
    archive_close(&archive);
    free(bytes);
}

TEST(a_mismatched_policy_is_refused_by_name)
{
    assert_refused(NULL, "method", json_string("sarsa"), "its method is not one");
    assert_refused(NULL, "method", json_string("ppo"), "another observation");
    assert_refused("observation", "version", json_integer(99), "another observation");
    assert_refused("observation", "features", json_array(), "another observation");
    assert_refused("network", "inputs", json_integer(5000), "does not fit");
    assert_refused("network", "layers", json_pack("[{}]"), "layer 0");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(actions_decode_to_what_was_encoded_and_settle_on_the_route),
        cmocka_unit_test(observations_are_bounded_and_the_same_on_any_heading),
        cmocka_unit_test(the_lookahead_times_a_vessel_and_a_rock),
        cmocka_unit_test(every_order_steers_an_option_of_its_own_group),
        cmocka_unit_test(the_sensors_are_head_up_and_sound_a_shoal_whether_or_not_it_bars_the_hull),
        cmocka_unit_test(each_shipped_policy_holds_the_route_exactly_in_empty_water),
        cmocka_unit_test(each_shipped_policy_turns_plainly_to_starboard_when_head_on),
        cmocka_unit_test(a_mismatched_policy_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
