#include "evolution/identify/identify.h"

#include "common/sort.h"
#include "evolution/identify/search.h"

/* The share of the present model's error that a better one must be below. */
#define BETTER_SHARE 0.98
#define DECIMALS 1000.0

/* On one heading a current cannot be told from the boat's speed. */
#define SHOWN_SPEED_DOUBT 0.2

/* How much a stretch has to teach: the spread of its commands, and how fast it goes. */
static double liveliness(const struct stretch *stretch)
{
    struct vec2 mean = {0};
    double mean_square = 0;
    double most_throttle = 0;
    for (size_t index = 0; index < stretch->count; index++) {
        const struct sample *sample = &stretch->samples[index];
        const struct vec2 command = {sample->throttle, sample->steering};
        mean = vec2_along(mean, command, 1 / (double)stretch->count);
        mean_square += vec2_dot(command, command) / (double)stretch->count;
        most_throttle = greater(sample->throttle, most_throttle);
    }
    return (sqrt(greater(mean_square - vec2_dot(mean, mean), 0)) + most_throttle / 4) *
           (double)stretch->count;
}

/* Takes the liveliest, as many as a fit has room for, in their order. */
static void choose(const struct stretches *stretches, struct least_squares *fit)
{
    double values[STRETCHES_MAX];
    for (size_t index = 0; index < stretches->count; index++) {
        values[index] = -liveliness(&stretches->items[index]);
    }
    sort_ascending(values, stretches->count);
    const size_t room = LEAST_SQUARES_MOST_STRETCHES;
    const double least = stretches->count > room ? -values[room - 1] : 0;
    for (size_t index = 0; index < stretches->count && fit->count < room; index++) {
        if (liveliness(&stretches->items[index]) >= least) {
            fit->stretches[fit->count++] = &stretches->items[index];
        }
    }
}

/* Where the latest stretches have overwritten the oldest, a leg may lie at both ends of a run's. */
static bool begins_leg(const struct least_squares *all, size_t index)
{
    const int64_t leg = all->stretches[index]->leg;
    size_t first = 0;
    while (all->stretches[first]->leg != leg) {
        first++;
    }
    return leg != 0 && first == index;
}

static size_t leg_rank(const struct least_squares *all, int64_t leg)
{
    size_t rank = 0;
    for (size_t index = 0; index < all->count && all->stretches[index]->leg != leg; index++) {
        rank += begins_leg(all, index);
    }
    return rank;
}

/* One of each three, and not always the same one: on a course of three legs, that would keep one
 * heading out of the fit and every other out of the error. */
static bool is_held_out(size_t rank)
{
    return (rank + rank / IDENTIFY_LEAST_STRETCHES) % IDENTIFY_LEAST_STRETCHES == 1;
}

static void split(const struct least_squares *all, struct least_squares *fitted,
                  struct identification *result)
{
    const bool by_legs = leg_rank(all, INT64_MAX) >= IDENTIFY_LEAST_STRETCHES;
    size_t loose = 0;
    for (size_t index = 0; index < all->count; index++) {
        const struct stretch *stretch = all->stretches[index];
        const bool in_leg = by_legs && stretch->leg != 0;
        if (is_held_out(in_leg ? leg_rank(all, stretch->leg) : loose++)) {
            result->held_out[result->held_out_count++] = stretch;
            result->held_out_legs += in_leg && begins_leg(all, index);
        } else {
            fitted->stretches[fitted->count++] = stretch;
        }
    }
    result->fitted_count = fitted->count;
}

/* A fit of the same stretches in which the model stays, so that only the surroundings are found. */
static struct least_squares fit_surroundings(const struct least_squares *all,
                                             const struct params *model)
{
    struct least_squares fit = *all;
    fit.prior = *model;
    least_squares_solve(&fit);
    return fit;
}

/* Only what is shown changes, and by no more digits than mean something. */
static void take_model(const struct least_squares *fit, struct identification *result)
{
    const struct params model = unknowns_apply(&fit->prior, fit->shifts);
    for (enum unknown unknown = 0; unknown < UNKNOWN_COUNT; unknown++) {
        const double value = unknown_value(unknown, &model);
        double *kept = field_member(unknown_field(unknown), &result->model);
        result->shown[unknown] = fit->moves[unknown] || value != *kept;
        *kept = result->shown[unknown] ? round(value * DECIMALS) / DECIMALS : *kept;
    }
    result->model = unknowns_apply(&result->model, (double[UNKNOWN_COUNT]){0});
}

/* Both by itself, and as the pilot uses it: corrected by the instruments. */
static bool predicts_better(struct misfit after, struct misfit before)
{
    return after.position_m * after.heading_rad * after.velocity_mps <
               before.position_m * before.heading_rad * before.velocity_mps &&
           after.corrected_heading_rad * after.corrected_velocity_mps <
               BETTER_SHARE * before.corrected_heading_rad * before.corrected_velocity_mps;
}

void identify(const struct params *present, const struct stretches *stretches,
              struct identification *result)
{
    *result = (struct identification){.model = *present};
    struct least_squares all = {.prior = *present};
    struct least_squares fitted = all;
    choose(stretches, &all);
    split(&all, &fitted, result);
    search_model(&fitted);
    const struct params tested = unknowns_apply(&fitted.prior, fitted.shifts);
    result->present_fit = fit_surroundings(&all, present);
    result->tested_fit = fit_surroundings(&all, &tested);
    result->before = misfit_of(&result->present_fit, result->held_out, result->held_out_count);
    result->after = misfit_of(&result->tested_fit, result->held_out, result->held_out_count);

    /* What was held out may have the only stop, or the only fast run, so it is used in the end. */
    search_model(&all);
    take_model(&all, result);
    result->model.vessel_model_error_m =
        lesser(ceil(result->after.position_m * 10) / 10,
               field_find(params_fields, "vessel.model_error_m")->max);
    result->better = predicts_better(result->after, result->before);
}

bool identify_response(const struct params *present, const struct stretches *stretches,
                       struct helm_response *response, double *max_speed_mps)
{
    struct least_squares fit = {.prior = *present,
                                .moves = {[UNKNOWN_MAX_SPEED] = true,
                                          [UNKNOWN_TURNING_RADIUS] = true,
                                          [UNKNOWN_YAW_TIME] = true}};
    choose(stretches, &fit);
    if (fit.count == 0) {
        return false;
    }
    search_marked(&fit);
    const struct params model = unknowns_apply(present, fit.shifts);
    *response = (struct helm_response){
        log(model.vessel_turning_radius_m / present->vessel_turning_radius_m),
        log(model.vessel_yaw_time_s / present->vessel_yaw_time_s)};
    *max_speed_mps = fit.doubts[UNKNOWN_MAX_SPEED] < SHOWN_SPEED_DOUBT
                         ? model.vessel_max_speed_mps
                         : present->vessel_max_speed_mps;
    return fit.moves[UNKNOWN_TURNING_RADIUS] && fit.moves[UNKNOWN_YAW_TIME];
}
