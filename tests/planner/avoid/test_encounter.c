/* Closest approach, and the steering rules. */
#include "tests/support/testing.h"

#include "common/random.h"
#include "planner/avoid/encounter.h"
#include "tests/planner/avoid/scene.h"

TEST(closest_approach_handles_rest_and_opening)
{
    struct approach approach =
        encounter_closest_approach((struct vec2){30, 400}, (struct vec2){0, -4});
    assert_near(approach.time_s, 100, 1e-9);
    assert_near(approach.distance_m, 30, 1e-9);

    const struct vec2 no_closer[] = {{0, 0}, {0, 2}};
    for (size_t index = 0; index < COUNT_OF(no_closer); index++) {
        approach = encounter_closest_approach((struct vec2){30, 40}, no_closer[index]);
        assert_near(approach.time_s, 0, 0);
        assert_near(approach.distance_m, 50, 1e-9);
        assert_true(isinf(encounter_time_to_range_s((struct vec2){30, 40}, no_closer[index], 10)));
    }
    assert_near(encounter_time_to_range_s((struct vec2){30, 400}, (struct vec2){0, -4}, 50), 90,
                1e-9);
    assert_near(encounter_time_to_range_s((struct vec2){3, 4}, (struct vec2){0, 4}, 50), 0, 0);
}

TEST(every_meeting_has_its_rule_on_any_course)
{
    static const struct {
        double course_deg; /* relative to ours; both reach one point in 100 s */
        double speed_mps;
        enum encounter kind;
    } cases[] = {
        {180, 4, ENCOUNTER_HEAD_ON},    {170, 4, ENCOUNTER_HEAD_ON},
        {270, 4, ENCOUNTER_GIVE_WAY},   {225, 4, ENCOUNTER_GIVE_WAY},
        {350, 4.1, ENCOUNTER_GIVE_WAY}, {90, 4, ENCOUNTER_STAND_ON},
        {135, 4, ENCOUNTER_STAND_ON},   {10, 4.1, ENCOUNTER_STAND_ON},
        {0, 2, ENCOUNTER_OVERTAKING},   {30, 1.5, ENCOUNTER_OVERTAKING},
        {0, 8, ENCOUNTER_OVERTAKEN},    {340, 8, ENCOUNTER_OVERTAKEN},
        {0, 0, ENCOUNTER_STATIONARY},
    };
    struct random random = random_stream(1, "courses");
    for (size_t trial = 0; trial < 50 * COUNT_OF(cases); trial++) {
        const size_t index = trial % COUNT_OF(cases);
        const double own_rad = random_uniform(&random, -M_PI, M_PI);
        struct target target = {
            .velocity =
                vec2_polar(own_rad + cases[index].course_deg * DEGREE_RAD, cases[index].speed_mps)};
        target.position = vec2_along(vec2_polar(own_rad, 410), target.velocity, -100);
        assert_int_equal(encounter_classify(&target, (struct vec2){0, 0}, own_rad),
                         cases[index].kind);
    }
}

TEST(a_meeting_keeps_its_kind_until_it_is_past_and_clear)
{
    struct scene scene;
    scene_init(&scene);
    struct target *target = scene_add_vessel(&scene, (struct vec2){0, 900}, 180, 4);
    struct encounter_memory memory = {0};
    assert_int_equal(encounter_follow(&memory, target, &scene.situation), ENCOUNTER_HEAD_ON);

    /* Our alteration puts it on the port bow, where a fresh look would see no meeting. */
    scene.situation.own.velocity = vec2_polar(40 * DEGREE_RAD, 4);
    target->position = (struct vec2){-120, 200};
    assert_int_equal(encounter_follow(&memory, target, &scene.situation), ENCOUNTER_HEAD_ON);

    target->position = (struct vec2){-120, -30};
    assert_int_equal(encounter_follow(&memory, target, &scene.situation), ENCOUNTER_NONE);
}

TEST(a_wide_pass_or_a_young_track_opens_no_encounter)
{
    struct scene scene;
    scene_init(&scene);
    assert_int_equal(scene_add_vessel(&scene, (struct vec2){300, 900}, 180, 4)->encounter,
                     ENCOUNTER_NONE);
    struct target *young = scene_add_vessel(&scene, (struct vec2){0, 900}, 180, 4);
    young->established = false;
    young->velocity_error_mps = 2;
    assert_int_equal(encounter_follow(&(struct encounter_memory){0}, young, &scene.situation),
                     ENCOUNTER_NONE);
}

static enum encounter meet(struct vec2 position, double course_deg, double speed_mps,
                           enum target_kind kind)
{
    struct scene scene;
    scene_init(&scene);
    struct target *target = scene_add_vessel(&scene, position, course_deg, speed_mps);
    target->kind = kind;
    return encounter_follow(&(struct encounter_memory){0}, target, &scene.situation);
}

TEST(a_ship_that_lies_across_our_bow_is_never_head_on)
{
    struct random random = random_stream(1, "across");
    for (int trial = 0; trial < 500; trial++) {
        const double side = trial % 2 ? 1 : -1;
        const struct target ship = {
            .position = {side * random_uniform(&random, -40, 100),
                         random_uniform(&random, 200, 900)},
            .velocity = vec2_polar(side * random_uniform(&random, 90, 130) * DEGREE_RAD, 0.6),
            .velocity_error_mps = 0.15,
            .length_m = 120,
        };
        const enum encounter kind = encounter_classify(&ship, (struct vec2){0, 0}, 0);
        if (fabs(vec2_angle_rad(ship.velocity, ship.position)) > 67.5 * DEGREE_RAD) {
            assert_int_equal(kind, side > 0 ? ENCOUNTER_KEEP_CLEAR : ENCOUNTER_GIVE_WAY);
        } else {
            assert_int_equal(kind, ENCOUNTER_OVERTAKING);
        }
    }
}

TEST(we_keep_clear_of_sail_fishing_and_hampered_vessels_unless_they_overtake)
{
    for (enum target_kind kind = TARGET_UNKNOWN; kind <= TARGET_HAMPERED; kind++) {
        assert_int_equal(meet((struct vec2){-400, 410}, 90, 4, kind),
                         kind > TARGET_POWER ? ENCOUNTER_KEEP_CLEAR : ENCOUNTER_STAND_ON);
        assert_int_equal(meet((struct vec2){400, 410}, 270, 4, kind), ENCOUNTER_GIVE_WAY);
        assert_int_equal(meet((struct vec2){0, -300}, 0, 7, kind), ENCOUNTER_OVERTAKEN);
    }
}

TEST(overtaking_lasts_whatever_the_other_vessel_does)
{
    struct random random = random_stream(1, "overtaking");
    for (int trial = 0; trial < 200; trial++) {
        struct scene scene;
        scene_init(&scene);
        /* Some are to be passed so wide that there is no risk until they turn. */
        struct target *target =
            scene_add_vessel(&scene, (struct vec2){random_uniform(&random, -150, 150), 200}, 0, 2);
        struct encounter_memory memory = {0};
        for (int time_s = 0; target->position.y > 0 && vec2_length(target->position) < 290;
             time_s++) {
            const enum encounter kind = encounter_follow(&memory, target, &scene.situation);
            assert_true(kind == ENCOUNTER_OVERTAKING || kind == ENCOUNTER_NONE);
            assert_true(kind == ENCOUNTER_OVERTAKING || vec2_length(target->position) > 50);
            if (time_s % 20 == 19) {
                target->velocity = vec2_polar(random_uniform(&random, -2, 2), 2);
            }
            target->position = vec2_add(target->position,
                                        vec2_sub(target->velocity, scene.situation.own.velocity));
        }
        target->position = (struct vec2){40, -60};
        target->velocity = (struct vec2){0, 2};
        assert_int_equal(encounter_follow(&memory, target, &scene.situation), ENCOUNTER_NONE);
    }
}

TEST(an_encounter_ends_when_its_name_is_no_longer_true)
{
    const struct {
        double from_m;   /* ahead of us */
        double from_mps; /* northwards */
        struct vec2 position;
        double speed_mps;
        enum encounter first;
        enum encounter then;
    } cases[] = {
        {900, -4, {-20, -15}, -4, ENCOUNTER_HEAD_ON, ENCOUNTER_NONE},
        {900, -4, {0, 500}, 0, ENCOUNTER_HEAD_ON, ENCOUNTER_STATIONARY},
        {900, 0, {0, 500}, -0.6, ENCOUNTER_STATIONARY, ENCOUNTER_HEAD_ON},
        {-300, 7, {30, 20}, 7, ENCOUNTER_OVERTAKEN, ENCOUNTER_OVERTAKEN},
        {-300, 7, {10, 40}, 2, ENCOUNTER_OVERTAKEN, ENCOUNTER_OVERTAKING},
        {-300, 7, {30, 60}, 7, ENCOUNTER_OVERTAKEN, ENCOUNTER_NONE},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        struct scene scene;
        scene_init(&scene);
        struct target *target = scene_add_vessel(&scene, (struct vec2){0, cases[index].from_m}, 0,
                                                 cases[index].from_mps);
        struct encounter_memory memory = {0};
        target->fixed = cases[index].from_mps == 0;
        assert_int_equal(encounter_follow(&memory, target, &scene.situation), cases[index].first);
        target->position = cases[index].position;
        target->velocity.y = cases[index].speed_mps;
        target->fixed = cases[index].speed_mps == 0;
        assert_int_equal(encounter_follow(&memory, target, &scene.situation), cases[index].then);
    }
}

/* The route runs north, and then east between two islands that are 100 m apart. */
TEST(a_vessel_that_follows_a_bending_channel_is_met_and_not_crossed)
{
    static struct route_line line;
    route_line_adopt(&line, &(struct route){1, ROUTE_FOUND, 3, {{0, 0}, {0, 300}, {900, 300}}});
    const struct {
        size_t islands;
        double course_deg;
        enum encounter kind;
    } cases[] = {
        {2, 270, ENCOUNTER_HEAD_ON}, {1, 270, ENCOUNTER_GIVE_WAY}, {2, 315, ENCOUNTER_GIVE_WAY}};
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        struct scene scene;
        scene_init(&scene);
        scene_set_obstacles(&scene, (struct vec2[]){{300, 150}, {300, 450}}, cases[index].islands,
                            100);
        scene.situation.guidance.line = &line;
        scene.situation.confined = true;
        const double speed_mps = cases[index].course_deg == 270 ? SCENE_SPEED_MPS : 2.5;
        const struct target *target =
            scene_add_vessel(&scene, (struct vec2){300, 300}, cases[index].course_deg, speed_mps);
        assert_int_equal(target->encounter, cases[index].kind);

        /* So it is when the route comes only after the encounter has opened. */
        struct encounter_memory memory = {0};
        scene.situation.guidance.line = NULL;
        assert_int_equal(encounter_follow(&memory, target, &scene.situation), ENCOUNTER_GIVE_WAY);
        scene.situation.guidance.line = &line;
        assert_int_equal(encounter_follow(&memory, target, &scene.situation), cases[index].kind);
        scene_release(&scene);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(closest_approach_handles_rest_and_opening),
        cmocka_unit_test(every_meeting_has_its_rule_on_any_course),
        cmocka_unit_test(a_meeting_keeps_its_kind_until_it_is_past_and_clear),
        cmocka_unit_test(a_wide_pass_or_a_young_track_opens_no_encounter),
        cmocka_unit_test(a_ship_that_lies_across_our_bow_is_never_head_on),
        cmocka_unit_test(we_keep_clear_of_sail_fishing_and_hampered_vessels_unless_they_overtake),
        cmocka_unit_test(overtaking_lasts_whatever_the_other_vessel_does),
        cmocka_unit_test(an_encounter_ends_when_its_name_is_no_longer_true),
        cmocka_unit_test(a_vessel_that_follows_a_bending_channel_is_met_and_not_crossed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
