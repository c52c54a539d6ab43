/* The D3QN paper's rover, among blocks of 1 m, with a lidar and a camera. Variants: d3qn; ranked,
 * with rank-based priorities; dqn, with every part switched off; and full-size, with the paper's
 * sensors and network. The task `drift` is ours, and harder: the same, but the blocks move. */
#include <string.h>

#include "common/units.h"
#include "learner/descent/weights.h"
#include "tests/bench/papers/box.h"
#include "tests/bench/papers/study.h"

#define HALF_SIDE_M 15.0
#define MOST_BLOCKS 20
#define BLOCK_TRIES 200
#define SPACING_M 5.0
#define LEAST_TRIP_M 20.0
#define INFLUENCE_M 1.5 /* from a block's centre: to come nearer is to fail */
#define GOAL_M 1.0
#define STEP_S 0.5
#define MAX_STEPS 200
#define LIDAR_REACH_M 10.0
#define DRIFT_MPS 0.4 /* the most, east and north each */
#define TEST_MAPS 500
#define FRAMES 4
#define OWN_SIZE 5

#define ENDING_REWARD 5.0
#define PROGRESS_PER_M 0.2
#define STEP_COST 0.02
#define NEAR_M 2.5 /* inside this of a block's centre, each step costs more */
#define NEAR_COST 0.3

static const struct {
    double speed_mps;
    double turn_radps;
} actions[] = {{1, 0},  {1, 0.25},  {1, -0.25},  {1, 0.5}, {1, -0.5}, {1, 1},
               {1, -1}, {0.4, 0.5}, {0.4, -0.5}, {0.1, 1}, {0.1, -1}};

struct rover {
    struct environment environment;
    double drift_mps;
    struct trip *trip;
    float *observation;
};

struct drive {
    size_t block_count;
    struct box blocks[MOST_BLOCKS];
    struct vec2 drifts[MOST_BLOCKS]; /* in a step */
    struct vec2 position;
    struct vec2 goal;
    double heading_rad;
    size_t action;
};

static struct vec2 anywhere(struct random *random)
{
    const double x = random_uniform(random, -HALF_SIDE_M, HALF_SIDE_M);
    return (struct vec2){x, random_uniform(random, -HALF_SIDE_M, HALF_SIDE_M)};
}

static double nearest_block_m(const struct drive *drive, struct vec2 point)
{
    double nearest_m = INFINITY;
    for (size_t index = 0; index < drive->block_count; index++) {
        nearest_m = lesser(nearest_m, vec2_distance(drive->blocks[index].centre, point));
    }
    return nearest_m;
}

static struct drive lay_out(struct random *random, double drift_mps)
{
    struct drive drive = {.heading_rad = random_uniform(random, -M_PI, M_PI)};
    while (vec2_distance(drive.position, drive.goal) < LEAST_TRIP_M) {
        drive.position = anywhere(random);
        drive.goal = anywhere(random);
    }
    for (int tries = 0; tries < BLOCK_TRIES && drive.block_count < MOST_BLOCKS; tries++) {
        const struct vec2 centre = anywhere(random);
        if (nearest_block_m(&drive, centre) >= SPACING_M &&
            vec2_distance(centre, drive.position) >= SPACING_M &&
            vec2_distance(centre, drive.goal) >= SPACING_M) {
            drive.blocks[drive.block_count++] = (struct box){centre, {0.5, 0.5}, 1};
        }
    }
    for (size_t index = 0; index < drive.block_count; index++) {
        drive.drifts[index] = vec2_scale(anywhere(random), drift_mps * STEP_S / HALF_SIDE_M);
    }
    return drive;
}

/* `share` runs from 0 to 1 across the field of view. */
static double range_m(const struct drive *drive, double field_rad, double share)
{
    return box_cast(drive->blocks, drive->block_count, drive->position,
                    vec2_polar(drive->heading_rad + field_rad * (share - 0.5), 1), LIDAR_REACH_M)
        .range_m;
}

/* A camera at half a block's height, with a square field of 90 degrees. Older frames move back. */
static void photograph(const struct drive *drive, size_t side, float *pixels)
{
    memmove(pixels + 1, pixels, (side * side * FRAMES - 1) * sizeof *pixels);
    for (size_t column = 0; column < side; column++) {
        const double distance_m = range_m(drive, M_PI_2, ((double)column + 0.5) / (double)side);
        const double half_height = distance_m < LIDAR_REACH_M ? (double)side / 4 / distance_m : 0;
        for (size_t row = 0; row < side; row++) {
            const double from_horizon = fabs((double)row + 0.5 - (double)side / 2) - 0.5;
            pixels[(row * side + column) * FRAMES] = (float)clamp(half_height - from_horizon, 0, 1);
        }
    }
}

static void look(const struct drive *drive, const struct spaces *spaces, float *observation)
{
    const struct vec2 to_goal = vec2_sub(drive->goal, drive->position);
    const double bearing_rad = vec2_bearing_rad(to_goal) - drive->heading_rad;
    const float own[OWN_SIZE] = {(float)sin(bearing_rad), (float)cos(bearing_rad),
                                 (float)(vec2_length(to_goal) / LEAST_TRIP_M),
                                 (float)actions[drive->action].speed_mps,
                                 (float)actions[drive->action].turn_radps};
    memcpy(observation, own, sizeof own);
    const size_t beams = spaces->scan_rows * spaces->scan_size;
    for (size_t beam = 0; beam < beams; beam++) {
        const double nearness =
            1 - range_m(drive, M_PI, (double)beam / (double)(beams - 1)) / LIDAR_REACH_M;
        observation[OWN_SIZE + beam] = (float)square(nearness);
    }
    photograph(drive, spaces->picture_side, observation + spaces_picture_start(spaces));
}

static enum episode_end play(const struct environment *environment, struct episode *episode)
{
    const struct rover *rover = (const struct rover *)environment;
    struct random random = study_scene(episode);
    struct drive drive = lay_out(&random, rover->drift_mps);
    memset(rover->observation, 0, spaces_observation_size(&environment->spaces) * sizeof(float));
    *rover->trip = (struct trip){0};
    for (size_t step = 0; step < MAX_STEPS; step++) {
        float action;
        look(&drive, &environment->spaces, rover->observation);
        episode->act(episode, rover->observation, NULL, &action);
        drive.action = (size_t)action;
        const double turn_rad = actions[drive.action].turn_radps * STEP_S;
        const double stride_m = actions[drive.action].speed_mps * STEP_S;
        const double before_m = vec2_distance(drive.position, drive.goal);
        drive.position =
            vec2_add(drive.position, vec2_polar(drive.heading_rad + turn_rad / 2, stride_m));
        drive.heading_rad += turn_rad;
        for (size_t index = 0; index < drive.block_count; index++) {
            drive.blocks[index].centre = vec2_add(drive.blocks[index].centre, drive.drifts[index]);
        }
        rover->trip->length_m += stride_m;
        rover->trip->turning_rad += fabs(turn_rad);

        const double left_m = vec2_distance(drive.position, drive.goal);
        const double block_m = nearest_block_m(&drive, drive.position);
        episode->reward(episode, PROGRESS_PER_M * (before_m - left_m) - STEP_COST -
                                     NEAR_COST * greater(NEAR_M - block_m, 0));
        if (left_m < GOAL_M || block_m < INFLUENCE_M) {
            episode->reward(episode, left_m < GOAL_M ? ENDING_REWARD : -ENDING_REWARD);
            return left_m < GOAL_M ? EPISODE_SUCCESS : EPISODE_FAILURE;
        }
    }
    return EPISODE_TIME_OUT;
}

static struct trainer_settings small_settings(void)
{
    return (struct trainer_settings){
        .kind = AGENT_D3QN,
        .d3qn = {.shape = {.width = 64,
                           .depth = 2,
                           .memory = 32,
                           .convolutions = {{3, 3, 16}, {3, 1, 16}, {2, 1, 16}}},
                 .batch = 64,
                 .rate = 1e-3,
                 .target_period = 1,
                 .target_rate = 0.01,
                 .doubled = true,
                 .dueling = true},
        .replay = {.capacity = 100000, .return_steps = 3, .discount = 0.97, .prioritised = true},
        .epsilon = {1, 0.03, 0.3},
        .warm_up_steps = 2000,
        .episodes_per_round = 4,
        .updates_per_step = 0.2,
        .final_pace = 0.05,
        .evaluation_episodes = 200,
    };
}

bool rover_run(const struct request *request)
{
    struct spaces spaces = {.own_size = OWN_SIZE,
                            .action_size = 1,
                            .choice_counts = {COUNT_OF(actions)},
                            .scan_rows = 3,
                            .scan_size = 12,
                            .picture_side = 12,
                            .picture_channels = FRAMES};
    struct trainer_settings settings = small_settings();
    if (study_is(request, "full-size")) {
        spaces.scan_rows = 30;
        spaces.picture_side = 80;
        settings.d3qn.shape =
            (struct fusion_settings){512, 1, 512, {{8, 4, 32}, {4, 2, 64}, {3, 1, 64}}, 0};
        settings.d3qn.batch = 32;
        settings.d3qn.rate = 2e-4;
        settings.replay.capacity = request->steps;
        settings.warm_up_steps = 1000;
        settings.evaluation_episodes = 20;
    } else if (study_is(request, "dqn")) {
        settings.d3qn.shape = (struct fusion_settings){.width = 64, .depth = 2};
        settings.d3qn.doubled = settings.d3qn.dueling = settings.replay.prioritised = false;
    } else if (study_is(request, "ranked")) {
        settings.replay.ranked = true;
    } else if (!study_is(request, "d3qn")) {
        return false;
    }
    struct trip trip;
    const struct rover rover = {{spaces, MAX_STEPS, play},
                                strcmp(request->task, "drift") == 0 ? DRIFT_MPS : 0,
                                &trip,
                                floats_new(spaces_observation_size(&spaces))};
    struct study study = study_train(request, &rover.environment, settings, 5000);
    study_test(&study, "", &rover.environment, &trip, TEST_MAPS);
    study_close(&study);
    free(rover.observation);
    return true;
}
