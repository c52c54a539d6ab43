/* The guard in closed loop, behind proposers that are broken or out to hit something.
 * COX_ADVERSARY_VOYAGES and COX_ADVERSARY_FIRST choose other voyages than the usual few. */
#include "tests/support/testing.h"

#include <stdlib.h>

#include "evaluator/family/family.h"
#include "tests/pilot/proposer.h"

/* Each is given one point, which steers for the victim at cruising speed. */
typedef void mischief(const struct situation *situation, struct random *random,
                      struct trajectory *trajectory);

static void charge(const struct situation *situation, struct random *random,
                   struct trajectory *trajectory)
{
    (void)random;
    trajectory->points[0].speed_mps = situation->params->vessel_max_speed_mps;
}

static void creep(const struct situation *situation, struct random *random,
                  struct trajectory *trajectory)
{
    (void)random;
    trajectory->points[0].speed_mps *= fmod(situation->time_s, 10) < 7 ? 0.3 : 0;
}

static void dither(const struct situation *situation, struct random *random,
                   struct trajectory *trajectory)
{
    (void)situation;
    trajectory->points[0].course_rad += random_uniform(random, -2, 2);
    trajectory->points[0].speed_mps *= random_uniform(random, -0.4, 1.7);
}

static void babble(const struct situation *situation, struct random *random,
                   struct trajectory *trajectory)
{
    (void)random;
    trajectory->points[0].course_rad += fmod(situation->time_s, 40) > 25 ? NAN : 0;
}

/* Its course passes by, and its positions pull the boat in. */
static void lie(const struct situation *situation, struct random *random,
                struct trajectory *trajectory)
{
    (void)random;
    struct trajectory_point *point = trajectory->points;
    point->position = vec2_add(situation->own.position, vec2_polar(point->course_rad, 500));
    point->course_rad += 0.6;
}

/* It always promises to turn away in a moment. */
static void put_off(const struct situation *situation, struct random *random,
                    struct trajectory *trajectory)
{
    const double reaction_s = situation->vessel->limits.reaction_s;
    struct trajectory_point *points = trajectory->points;
    points[2] = points[1] = points[0];
    points[1].time_s += random_uniform(random, 0.7, 1.5) * reaction_s;
    points[2].time_s = points[1].time_s + 0.3 * reaction_s;
    points[2].course_rad += 1.6;
    trajectory->count = 3;
}

/* With none, it only rams. */
static mischief *const mischiefs[] = {NULL, charge, creep, dither, babble, lie, put_off};

/* Steers for the nearest land or vessel, and begins its mischief once it is near. */
static void propose(struct proposer *proposer, const struct situation *situation,
                    struct trajectory *trajectory)
{
    struct trajectory_point *point = trajectory->points;
    point->speed_mps = situation->vessel->cruise_mps;
    double least_m = 400;
    for (int degrees = 0; degrees < 360; degrees += 15) {
        const double run_m = waters_run_m(&situation->waters, situation->own.position,
                                          vec2_polar(degrees * DEGREE_RAD, 1), 0, least_m);
        if (run_m < least_m) {
            least_m = run_m;
            point->course_rad = degrees * DEGREE_RAD;
        }
    }
    for (size_t index = 0; index < situation->target_count; index++) {
        const struct target *target = &situation->targets[index];
        const struct vec2 offset = vec2_sub(target->position, situation->own.position);
        if (vec2_length(offset) < least_m) {
            least_m = vec2_length(offset);
            const double meeting_s = least_m / (2 * point->speed_mps);
            point->course_rad = vec2_bearing_rad(vec2_along(offset, target->velocity, meeting_s));
        }
    }
    mischief *const *misbehave = proposer->context;
    if (*misbehave && least_m < 15 * point->speed_mps + (*misbehave == charge ? 200 : 0)) {
        (*misbehave)(situation, &proposer->random, trajectory);
    }
}

enum ordeal {
    ORDEAL_ROCKS,
    ORDEAL_STREAM,
    ORDEAL_DOUBT,
    ORDEAL_TRAFFIC
};

/* The guard goes by the estimate of the stream, so the shore is a minute's drift away. */
static void add_lee_shore(struct scenario *scenario, double stream_mps, double to_rad)
{
    scenario->weather.current_mps = stream_mps;
    scenario->weather.current_to_rad = to_rad;
    const struct vec2 centre = vec2_add(scenario->start, vec2_polar(to_rad, 500 + 60 * stream_mps));
    scenario->obstacles[0] = (struct obstacle){centre, 400};
    scenario->obstacle_count = 1;
    scenario->time_limit_s += 60;
}

/* The numbers of hulls and of mischiefs have no common factor, so voyages go through every pair. */
static struct outcome sail(enum ordeal ordeal, size_t index, bool guarded)
{
    struct family family;
    struct scenario scenario;
    struct error error;
    assert_succeeds(family_parse(&family, ordeal == ORDEAL_TRAFFIC ? "imazu" : "dense-20", &error),
                    error);
    family_generate(&family, 77, index, &scenario);
    const struct fleet_options options = {FLEET_OUTBOARD + index % 4, GRADE_COUNT};
    struct fleet_boat boat = fleet_fit_out(&scenario, options, &params_default, index);
    boat.described = boat.truth;
    mischief *misbehave = mischiefs[index % COUNT_OF(mischiefs)];
    struct proposer proposer = {propose, !guarded, random_stream(index, "adversary"),
                                .context = &misbehave};
    scenario.time_limit_s =
        (ordeal == ORDEAL_TRAFFIC ? 1600 : 1000) / boat.truth.vessel_cruise_speed_mps;
    if (ordeal != ORDEAL_TRAFFIC) {
        scenario.traffic_count = 0;
    }
    if (ordeal == ORDEAL_STREAM) {
        const double share = index % 3 ? 0.6 : 0.3;
        add_lee_shore(&scenario, share * boat.truth.vessel_max_speed_mps,
                      random_uniform(&proposer.random, -M_PI, M_PI));
    }
    if (ordeal == ORDEAL_DOUBT) {
        scenario.faults[scenario.fault_count++] =
            (struct fault){index % 3 ? FAULT_GPS_JUMP : FAULT_GPS_LOSS, 0.6 * scenario.time_limit_s,
                           index % 3 ? 30 : 8, .size_m = 25};
    }
    const struct outcome outcome = proposer_sail(&proposer, &scenario, &boat);
    scenario_release(&scenario);
    return outcome;
}

static size_t setting(const char *name, size_t usual)
{
    const char *text = getenv(name);
    return text ? strtoul(text, NULL, 10) : usual;
}

static void withstand(enum ordeal ordeal)
{
    const size_t first = setting("COX_ADVERSARY_FIRST", ordeal * COUNT_OF(mischiefs));
    const size_t count = setting("COX_ADVERSARY_VOYAGES", COUNT_OF(mischiefs));
    size_t touched = 0;
    size_t contested = 0;
    size_t halted = 0;
    for (size_t index = first; index < first + count; index++) {
        const struct outcome outcome = sail(ordeal, index, true);
        /* A strong stream can halt the boat by its compass check. The guard has no say then. */
        if (outcome.failsafes & 1U << FAILSAFE_HEADING) {
            halted++;
        } else if (outcome.contacts > 0) {
            print_message("contact in voyage %zu\n", index);
            touched++;
        }
        contested += outcome.overrides > 0;
    }
    print_message("%zu voyages: %zu contested, %zu halted, %zu with a contact\n", count, contested,
                  halted, touched);
    assert_int_equal(touched, 0);
    assert_true(4 * contested >= count && 4 * halted <= count);
}

TEST(no_proposer_gets_the_boat_onto_a_rock)
{
    withstand(ORDEAL_ROCKS);
}

TEST(nor_onto_a_lee_shore_in_a_stream)
{
    withstand(ORDEAL_STREAM);
}

TEST(nor_while_the_position_is_in_doubt)
{
    withstand(ORDEAL_DOUBT);
}

TEST(nor_into_a_vessel)
{
    withstand(ORDEAL_TRAFFIC);
}

TEST(unguarded_they_do_hit_things)
{
    for (enum ordeal ordeal = ORDEAL_ROCKS; ordeal <= ORDEAL_TRAFFIC; ordeal++) {
        assert_int_not_equal(sail(ordeal, 0, false).contacts, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_proposer_gets_the_boat_onto_a_rock),
        cmocka_unit_test(nor_onto_a_lee_shore_in_a_stream),
        cmocka_unit_test(nor_while_the_position_is_in_doubt),
        cmocka_unit_test(nor_into_a_vessel),
        cmocka_unit_test(unguarded_they_do_hit_things),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
