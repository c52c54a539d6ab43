#include "evolution/identify/predictor.h"

/* The usual sizes of the surroundings. */
#define CURRENT_MPS 0.7
#define TURNING_SHARE 0.12 /* of what full helm does */
#define PUSHING_SHARE 0.1  /* of the drag at cruise */
#define WIND_MPS 5.0
#define COMPASS_RAD (2.5 * DEGREE_RAD)
#define LATENESS_S 0.4
#define HELM_DRAG 0.3 /* of the drag at cruise, with full helm */

/* The pull of the readings. That on the heading is slower than most waves, and that on the speed
 * keeps a model from crossing a planing hump that the boat did not. */
#define HEADING_PULL_PER_S 1.2
#define YAW_PULL_PER_S2 0.6
#define GUST_S 8.0 /* in which a lasting error of heading is put down to the wind */
#define SURGE_PULL_PER_S 0.5

#define MOST_INSTABILITY_PER_S 2.0 /* a harder pull follows the waves, and spoils the fit */
#define ORDINARY_STABILITY 0.6

#define FIRST_TURN_SAMPLES 10

static struct vec2 vector_at(const struct predictor *predictor, size_t east, double size)
{
    const double *of = predictor->surroundings->of;
    return (struct vec2){of[east] * size, of[east + 1] * size};
}

static double compass_error_rad(const struct predictor *predictor, const struct sample *sample)
{
    return COMPASS_RAD * predictor->surroundings->of[SURROUNDING_COMPASS] +
           vec2_dot(vector_at(predictor, SURROUNDING_COMPASS_SINE, COMPASS_RAD), sample->ahead);
}

/* The command that acts during a sample, having waited out the model's delay. */
static struct drive_command acting_command(const struct predictor *predictor, size_t index)
{
    const double place = greater((double)index - predictor->vessel->delay_s / PILOT_STEP_S, 0);
    const struct sample *early = &predictor->stretch->samples[(size_t)place];
    const double share = place - (double)(size_t)place;
    const struct sample *late = early + (share > 0);
    return (struct drive_command){true,
                                  early->throttle + share * (late->throttle - early->throttle),
                                  early->steering + share * (late->steering - early->steering)};
}

struct predictor predictor_start(const struct vessel *vessel,
                                 const struct surroundings *surroundings,
                                 const struct stretch *stretch)
{
    const struct sample *first = stretch->samples;
    struct predictor predictor = {
        .vessel = vessel, .surroundings = surroundings, .stretch = stretch};
    const struct vec2 current = vector_at(&predictor, SURROUNDING_CURRENT_EAST, CURRENT_MPS);
    const double long_s = 1e6;
    vessel->propulsion->predict(vessel, &predictor.motion, acting_command(&predictor, 0), long_s);
    predictor.motion.surge_mps = vec2_dot(vec2_sub(first->velocity, current), first->ahead);
    predictor.motion.yaw_radps = (first[FIRST_TURN_SAMPLES].heading_rad - first->heading_rad) /
                                 (FIRST_TURN_SAMPLES * PILOT_STEP_S);
    predictor.heading_rad = first->heading_rad - compass_error_rad(&predictor, first);
    for (size_t index = 0; index < PREDICTOR_RING; index++) {
        predictor.velocities[index] = first->velocity;
    }
    return predictor;
}

static struct vessel_disturbance wind_load(const struct predictor *predictor, struct vec2 ahead)
{
    const struct vessel *vessel = predictor->vessel;
    const double surge_mps = predictor->motion.surge_mps;
    const double turning_radps2 = TURNING_SHARE * vessel->full_turn_radps / vessel->yaw_s;
    const struct vec2 turning =
        vec2_along(vector_at(predictor, SURROUNDING_TURNING_EAST, turning_radps2),
                   vector_at(predictor, SURROUNDING_LIFTING_EAST, turning_radps2),
                   surge_mps / vessel->cruise_mps);
    /* The air presses harder on a boat that moves through it. */
    const double pushing_mps2 =
        PUSHING_SHARE * vessel->acceleration_mps2 * sqrt(1 + square(surge_mps / WIND_MPS));
    return (struct vessel_disturbance){
        vec2_dot(vector_at(predictor, SURROUNDING_PUSHING_EAST, pushing_mps2), ahead),
        vec2_dot(turning, vec2_starboard(ahead))};
}

static double helm_drag_mps2(const struct predictor *predictor)
{
    const struct vessel *vessel = predictor->vessel;
    const double ratio = predictor->motion.surge_mps / vessel->cruise_mps;
    return HELM_DRAG * predictor->surroundings->of[SURROUNDING_HELM_DRAG] *
           vessel->acceleration_mps2 * square(predictor->motion.helm) * ratio * fabs(ratio);
}

static struct vec2 ground_velocity(const struct predictor *predictor, const struct sample *sample,
                                   struct vec2 ahead)
{
    const struct vessel_motion *motion = &predictor->motion;
    const struct vec2 wind =
        sample->has_wind ? sample->wind : vector_at(predictor, SURROUNDING_WIND_EAST, WIND_MPS);
    const struct vec2 drift =
        vec2_add(vector_at(predictor, SURROUNDING_CURRENT_EAST, CURRENT_MPS),
                 vessel_leeway(predictor->vessel, wind, ahead, motion->surge_mps));
    return vec2_along(vec2_along(drift, ahead, motion->surge_mps), vec2_starboard(ahead),
                      motion->sway_mps);
}

/* A compass may be later than the fixes, and then this looks a little past the latest velocity. */
static struct vec2 expected_fix(const struct predictor *predictor, size_t index)
{
    const double steps =
        lesser(LATENESS_S * predictor->surroundings->of[SURROUNDING_LATENESS] / PILOT_STEP_S,
               (double)PREDICTOR_RING - 2);
    const size_t whole = (size_t)greater(steps, 0);
    const struct vec2 later =
        predictor->velocities[(index + PREDICTOR_RING - whole) % PREDICTOR_RING];
    const struct vec2 earlier =
        predictor->velocities[(index + PREDICTOR_RING - whole - 1) % PREDICTOR_RING];
    return vec2_along(later, vec2_sub(earlier, later), steps - (double)whole);
}

static void advance(struct predictor *predictor, struct vessel_disturbance pull)
{
    const size_t index = predictor->next++;
    const struct sample *sample = &predictor->stretch->samples[index];
    const double compass_rad = compass_error_rad(predictor, sample);
    const struct vec2 ahead = vec2_along(vec2_scale(sample->ahead, 1 - square(compass_rad) / 2),
                                         vec2_starboard(sample->ahead), -compass_rad);
    struct vessel_disturbance disturbance = wind_load(predictor, ahead);
    disturbance.surge_mps2 += pull.surge_mps2 - helm_drag_mps2(predictor);
    disturbance.yaw_radps2 += pull.yaw_radps2 + predictor->gust_radps2;
    const double yaw_radps = predictor->motion.yaw_radps;
    vessel_predict(predictor->vessel, &predictor->motion, acting_command(predictor, index),
                   disturbance, sample->step_s);
    predictor->heading_rad += (yaw_radps + predictor->motion.yaw_radps) / 2 * sample->step_s;
    predictor->velocities[index % PREDICTOR_RING] = ground_velocity(predictor, sample, ahead);
    if (sample->new_heading) {
        predictor->heading_error_rad = sample->heading_rad - compass_rad - predictor->heading_rad;
    }
    if (sample->new_velocity) {
        predictor->velocity_error = vec2_sub(sample->velocity, expected_fix(predictor, index));
    }
}

/* How fast a slight turn grows, for a hull that does not run straight by itself; otherwise 0. */
static double instability_per_s(const struct vessel *vessel, double surge_mps)
{
    const struct vessel_motion turning = {.surge_mps = surge_mps,
                                          .sway_mps = vessel_steady_sway_mps(vessel, surge_mps, 1)};
    return clamp(vessel->sway_turn * vessel_sway_turn_radps2(vessel, &turning) -
                     vessel_yaw_damping(vessel, surge_mps, 0),
                 0, MOST_INSTABILITY_PER_S);
}

void predictor_step(struct predictor *predictor)
{
    const struct sample *sample = &predictor->stretch->samples[predictor->next];
    const double growth_per_s = instability_per_s(predictor->vessel, predictor->motion.surge_mps);
    const double pull_per_s = HEADING_PULL_PER_S + growth_per_s;
    const double error_rad = predictor->heading_error_rad;
    const double damping_per_s =
        greater(vessel_yaw_damping(predictor->vessel, predictor->motion.surge_mps, 0), 0);
    predictor->gust_radps2 += (YAW_PULL_PER_S2 + damping_per_s * HEADING_PULL_PER_S) * error_rad *
                              sample->step_s / GUST_S;
    predictor->heading_rad += pull_per_s * error_rad * sample->step_s;
    advance(predictor, (struct vessel_disturbance){
                           SURGE_PULL_PER_S * vec2_dot(predictor->velocity_error, sample->ahead),
                           (YAW_PULL_PER_S2 + growth_per_s * pull_per_s) * error_rad});
}

/* What the far side of a planing hump adds to an error of speed; otherwise 0. */
static double runaway_mps2(const struct vessel *vessel, double surge_mps, double true_mps)
{
    const double error_mps = surge_mps - true_mps;
    const double ordinary = vessel_drag_slope(vessel, (surge_mps + true_mps) / 2) * error_mps;
    const double lacking =
        ordinary - (vessel_drag(vessel, surge_mps) - vessel_drag(vessel, true_mps));
    return lacking * error_mps > 0 ? vessel->acceleration_mps2 * lacking : 0;
}

void predictor_step_alone(struct predictor *predictor, struct predictor *alone)
{
    const struct vessel *vessel = alone->vessel;
    const struct vessel_motion motion = alone->motion;
    const double before_rad = predictor->heading_rad;
    const double true_mps = predictor->motion.surge_mps;
    predictor_step(predictor);
    const double true_radps =
        (predictor->heading_rad - before_rad) / alone->stretch->samples[alone->next].step_s;
    const double fading_per_s = instability_per_s(vessel, motion.surge_mps) +
                                greater(ORDINARY_STABILITY - vessel->stability, 0) / vessel->yaw_s;
    advance(alone, (struct vessel_disturbance){-runaway_mps2(vessel, motion.surge_mps, true_mps),
                                               lesser(fading_per_s, 1 / PILOT_STEP_S) *
                                                   (true_radps - motion.yaw_radps)});
}
