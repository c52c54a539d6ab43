#include "pilot/track/track.h"

#include <string.h>

#define UNKNOWN_VELOCITY_MPS 5.0
#define TURN_MEMORY_S 60.0      /* how long a rate of turn tends to last */
#define FASTEST_TURN_RADPS 0.35 /* a small boat's, hard over */
#define EVIDENT_TURN_DEVIATIONS 0.7
#define TURNING_SPEED_MPS 0.5 /* below this a course means little */
#define LONGEST_ARC_S 2.5     /* a turn may end at any time, so it is carried on for only a sweep */
#define TURN_SHOWN_S 12.0
#define LEAST_CHANCE 1e-9 /* so that any model can come back */

static const struct {
    double acceleration_mps2; /* at random, beyond that of a steady vessel */
    double turn_radps;        /* a usual rate of turn */
    double every_s;           /* how often a vessel begins to move like this */
    double lasts_s;           /* before it is steady again */
    double first_chance;
} habits[TRACK_MODELS] = {
    [TRACK_STEADY] = {0, 0, NAN, NAN, 0.9},
    [TRACK_GENTLE] = {0.06, 1.3 * DEGREE_RAD, 250, 60, 0.06},
    [TRACK_HARD] = {0.55, 4 * DEGREE_RAD, 450, 15, 0.04},
};

static struct vec2 pair_of(const struct track_model *model, size_t at)
{
    return (struct vec2){model->state[at], model->state[at + 1]};
}

static struct plane_covariance block_of(const struct track_model *model, size_t at)
{
    return (struct plane_covariance){model->covariance[at][at], model->covariance[at + 1][at + 1],
                                     model->covariance[at][at + 1]};
}

static void add_to_block(struct track_model *model, size_t row, size_t column,
                         struct plane_covariance more)
{
    model->covariance[row][column] += more.east;
    model->covariance[row + 1][column + 1] += more.north;
    model->covariance[row][column + 1] += more.cross;
    model->covariance[row + 1][column] += more.cross;
}

/* The weights add up to 1. Disagreement between the models counts as error. */
static struct track_model blend(const struct track_model models[TRACK_MODELS],
                                const double weights[TRACK_MODELS])
{
    struct track_model sum = {0};
    for (size_t index = 0; index < TRACK_MODELS; index++) {
        for (size_t row = 0; row < TRACK_STATES; row++) {
            sum.state[row] += weights[index] * models[index].state[row];
        }
    }
    for (size_t index = 0; index < TRACK_MODELS; index++) {
        double apart[TRACK_STATES];
        for (size_t row = 0; row < TRACK_STATES; row++) {
            apart[row] = models[index].state[row] - sum.state[row];
        }
        for (size_t row = 0; row < TRACK_STATES; row++) {
            for (size_t column = 0; column < TRACK_STATES; column++) {
                sum.covariance[row][column] +=
                    weights[index] *
                    (models[index].covariance[row][column] + apart[row] * apart[column]);
            }
        }
    }
    return sum;
}

static void summarise(struct track *track)
{
    const struct track_model all = blend(track->models, track->chances);
    const double turn_radps = all.state[TRACK_TURN_RATE];
    const bool turning = square(turn_radps / EVIDENT_TURN_DEVIATIONS) >
                             all.covariance[TRACK_TURN_RATE][TRACK_TURN_RATE] &&
                         vec2_length(pair_of(&all, TRACK_VELOCITY)) > TURNING_SPEED_MPS;
    track->estimate = (struct track_estimate){
        .position = pair_of(&all, TRACK_POSITION),
        .velocity = pair_of(&all, TRACK_VELOCITY),
        .turn_rate_radps = turning ? turn_radps : 0,
        .position_covariance = block_of(&all, TRACK_POSITION),
        .velocity_covariance = block_of(&all, TRACK_VELOCITY),
    };
    const double *east = &all.covariance[TRACK_POSITION][TRACK_VELOCITY];
    const double *north = &all.covariance[TRACK_POSITION + 1][TRACK_VELOCITY];
    track->spreading = (struct plane_covariance){2 * east[0], 2 * north[1], east[1] + north[0]};
    track->wander_m2ps3 = square(track->steady_mps2);
    for (size_t index = 0; index < TRACK_MODELS; index++) {
        track->wander_m2ps3 += track->chances[index] * square(habits[index].acceleration_mps2);
    }
}

void track_start(struct track *track, double time_s, struct vec2 position,
                 struct plane_covariance error, double steady_mps2)
{
    *track = (struct track){.time_s = time_s, .steady_mps2 = steady_mps2};
    for (size_t index = 0; index < TRACK_MODELS; index++) {
        struct track_model *model = &track->models[index];
        model->state[TRACK_POSITION] = position.x;
        model->state[TRACK_POSITION + 1] = position.y;
        add_to_block(model, TRACK_POSITION, TRACK_POSITION, error);
        add_to_block(model, TRACK_VELOCITY, TRACK_VELOCITY, covariance_round(UNKNOWN_VELOCITY_MPS));
        model->covariance[TRACK_TURN_RATE][TRACK_TURN_RATE] = square(habits[index].turn_radps);
        track->chances[index] = habits[index].first_chance;
    }
    summarise(track);
}

/* Each model starts its step from all of them, as likely as the vessel is to have changed over. */
static void mix(struct track *track, double step_s)
{
    double flows[TRACK_MODELS][TRACK_MODELS]; /* to, from */
    for (size_t from = 0; from < TRACK_MODELS; from++) {
        double sum = 0;
        for (size_t to = 0; to < TRACK_MODELS; to++) {
            flows[to][from] = to == from ? 1
                                         : step_s / (to == TRACK_STEADY ? habits[from].lasts_s
                                                                        : habits[to].every_s);
            sum += flows[to][from];
        }
        for (size_t to = 0; to < TRACK_MODELS; to++) {
            flows[to][from] *= track->chances[from] / sum;
        }
    }
    struct track_model mixed[TRACK_MODELS];
    for (size_t to = 0; to < TRACK_MODELS; to++) {
        double *flow = flows[to];
        track->chances[to] = flow[TRACK_STEADY] + flow[TRACK_GENTLE] + flow[TRACK_HARD];
        for (size_t from = 0; from < TRACK_MODELS; from++) {
            flow[from] /= track->chances[to];
        }
        mixed[to] = blend(track->models, flow);
        /* A turn that has just begun may have any rate. */
        mixed[to].covariance[TRACK_TURN_RATE][TRACK_TURN_RATE] +=
            (1 - flow[to]) * square(habits[to].turn_radps);
    }
    memcpy(track->models, mixed, sizeof mixed);
}

/* What a turn to starboard does to a velocity, and to the straight run that it would have made.
 * Each is a factor along the velocity (x) and one to starboard of it (y). */
struct track_arc {
    struct vec2 velocity;
    struct vec2 run;
};

static struct track_arc arc_of(double turn_rad)
{
    if (fabs(turn_rad) < 1e-4) {
        return (struct track_arc){{1, turn_rad}, {1, turn_rad / 2}};
    }
    const double sine = sin(turn_rad);
    const double cosine = cos(turn_rad);
    return (struct track_arc){{cosine, sine}, {sine / turn_rad, (1 - cosine) / turn_rad}};
}

static struct vec2 bend(struct vec2 v, struct vec2 factors)
{
    return vec2_along(vec2_scale(v, factors.x), vec2_starboard(v), factors.y);
}

/* How one step changes a small error of the state. */
struct track_step {
    struct track_arc arc; /* its run is in seconds */
    struct vec2 run_by_turn;
    struct vec2 velocity_by_turn;
    double turn_kept;
};

/* Carries each row through the step and writes it as a column. Twice is the whole covariance. */
static void carry(const struct track_step *step, double from[TRACK_STATES][TRACK_STATES],
                  double to[TRACK_STATES][TRACK_STATES])
{
    for (size_t index = 0; index < TRACK_STATES; index++) {
        const double *row = from[index];
        const struct vec2 velocity = {row[TRACK_VELOCITY], row[TRACK_VELOCITY + 1]};
        const double turn = row[TRACK_TURN_RATE];
        const struct vec2 run = vec2_along(bend(velocity, step->arc.run), step->run_by_turn, turn);
        const struct vec2 later =
            vec2_along(bend(velocity, step->arc.velocity), step->velocity_by_turn, turn);
        to[TRACK_POSITION][index] = row[TRACK_POSITION] + run.x;
        to[TRACK_POSITION + 1][index] = row[TRACK_POSITION + 1] + run.y;
        to[TRACK_VELOCITY][index] = later.x;
        to[TRACK_VELOCITY + 1][index] = later.y;
        to[TRACK_TURN_RATE][index] = turn * step->turn_kept;
    }
}

/* The rate of turn fades, so it acts in full for only `turning_s` of the step. */
static void predict(struct track_model *model, double step_s, double turning_s, double turn_kept)
{
    const double turn_radps =
        clamp(model->state[TRACK_TURN_RATE], -FASTEST_TURN_RADPS, FASTEST_TURN_RADPS);
    struct track_step step = {.arc = arc_of(turn_radps * turning_s), .turn_kept = turn_kept};
    step.arc.run = vec2_scale(step.arc.run, step_s);
    const struct vec2 run = bend(pair_of(model, TRACK_VELOCITY), step.arc.run);
    const struct vec2 velocity = bend(pair_of(model, TRACK_VELOCITY), step.arc.velocity);
    step.run_by_turn = vec2_scale(vec2_starboard(run), turning_s / 2);
    step.velocity_by_turn = vec2_scale(vec2_starboard(velocity), turning_s);

    model->state[TRACK_POSITION] += run.x;
    model->state[TRACK_POSITION + 1] += run.y;
    model->state[TRACK_VELOCITY] = velocity.x;
    model->state[TRACK_VELOCITY + 1] = velocity.y;
    model->state[TRACK_TURN_RATE] = turn_radps * turn_kept;
    double half[TRACK_STATES][TRACK_STATES];
    carry(&step, model->covariance, half);
    carry(&step, half, model->covariance);
}

static void wander(struct track_model *model, double wander_m2ps3, double step_s)
{
    const double velocity = wander_m2ps3 * step_s;
    const double both = velocity * step_s / 2;
    const double position = velocity * square(step_s) / 3;
    add_to_block(model, TRACK_POSITION, TRACK_POSITION,
                 (struct plane_covariance){position, position, 0});
    add_to_block(model, TRACK_POSITION, TRACK_VELOCITY, (struct plane_covariance){both, both, 0});
    add_to_block(model, TRACK_VELOCITY, TRACK_POSITION, (struct plane_covariance){both, both, 0});
    add_to_block(model, TRACK_VELOCITY, TRACK_VELOCITY,
                 (struct plane_covariance){velocity, velocity, 0});
}

void track_advance(struct track *track, double time_s, double steady_mps2)
{
    const double step_s = greater(time_s - track->time_s, 0);
    const double kept = exp(-step_s / TURN_MEMORY_S);
    track->time_s += step_s;
    track->steady_mps2 = steady_mps2;
    mix(track, step_s);
    for (size_t index = 0; index < TRACK_MODELS; index++) {
        struct track_model *model = &track->models[index];
        const bool turns = index != TRACK_STEADY;
        predict(model, step_s, turns ? TURN_MEMORY_S * (1 - kept) : 0, turns ? kept : 0);
        wander(model, square(steady_mps2) + square(habits[index].acceleration_mps2), step_s);
        model->covariance[TRACK_TURN_RATE][TRACK_TURN_RATE] +=
            square(habits[index].turn_radps) * (1 - square(kept));
    }
}

void track_doubt_position(struct track *track, struct plane_covariance shift)
{
    for (size_t index = 0; index < TRACK_MODELS; index++) {
        add_to_block(&track->models[index], TRACK_POSITION, TRACK_POSITION, shift);
    }
}

/* Returns the logarithm of how likely the model found the measurement, less a constant. */
static double correct(struct track_model *model, size_t at, struct vec2 value,
                      struct plane_covariance error)
{
    const struct plane_covariance expected = covariance_add(block_of(model, at), error);
    const struct vec2 miss = vec2_sub(value, pair_of(model, at));
    struct vec2 links[TRACK_STATES];
    for (size_t row = 0; row < TRACK_STATES; row++) {
        links[row] = (struct vec2){model->covariance[row][at], model->covariance[row][at + 1]};
    }
    for (size_t row = 0; row < TRACK_STATES; row++) {
        const struct vec2 gain = covariance_divide(expected, links[row]);
        model->state[row] += vec2_dot(gain, miss);
        for (size_t column = 0; column <= row; column++) {
            model->covariance[row][column] -= vec2_dot(gain, links[column]);
            model->covariance[column][row] = model->covariance[row][column];
        }
    }
    return -(vec2_dot(miss, covariance_divide(expected, miss)) +
             log(covariance_determinant(expected))) /
           2;
}

void track_measure(struct track *track, enum track_state what, struct vec2 value,
                   struct plane_covariance error)
{
    double fits[TRACK_MODELS];
    double best = -INFINITY;
    for (size_t index = 0; index < TRACK_MODELS; index++) {
        fits[index] = correct(&track->models[index], what, value, error);
        best = greater(fits[index], best);
    }
    double total = 0;
    for (size_t index = 0; index < TRACK_MODELS; index++) {
        track->chances[index] =
            greater(track->chances[index] * exp(fits[index] - best), LEAST_CHANCE);
        total += track->chances[index];
    }
    for (size_t index = 0; index < TRACK_MODELS; index++) {
        track->chances[index] /= total;
    }
    summarise(track);
}

struct track_estimate track_at(const struct track *track, double time_s)
{
    const double age_s = greater(time_s - track->time_s, 0);
    struct track_estimate later = track->estimate;
    double straight_s = age_s;
    if (later.turn_rate_radps != 0) {
        const double arc_s = lesser(age_s, LONGEST_ARC_S);
        const struct track_arc arc = arc_of(later.turn_rate_radps * arc_s);
        later.position = vec2_along(later.position, bend(later.velocity, arc.run), arc_s);
        later.velocity = bend(later.velocity, arc.velocity);
        later.turn_rate_radps = age_s > TURN_SHOWN_S ? 0 : later.turn_rate_radps;
        straight_s -= arc_s;
    }
    later.position = vec2_along(later.position, later.velocity, straight_s);

    const struct plane_covariance wandered = {track->wander_m2ps3 * age_s,
                                              track->wander_m2ps3 * age_s, 0};
    later.position_covariance = covariance_plus(
        covariance_plus(later.position_covariance, track->spreading, age_s),
        covariance_plus(later.velocity_covariance, wandered, 1.0 / 3), square(age_s));
    later.velocity_covariance = covariance_add(later.velocity_covariance, wandered);
    return later;
}
