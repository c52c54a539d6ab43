/* The self-attention paper's flight among spheres. Variants: plain, reward, attention and both, of
 * DDPG; and rrt and rrt-star. */
#include "common/clock.h"
#include "common/text.h"
#include "common/units.h"
#include "tests/bench/papers/space.h"
#include "tests/bench/papers/study.h"

#define STRIDE_M 1.5
#define HARDEST_TURN_RAD (30 * DEGREE_RAD)
#define STEEPEST_RAD (70 * DEGREE_RAD)
#define GOAL_M 2.0
#define MAX_STEPS 120
#define RAYS_ACROSS 5
#define RAYS 15
#define RAY_SPACING_RAD (25 * DEGREE_RAD)
#define RAY_REACH_M 12.0
#define TEST_SCENES 200

#define ENDING_REWARD 5.0
#define PROGRESS_PER_M 0.1
#define STEP_COST 0.02
#define SAFE_M 2.0
#define THREAT_COST 0.4
#define HEADING_REWARD 0.05
#define TURN_COST 0.1
#define BACKWARDS_COST 0.02 /* the paper's beta of 0.2, at our scale of progress */

static const size_t test_counts[] = {20, 30, 50};

struct flight {
    struct environment environment;
    bool improved_reward;
    size_t sphere_count;
    struct trip *trip;
};

struct craft {
    struct vec3 position;
    double yaw_rad;
    double pitch_rad;
};

union sight {
    struct {
        float goal_across, goal_ahead, goal_above, goal_distance, pitch;
        struct {
            float nearness, across, above;
        } rays[RAYS];
    };
    float values[1];
};

static struct vec3 direction_of(double yaw_rad, double pitch_rad)
{
    return (struct vec3){cos(yaw_rad) * cos(pitch_rad), sin(yaw_rad) * cos(pitch_rad),
                         sin(pitch_rad)};
}

static union sight look(const struct airspace *space, const struct craft *craft)
{
    const struct vec3 to_goal = vec3_towards(craft->position, space->goal);
    const double bearing_rad = atan2(to_goal.y, to_goal.x) - craft->yaw_rad;
    union sight sight = {
        .goal_across = (float)sin(bearing_rad),
        .goal_ahead = (float)cos(bearing_rad),
        .goal_above = (float)(asin(clamp(to_goal.z, -1, 1)) - craft->pitch_rad),
        .goal_distance =
            (float)(1 / (1 + vec3_distance(craft->position, space->goal) / RAY_REACH_M)),
        .pitch = (float)craft->pitch_rad};
    for (int ray = 0; ray < RAYS; ray++) {
        const int across = ray % RAYS_ACROSS - RAYS_ACROSS / 2;
        const int above = ray / RAYS_ACROSS - 1;
        const struct vec3 direction = direction_of(craft->yaw_rad + across * RAY_SPACING_RAD,
                                                   craft->pitch_rad + above * RAY_SPACING_RAD);
        sight.rays[ray].nearness =
            (float)(1 - space_cast_m(space, craft->position, direction, RAY_REACH_M) / RAY_REACH_M);
        /* Scaled, so that a ray that sees nothing is all zeros. */
        sight.rays[ray].across = sight.rays[ray].nearness * (float)across / 2;
        sight.rays[ray].above = sight.rays[ray].nearness * (float)above;
    }
    return sight;
}

/* Returns the angle turned through. */
static double fly(struct craft *craft, const float action[2])
{
    const struct vec3 before = direction_of(craft->yaw_rad, craft->pitch_rad);
    craft->yaw_rad += action[0] * HARDEST_TURN_RAD;
    craft->pitch_rad =
        clamp(craft->pitch_rad + action[1] * HARDEST_TURN_RAD, -STEEPEST_RAD, STEEPEST_RAD);
    const struct vec3 ahead = direction_of(craft->yaw_rad, craft->pitch_rad);
    craft->position = vec3_along(craft->position, ahead, STRIDE_M);
    return acos(clamp(vec3_dot(before, ahead), -1, 1));
}

static double improvement(const struct airspace *space, const struct craft *craft, double turn_rad,
                          double gained_m)
{
    const double aligned = vec3_dot(direction_of(craft->yaw_rad, craft->pitch_rad),
                                    vec3_towards(craft->position, space->goal));
    return HEADING_REWARD * (aligned - 1) - TURN_COST * square(turn_rad) -
           (gained_m < 0 ? BACKWARDS_COST : 0);
}

static enum episode_end play(const struct environment *environment, struct episode *episode)
{
    const struct flight *flight = (const struct flight *)environment;
    struct random random = study_scene(episode);
    const double count = (double)flight->sphere_count * (0.2 + 0.8 * episode->difficulty);
    struct airspace space = space_draw((size_t)round(count), &random);
    struct craft craft = {.position = space.start};
    *flight->trip = (struct trip){0};
    for (size_t step = 0; step < MAX_STEPS; step++) {
        const union sight sight = look(&space, &craft);
        float action[2];
        episode->act(episode, sight.values, NULL, action);
        const double before_m = vec3_distance(craft.position, space.goal);
        const double turn_rad = fly(&craft, action);
        space_advance(&space);
        flight->trip->length_m += STRIDE_M;
        flight->trip->turning_rad += turn_rad;

        const double left_m = vec3_distance(craft.position, space.goal);
        const double clearance_m = space_clearance_m(&space, craft.position);
        episode->reward(episode, PROGRESS_PER_M * (before_m - left_m) - STEP_COST -
                                     THREAT_COST * greater(1 - clearance_m / SAFE_M, 0));
        if (flight->improved_reward) {
            episode->reward(episode, improvement(&space, &craft, turn_rad, before_m - left_m));
        }
        if (clearance_m < 0 || left_m < GOAL_M) {
            flight->trip->length_m += left_m;
            episode->reward(episode, clearance_m < 0 ? -ENDING_REWARD : ENDING_REWARD);
            return clearance_m < 0 ? EPISODE_FAILURE : EPISODE_SUCCESS;
        }
    }
    return EPISODE_TIME_OUT;
}

static void run_trees(const struct request *request, const char *label, size_t sphere_count)
{
    const double start_s = clock_thread_s();
    double sum_m = 0;
    double found = 0;
    for (size_t number = 0; number < TEST_SCENES; number++) {
        const struct episode episode = study_test_episode(number);
        struct random random = study_scene(&episode);
        const struct airspace space = space_draw(sphere_count, &random);
        const double length_m = space_tree_m(&space, study_is(request, "rrt-star"), &random);
        sum_m += isfinite(length_m) ? length_m : 0;
        found += isfinite(length_m);
    }
    study_print(request, label, "found", 100 * found / TEST_SCENES, "%");
    study_print(request, label, "length", sum_m / found, "m");
    study_print(request, label, "planning", 1e3 * (clock_thread_s() - start_s) / TEST_SCENES, "ms");
}

static struct trainer_settings settings_for(bool attention)
{
    return (struct trainer_settings){
        .ddpg = study_ddpg((struct shape_settings){
            .width = 64, .depth = 2, .item_width = 16, .branches = true, .attention = attention}),
        .replay = {.capacity = 200000, .return_steps = 3, .discount = 0.95},
        .noise = 0.6,
        .curriculum = true,
        .warm_up_steps = 2000,
        .episodes_per_round = 4,
        .updates_per_step = 0.2,
        .final_pace = 0.3,
        .evaluation_episodes = 100,
    };
}

bool flight_run(const struct request *request)
{
    const bool trees = study_is(request, "rrt") || study_is(request, "rrt-star");
    const bool attention = study_is(request, "attention") || study_is(request, "both");
    const bool reward = study_is(request, "reward") || study_is(request, "both");
    if (!trees && !attention && !reward && !study_is(request, "plain")) {
        return false;
    }
    const struct spaces spaces = {.own_size = offsetof(union sight, rays) / sizeof(float),
                                  .item_count = RAYS,
                                  .item_size = 3,
                                  .action_size = 2};
    struct trip trip;
    struct flight flight = {{spaces, MAX_STEPS, play}, reward, SPACE_MAX_SPHERES, &trip};
    struct study study = {0};
    if (!trees) {
        study = study_train(request, &flight.environment, settings_for(attention), 20000);
    }
    for (size_t index = 0; index < COUNT_OF(test_counts); index++) {
        char label[16];
        text_format(label, sizeof label, "-among-%zu", test_counts[index]);
        flight.sphere_count = test_counts[index];
        if (trees) {
            run_trees(request, label, flight.sphere_count);
        } else {
            study_test(&study, label, &flight.environment, &trip, TEST_SCENES);
        }
    }
    if (!trees) {
        study_close(&study);
    }
    return true;
}
