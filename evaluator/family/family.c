#include "evaluator/family/family.h"

#include <inttypes.h>
#include <string.h>

#include "common/memory.h"
#include "common/random.h"
#include "common/text.h"
#include "evaluator/family/harbour.h"
#include "evaluator/family/rounding.h"

#define SPEED_MPS 4.1
#define TIME_LIMIT_S 1200.0

#define DENSE_MAX_HAZARDS (2 * SCENARIO_MAX_TRAFFIC)
#define DENSE_SEA_STATE 3
#define DENSE_HALF_LENGTH_M 1000.0
#define ROCK_FIELD_EAST_M 400.0
#define ROCK_FIELD_NORTH_M 800.0
#define ROCK_SMALLEST_M 15.0
#define ROCK_LARGEST_M 60.0
#define VESSEL_SLOWEST_MPS 1.0
#define VESSEL_FASTEST_MPS 6.0
#define VESSEL_START_CLEAR_M 200.0
/* Each vessel passes through a point near the track, near the time when the boat would be there. */
#define MEETING_FIRST_NORTH_M (-700.0)
#define MEETING_LAST_NORTH_M 800.0
#define MEETING_OFF_TRACK_M 120.0
#define MEETING_OFF_TIME_S 40.0

#define IMAZU_SEA_STATE 2
#define IMAZU_MEETING_S 300.0
#define IMAZU_LENGTH_M 20.0
#define IMAZU_SLOW_MPS 2.87
#define IMAZU_MAX_TARGETS 3

#define HARBOUR_ROUGHEST_SEA 2

#define PERTURB_COURSE_RAD (3 * DEGREE_RAD)
#define PERTURB_SPEED_SHARE 0.05
#define PERTURB_MISS_M 20.0

/* A vessel that turns does so shortly before it would be closest, by a large angle. */
#define TURN_LATEST_S 20.0
#define TURN_EARLIEST_S 120.0
#define TURN_LEAST_RAD (20 * DEGREE_RAD)
#define TURN_MOST_RAD (90 * DEGREE_RAD)

static const struct geo_point origin = {29.8, 122.6};
static const double vessel_lengths_m[] = {8, 12, 20, 30};

static const struct {
    double wind_mps;
    double current_mps;
} usual_weather[SEA_STATE_MAX + 1] = {{0, 0}, {2, 0.1}, {4, 0.2}, {6, 0.3}, {9, 0.4}, {12, 0.5}};

/* The courses of the targets in Imazu's problems (Sawada, Sato and Majima 2021), in degrees from
 * the boat's, which heads north. All would meet the boat at one point. A negative course is a slow
 * ship's, and 0 ends the list. */
static const short imazu_courses[][IMAZU_MAX_TARGETS] = {
    {180},
    {270},
    {-360},
    {45},
    {180, 270},
    {350, 315},
    {-360, 315},
    {180, 270},
    {330, 270},
    {270, 15},
    {90, 330},
    {315, 350},
    {180, 10, 45},
    {350, 315, 270},
    {-360, 315, 270},
    {-45, 90, 270},
    {-360, 10, 315},
    {225, 345, 330},
    {15, 345, 225},
    {-360, 345, 270},
    {345, 15, 270},
    {-360, 315, 270},
};

bool family_parse(struct family *family, const char *name, struct error *error)
{
    static const char dense[] = "dense-";
    *family = (struct family){.kind = FAMILY_IMAZU, .sea_state = FAMILY_OWN_SEA};
    if (strcmp(name, "imazu") == 0) {
        return true;
    }
    if ((family->harbour = harbour_find(name))) {
        family->kind = FAMILY_HARBOUR;
        return true;
    }
    double hazards = 0;
    if (strncmp(name, dense, strlen(dense)) != 0 ||
        !text_to_number(name + strlen(dense), &hazards) || hazards != floor(hazards) ||
        hazards < 0 || hazards > DENSE_MAX_HAZARDS) {
        return error_input(error,
                           "no family is called '%s'; use channel, entrance, moorings, anchorage, "
                           "separation, harbour, closed, imazu, or dense-N for N up to %d",
                           name, DENSE_MAX_HAZARDS);
    }
    family->kind = FAMILY_DENSE;
    family->hazards = (size_t)hazards;
    return true;
}

void family_set_sea_state(struct weather *weather, int state)
{
    weather->state = state;
    weather->wind_mps = usual_weather[state].wind_mps;
    weather->current_mps = usual_weather[state].current_mps;
}

static double either_way(struct random *random, double most)
{
    return random_uniform(random, -most, most);
}

static struct random member_stream(uint64_t seed, size_t index, const char *name)
{
    struct random family = random_stream(seed, name);
    return random_stream(random_bits(&family) + index, name);
}

/* Northwards through the origin. */
static void lay_passage(struct scenario *scenario, double half_length_m, int sea_state,
                        struct random *random)
{
    *scenario = (struct scenario){
        .origin = origin,
        .time_limit_s = TIME_LIMIT_S,
        .speed_mps = SPEED_MPS,
        .start = {0, -half_length_m},
        .start_speed_mps = SPEED_MPS,
        .waypoint_count = 1,
        .waypoints = memory_new(1, sizeof *scenario->waypoints),
    };
    scenario->waypoints[0] = (struct scenario_waypoint){{0, half_length_m}, NAN, 0};
    scenario->weather.wind_from_rad = round_angle(either_way(random, M_PI));
    scenario->weather.current_to_rad = round_angle(either_way(random, M_PI));
    family_set_sea_state(&scenario->weather, sea_state);
}

/* Sets a vessel's course and speed, and starts it so that it is at `point` at `time_s`. */
static void aim(struct traffic_plan *plan, double course_rad, double speed_mps, struct vec2 point,
                double time_s)
{
    plan->course_rad = round_angle(course_rad);
    plan->speed_mps = hundredths(speed_mps);
    plan->position =
        round_position(vec2_add(point, vec2_polar(plan->course_rad, -plan->speed_mps * time_s)));
}

static void draw_vessel(struct traffic_plan *plan, struct vec2 start, struct random *random)
{
    do {
        const double north_m = random_uniform(random, MEETING_FIRST_NORTH_M, MEETING_LAST_NORTH_M);
        const double east_m = either_way(random, MEETING_OFF_TRACK_M);
        const double time_s =
            (north_m - start.y) / SPEED_MPS + either_way(random, MEETING_OFF_TIME_S);
        const double speed_mps = random_uniform(random, VESSEL_SLOWEST_MPS, VESSEL_FASTEST_MPS);
        aim(plan, either_way(random, M_PI), speed_mps, (struct vec2){east_m, north_m}, time_s);
    } while (vec2_distance(plan->position, start) < VESSEL_START_CLEAR_M);
    plan->length_m = vessel_lengths_m[random_index(random, COUNT_OF(vessel_lengths_m))];
}

static void generate_dense(struct scenario *scenario, size_t hazards, uint64_t seed, size_t index)
{
    struct random random = member_stream(seed, index, "dense");
    lay_passage(scenario, DENSE_HALF_LENGTH_M, DENSE_SEA_STATE, &random);
    text_format(scenario->name, sizeof scenario->name, "dense-%zu-s%" PRIu64 "-%zu", hazards, seed,
                index);
    scenario->obstacle_count = hazards / 2;
    scenario->traffic_count = hazards - scenario->obstacle_count;
    scenario->obstacles = memory_new(scenario->obstacle_count, sizeof *scenario->obstacles);
    scenario->traffic = memory_new(scenario->traffic_count, sizeof *scenario->traffic);
    for (size_t rock = 0; rock < scenario->obstacle_count; rock++) {
        struct obstacle *obstacle = &scenario->obstacles[rock];
        obstacle->centre.x = hundredths(either_way(&random, ROCK_FIELD_EAST_M));
        obstacle->centre.y = hundredths(either_way(&random, ROCK_FIELD_NORTH_M));
        obstacle->radius_m = hundredths(random_uniform(&random, ROCK_SMALLEST_M, ROCK_LARGEST_M));
    }
    for (size_t vessel = 0; vessel < scenario->traffic_count; vessel++) {
        draw_vessel(&scenario->traffic[vessel], scenario->start, &random);
    }
    scenario->seed = (int)random_index(&random, INT_MAX);
}

static void generate_imazu(struct scenario *scenario, uint64_t seed, size_t index)
{
    const size_t problem = index % COUNT_OF(imazu_courses);
    const short *courses = imazu_courses[problem];
    struct random random = member_stream(seed, index, "imazu");
    lay_passage(scenario, SPEED_MPS * IMAZU_MEETING_S, IMAZU_SEA_STATE, &random);
    text_format(scenario->name, sizeof scenario->name, "imazu-%02zu", problem + 1);
    scenario->traffic = memory_new(IMAZU_MAX_TARGETS, sizeof *scenario->traffic);
    for (size_t target = 0; target < IMAZU_MAX_TARGETS && courses[target]; target++) {
        struct traffic_plan *plan = &scenario->traffic[scenario->traffic_count++];
        plan->length_m = IMAZU_LENGTH_M;
        aim(plan, abs(courses[target]) * DEGREE_RAD,
            courses[target] < 0 ? IMAZU_SLOW_MPS : SPEED_MPS, (struct vec2){0}, IMAZU_MEETING_S);
    }
    family_perturb(scenario, seed, index);
}

static void generate_harbour(struct scenario *scenario, const struct family *family, uint64_t seed,
                             size_t index)
{
    const char *name = harbour_name(family->harbour);
    struct random random = member_stream(seed, index, name);
    *scenario = (struct scenario){.origin = origin, .seed = (int)random_index(&random, INT_MAX)};
    text_format(scenario->name, sizeof scenario->name, "%s-s%" PRIu64 "-%zu", name, seed, index);
    family_set_sea_state(&scenario->weather, (int)random_index(&random, HARBOUR_ROUGHEST_SEA + 1));
    const struct params *params = family->params ? family->params : &params_default;
    const struct fleet_boat boat = fleet_draw(family->hull, params, scenario_seed(scenario, seed));
    harbour_generate(family->harbour, &boat.described, &random, scenario);
}

void family_generate(const struct family *family, uint64_t seed, size_t index,
                     struct scenario *scenario)
{
    if (family->kind == FAMILY_DENSE) {
        generate_dense(scenario, family->hazards, seed, index);
    } else if (family->kind == FAMILY_HARBOUR) {
        generate_harbour(scenario, family, seed, index);
    } else {
        generate_imazu(scenario, seed, index);
    }
    if (family->sea_state != FAMILY_OWN_SEA) {
        family_set_sea_state(&scenario->weather, family->sea_state);
    }
    family_set_conduct(scenario, family->conduct, seed);
}

/* When a vessel would be closest if the boat sailed straight for its first waypoint; 0 at the
 * least. */
static double closest_time_s(const struct scenario *scenario, const struct traffic_plan *plan)
{
    const struct vec2 leg = vec2_sub(scenario->waypoints[0].position, scenario->start);
    const double speed_mps = scenario_leg_speed_mps(scenario, 0, &params_default);
    const struct vec2 motion = vec2_sub(vec2_polar(plan->course_rad, plan->speed_mps),
                                        vec2_polar(vec2_bearing_rad(leg), speed_mps));
    const double time_s =
        vec2_dot(vec2_sub(scenario->start, plan->position), motion) / vec2_dot(motion, motion);
    return greater(lesser(vec2_length(leg) / speed_mps, time_s), 0);
}

static bool holds_course(const struct traffic_plan *plan)
{
    return plan->waypoint_count == 0 && plan->turn_count == 0 && !plan->fixes;
}

void family_set_conduct(struct scenario *scenario, enum conduct conduct, uint64_t seed)
{
    struct random random = random_stream(scenario_seed(scenario, seed), "conduct");
    for (size_t index = 0; index < scenario->traffic_count; index++) {
        struct traffic_plan *plan = &scenario->traffic[index];
        plan->keeps_rules |= conduct == CONDUCT_RULES;
        if (conduct == CONDUCT_TURNS && holds_course(plan) && plan->speed_mps > 0) {
            const double warning_s = random_uniform(&random, TURN_LATEST_S, TURN_EARLIEST_S);
            const double angle_rad = random_uniform(&random, TURN_LEAST_RAD, TURN_MOST_RAD);
            plan->turns[plan->turn_count++] = (struct traffic_turn){
                .at_s = round(greater(0, closest_time_s(scenario, plan) - warning_s)),
                .course_rad =
                    round_angle(plan->course_rad + copysign(angle_rad, either_way(&random, 1))),
                .speed_mps = NAN,
            };
        }
    }
}

static void turn_position(struct vec2 *position, double angle_rad)
{
    *position =
        round_position(vec2_polar(vec2_bearing_rad(*position) + angle_rad, vec2_length(*position)));
}

static void turn_direction(double *direction_rad, double angle_rad)
{
    *direction_rad = round_angle(*direction_rad + angle_rad);
}

/* The weather stays where it is, so that each variant meets it from another side. */
static void turn_scene(struct scenario *scenario, double angle_rad)
{
    turn_position(&scenario->start, angle_rad);
    turn_direction(&scenario->start_heading_rad, angle_rad);
    for (size_t index = 0; index < scenario->waypoint_count; index++) {
        turn_position(&scenario->waypoints[index].position, angle_rad);
    }
    for (size_t index = 0; index < scenario->obstacle_count; index++) {
        turn_position(&scenario->obstacles[index].centre, angle_rad);
    }
    for (size_t vessel = 0; vessel < scenario->traffic_count; vessel++) {
        struct traffic_plan *plan = &scenario->traffic[vessel];
        turn_position(&plan->position, angle_rad);
        turn_direction(&plan->course_rad, angle_rad);
        for (size_t index = 0; index < plan->waypoint_count; index++) {
            turn_position(&plan->waypoints[index].position, angle_rad);
        }
        for (size_t index = 0; index < plan->turn_count; index++) {
            turn_direction(&plan->turns[index].course_rad, angle_rad);
        }
    }
}

void family_perturb(struct scenario *scenario, uint64_t seed, size_t index)
{
    struct random random = member_stream(seed, index, scenario->name);
    for (size_t vessel = 0; vessel < scenario->traffic_count; vessel++) {
        struct traffic_plan *plan = &scenario->traffic[vessel];
        if (holds_course(plan)) {
            const double time_s = closest_time_s(scenario, plan);
            struct vec2 point =
                vec2_add(plan->position, vec2_polar(plan->course_rad, plan->speed_mps * time_s));
            point.x += either_way(&random, PERTURB_MISS_M);
            point.y += either_way(&random, PERTURB_MISS_M);
            const double speed_mps =
                plan->speed_mps * (1 + either_way(&random, PERTURB_SPEED_SHARE));
            aim(plan, plan->course_rad + either_way(&random, PERTURB_COURSE_RAD), speed_mps, point,
                time_s);
        }
    }
    if (!scenario->chart[0] && !scenario->drawn_chart && !scenario->fix_count) {
        turn_scene(scenario, either_way(&random, M_PI));
    }
    scenario->seed = (int)random_index(&random, INT_MAX);
    text_append(scenario->name, sizeof scenario->name, "-s%" PRIu64 "-%zu", seed, index);
}
