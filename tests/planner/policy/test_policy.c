#include "tests/support/testing.h"

#include <string.h>

#include "common/file.h"
#include "common/memory.h"
#include "common/random.h"
#include "common/text.h"
#include "learner/network/archive.h"
#include "planner/chart/chart.h"
#include "planner/policy/list.h"
#include "planner/policy/view.h"

#define SHIPPED SOURCE_DIR "/config/policies/ddpg.policy"
#define MAX_TARGETS 40

/* One decision, by a boat at the origin on a straight route. */
struct decision_rig {
    struct vessel vessel;
    struct route_line line;
    struct target targets[MAX_TARGETS];
    struct situation situation;
    struct scorer scorer;
    struct rollout rollout;
    struct sailed_plan sailed;
};

static struct decision_rig rig;

static struct situation *cruise(double course_rad, double speed_mps)
{
    const struct manoeuvre wanted = {course_rad, speed_mps};
    const struct vec2 goal = vec2_polar(course_rad, 3000);
    rig = (struct decision_rig){.vessel = vessel_from_params(&params_default),
                                .rollout.random = random_stream(1, "plans")};
    route_line_adopt(&rig.line, &(struct route){.point_count = 2, .points = {{0, 0}, goal}});
    rig.situation = (struct situation){
        .params = &params_default,
        .vessel = &rig.vessel,
        .own = {.velocity = vec2_polar(course_rad, speed_mps),
                .heading_rad = course_rad,
                .speed_mps = speed_mps,
                .position_error_m = 1},
        .guidance = {.line = &rig.line,
                     .arrival = {speed_mps, 0},
                     .closing_m = 20,
                     .wanted = wanted,
                     .goal = goal,
                     .top_speed_mps = speed_mps,
                     .fastest_mps = 1.2 * speed_mps,
                     .remaining_m = 3000},
        .previous = wanted,
        .targets = rig.targets,
    };
    return &rig.situation;
}

static const float *look(struct view *view, enum method method)
{
    scorer_open(&rig.scorer, &rig.situation);
    rollout_search(&rig.rollout, &rig.scorer, &rig.sailed);
    return view_open(view, method, &rig.rollout, &rig.scorer, true);
}

static struct manoeuvre decide(const struct policy *policy)
{
    scorer_open(&rig.scorer, &rig.situation);
    assert_true(policy->plan(policy, &rig.rollout, &rig.scorer, &rig.sailed));
    return plan_manoeuvre(&rig.situation, &rig.rollout.plan, &rig.sailed);
}

static struct target vessel(struct vec2 position, struct vec2 velocity, enum encounter encounter)
{
    return (struct target){.established = true,
                           .encounter = encounter,
                           .position = position,
                           .velocity = velocity,
                           .position_error_m = 2,
                           .velocity_error_mps = 0.05,
                           .ahead = vec2_unit(velocity),
                           .length_m = 20,
                           .beam_m = 5,
                           .size_known = true,
                           .passing_m = 50};
}

/* The same seed gives the same scene, turned through `turn_rad`. */
static void draw_traffic(uint64_t seed, double turn_rad)
{
    struct random random = random_stream(seed, "traffic");
    struct situation *situation = cruise(turn_rad, random_uniform(&random, 1, 6));
    const double held_rad = turn_rad + random_uniform(&random, -2, 2);
    if (random_index(&random, 2)) {
        rig.rollout.plan = plan_of_manoeuvre(situation, (struct manoeuvre){held_rad, 1}, 30);
    }
    situation->target_count = random_index(&random, MAX_TARGETS + 1);
    for (size_t index = 0; index < situation->target_count; index++) {
        double draws[4];
        for (size_t draw = 0; draw < COUNT_OF(draws); draw++) {
            draws[draw] = random_uniform(&random, 0, 1);
        }
        rig.targets[index] =
            vessel(vec2_polar(turn_rad + 2 * M_PI * draws[0], 100 + 800 * draws[1]),
                   vec2_polar(turn_rad + 2 * M_PI * draws[2], 9 * draws[3]),
                   (enum encounter)random_index(&random, ENCOUNTER_KEEP_CLEAR + 1));
    }
}

TEST(observations_are_bounded_and_the_same_on_any_heading)
{
    int differing = 0;
    for (uint64_t seed = 0; seed < 60; seed++) {
        const enum method method = seed % METHOD_COUNT;
        struct view views[2];
        double widest = 0;
        for (int turned = 0; turned < 2; turned++) {
            draw_traffic(seed, 2.0 * turned);
            look(&views[turned], method);
        }
        for (size_t index = 0; index < spaces_observation_size(method_spaces(method)); index++) {
            assert_between(views[0].input.values[index], -1, 1);
            widest =
                greater(widest, fabsf(views[1].input.values[index] - views[0].input.values[index]));
        }
        differing += widest > 0.02;
    }
    assert_in_range(differing, 0, 4); /* rounding may tip a search between two plans */
}

TEST(every_option_has_the_scorers_whole_price)
{
    for (uint64_t seed = 0; seed < 30; seed++) {
        struct view view;
        draw_traffic(seed, 1);
        look(&view, METHOD_PPO);
        for (size_t index = 0; index < view.options.count; index++) {
            const struct candidate *option = &view.options.items[index];
            struct sailed_plan sailed;
            plan_sail(&rig.situation, &option->plan, &sailed);
            assert_near(option->price.total_s, scorer_price(&rig.scorer, &sailed, INFINITY).total_s,
                        0);
            assert_true(options_regret_s(&view.options, index) >= 0);
        }
    }
}

TEST(the_teachers_action_sails_the_cheapest_plan_in_every_method)
{
    for (uint64_t seed = 0; seed < 90; seed++) {
        struct view view;
        float action[ACTION_MAX_SIZE];
        draw_traffic(seed, 1);
        look(&view, seed % METHOD_COUNT);
        view_encode(&view, view.options.cheapest, action);
        const size_t chosen = view_decode(&view, action);
        assert_near(options_regret_s(&view.options, chosen), 0, 0);
        view_adopt(&view, chosen, &rig.rollout, &rig.sailed);
        assert_near(rig.rollout.price.total_s, view.options.items[chosen].price.total_s, 0);
    }
}

TEST(every_order_sails_an_option_of_its_own_group)
{
    for (uint64_t seed = 0; seed < 60; seed++) {
        const enum method method = METHOD_D3QN + seed % 2;
        const struct spaces *spaces = method_spaces(method);
        struct view view;
        draw_traffic(seed, 1);
        look(&view, method);
        const bool on_route = view.options.items[OPTION_HOLD].plan.count == 0;
        for (size_t order = 0; order < 2 * spaces->choice_counts[0]; order++) {
            const float given[] = {(float)(order >> 1), (float)(order & 1)};
            float read[ORDER_MAX_PARTS];
            view_encode(&view, view_decode(&view, given), read);
            if (on_route && given[0] == HELM_CARRY_ON) {
                assert_true(read[0] == HELM_ROUTE);
            } else {
                assert_memory_equal(
                    read, given, (given[0] < HELM_ROUTE ? 1 : spaces->action_size) * sizeof *read);
            }
        }
    }
}

static void meet_head_on(void)
{
    cruise(0, 4.1)->target_count = 1;
    rig.targets[0] = vessel((struct vec2){5, 400}, (struct vec2){0, -4}, ENCOUNTER_HEAD_ON);
}

TEST(an_actors_own_plan_is_taken_only_if_it_is_cheaper_than_the_one_it_votes_for)
{
    const float action[ACTION_SIZE] = {[ACTION_COURSE] = 0.58F, [ACTION_VOTES + OPTION_ROUTE] = 1};
    struct view view;
    meet_head_on();
    look(&view, METHOD_DDPG);
    const size_t own = view_decode(&view, action);
    assert_int_equal(own, OPTIONS_SHORTLISTED);
    assert_near(view.options.items[own].first.course_rad / DEGREE_RAD, 50, 1);

    cruise(0, 4.1);
    look(&view, METHOD_DDPG);
    assert_int_equal(view_decode(&view, action), OPTION_ROUTE);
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
        struct situation situation = *cruise(M_PI_2, 4);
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
        const double course_rad = random_uniform(&random, -3, 3);
        struct own_state *own = &cruise(course_rad, random_uniform(&random, 1, 6))->own;
        own->heading_rad += random_uniform(&random, -1.5, 1.5);
        own->speed_mps *= random_uniform(&random, 0, 1.2);
        own->velocity = vec2_polar(own->heading_rad, own->speed_mps);
        rig.situation.guidance.place.offset_m = 20 * random_normal(&random);
        own->position = vec2_polar(course_rad + M_PI_2, rig.situation.guidance.place.offset_m);
        for (const struct policy *policy = list; policy; policy = policy->next) {
            decide(policy);
            assert_int_equal(rig.rollout.plan.count, 0);
        }
    }
    policy_free(list);
}

TEST(each_shipped_policy_turns_plainly_to_starboard_when_head_on)
{
    struct policy *list = shipped_list();
    for (const struct policy *policy = list; policy; policy = policy->next) {
        meet_head_on();
        assert_between(decide(policy).course_rad / DEGREE_RAD, 14, 75);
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
    assert_contains(error.message, "odd.policy");
    assert_contains(error.message, reason);
    archive_close(&archive);
    free(bytes);
}

TEST(a_mismatched_policy_is_refused_by_name)
{
    assert_refused(NULL, "method", json_string("sarsa"), "its method is not one");
    assert_refused(NULL, "method", json_string("ppo"), "cannot sail");
    assert_refused("observation", "version", json_integer(99), "cannot sail");
    assert_refused("observation", "features", json_array(), "cannot sail");
    assert_refused("network", "inputs", json_integer(5000), "does not fit");
    assert_refused("network", "layers", json_pack("[{}]"), "layer 0");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(observations_are_bounded_and_the_same_on_any_heading),
        cmocka_unit_test(every_option_has_the_scorers_whole_price),
        cmocka_unit_test(the_teachers_action_sails_the_cheapest_plan_in_every_method),
        cmocka_unit_test(every_order_sails_an_option_of_its_own_group),
        cmocka_unit_test(
            an_actors_own_plan_is_taken_only_if_it_is_cheaper_than_the_one_it_votes_for),
        cmocka_unit_test(the_sensors_are_head_up_and_sound_a_shoal_whether_or_not_it_bars_the_hull),
        cmocka_unit_test(each_shipped_policy_holds_the_route_exactly_in_empty_water),
        cmocka_unit_test(each_shipped_policy_turns_plainly_to_starboard_when_head_on),
        cmocka_unit_test(a_mismatched_policy_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
