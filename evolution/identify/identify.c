#include "evolution/identify/identify.h"

#include <nlopt.h>

#include "common/json.h"
#include "common/memory.h"
#include "common/units.h"

#define PRECISION 0.002
#define MAX_EVALUATIONS 400
#define FLOOR 1e-4 /* keeps the logarithm of a perfect fit finite */

/* An unknown is shown if being a fifth wrong either way makes an error this much larger. */
#define PROBE 0.2
#define LEAST_RISE 0.002
/* On one heading a current cannot be told from the boat's speed, though waves make it seem so. */
#define LEAST_SPEED_RISE 0.2
/* If a probe lowers the cost by this much, the descent has stopped short. */
#define STALLED_FALL 0.002

#define RESPONSE_STRETCHES 10 /* bounds the time that a long leg takes */

const char *const identify_names[IDENTIFY_UNKNOWNS] = {
    [IDENTIFY_MAX_SPEED] = "vessel.max_speed_mps",
    [IDENTIFY_TURNING_RADIUS] = "vessel.turning_radius_m",
    [IDENTIFY_SURGE_TIME] = "vessel.surge_time_s",
    [IDENTIFY_YAW_TIME] = "vessel.yaw_time_s",
    [IDENTIFY_HELM_TIME] = "vessel.helm_time_s",
};

struct effort {
    double farthest_factor; /* from the present model */
    int descents;           /* at most: from a poor guess, one may stop short */
};

/* The present model may be a first guess, but not by the time that the boat evolves. */
static const struct effort from_a_guess = {10, 5};
static const struct effort from_nearby = {4, 1};

/* The unknowns are logarithms of ratios to the present model. */
struct problem {
    const struct params *present;
    struct effort effort;
    const struct stretch *stretches[STRETCHES_MAX];
    size_t count;
};

static const struct field *field_of(size_t unknown)
{
    return field_find(params_fields, identify_names[unknown]);
}

static struct params model_at(const struct params *present, const double *unknowns)
{
    struct params model = *present;
    for (size_t index = 0; index < IDENTIFY_UNKNOWNS; index++) {
        const struct field *field = field_of(index);
        double *value = field_member(field, &model);
        *value = clamp(*value * exp(unknowns[index]), field->min, field->max);
    }
    return model;
}

/* The negative log-likelihood, when the compass's and the receiver's noise are both unknown. */
static double cost_at(const struct problem *problem, const double *unknowns)
{
    const struct params model = model_at(problem->present, unknowns);
    const struct misfit misfit = misfit_of(&model, problem->stretches, problem->count);
    return log(misfit.heading_rad + FLOOR) + log(misfit.velocity_mps + FLOOR);
}

static double objective(unsigned size, const double *unknowns, double *gradient, void *problem)
{
    (void)size;
    (void)gradient;
    return cost_at(problem, unknowns);
}

/* The lesser change of the cost when one unknown is probed either way. */
static double rise_along(const struct problem *problem, double *unknowns, size_t index, double cost)
{
    const double best = unknowns[index];
    double rise = INFINITY;
    for (int side = -1; side <= 1; side += 2) {
        unknowns[index] = best + side * PROBE;
        rise = lesser(cost_at(problem, unknowns) - cost, rise);
    }
    unknowns[index] = best;
    return rise;
}

static bool has_stalled(const struct problem *problem, const bool *free_to_move, double *unknowns,
                        double cost)
{
    for (size_t index = 0; index < IDENTIFY_UNKNOWNS; index++) {
        if (free_to_move[index] && rise_along(problem, unknowns, index, cost) < -STALLED_FALL) {
            return true;
        }
    }
    return false;
}

static void fit(struct problem *problem, const bool *free_to_move, double *unknowns)
{
    double lower[IDENTIFY_UNKNOWNS];
    double upper[IDENTIFY_UNKNOWNS];
    for (size_t index = 0; index < IDENTIFY_UNKNOWNS; index++) {
        upper[index] = free_to_move[index] ? log(problem->effort.farthest_factor) : 0;
        lower[index] = -upper[index];
        unknowns[index] = 0;
    }
    nlopt_opt optimiser = memory_require(nlopt_create(NLOPT_LN_BOBYQA, IDENTIFY_UNKNOWNS));
    nlopt_set_min_objective(optimiser, objective, problem);
    nlopt_set_lower_bounds(optimiser, lower);
    nlopt_set_upper_bounds(optimiser, upper);
    nlopt_set_initial_step1(optimiser, PROBE);
    nlopt_set_xtol_abs1(optimiser, PRECISION);
    nlopt_set_maxeval(optimiser, MAX_EVALUATIONS);
    double cost = 0;
    int descents = problem->effort.descents;
    do {
        nlopt_optimize(optimiser, unknowns, &cost);
    } while (--descents > 0 && has_stalled(problem, free_to_move, unknowns, cost));
    nlopt_destroy(optimiser);
}

/* Fits the unknowns marked in `shown`, then again without those that turn out to hang on noise,
 * which it unmarks. */
static void fit_shown(struct problem *problem, bool *shown, double *unknowns)
{
    fit(problem, shown, unknowns);
    const double cost = cost_at(problem, unknowns);
    bool again = false;
    for (size_t index = 0; index < IDENTIFY_UNKNOWNS; index++) {
        const double least_rise = index == IDENTIFY_MAX_SPEED ? LEAST_SPEED_RISE : LEAST_RISE;
        if (shown[index] && rise_along(problem, unknowns, index, cost) < least_rise) {
            shown[index] = false;
            again = true;
        }
    }
    if (again) {
        fit(problem, shown, unknowns);
    }
}

static struct params fit_model(struct problem *problem, bool *shown)
{
    double unknowns[IDENTIFY_UNKNOWNS];
    for (size_t index = 0; index < IDENTIFY_UNKNOWNS; index++) {
        shown[index] = true;
    }
    fit_shown(problem, shown, unknowns);
    struct params model = model_at(problem->present, unknowns);
    for (size_t index = 0; index < IDENTIFY_UNKNOWNS; index++) {
        double *value = field_member(field_of(index), &model);
        *value = shown[index] ? round(*value * 100) / 100 : *value;
    }
    return model;
}

static bool begins_leg(const struct stretches *stretches, size_t index)
{
    const int64_t leg = stretches->items[index].leg;
    return leg != 0 && (index == 0 || stretches->items[index - 1].leg != leg);
}

/* Where the latest stretches have overwritten the oldest, a leg may lie at both ends of a run's. */
static size_t leg_rank(const struct stretches *stretches, int64_t leg)
{
    size_t rank = 0;
    for (size_t index = 0; index < stretches->count && stretches->items[index].leg != leg;
         index++) {
        rank += begins_leg(stretches, index);
    }
    return rank;
}

/* One of each three, and not always the same one: on a course of three legs, that would keep one
 * heading out of the fit and every other out of the error. */
static bool is_held_out(size_t rank)
{
    return (rank + rank / IDENTIFY_LEAST_STRETCHES) % IDENTIFY_LEAST_STRETCHES == 1;
}

/* Returns the number of legs held out. */
static size_t split(const struct stretches *stretches, struct problem *fitted,
                    struct problem *held_out)
{
    const bool by_legs = leg_rank(stretches, INT64_MAX) >= IDENTIFY_LEAST_STRETCHES;
    size_t loose = 0;
    size_t legs = 0;
    for (size_t index = 0; index < stretches->count; index++) {
        const struct stretch *stretch = &stretches->items[index];
        const bool in_leg = by_legs && stretch->leg != 0;
        const bool held = is_held_out(in_leg ? leg_rank(stretches, stretch->leg) : loose++);
        struct problem *part = held ? held_out : fitted;
        part->stretches[part->count++] = stretch;
        legs += held && in_leg && begins_leg(stretches, index);
    }
    return legs;
}

struct identification identify(const struct params *present, const struct stretches *stretches)
{
    struct problem fitted = {present, .effort = from_a_guess};
    struct problem held_out = {.present = present};
    struct identification result = {.held_out_legs = split(stretches, &fitted, &held_out)};
    result.fitted_count = fitted.count;
    result.held_out_count = held_out.count;
    result.model = fit_model(&fitted, result.shown);
    result.before = misfit_of(present, held_out.stretches, held_out.count);
    result.after = misfit_of(&result.model, held_out.stretches, held_out.count);
    result.model.vessel_model_error_m = ceil(result.after.position_m * 10) / 10;
    return result;
}

bool identify_response(const struct params *present, const struct stretches *stretches,
                       struct helm_response *response, double *max_speed_mps)
{
    struct problem problem = {present, .effort = from_nearby};
    for (; problem.count < stretches->count && problem.count < RESPONSE_STRETCHES;
         problem.count++) {
        problem.stretches[problem.count] = &stretches->items[problem.count];
    }
    if (problem.count == 0) {
        return false;
    }
    bool shown[IDENTIFY_UNKNOWNS] = {
        [IDENTIFY_MAX_SPEED] = true, [IDENTIFY_TURNING_RADIUS] = true, [IDENTIFY_YAW_TIME] = true};
    double unknowns[IDENTIFY_UNKNOWNS];
    fit_shown(&problem, shown, unknowns);
    *response =
        (struct helm_response){unknowns[IDENTIFY_TURNING_RADIUS], unknowns[IDENTIFY_YAW_TIME]};
    *max_speed_mps = model_at(present, unknowns).vessel_max_speed_mps;
    return shown[IDENTIFY_TURNING_RADIUS] && shown[IDENTIFY_YAW_TIME];
}

static json_t *misfit_to_json(struct misfit misfit)
{
    return json_pack("{s:o, s:o, s:o}", "heading_deg",
                     json_measure(misfit.heading_rad / DEGREE_RAD), "velocity_mps",
                     json_measure(misfit.velocity_mps), "position_m",
                     json_measure(misfit.position_m));
}

double identify_value(const struct params *params, size_t unknown)
{
    return *(const double *)field_value(field_find(params_fields, identify_names[unknown]), params);
}

json_t *identify_to_json(const struct identification *result)
{
    json_t *values = json_object();
    json_t *not_shown = json_array();
    for (size_t index = 0; index < IDENTIFY_UNKNOWNS; index++) {
        json_object_set_new(values, identify_names[index],
                            json_real(identify_value(&result->model, index)));
        if (!result->shown[index]) {
            json_array_append_new(not_shown, json_string(identify_names[index]));
        }
    }
    json_object_set_new(values, "vessel.model_error_m",
                        json_measure(result->model.vessel_model_error_m));
    return json_pack("{s:o, s:o, s:i, s:i, s:i, s:o, s:o}", "parameters", values, "not_shown",
                     not_shown, "fitted", (int)result->fitted_count, "held_out",
                     (int)result->held_out_count, "held_out_legs", (int)result->held_out_legs,
                     "error_before", misfit_to_json(result->before), "error",
                     misfit_to_json(result->after));
}
