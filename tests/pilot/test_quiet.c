/* The guard leaves a boat alone that does the right thing in tight water. */
#include "tests/support/testing.h"

#include "common/text.h"
#include "tests/pilot/proposer.h"

#define SEEDS 4
#define SCENE                                                                           \
    "origin: {lat: 50, lon: -4}\ntime_limit_s: 200\ngoal: {east_m: 0, north_m: 1200}\n" \
    "sea: {state: 2, wind_mps: 5, wind_from_deg: 70, current_mps: 0.5, current_to_deg: 10}\n"
#define UNDER_WAY "start: {east_m: 0, north_m: 0, heading_deg: 0, speed_mps: 4.1}\n"
#define AT_REST "start: {east_m: 0, north_m: 0, heading_deg: 0, speed_mps: 0}\n"
/* Circles so large that their shores are straight. */
#define SHORE(east_m) "- {east_m: " #east_m ", north_m: 400, radius_m: 50000}\n"

static void keep_the_line(struct proposer *proposer, const struct situation *situation,
                          struct trajectory *trajectory)
{
    (void)proposer;
    trajectory->points[0].course_rad = -atan(situation->own.position.x / 40);
    trajectory->points[0].speed_mps = 4.1;
}

static void hover(struct proposer *proposer, const struct situation *situation,
                  struct trajectory *trajectory)
{
    (void)proposer;
    trajectory->points[0].course_rad = vec2_bearing_rad(situation->own.current) + M_PI;
    trajectory->points[0].speed_mps = 0.02;
}

/* Counts the decisions in which the guard refused or was cornered. */
static unsigned objections(struct proposer proposer, const char *text)
{
    struct scenario scenario;
    struct error error;
    assert_succeeds(scenario_read(&scenario, testing_scratch_file("scene.yaml", text), &error),
                    error);
    struct fleet_boat boat = {params_default, params_default};
    boat.described.safety_clearance_m = 8;
    for (scenario.seed = 1; scenario.seed <= SEEDS; scenario.seed++) {
        const struct outcome outcome = proposer_sail(&proposer, &scenario, &boat);
        assert_between(outcome.decisions, 390, 410);
    }
    scenario_release(&scenario);
    return proposer.refusals + proposer.cornerings;
}

static void assert_quiet(struct proposer proposer, const char *text)
{
    assert_int_equal(objections(proposer, text), 0);
}

/* The radar's track can be 5 m off, which leaves a gap of under 4 m for a few seconds. */
TEST(overtaken_in_a_channel_50_m_wide)
{
    const unsigned count = objections(
        (struct proposer){.propose = keep_the_line},
        SCENE UNDER_WAY "obstacles:\n" SHORE(50013) SHORE(
            -50037) "traffic:\n"
                    "- {east_m: -12, north_m: -300, course_deg: 0, speed_mps: 7, length_m: 15}\n");
    assert_in_range(count, 0, 4 * SEEDS);
}

TEST(meeting_a_vessel_there)
{
    assert_quiet(
        (struct proposer){.propose = keep_the_line},
        SCENE UNDER_WAY "obstacles:\n" SHORE(50013) SHORE(
            -50037) "traffic:\n"
                    "- {east_m: -22, north_m: 900, course_deg: 180, speed_mps: 5, length_m: 15}\n");
}

TEST(in_a_lane_between_moored_boats_60_m_apart)
{
    char text[4096] = SCENE UNDER_WAY "traffic:\n";
    for (int index = 0; index < 20; index++) {
        text_append(text, sizeof text,
                    "- {east_m: %d, north_m: %d, course_deg: 90, speed_mps: 0, length_m: 12}\n",
                    index % 2 ? 30 : -30, 200 + index / 2 * 40);
    }
    assert_quiet((struct proposer){.propose = keep_the_line}, text);
}

TEST(leaving_a_berth_inside_the_margin)
{
    assert_quiet((struct proposer){.propose = keep_the_line},
                 SCENE AT_REST "obstacles: [{east_m: 105, north_m: -15, radius_m: 101}]\n");
}

TEST(leaving_a_berth_just_inside_a_coarse_shoreline)
{
    assert_quiet((struct proposer){.propose = keep_the_line},
                 SCENE AT_REST "obstacles: [{east_m: 30, north_m: -90, radius_m: 100}]\n");
}

TEST(stemming_the_stream_beside_a_shore)
{
    assert_quiet((struct proposer){.propose = hover},
                 SCENE "start: {east_m: 0, north_m: 0, heading_deg: 190, speed_mps: 0.5}\n"
                       "obstacles: [{east_m: 70, north_m: 0, radius_m: 50}]\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(overtaken_in_a_channel_50_m_wide),
        cmocka_unit_test(meeting_a_vessel_there),
        cmocka_unit_test(in_a_lane_between_moored_boats_60_m_apart),
        cmocka_unit_test(leaving_a_berth_inside_the_margin),
        cmocka_unit_test(leaving_a_berth_just_inside_a_coarse_shoreline),
        cmocka_unit_test(stemming_the_stream_beside_a_shore),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
