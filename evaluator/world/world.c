#include "evaluator/world/world.h"

#include "common/memory.h"
#include "evaluator/world/hull_build.h"
#include "evaluator/world/instruments.h"
#include "evaluator/world/lookout.h"
#include "evaluator/world/radar.h"
#include "evaluator/world/sea.h"
#include "evaluator/world/transponder.h"

#define ROLL_GAIN 1.4       /* a small hull rolls further than the surface slopes */
#define WAITING_COMMANDS 16 /* more than the steps in the longest vessel.delay_s */

struct world {
    const struct scenario *scenario;
    struct truth truth;
    int64_t step; /* 0 at the scenario's start */
    size_t next_sea_change;

    struct hull hull;
    struct hull_motion motion;
    struct drive_command steady;
    struct drive_command waiting[WAITING_COMMANDS]; /* a ring, by step */
    int64_t delay_steps;
    struct sea sea;
    const struct chart *chart;
    struct chart *land; /* the part of it that stops a radar */
    struct vessel_truth *vessels;
    struct skipper *skippers;

    struct sensing sensing;
    struct simulated_instruments instruments;
    struct unfitted unfitted;
    struct radar radar;
    struct transponder_state *transponders;
};

static void override(double *value, double wanted)
{
    if (wanted > 0) {
        *value = wanted;
    }
}

static struct params true_hull(const struct params *model, const struct hull_overrides *overrides)
{
    struct params params = *model;
    override(&params.vessel_max_speed_mps, overrides->max_speed_mps);
    override(&params.vessel_turning_radius_m, overrides->turning_radius_m);
    override(&params.vessel_surge_time_s, overrides->surge_time_s);
    override(&params.vessel_yaw_time_s, overrides->yaw_time_s);
    override(&params.vessel_helm_time_s, overrides->helm_time_s);
    return params;
}

static void show_drive(struct world *world)
{
    const struct hull_shaft *shafts = world->motion.shafts;
    const int count = world->hull.type == HULL_TWIN ? 2 : 1;
    world->truth.boat.helm = world->motion.helm;
    world->truth.boat.gear = hull_has_gearbox(&world->hull) ? shafts[0].gear : 0;
    world->sensing.engine_load = (fabs(shafts[0].load) + fabs(shafts[1].load)) / count;
}

/* The instruments that are late need to know where the boat was. */
static void remember_pose(struct world *world, uint64_t steps_ago)
{
    const struct boat_truth *boat = &world->truth.boat;
    struct sensing *sensing = &world->sensing;
    sensing->past[(sensing->step - steps_ago) % SENSING_PAST_STEPS] = (struct sensed_pose){
        vec2_along(boat->position, boat->velocity, -WORLD_STEP_S * (double)steps_ago),
        boat->velocity, boat->heading_rad, boat->turn_rate_radps};
}

static void start_boat(struct world *world)
{
    const struct scenario *scenario = world->scenario;
    struct boat_truth *boat = &world->truth.boat;
    boat->speed_mps = lesser(scenario->start_speed_mps, world->hull.max_speed_mps);
    world->motion = hull_under_way(&world->hull, boat->speed_mps);
    world->steady = (struct drive_command){true, hull_throttle_for(&world->hull, boat->speed_mps),
                                           world->motion.actuator};
    for (size_t index = 0; index < WAITING_COMMANDS; index++) {
        world->waiting[index] = world->steady;
    }
    show_drive(world);
    world->sensing.ahead = vec2_polar(scenario->start_heading_rad, 1);
    boat->heading_rad = angle_wrap(scenario->start_heading_rad);
    boat->velocity = vec2_along(world->sea.current, world->sensing.ahead, boat->speed_mps);
    boat->position = vec2_along(scenario->start, boat->velocity, world->truth.time_s);
}

static void start_traffic(struct world *world, uint64_t seed)
{
    const size_t count = world->scenario->traffic_count;
    world->vessels = memory_new(count, sizeof *world->vessels);
    world->skippers = memory_new(count, sizeof *world->skippers);
    world->transponders = memory_new(count, sizeof *world->transponders);
    world->truth.vessels = world->vessels;
    world->truth.vessel_count = count;
    for (size_t index = 0; index < count; index++) {
        traffic_start(&world->skippers[index], &world->vessels[index],
                      &world->scenario->traffic[index], world->truth.time_s);
        transponder_start(&world->transponders[index], &world->skippers[index], index, seed,
                          world->truth.time_s);
    }
}

static void start_sensing(struct world *world, uint64_t seed)
{
    const size_t count = world->scenario->traffic_count;
    struct sensing *sensing = &world->sensing;
    sensing->truth = &world->truth;
    sensing->plans = world->scenario->traffic;
    sensing->grade = grade_of(world->scenario->instruments);
    sensing->noise = 1 + world->scenario->extra_noise;
    sensing->plane = geo_plane_at(world->scenario->origin);
    sensing->report_capacity = INSTRUMENTS_MAX_REPORTS + radar_max_reports(count) +
                               TRANSPONDER_MAX_REPORTS * (count / STEPS_PER_SECOND + 1);
    sensing->reports = memory_new(sensing->report_capacity, sizeof *sensing->reports);
    instruments_start(&world->instruments, sensing, seed);
    radar_start(&world->radar, count, seed);
    radar_set_sea_state(&world->radar, world->scenario->weather.state);
}

struct world *world_create(const struct scenario *scenario, const struct params *params,
                           uint64_t seed, double lead_in_s)
{
    struct world *world = memory_new(1, sizeof *world);
    world->scenario = scenario;
    world->step = -llround(lead_in_s * STEPS_PER_SECOND);
    world->truth.time_s = (double)world->step / STEPS_PER_SECOND;
    const struct params hull = true_hull(params, &scenario->hull);
    world->hull = hull_build(&hull);
    world->delay_steps = llround(hull.vessel_delay_s * STEPS_PER_SECOND);
    assert(world->delay_steps < WAITING_COMMANDS);
    sea_start(&world->sea, &scenario->weather, hull.vessel_length_m, seed);
    start_boat(world);
    start_traffic(world, seed);
    start_sensing(world, seed);
    return world;
}

struct drive_command world_steady_command(const struct world *world)
{
    return world->steady;
}

void world_set_chart(struct world *world, const struct chart *chart)
{
    world->chart = chart;
    if (!chart || !world->scenario->radar_shadows) {
        return;
    }
    struct chart_builder *builder = chart_builder_create(&world->scenario->origin);
    for (size_t index = 0; index < chart_shape_count(chart); index++) {
        const struct chart_shape shape = chart_shape(chart, index);
        if (shape.kind == CHART_LAND) {
            chart_add(builder, &shape);
        }
    }
    world->sensing.land = world->land = chart_build(builder, &params_default);
}

void world_unfit(struct world *world, struct unfitted unfitted)
{
    world->unfitted = unfitted;
}

void world_destroy(struct world *world)
{
    if (world) {
        chart_destroy(world->land);
        radar_release(&world->radar);
        free(world->sensing.reports);
        free(world->transponders);
        free(world->skippers);
        free(world->vessels);
        free(world);
    }
}

const struct truth *world_truth(const struct world *world)
{
    return &world->truth;
}

static void follow_schedule(struct world *world)
{
    const struct scenario *scenario = world->scenario;
    const double time_s = world->truth.time_s;
    for (; world->next_sea_change < scenario->sea_change_count &&
           scenario->sea_changes[world->next_sea_change].at_s <= time_s;
         world->next_sea_change++) {
        const struct weather *weather = &scenario->sea_changes[world->next_sea_change].weather;
        sea_change(&world->sea, weather);
        radar_set_sea_state(&world->radar, weather->state);
    }
    for (size_t index = 0; index < scenario->fault_count; index++) {
        const struct fault *fault = &scenario->faults[index];
        const struct fault **in_force = &world->sensing.faults[fault->kind];
        if (time_s >= fault->at_s && time_s < fault->at_s + fault->for_s) {
            *in_force = fault;
        } else if (*in_force == fault) {
            *in_force = NULL;
        }
    }
}

/* A drive does nothing with a value that is not a number, and no more than it can with the rest. */
static double within_travel(double value)
{
    return isnan(value) ? 0 : clamp(value, -1, 1);
}

static struct hull_load load_of(const struct world *world, const struct drive_command *command)
{
    const struct sensing *sensing = &world->sensing;
    const struct fault *loss = sensing->faults[FAULT_THRUST_LOSS];
    const struct vec2 air = vec2_sub(sensing->wind, world->truth.boat.velocity);
    return (struct hull_load){
        .throttle = command->enabled ? within_travel(command->throttle) : 0,
        .steering =
            within_travel(command->steering) * (sensing->faults[FAULT_STEERING_REVERSED] ? -1 : 1),
        .thrust_share = loss ? 1 - loss->share : 1,
        .air = {vec2_cross(air, sensing->ahead), vec2_dot(air, sensing->ahead)},
    };
}

static void sail(struct world *world, const struct drive_command *command,
                 const struct sea_sample *sea)
{
    struct boat_truth *boat = &world->truth.boat;
    const struct hull_motion *motion = &world->motion;
    world->waiting[(world->step + world->delay_steps) % WAITING_COMMANDS] = *command;
    const struct hull_load load = load_of(world, &world->waiting[world->step % WAITING_COMMANDS]);
    const double sway_before_mps = motion->sway_mps;
    hull_advance(&world->hull, &world->motion, &load, WORLD_STEP_S);

    const double turn_rate_radps = motion->yaw_radps + sea->yaw_radps;
    boat->heading_rad = angle_wrap(boat->heading_rad +
                                   (boat->turn_rate_radps + turn_rate_radps) * WORLD_STEP_S / 2);
    const struct vec2 ahead = world->sensing.ahead = vec2_polar(boat->heading_rad, 1);
    const struct vec2 velocity =
        vec2_along(vec2_along(vec2_add(sea->current, sea->orbital), ahead, motion->surge_mps),
                   vec2_starboard(ahead), motion->sway_mps);
    boat->position =
        vec2_along(boat->position, vec2_add(boat->velocity, velocity), WORLD_STEP_S / 2);
    boat->velocity = velocity;
    boat->turn_rate_radps = turn_rate_radps;
    boat->swing_radps = motion->yaw_radps;
    boat->speed_mps = motion->surge_mps;
    boat->sideways_mps2 =
        motion->surge_mps * motion->yaw_radps + (motion->sway_mps - sway_before_mps) / WORLD_STEP_S;
    show_drive(world);
}

static void move_boat(struct world *world, const struct drive_command *command)
{
    struct boat_truth *boat = &world->truth.boat;
    struct sensing *sensing = &world->sensing;
    const struct sea_sample sea = sea_advance(&world->sea, vec2_scale(boat->velocity, WORLD_STEP_S),
                                              sensing->ahead, WORLD_STEP_S);
    sensing->wind = sea.wind;
    if (world->step > 0) {
        sail(world, command, &sea);
    } else {
        boat->position = vec2_along(world->scenario->start, boat->velocity, world->truth.time_s);
    }
    boat->attitude = (struct attitude_report){
        .roll_rad = -ROLL_GAIN * vec2_cross(sea.slope, sensing->ahead),
        .pitch_rad = vec2_dot(sea.slope, sensing->ahead),
        .heave_m = sea.heave_m,
    };
    for (uint64_t ago = 0; ago < (sensing->step ? 1 : SENSING_PAST_STEPS); ago++) {
        remember_pose(world, ago);
    }
}

/* What a vessel does once a second falls on a step of its own, which spreads the work and the AIS
 * reports evenly. */
static void move_traffic(struct world *world)
{
    const struct truth *truth = &world->truth;
    for (size_t index = 0; index < truth->vessel_count; index++) {
        struct skipper *skipper = &world->skippers[index];
        if (skipper->plan->fixes) {
            traffic_replay(skipper, &world->vessels[index], truth->time_s);
        } else {
            traffic_move(skipper, &world->vessels[index], WORLD_STEP_S);
        }
    }
    const struct vessel_truth boat = {
        .position = truth->boat.position,
        .velocity = vec2_along(world->sea.current, world->sensing.ahead, truth->boat.speed_mps),
    };
    for (size_t index = world->sensing.step % STEPS_PER_SECOND; index < truth->vessel_count;
         index += STEPS_PER_SECOND) {
        struct skipper *skipper = &world->skippers[index];
        if (world->step >= 0 && !skipper->plan->fixes) {
            if (skipper->plan->keeps_rules) {
                lookout_keep(skipper, &world->vessels[index], &boat, world->chart, truth->time_s);
                world->vessels[index].giving_way =
                    skipper->giving_way && (skipper->departure > 0 ||
                                            skipper->speed_limit_mps < skipper->planned_speed_mps);
            }
            traffic_navigate(skipper, &world->vessels[index], truth->time_s);
        }
        if (!world->unfitted.ais) {
            transponder_sense(&world->transponders[index], &world->sensing, skipper,
                              &world->vessels[index]);
        }
    }
}

struct sensed world_step(struct world *world, const struct drive_command *command)
{
    struct sensing *sensing = &world->sensing;
    world->truth.time_s = (double)++world->step / STEPS_PER_SECOND;
    sensing->clock_s = (double)(sensing->step + 1) / STEPS_PER_SECOND;
    sensing->report_count = 0;
    follow_schedule(world);
    move_boat(world, command);
    if (sensing->step % STEPS_PER_SECOND == 0) {
        sensing->true_north_rad = geo_true_north_rad(&sensing->plane, world->truth.boat.position);
    }
    move_traffic(world);
    instruments_sense(&world->instruments, sensing);
    if (!world->unfitted.radar) {
        radar_sense(&world->radar, sensing);
    }
    sensing->step++;
    return (struct sensed){sensing->clock_s, sensing->reports, sensing->report_count};
}
