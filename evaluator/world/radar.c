#include "evaluator/world/radar.h"

#include "common/memory.h"
#include "planner/chart/waters.h"

#define SWEEP_S (RADAR_SWEEP_STEPS * WORLD_STEP_S)
#define HEARTBEAT_STEPS 5
#define DELAY_S 0.3
#define DETECTION 0.9
#define SHADOW_EDGE_M 0.1 /* a beam that passes land this closely is stopped */

/* A longer vessel shows from farther off. */
#define RANGE_LENGTHS 250.0
#define LEAST_RANGE_M 1500.0
#define GREATEST_RANGE_M (4 * NAUTICAL_MILE_M)

#define MISSES_TO_LOSE 3
#define SPURIOUS_LOSS 0.002 /* for each sweep */
#define MEMORY_SWEEPS 12    /* of the plotter's own filter */
#define FIRST_VELOCITY_ERROR_MPS 2.0

#define PHANTOM_CHANCE 0.01 /* for each sweep, and as much again for each sea state */
#define PHANTOM_NEAREST_M 60.0
#define PHANTOM_FARTHEST_M 900.0
#define PHANTOM_MOST_SWEEPS 4
#define PHANTOM_SPEED_MPS 1.5

size_t radar_max_reports(size_t vessel_count)
{
    return vessel_count / RADAR_SWEEP_STEPS + 1 + RADAR_MAX_PHANTOMS + 1;
}

void radar_start(struct radar *radar, size_t vessel_count, uint64_t seed)
{
    *radar = (struct radar){
        .plots = memory_new(vessel_count, sizeof *radar->plots),
        .clutter_random = random_stream(seed, "clutter"),
        .offset_side = random_stream(seed, "alignment").state % 2 ? 1 : -1,
    };
    struct random seeds = random_stream(seed, "radar");
    for (size_t index = 0; index < RADAR_MAX_PHANTOMS; index++) {
        radar->phantoms[index].plot.random.state = random_bits(&seeds);
    }
    for (size_t index = 0; index < vessel_count; index++) {
        radar->plots[index].random.state = random_bits(&seeds);
    }
}

void radar_release(struct radar *radar)
{
    free(radar->plots);
}

void radar_set_sea_state(struct radar *radar, int state)
{
    radar->phantom_chance = PHANTOM_CHANCE * (1 + state);
}

static void send(struct sensing *sensing, const struct plot *plot, struct vec2 offset, bool lost)
{
    if (sensing->faults[FAULT_RADAR_LOSS]) {
        return;
    }
    const double step_m = sensing->grade->radar.range_step_m;
    const double range_m = vec2_length(offset);
    sensing_report(sensing, REPORT_RADAR_TARGET)->radar = (struct radar_report){
        .id = plot->id,
        .lost = lost,
        .range_m = step_m > 0 ? step_m * round(range_m / step_m) : range_m,
        .bearing_rad = sensing_true_rad(sensing, vec2_bearing_rad(offset)),
        .position = {NAN, NAN},
        .speed_mps = vec2_length(plot->velocity),
        .course_rad = sensing_true_rad(sensing, vec2_bearing_rad(plot->velocity)),
    };
}

static void give_up(struct sensing *sensing, struct plot *plot)
{
    if (plot->id) {
        send(sensing, plot, vec2_sub(plot->position, sensing->truth->boat.position), true);
        plot->id = 0;
    }
}

/* An alpha-beta filter whose gains are those of a line fitted to the echoes so far. */
static void follow(struct radar *radar, const struct sensing *sensing, struct plot *plot,
                   struct vec2 measured)
{
    plot->misses = 0;
    if (!plot->id) {
        struct random guess = plot->random; /* a copy: every sweep must draw as many numbers */
        plot->id = ++radar->last_id;
        plot->hits = 1;
        plot->position = measured;
        plot->velocity = sensing_blur(sensing, &guess, (struct vec2){0}, FIRST_VELOCITY_ERROR_MPS);
        return;
    }
    const double count = lesser(++plot->hits, MEMORY_SWEEPS);
    const double weight = 1 / (count * (count + 1));
    const struct vec2 surprise = vec2_sub(measured, plot->position);
    plot->position = vec2_along(plot->position, surprise, (4 * count - 2) * weight);
    plot->velocity = vec2_along(plot->velocity, surprise, 6 * weight / SWEEP_S);
}

static bool in_shadow(const struct sensing *sensing, struct vec2 antenna, struct vec2 target)
{
    const struct waters waters = {.chart = sensing->land};
    return sensing->land && !waters_passable(&waters, antenna, target, SHADOW_EDGE_M);
}

static void paint(struct radar *radar, struct sensing *sensing, struct plot *plot,
                  const struct vessel_truth *vessel)
{
    const struct boat_truth *boat = &sensing->truth->boat;
    const struct radar_grade *grade = &sensing->grade->radar;
    const struct vec2 antenna = vec2_along(boat->position, boat->velocity, -DELAY_S);
    const struct vec2 offset =
        vec2_sub(vec2_along(vessel->position, vessel->velocity, -DELAY_S), antenna);
    const double range_m = greater(vec2_length(offset), 1);
    const struct vec2 noise = sensing_blur(sensing, &plot->random, (struct vec2){0}, 1);
    const double luck = random_uniform(&plot->random, 0, 1);
    const bool seen =
        luck < DETECTION && range_m > grade->blind_m &&
        range_m < clamp(RANGE_LENGTHS * vessel->length_m, LEAST_RANGE_M, GREATEST_RANGE_M) &&
        !in_shadow(sensing, antenna, vessel->position);
    plot->position = vec2_along(plot->position, plot->velocity, SWEEP_S);
    if (!seen) {
        if (++plot->misses >= MISSES_TO_LOSE || luck > 1 - SPURIOUS_LOSS) {
            give_up(sensing, plot);
        }
        return;
    }
    const bool smooths = grade->range_step_m > 0;
    const double across_m =
        sqrt(square(grade->noise_m) + square(grade->bearing_noise_rad * range_m));
    const double twist_rad = sensing->noise * radar->offset_side * grade->bearing_offset_rad +
                             (smooths ? sensing->compass_error_rad : 0);
    const struct vec2 echo =
        vec2_along(vec2_scale(offset, 1 + noise.y * grade->noise_m / range_m),
                   vec2_starboard(offset), twist_rad + noise.x * across_m / range_m);
    follow(radar, sensing, plot, vec2_add(antenna, echo));
    send(sensing, plot, smooths ? vec2_sub(plot->position, antenna) : echo, false);
}

static void raise_phantom(struct radar *radar, struct phantom *phantom,
                          const struct sensing *sensing)
{
    struct random *random = &radar->clutter_random;
    const double bearing_rad = random_uniform(random, -M_PI, M_PI);
    const double range_m = random_uniform(random, PHANTOM_NEAREST_M, PHANTOM_FARTHEST_M);
    phantom->echo.position =
        vec2_add(sensing->truth->boat.position, vec2_polar(bearing_rad, range_m));
    phantom->echo.velocity = sensing_blur(sensing, random, (struct vec2){0}, PHANTOM_SPEED_MPS);
    phantom->sweeps_left = 1 + (uint32_t)random_index(random, PHANTOM_MOST_SWEEPS);
}

static void paint_phantoms(struct radar *radar, struct sensing *sensing)
{
    bool wanted = sensing_chance(&radar->clutter_random, radar->phantom_chance);
    for (size_t index = 0; index < RADAR_MAX_PHANTOMS; index++) {
        struct phantom *phantom = &radar->phantoms[index];
        struct vessel_truth *echo = &phantom->echo;
        if (phantom->sweeps_left) {
            phantom->sweeps_left--;
            echo->position = vec2_along(echo->position, echo->velocity, SWEEP_S);
            paint(radar, sensing, &phantom->plot, echo);
            continue;
        }
        give_up(sensing, &phantom->plot);
        if (wanted) {
            raise_phantom(radar, phantom, sensing);
            wanted = false;
        }
    }
}

void radar_sense(struct radar *radar, struct sensing *sensing)
{
    const struct truth *truth = sensing->truth;
    const size_t turn = sensing->step % RADAR_SWEEP_STEPS;
    for (size_t index = turn; index < truth->vessel_count; index += RADAR_SWEEP_STEPS) {
        if (!sensing->plans[index].no_echo) {
            paint(radar, sensing, &radar->plots[index], &truth->vessels[index]);
        }
    }
    if (turn == RADAR_SWEEP_STEPS - 1) {
        paint_phantoms(radar, sensing);
    }
    if (sensing->step % HEARTBEAT_STEPS == 0 && !sensing->faults[FAULT_RADAR_LOSS]) {
        sensing_report(sensing, REPORT_RADAR_HEARTBEAT);
    }
}
