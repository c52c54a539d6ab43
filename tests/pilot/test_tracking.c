/* The tracker against the simulator's truth, with each grade of instruments. The boat weaves, so
 * that the compass's error turns the radar's picture. Run it to see the figures. */
#include "tests/support/testing.h"

#include <stdlib.h>

#include "common/memory.h"
#include "common/random.h"
#include "evaluator/world/world.h"
#include "pilot/track/tracker.h"
#include "tests/planner/avoid/scene.h"

#define STEPS_PER_LOOK 10
#define TURN_AT_S 120.0
#define BLIND_M 25.0 /* the boat avoids nothing, and a radar sees nothing so near */
#define SEEDS 16

/* The radius in deviations that holds 99 in 100 of a normal error in the plane. */
#define LIKELY_DEVIATIONS 3.03

struct trial {
    struct scene scene;
    struct scenario scenario;
    struct scenario_waypoint goal;
    struct traffic_plan traffic[2];
    struct random random;
    struct world *world;
    const struct truth *truth;
    struct tracker tracker;
    struct target targets[PILOT_MAX_TARGETS];
    size_t count;
};

static int open_trial(void **state)
{
    *state = memory_new(1, sizeof(struct trial));
    return 0;
}

static int close_trial(void **state)
{
    struct trial *trial = *state;
    world_destroy(trial->world);
    free(trial);
    return 0;
}

/* One vessel, somewhere ahead, on any course. Change it before `begin`. */
static struct traffic_plan *draw(struct trial *trial, enum instrument_grade grade, uint64_t seed,
                                 double speed_mps)
{
    world_destroy(trial->world);
    *trial = (struct trial){.random = random_stream(seed, "tracking"), .goal = {{0, 3000}, NAN, 0}};
    scene_init(&trial->scene);
    trial->scenario = (struct scenario){
        .seed = (int)seed,
        .origin = {50, -4},
        .time_limit_s = NAN,
        .speed_mps = NAN,
        .instruments = grade,
        .weather = {.state = 2},
        .start_speed_mps = SCENE_SPEED_MPS,
        .waypoint_count = 1,
        .traffic_count = 1,
        .waypoints = &trial->goal,
        .traffic = trial->traffic,
    };
    struct traffic_plan *plan = trial->traffic;
    *plan = (struct traffic_plan){.course_rad = random_uniform(&trial->random, -M_PI, M_PI),
                                  .speed_mps = speed_mps,
                                  .length_m = 15};
    const struct vec2 meeting = {
        copysign(random_uniform(&trial->random, 100, 400), seed % 2 ? 1 : -1), 500};
    plan->position = vec2_add(meeting, vec2_polar(plan->course_rad, -TURN_AT_S * speed_mps));
    return plan;
}

static void begin(struct trial *trial)
{
    trial->world = world_create(&trial->scenario, &trial->scene.params, 1, 0);
    trial->truth = world_truth(trial->world);
}

/* Sails on for a second, and lists the targets. False once the time is up. */
static bool sail(struct trial *trial, double until_s)
{
    const struct geo_plane plane = geo_plane_at(trial->scenario.origin);
    struct situation *situation = &trial->scene.situation;
    const struct boat_truth *boat = &trial->truth->boat;
    for (int step = 0; step < STEPS_PER_LOOK; step++) {
        const double wanted_rad = (int)(trial->truth->time_s / 50) % 2 ? 0.5 : -0.5;
        struct drive_command command = world_steady_command(trial->world);
        command.steering = clamp(wanted_rad - boat->heading_rad - boat->swing_radps, -1, 1);
        const struct sensed sensed = world_step(trial->world, &command);
        situation->time_s = sensed.time_s;
        situation->own = (struct own_state){.position = boat->position,
                                            .velocity = boat->velocity,
                                            .heading_rad = boat->heading_rad};
        const struct viewpoint viewpoint = {&trial->scene.params, &plane,
                                            geo_true_north_rad(&plane, boat->position),
                                            &situation->own};
        for (size_t index = 0; index < sensed.count; index++) {
            tracker_take(&trial->tracker, &viewpoint, &sensed.reports[index]);
        }
    }
    trial->count = tracker_targets(&trial->tracker, situation, trial->targets);
    return trial->truth->time_s < until_s;
}

/* The nearest established target to a vessel, or NULL. */
static const struct target *target_of(const struct trial *trial, size_t vessel)
{
    const struct target *found = NULL;
    double least_m = INFINITY;
    for (const struct target *target = trial->targets; target < trial->targets + trial->count;
         target++) {
        const double distance_m =
            vec2_distance(target->position, trial->truth->vessels[vessel].position);
        if (target->established && distance_m < least_m) {
            least_m = distance_m;
            found = target;
        }
    }
    return found;
}

static size_t count_established(const struct trial *trial)
{
    size_t count = 0;
    for (size_t index = 0; index < trial->count; index++) {
        count += trial->targets[index].established;
    }
    return count;
}

struct tally {
    double looks;
    double position_squares; /* in deviations */
    double velocity_squares;
    double position_outliers;
    double velocity_outliers;
    double miss_squares_m2ps2;
    double turning;
    double fixed;
};

static void count_look(struct tally *tally, const struct trial *trial)
{
    const struct target *target = target_of(trial, 0);
    if (!target) {
        return;
    }
    const struct vessel_truth *vessel = trial->truth->vessels;
    const struct vec2 miss = vec2_sub(target->velocity, vessel->velocity);
    const double position = covariance_surprise(target->position_covariance,
                                                vec2_sub(target->position, vessel->position));
    const double velocity = covariance_surprise(target->velocity_covariance, miss);
    tally->looks++;
    tally->position_squares += square(position);
    tally->velocity_squares += square(velocity);
    tally->position_outliers += position > LIKELY_DEVIATIONS;
    tally->velocity_outliers += velocity > LIKELY_DEVIATIONS;
    tally->miss_squares_m2ps2 += vec2_dot(miss, miss);
    tally->turning += target->turn_rate_radps != 0;
    tally->fixed += target->fixed;
}

/* The deviations are true errors over stated ones: 1 is exact, and less is cautious. */
struct tracking_figures {
    double position_deviations;
    double velocity_deviations;
    double outliers;
    double miss_mps;
    double turning;
    double fixed;
};

static struct tracking_figures figures_of(const struct tally *tally, const char *what,
                                          enum instrument_grade grade, enum transponder transponder)
{
    static const char *const sensors[] = {[TRANSPONDER_NONE] = "radar",
                                          [TRANSPONDER_CLASS_A] = "class A",
                                          [TRANSPONDER_CLASS_B] = "class B"};
    const struct tracking_figures figures = {
        sqrt(tally->position_squares / tally->looks / 2),
        sqrt(tally->velocity_squares / tally->looks / 2),
        greater(tally->position_outliers, tally->velocity_outliers) / tally->looks,
        sqrt(tally->miss_squares_m2ps2 / tally->looks),
        tally->turning / tally->looks,
        tally->fixed / tally->looks,
    };
    print_message(
        "%-8s %-8s %-7s: errors %.2f and %.2f of those stated, %.3f outside; %.2f m/s off; "
        "turning %.3f, fixed %.3f\n",
        what, scenario_grade_names[grade], sensors[transponder], figures.position_deviations,
        figures.velocity_deviations, figures.outliers, figures.miss_mps, figures.turning,
        figures.fixed);
    return figures;
}

struct motion_case {
    const char *what;
    double length_m;
    double speed_mps;
    double turn_rad; /* at TURN_AT_S */
    double later_mps;
    double from_s; /* when it is judged */
    double until_s;
};

static struct tracking_figures follow(struct trial *trial, struct motion_case motion,
                                      enum instrument_grade grade, enum transponder transponder)
{
    struct tally tally = {0};
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct traffic_plan *plan = draw(trial, grade, seed, motion.speed_mps);
        plan->transponder = transponder;
        plan->length_m = motion.length_m;
        plan->status = motion.speed_mps == 0 ? TRAFFIC_STATUS_MOORED : 0;
        plan->turn_count = 1;
        plan->turns[0] =
            (struct traffic_turn){TURN_AT_S, plan->course_rad + motion.turn_rad, motion.later_mps};
        begin(trial);
        while (sail(trial, motion.until_s) &&
               vec2_distance(trial->truth->vessels->position, trial->truth->boat.position) >
                   BLIND_M) {
            if (trial->truth->time_s > motion.from_s) {
                count_look(&tally, trial);
            }
        }
    }
    assert_true(tally.looks > 0.8 * SEEDS * (motion.until_s - motion.from_s - 1));
    return figures_of(&tally, motion.what, grade, transponder);
}

TEST(a_steady_vessel_has_a_quiet_track_whose_errors_are_honest)
{
    const struct motion_case steady = {"steady", 15, 5, 0, 5, 40, 240};
    for (enum instrument_grade grade = 0; grade < GRADE_COUNT; grade++) {
        for (enum transponder sent = TRANSPONDER_NONE; sent <= TRANSPONDER_CLASS_B; sent++) {
            const struct tracking_figures figures = follow(*state, steady, grade, sent);
            assert_between(figures.position_deviations, 0.4, 1.25);
            assert_between(figures.velocity_deviations, 0.15, 1);
            assert_between(figures.outliers, 0, 0.01);
            assert_between(figures.miss_mps, 0,
                           sent != TRANSPONDER_NONE  ? 0.06
                           : grade == GRADE_ORDINARY ? 0.45
                                                     : 0.2);
            assert_between(figures.turning + figures.fixed, 0, 0.002);
        }
    }
}

/* Each turns through a right angle: the launch in 16 s, and the ship in 79 s. A track that held on
 * would be 7 m/s off afterwards. */
TEST(a_turn_is_followed_and_shown)
{
    const struct motion_case launch = {"turned", 15, 5, M_PI / 2, 5, 145, 160};
    const struct motion_case ship = {"turning", 100, 5, M_PI / 2, 5, 135, 195};
    const struct {
        enum instrument_grade grade;
        enum transponder sent;
        double launch_mps;
        double ship_mps;
        double shown;
    } cases[] = {
        {GRADE_STANDARD, TRANSPONDER_NONE, 0.6, 0.8, 0.4},
        {GRADE_ORDINARY, TRANSPONDER_NONE, 1.7, 1.25, 0.2},
        {GRADE_ORDINARY, TRANSPONDER_CLASS_A, 0.7, 0.25, 0.95},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        const struct tracking_figures after =
            follow(*state, launch, cases[index].grade, cases[index].sent);
        assert_between(after.miss_mps, 0, cases[index].launch_mps);
        assert_between(after.outliers, 0, 0.01);
        const struct tracking_figures during =
            follow(*state, ship, cases[index].grade, cases[index].sent);
        assert_between(during.miss_mps, 0, cases[index].ship_mps);
        assert_between(greater(during.position_deviations, during.velocity_deviations), 0.5, 1.4);
        assert_between(during.turning, cases[index].shown, 1);
    }
}

/* Those that start at rest go on saying that they are moored. */
TEST(a_vessel_is_fixed_while_it_is_at_rest)
{
    const struct motion_case still = {"still", 15, 0, 0, 0, 70, 240};
    const struct motion_case slow = {"slow", 15, 0.6, 0, 0.6, 40, 240};
    const struct motion_case left = {"left", 15, 0, 0, 3, 155, 200};
    for (enum instrument_grade grade = 0; grade < GRADE_COUNT; grade++) {
        for (enum transponder sent = TRANSPONDER_NONE; sent <= TRANSPONDER_CLASS_A; sent++) {
            const struct tracking_figures figures = follow(*state, still, grade, sent);
            assert_between(figures.fixed, 0.98, 1);
            assert_between(figures.position_deviations, 0.3, 1.25);
            /* A turned picture gives a vessel at rest up to half of this speed. */
            const bool blurred = grade == GRADE_ORDINARY && sent == TRANSPONDER_NONE;
            assert_between(follow(*state, slow, grade, sent).fixed, 0, blurred ? 0.15 : 0.005);
            assert_between(follow(*state, left, grade, sent).fixed, 0, 0.005);
        }
    }
}

TEST(an_encounter_opens_at_either_end_of_the_tunable_range)
{
    struct trial *trial = *state;
    for (uint64_t seed = 0; seed < 8; seed++) {
        struct traffic_plan *plan =
            draw(trial, seed % 2 ? GRADE_ORDINARY : GRADE_STANDARD, seed, 4);
        plan->position = (struct vec2){0, 1400};
        plan->course_rad = M_PI;
        plan->transponder = seed % 4 < 2 ? TRANSPONDER_NONE : TRANSPONDER_CLASS_B;
        trial->scene.params.tracker_manoeuvre_mps2 = seed < 4 ? 0.005 : 0.2;
        begin(trial);
        while (sail(trial, 100)) {
        }
        assert_non_null(target_of(trial, 0));
        assert_int_equal(target_of(trial, 0)->encounter, ENCOUNTER_HEAD_ON);
    }
}

TEST(a_ship_at_anchor_is_one_fixed_target_whichever_sensor_finds_it_first)
{
    struct trial *trial = *state;
    for (uint64_t seed = 0; seed < 32; seed++) {
        struct traffic_plan *plan =
            draw(trial, seed % 4 < 2 ? GRADE_ORDINARY : GRADE_STANDARD, seed, 0);
        plan->length_m = random_uniform(&trial->random, 20, 330);
        begin(trial);
        bool heard = false;
        while (sail(trial, 400)) {
            const struct target *ship = target_of(trial, 0);
            assert_in_range(count_established(trial), heard, 1);
            heard = heard || (ship && ship->mmsi);
            if (heard) {
                assert_true(ship->mmsi && ship->fixed);
                assert_near(vec2_distance(ship->position, plan->position), 0, 8);
                assert_near(vec2_angle_rad(ship->ahead, vec2_polar(plan->course_rad, 1)), 0, 0.01);
            }
        }
        assert_true(heard);
    }
}

/* A launch keeps 30 m off a vessel's side. Either may be under way or at rest, and send AIS or not.
 */
TEST(two_vessels_close_together_stay_two)
{
    struct trial *trial = *state;
    double looks = 0;
    double right = 0;
    for (uint64_t seed = 0; seed < 48; seed++) {
        struct traffic_plan *plan =
            draw(trial, seed % 4 < 2 ? GRADE_ORDINARY : GRADE_STANDARD, seed, seed % 8 < 4 ? 0 : 3);
        plan->length_m = seed % 3 == 0 ? 150 : seed % 3 == 1 ? 30 : 12;
        plan[1] = plan[0];
        plan[1].length_m = 8;
        plan[1].position = vec2_add(plan->position, vec2_polar(plan->course_rad + M_PI / 2,
                                                               30 + scenario_beam_m(plan) / 2));
        trial->scenario.traffic_count = 2;
        begin(trial);
        while (sail(trial, 200)) {
            const double range_m =
                vec2_distance(trial->truth->vessels[1].position, trial->truth->boat.position);
            if (trial->truth->time_s > 40 && range_m < 400) {
                looks++;
                right += count_established(trial) == 2;
            }
        }
    }
    print_message("two of them in %.3f of %.0f looks\n", right / looks, looks);
    assert_true(looks > 1000 && right / looks > 0.97);
}

TEST(clutter_is_seldom_shown_and_never_established)
{
    struct trial *trial = *state;
    double looks = 0;
    double shown = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        draw(trial, seed % 2 ? GRADE_ORDINARY : GRADE_STANDARD, seed, 0);
        trial->scenario.traffic_count = 0;
        trial->scenario.weather.state = 4;
        begin(trial);
        while (sail(trial, 1000)) {
            looks++;
            shown += trial->count > 0;
            assert_int_equal(count_established(trial), 0);
        }
        assert_true(trial->tracker.last_id > 5);
    }
    print_message("clutter is shown in %.3f of the looks\n", shown / looks);
    assert_true(shown / looks < 0.02);
}

#define TRIAL_TEST(name) cmocka_unit_test_setup_teardown(name, open_trial, close_trial)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TRIAL_TEST(a_steady_vessel_has_a_quiet_track_whose_errors_are_honest),
        TRIAL_TEST(a_turn_is_followed_and_shown),
        TRIAL_TEST(a_vessel_is_fixed_while_it_is_at_rest),
        TRIAL_TEST(an_encounter_opens_at_either_end_of_the_tunable_range),
        TRIAL_TEST(a_ship_at_anchor_is_one_fixed_target_whichever_sensor_finds_it_first),
        TRIAL_TEST(two_vessels_close_together_stay_two),
        TRIAL_TEST(clutter_is_seldom_shown_and_never_established),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
