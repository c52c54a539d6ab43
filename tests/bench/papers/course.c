/* The LSTM-PPO paper's course: cross a floor with four low obstacles and a tall wall. An obstacle
 * up to twice the agent's height can be jumped. Variants: goal, shaped and curious learn;
 * a-star searches for a way round every obstacle, and navmesh walks over those that can be jumped.
 */
#include "common/units.h"
#include "tests/bench/papers/box.h"
#include "tests/bench/papers/study.h"

#define HALF_WIDTH_M 1.25
#define HALF_LENGTH_M 3.0
#define OBSTACLES 5 /* the wall is the middle one */
#define WALL_HEIGHT_M 1.2
#define HIGHEST_LOW_M 0.25
#define AGENT_M 0.1
#define JUMPABLE_M (2 * AGENT_M)
#define STRIDE_M 0.06 /* 1.5 m/s for 0.04 s */
#define TURN_RAD (8 * DEGREE_RAD)
#define TAKE_OFF_M 0.25
#define JUMP_STEPS 10
#define GOAL_M 0.3
#define MAX_STEPS 600
#define TEST_LAYOUTS 1000
#define RAYS 9
#define RAY_REACH_M 1.5

#define STEP_COST 0.0002
#define LOSS 0.5 /* for a time-out or for leaving the floor */
#define PROGRESS_PER_M 0.1
#define BUMP_COST 0.005
#define JUMP_REWARD 0.02 /* once for each obstacle */

enum {
    ADVANCE,
    SIDESTEP,
    TURN,
    JUMP,
    ACTION_PARTS
};

struct course {
    struct environment environment;
    bool shaped;
    struct trip *trip;
};

struct run {
    struct box boxes[OBSTACLES];
    bool jumped[OBSTACLES];
    struct vec2 position;
    struct vec2 goal;
    double heading_rad;
    int airborne_steps;
};

struct ray_hit {
    float nearness, across, ahead, wall, height;
};

union sight {
    struct {
        float x, y, goal_across, goal_ahead, goal_distance, heading_x, heading_y, airborne;
        struct ray_hit hits[RAYS];
    };
    float values[1];
};

static struct run lay_out(struct random *random)
{
    struct run run = {.position = {random_uniform(random, -1, 1), -2.5},
                      .goal = {random_uniform(random, -0.5, 0.5), 2.5}};
    for (size_t index = 0; index < OBSTACLES; index++) {
        const bool wall = index == OBSTACLES / 2;
        run.boxes[index].centre.x = random_uniform(random, -0.7, 0.7);
        run.boxes[index].centre.y = 0.85 * ((double)index - 2) + random_uniform(random, -0.1, 0.1);
        run.boxes[index].half_m = (struct vec2){wall ? 0.45 : 0.4, 0.05};
        run.boxes[index].height_m = wall ? WALL_HEIGHT_M : random_uniform(random, 0, HIGHEST_LOW_M);
    }
    return run;
}

static union sight look(const struct run *run)
{
    static const double angles_deg[RAYS] = {-90, 90, -70, 70, -45, 45, -20, 20, 0};
    const struct vec2 ahead = vec2_polar(run->heading_rad, 1);
    const struct vec2 to_goal = vec2_sub(run->goal, run->position);
    const double distance_m = vec2_length(to_goal);
    union sight sight = {.x = (float)(run->position.x / HALF_WIDTH_M),
                         .y = (float)(run->position.y / HALF_LENGTH_M),
                         .goal_across =
                             (float)(vec2_dot(to_goal, vec2_starboard(ahead)) / distance_m),
                         .goal_ahead = (float)(vec2_dot(to_goal, ahead) / distance_m),
                         .goal_distance = (float)(distance_m / HALF_LENGTH_M),
                         .heading_x = (float)ahead.x,
                         .heading_y = (float)ahead.y,
                         .airborne = run->airborne_steps > 0};
    struct ray_hit *hit = sight.hits;
    for (size_t ray = 0; ray < RAYS; ray++) {
        const double angle_rad = angles_deg[ray] * DEGREE_RAD;
        const struct sighting seen =
            box_cast(run->boxes, OBSTACLES, run->position,
                     vec2_polar(run->heading_rad + angle_rad, 1), RAY_REACH_M);
        if (seen.box) {
            *hit++ =
                (struct ray_hit){(float)(1 - seen.range_m / RAY_REACH_M), (float)sin(angle_rad),
                                 (float)cos(angle_rad), seen.box->height_m == WALL_HEIGHT_M,
                                 (float)lesser(seen.box->height_m / HIGHEST_LOW_M, 1)};
        }
    }
    return sight;
}

/* The agent leaves the ground only in front of something that it can clear. Returns the shaping. */
static double jump(struct run *run)
{
    const struct box *box =
        box_cast(run->boxes, OBSTACLES, run->position, vec2_polar(run->heading_rad, 1), TAKE_OFF_M)
            .box;
    if (run->airborne_steps > 0 || !box || box->height_m > JUMPABLE_M) {
        return 0;
    }
    run->airborne_steps = JUMP_STEPS;
    const bool again = run->jumped[box - run->boxes];
    run->jumped[box - run->boxes] = true;
    return again ? 0 : JUMP_REWARD;
}

/* It may also walk off the top of an obstacle that it has landed on. */
static bool is_blocked(const struct run *run, struct vec2 to)
{
    for (const struct box *box = run->boxes; box < run->boxes + OBSTACLES; box++) {
        const bool above =
            box->height_m <= JUMPABLE_M &&
            (run->airborne_steps > 0 || box_distance_m(box, run->position) < AGENT_M / 2);
        if (!above && box_distance_m(box, to) < AGENT_M / 2) {
            return true;
        }
    }
    return false;
}

/* Against an obstacle it slides along the face. Returns the shaping. */
static double move(struct run *run, const float *action)
{
    double shaping = action[JUMP] > 0 ? jump(run) : 0;
    run->heading_rad += (action[TURN] - 1) * TURN_RAD;
    const struct vec2 from = run->position;
    const struct vec2 ahead = vec2_polar(run->heading_rad, STRIDE_M);
    struct vec2 to = vec2_along(vec2_along(from, ahead, action[ADVANCE] - 1), vec2_starboard(ahead),
                                action[SIDESTEP] - 1);
    if (is_blocked(run, to)) {
        shaping -= BUMP_COST;
        to.y = from.y;
    }
    run->position = is_blocked(run, to) ? from : to;
    run->airborne_steps -= run->airborne_steps > 0;
    return shaping + PROGRESS_PER_M *
                         (vec2_distance(from, run->goal) - vec2_distance(run->position, run->goal));
}

static enum episode_end play(const struct environment *environment, struct episode *episode)
{
    const struct course *course = (const struct course *)environment;
    struct random random = study_scene(episode);
    struct run run = lay_out(&random);
    *course->trip = (struct trip){0};
    for (size_t step = 0; step < MAX_STEPS; step++) {
        const struct run before = run;
        const union sight sight = look(&run);
        float action[ACTION_PARTS];
        episode->act(episode, sight.values, NULL, action);
        episode->reward(episode, course->shaped * (move(&run, action) - STEP_COST));
        course->trip->length_m += vec2_distance(before.position, run.position);
        course->trip->turning_rad += fabs(run.heading_rad - before.heading_rad);
        if (vec2_distance(run.position, run.goal) < GOAL_M) {
            episode->reward(episode, 1);
            return EPISODE_SUCCESS;
        }
        if (fabs(run.position.x) > HALF_WIDTH_M || fabs(run.position.y) > HALF_LENGTH_M) {
            break;
        }
    }
    episode->reward(episode, course->shaped * -LOSS);
    return EPISODE_FAILURE;
}

static void run_search(const struct request *request, double highest_crossed_m)
{
    double sum_m = 0;
    for (size_t number = 0; number < TEST_LAYOUTS; number++) {
        const struct episode episode = study_test_episode(number);
        struct random random = study_scene(&episode);
        const struct run run = lay_out(&random);
        struct box solid[OBSTACLES];
        size_t count = 0;
        for (const struct box *box = run.boxes; box < run.boxes + OBSTACLES; box++) {
            solid[count] = *box;
            solid[count].half_m = vec2_add(box->half_m, (struct vec2){AGENT_M / 2, AGENT_M / 2});
            count += box->height_m > highest_crossed_m;
        }
        sum_m += box_shortest_way_m(solid, count, run.position, run.goal) - GOAL_M;
    }
    study_print(request, "", "length", sum_m / TEST_LAYOUTS, "m");
}

bool course_run(const struct request *request)
{
    if (study_is(request, "a-star") || study_is(request, "navmesh")) {
        run_search(request, study_is(request, "navmesh") ? JUMPABLE_M : 0);
        return true;
    }
    const bool curious = study_is(request, "curious");
    const bool shaped = curious || study_is(request, "shaped");
    if (!shaped && !study_is(request, "goal")) {
        return false;
    }
    struct trip trip;
    const struct spaces spaces = {.own_size = offsetof(union sight, hits) / sizeof(float),
                                  .action_size = ACTION_PARTS,
                                  .choice_counts = {3, 3, 3, 2},
                                  .scan_rows = RAYS,
                                  .scan_size = sizeof(struct ray_hit) / sizeof(float),
                                  .scan_varies = true};
    const struct course course = {{spaces, MAX_STEPS, play}, shaped, &trip};
    const struct trainer_settings settings = {
        .kind = AGENT_PPO,
        .ppo = {.shape = {.width = 128, .depth = 3, .memory = 32},
                .horizon = 2048,
                .epochs = 3,
                .batch = 128,
                .rate = 5e-4,
                .discount = 0.99,
                .trace = 0.95,
                .clip = 0.2,
                .value_weight = 0.5,
                .entropy_weight = 0.005,
                .curiosity = curious ? 0.02 : 0},
        .episodes_per_round = 10,
        .final_pace = 0.1,
        .evaluation_episodes = 100,
    };
    struct study study = study_train(request, &course.environment, settings, 25000);
    study_test(&study, "", &course.environment, &trip, TEST_LAYOUTS);
    study_close(&study);
    return true;
}
