/* The APF-DDPG paper's sea map of 12 x 12 cells. Variants: q-learning and fixed-ddpg, tested from
 * one corner to the other; and dqn, ddpg and apf-ddpg, between random ends. */
#include "common/units.h"
#include "tests/bench/papers/box.h"
#include "tests/bench/papers/study.h"

#define SIDE 12
#define CELL_M 100.0
#define STRIDE_M 40.0 /* 10 m/s for 4 s */
#define HARDEST_TURN_RAD (45 * DEGREE_RAD)
#define GOAL_M 50.0
#define LEAST_TRIP_M 400.0
#define MAX_STEPS 120
#define RAYS 9
#define RAY_REACH_M 300.0
#define OWN_SIZE 7
#define TURN_CHOICES 7

/* A tenth of the paper's rewards. */
#define ENDING_REWARD 10.0
#define STEP_COST 0.05
#define TURN_COST_PER_RAD 0.1
#define ATTRACTION_PER_M 0.01
#define REPULSION_PER_M 0.02
#define FIELD_REACH_M 60.0
#define BLEND_M 10.0

/* North is at the top. */
static const char map[SIDE][SIDE + 1] = {
    "............", "..##........", "..##....##..", "........##..", ".....#......", ".....##.....",
    ".#....#...#.", ".#........#.", "....#.......", "....#..##...", ".......##...", "............",
};
static const struct vec2 first_corner = {CELL_M / 2, CELL_M / 2};
static const struct vec2 last_corner = {(SIDE - 0.5) * CELL_M, (SIDE - 0.5) * CELL_M};

struct sea {
    struct environment environment;
    bool improved;
    bool fixed_goal;
    struct trip *trip;
    size_t land_count;
    struct box land[SIDE * SIDE]; /* and the four edges of the map */
};

static bool is_water(int east, int north)
{
    return east >= 0 && east < SIDE && north >= 0 && north < SIDE &&
           map[SIDE - 1 - north][east] == '.';
}

static void chart(struct sea *sea)
{
    for (int cell = 0; cell < SIDE * SIDE; cell++) {
        const int north = cell / SIDE;
        if (!is_water(cell % SIDE, north)) {
            sea->land[sea->land_count++] =
                (struct box){{(cell % SIDE + 0.5) * CELL_M, (north + 0.5) * CELL_M},
                             {CELL_M / 2, CELL_M / 2},
                             0};
        }
    }
    const double half_m = SIDE * CELL_M / 2;
    for (int edge = 0; edge < 4; edge++) {
        const struct vec2 centre =
            vec2_add((struct vec2){half_m, half_m}, vec2_polar(edge * M_PI_2, 2 * half_m));
        sea->land[sea->land_count++] = (struct box){centre, {half_m, half_m}, 0};
    }
}

static double clearance_m(const struct sea *sea, struct vec2 point)
{
    double least_m = INFINITY;
    for (size_t index = 0; index < sea->land_count; index++) {
        least_m = lesser(least_m, box_distance_m(&sea->land[index], point));
    }
    return least_m;
}

static struct vec2 open_water(const struct sea *sea, struct random *random)
{
    struct vec2 point;
    do {
        point.x = random_uniform(random, 0, SIDE * CELL_M);
        point.y = random_uniform(random, 0, SIDE * CELL_M);
    } while (clearance_m(sea, point) < CELL_M / 2);
    return point;
}

static double potential(const struct sea *sea, struct vec2 point, struct vec2 goal)
{
    const double x = lesser(clearance_m(sea, point) - FIELD_REACH_M, 0);
    const double field_m = x < -BLEND_M ? x : -x * square(x / BLEND_M) - 2 * square(x) / BLEND_M;
    return REPULSION_PER_M * field_m - ATTRACTION_PER_M * vec2_distance(point, goal);
}

struct boat {
    struct vec2 position;
    double heading_rad;
    struct vec2 goal;
};

/* With a fixed goal, training starts anywhere, as the table of Q-learning does. */
static struct boat launch(const struct sea *sea, const struct episode *episode)
{
    struct random random = study_scene(episode);
    struct boat boat = {first_corner, 0, last_corner};
    if (!sea->fixed_goal) {
        do {
            boat.position = open_water(sea, &random);
            boat.goal = open_water(sea, &random);
        } while (vec2_distance(boat.position, boat.goal) < LEAST_TRIP_M);
    } else if (!episode->evaluation) {
        boat.position = open_water(sea, &random);
    }
    boat.heading_rad = vec2_bearing_rad(vec2_sub(boat.goal, boat.position));
    return boat;
}

static void look(const struct sea *sea, const struct boat *boat, float *observation)
{
    const struct vec2 to_goal = vec2_sub(boat->goal, boat->position);
    const double bearing_rad = vec2_bearing_rad(to_goal) - (sea->improved ? boat->heading_rad : 0);
    const double half_m = SIDE * CELL_M / 2;
    const double own[OWN_SIZE] = {boat->position.x / half_m - 1,
                                  boat->position.y / half_m - 1,
                                  sin(boat->heading_rad),
                                  cos(boat->heading_rad),
                                  sin(bearing_rad),
                                  cos(bearing_rad),
                                  vec2_length(to_goal) / half_m};
    for (size_t index = 0; index < OWN_SIZE; index++) {
        observation[index] = (float)own[index];
    }
    for (size_t ray = 0; ray < RAYS; ray++) {
        const double angle_rad = boat->heading_rad + M_PI * ((double)ray / (RAYS - 1) - 0.5);
        const struct sighting seen = box_cast(sea->land, sea->land_count, boat->position,
                                              vec2_polar(angle_rad, 1), RAY_REACH_M);
        observation[OWN_SIZE + ray] = (float)(1 - seen.range_m / RAY_REACH_M);
    }
}

static enum episode_end play(const struct environment *environment, struct episode *episode)
{
    const struct sea *sea = (const struct sea *)environment;
    struct boat boat = launch(sea, episode);
    *sea->trip = (struct trip){0};
    for (size_t step = 0; step < MAX_STEPS; step++) {
        float observation[OWN_SIZE + RAYS];
        float action;
        look(sea, &boat, observation);
        episode->act(episode, observation, NULL, &action);
        const double helm = spaces_are_discrete(&environment->spaces)
                                ? 2.0 * action / (TURN_CHOICES - 1) - 1
                                : action;
        const double turn_rad = fabs(helm) * HARDEST_TURN_RAD;
        const struct vec2 from = boat.position;
        boat.heading_rad += helm * HARDEST_TURN_RAD;
        const struct vec2 ahead = vec2_polar(boat.heading_rad, 1);
        boat.position = vec2_along(from, ahead, STRIDE_M);
        sea->trip->length_m += STRIDE_M;
        sea->trip->turning_rad += turn_rad;

        const double gain =
            potential(sea, boat.position, boat.goal) - potential(sea, from, boat.goal);
        episode->reward(episode, sea->improved * (gain - TURN_COST_PER_RAD * turn_rad) - STEP_COST);
        if (box_cast(sea->land, sea->land_count, from, ahead, STRIDE_M).box) {
            episode->reward(episode, -ENDING_REWARD);
            return EPISODE_FAILURE;
        }
        if (vec2_distance(boat.position, boat.goal) < GOAL_M) {
            sea->trip->length_m += vec2_distance(boat.position, boat.goal);
            episode->reward(episode, ENDING_REWARD);
            return EPISODE_SUCCESS;
        }
    }
    return EPISODE_TIME_OUT;
}

#define MOVES 8
#define LAST_CELL (SIDE * SIDE - 1)

/* To a neighbouring cell, cutting no corner of land; -1 if there is none that way. */
static int cell_after(int cell, size_t move)
{
    const struct vec2 way = vec2_polar((double)move * M_PI_4, 1);
    const int east = cell % SIDE + (int)round(way.x);
    const int north = cell / SIDE + (int)round(way.y);
    return is_water(east, north) && is_water(east, cell / SIDE) && is_water(cell % SIDE, north)
               ? north * SIDE + east
               : -1;
}

static double move_m(size_t move)
{
    return CELL_M * (move % 2 ? M_SQRT2 : 1);
}

static void learn_table(const struct request *request, float table[SIDE * SIDE][MOVES])
{
    const double rate = 0.5;
    const double epsilon = 0.2;
    struct random random = random_stream(request->seed, "table");
    int cell = 0;
    for (int step = 0; step < request->steps; step++) {
        const size_t move = random_uniform(&random, 0, 1) < epsilon
                                ? random_index(&random, MOVES)
                                : spaces_best_choice(table[cell], MOVES);
        const int next = cell_after(cell, move);
        double goal = next < 0 ? -ENDING_REWARD : ENDING_REWARD;
        if (next >= 0 && next != LAST_CELL) {
            goal = table[next][spaces_best_choice(table[next], MOVES)];
        }
        goal -= STEP_COST * move_m(move) / STRIDE_M;
        table[cell][move] += (float)(rate * (goal - table[cell][move]));
        for (cell = next; cell < 0 || cell == LAST_CELL || !is_water(cell % SIDE, cell / SIDE);) {
            cell = (int)random_index(&random, LAST_CELL);
        }
    }
}

static void run_q_learning(const struct request *request)
{
    float table[SIDE * SIDE][MOVES] = {0};
    learn_table(request, table);
    struct trip trip = {0};
    double heading_rad = M_PI_4;
    int cell = 0;
    for (size_t step = 0; step < MAX_STEPS && cell >= 0 && cell != LAST_CELL; step++) {
        const size_t move = spaces_best_choice(table[cell], MOVES);
        trip.length_m += move_m(move);
        trip.turning_rad += fabs(angle_wrap((double)move * M_PI_4 - heading_rad));
        heading_rad = (double)move * M_PI_4;
        cell = cell_after(cell, move);
    }
    study_print(request, "", "length", cell == LAST_CELL ? trip.length_m : NAN, "m");
    study_print(request, "", "turning", trip.turning_rad / DEGREE_RAD, "deg");
}

static struct trainer_settings settings_for(const struct sea *sea, bool discrete)
{
    return (struct trainer_settings){
        .kind = discrete ? AGENT_D3QN : AGENT_DDPG,
        .ddpg = study_ddpg(
            (struct shape_settings){.width = 128, .depth = 3, .branches = sea->improved}),
        .d3qn = {.shape = {.width = 128, .depth = 3},
                 .batch = 64,
                 .rate = 1e-3,
                 .target_period = 1,
                 .target_rate = 0.01},
        .replay = {.capacity = 100000,
                   .return_steps = 1,
                   .discount = 0.97,
                   .prioritised = sea->improved},
        .epsilon = {1, 0.05, 0.3},
        .noise = 0.8,
        .correlated_noise = sea->improved,
        .warm_up_steps = 1000,
        .episodes_per_round = 4,
        .updates_per_step = 0.4,
        .final_pace = 0.2,
        .evaluation_episodes = sea->fixed_goal ? 1 : 100,
    };
}

bool sea_run(const struct request *request)
{
    if (study_is(request, "q-learning")) {
        run_q_learning(request);
        return true;
    }
    const bool discrete = study_is(request, "dqn");
    const struct spaces spaces = {.own_size = OWN_SIZE,
                                  .item_count = RAYS,
                                  .item_size = 1,
                                  .action_size = 1,
                                  .choice_counts = {discrete ? TURN_CHOICES : 0}};
    struct trip trip;
    struct sea sea = {{spaces, MAX_STEPS, play},
                      study_is(request, "apf-ddpg"),
                      study_is(request, "fixed-ddpg"),
                      .trip = &trip};
    if (!discrete && !sea.improved && !sea.fixed_goal && !study_is(request, "ddpg")) {
        return false;
    }
    chart(&sea);
    struct study study = study_train(request, &sea.environment, settings_for(&sea, discrete), 1000);
    study_test(&study, "", &sea.environment, &trip, sea.fixed_goal ? 1 : 100);
    study_close(&study);
    return true;
}
