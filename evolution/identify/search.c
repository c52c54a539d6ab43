#include "evolution/identify/search.h"

#include <string.h>

/* An unknown is shown if the log leaves less than this share of its doubt, or moves it by this many
 * times what is left. */
#define SHOWN_DOUBT 0.6
#define SHOWN_SHIFT 2.0

/* The ends of the throttle's travel say something only if the boat was there for a while. */
#define LEAST_TIME_S 8.0
#define HIGH_THROTTLE 0.8
#define HIGH_SPEED_SHARE 0.75 /* of the top speed */
#define LOW_THROTTLE 0.12     /* past the dead band */
#define NEUTRAL_THROTTLE 0.001

/* What a further unknown must gain, in the cost's units, to be believed. */
#define CLEAR_GAIN 8.0
/* A top speed that was never approached is left alone unless it is this far out, as a logarithm. */
#define WRONG_TOP_SPEED 0.1
#define WRONG_TOP_GAIN 15.0

/* Froude numbers on the length: of the least and the usual top speed of a planing boat, and of its
 * hump. */
#define PLANING_FROUDE 0.8
#define FULL_PLANING_FROUDE 1.7
#define HUMP_FROUDE 0.62
#define FIRST_HUMP_DRAG 0.2

#define SLOWER_HELM 2.5 /* times the present */

#define FIRST_IDLE_SHARE 0.3  /* of the cruising speed */
#define LEAST_IDLE_SHARE 0.12 /* less is only a bend in the thrust curve */
#define DEAD_BAND_STEP 0.005
#define DEAD_BAND_STEPS 40
#define DEAD_BAND_TOLERANCE 2.0 /* of the cost */
#define WIDEST_DEAD_BAND_DOUBT 0.05

struct coverage {
    double high_s;
    double low_s;
    double wind_s;
};

static bool is_twin(const struct params *params)
{
    return strcmp(params->vessel_propulsion, "twin") == 0;
}

static double wave_mps(const struct params *params)
{
    return sqrt(GRAVITY_MPS2 * params->vessel_length_m);
}

static bool may_plane(const struct params *params)
{
    return params->vessel_max_speed_mps > PLANING_FROUDE * wave_mps(params) && !is_twin(params);
}

static struct coverage find_coverage(const struct least_squares *fit)
{
    /* A boat may need most of its throttle for the hump, and still be far from its top speed. */
    const double fast_mps =
        may_plane(&fit->prior) * HIGH_SPEED_SHARE * fit->prior.vessel_max_speed_mps;
    struct coverage coverage = {0};
    for (size_t index = 0; index < fit->count; index++) {
        const struct stretch *stretch = fit->stretches[index];
        for (const struct sample *sample = stretch->samples;
             sample < stretch->samples + stretch->count; sample++) {
            const double lever =
                fabs(fabs(sample->throttle) - is_twin(&fit->prior) * fabs(sample->steering));
            const bool low =
                lever > NEUTRAL_THROTTLE && lever < fit->prior.vessel_dead_band + LOW_THROTTLE;
            coverage.high_s += sample->step_s * (sample->throttle > HIGH_THROTTLE &&
                                                 vec2_length(sample->velocity) > fast_mps);
            coverage.low_s += sample->step_s * low;
            coverage.wind_s += sample->step_s * sample->has_wind;
        }
    }
    return coverage;
}

static void set_value(struct least_squares *fit, enum unknown unknown, double value)
{
    fit->shifts[unknown] =
        unknown_bound(unknown, &fit->prior, unknown_shift_to(unknown, &fit->prior, value));
}

static struct params model_of(const struct least_squares *fit)
{
    return unknowns_apply(&fit->prior, fit->shifts);
}

/* Without the hump, the other unknowns of speed have bent themselves to its shape. */
static struct least_squares fit_hump(const struct least_squares *fit, double top_mps)
{
    struct least_squares trial = *fit;
    trial.prior.vessel_hump_speed_mps = HUMP_FROUDE * wave_mps(&fit->prior);
    trial.moves[UNKNOWN_HUMP_DRAG] = trial.moves[UNKNOWN_HUMP_SPEED] = true;
    trial.moves[UNKNOWN_MAX_SPEED] |= top_mps != fit->prior.vessel_max_speed_mps;
    trial.shifts[UNKNOWN_SURGE_TIME] = trial.shifts[UNKNOWN_THRUST_EXPONENT] = 0;
    trial.shifts[UNKNOWN_QUADRATIC_DRAG] = 0;
    set_value(&trial, UNKNOWN_HUMP_DRAG, FIRST_HUMP_DRAG);
    set_value(&trial, UNKNOWN_MAX_SPEED, top_mps);
    least_squares_solve(&trial);
    return trial;
}

/* A top speed that leaves no room to plane beyond the hump may be a guess from the length. */
static void try_hump(struct least_squares *fit)
{
    if (fit->prior.vessel_hump_drag > 0 || !may_plane(&fit->prior)) {
        return;
    }
    const double top_mps = fit->prior.vessel_max_speed_mps;
    const double planing_mps = FULL_PLANING_FROUDE * wave_mps(&fit->prior);
    struct least_squares trial = fit_hump(fit, top_mps);
    if (top_mps < HIGH_SPEED_SHARE * planing_mps) {
        const struct least_squares faster = fit_hump(fit, planing_mps);
        trial = faster.cost < trial.cost - WRONG_TOP_GAIN ? faster : trial;
    }
    if (trial.cost < fit->cost - CLEAR_GAIN) {
        *fit = trial;
    }
}

/* While the model's steering keeps up with every command, no slope leads to a slower one. */
static void try_slower_helm(struct least_squares *fit)
{
    if (fit->doubts[UNKNOWN_HELM_TIME] < SHOWN_DOUBT) {
        return;
    }
    struct least_squares trial = *fit;
    set_value(&trial, UNKNOWN_HELM_TIME, SLOWER_HELM * fit->prior.vessel_helm_time_s);
    least_squares_solve(&trial);
    if (trial.cost < fit->cost - CLEAR_GAIN) {
        *fit = trial;
    }
}

static void try_top_speed(struct least_squares *fit)
{
    struct least_squares trial = *fit;
    trial.moves[UNKNOWN_MAX_SPEED] = true;
    least_squares_solve(&trial);
    const double change =
        log(model_of(&trial).vessel_max_speed_mps / fit->prior.vessel_max_speed_mps);
    if (trial.cost < fit->cost - WRONG_TOP_GAIN && fabs(change) > WRONG_TOP_SPEED) {
        *fit = trial;
    }
}

/* Moves the throttle at which the gear engages, and leaves the thrust above it as it was. */
static struct least_squares with_dead_band(const struct least_squares *fit, double dead_band)
{
    struct vessel vessel = least_squares_vessel(fit);
    struct engine *engine = &vessel.engine;
    engine->idle_share =
        greater(1 - (1 - engine->idle_share) * (1 - dead_band) / (1 - engine->dead_band), 0);
    engine->dead_band = dead_band;
    struct least_squares moved = *fit;
    set_value(&moved, UNKNOWN_DEAD_BAND, dead_band);
    set_value(&moved, UNKNOWN_IDLE_SPEED, vessel_speed_for(&vessel, dead_band + NEUTRAL_THROTTLE));
    return moved;
}

/* A gearbox engages all at once, so no slope leads to its dead band. This takes the widest that the
 * log allows: with one that is too narrow, the pilot would ask for a gear and not get it. Returns
 * how much narrower it could be. */
static double scan_dead_band(struct least_squares *fit)
{
    double costs[DEAD_BAND_STEPS + 1];
    double least = INFINITY;
    for (int step = 0; step <= DEAD_BAND_STEPS; step++) {
        const struct least_squares trial = with_dead_band(fit, step * DEAD_BAND_STEP);
        costs[step] = least_squares_cost(&trial);
        least = lesser(costs[step], least);
    }
    double narrowest = INFINITY;
    double widest = 0;
    for (int step = 0; step <= DEAD_BAND_STEPS; step++) {
        if (costs[step] < least + DEAD_BAND_TOLERANCE) {
            widest = step * DEAD_BAND_STEP;
            narrowest = lesser(narrowest, widest);
        }
    }
    *fit = with_dead_band(fit, widest + DEAD_BAND_STEP); /* the truth may lie between two steps */
    return widest - narrowest;
}

/* Fits the bottom of the throttle's travel as that of a gearbox. False if the log does not show
 * where the gear engages. */
static bool fit_gearbox(struct least_squares *fit)
{
    fit->moves[UNKNOWN_IDLE_SPEED] = fit->moves[UNKNOWN_SHIFT_TIME] = true;
    fit->moves[UNKNOWN_DEAD_BAND] = false;
    scan_dead_band(fit);
    least_squares_solve(fit);
    const bool shown = scan_dead_band(fit) <= WIDEST_DEAD_BAND_DOUBT;
    least_squares_solve(fit);
    return shown;
}

/* Returns whether it has scanned its way to a dead band. */
static bool fit_low_throttle(struct least_squares *fit)
{
    const double cruise_mps = fit->prior.vessel_cruise_speed_mps;
    const bool known_gearbox = fit->prior.vessel_idle_speed_mps > 0;
    struct least_squares geared = *fit;
    if (!known_gearbox) {
        geared.prior.vessel_idle_speed_mps = FIRST_IDLE_SHARE * cruise_mps;
        fit->moves[UNKNOWN_DEAD_BAND] = true;
        least_squares_solve(fit);
    }
    if (is_twin(&fit->prior)) {
        return false;
    }
    /* An owner's idle speed gives way only to a log that shows where the gear engages. */
    const bool engages = fit_gearbox(&geared);
    const bool believed = model_of(&geared).vessel_idle_speed_mps > LEAST_IDLE_SHARE * cruise_mps &&
                          (known_gearbox ? engages : geared.cost < fit->cost - CLEAR_GAIN);
    if (believed) {
        *fit = geared;
    }
    return believed;
}

/* Holds those that the log does not show. Returns whether any of them had moved. */
static bool hold_unshown(struct least_squares *fit)
{
    bool moved = false;
    for (enum unknown unknown = 0; unknown < UNKNOWN_COUNT; unknown++) {
        const double doubt = fit->doubts[unknown];
        if (fit->moves[unknown] && doubt > SHOWN_DOUBT &&
            fabs(fit->shifts[unknown]) < SHOWN_SHIFT * doubt) {
            moved |= fit->shifts[unknown] != 0;
            fit->moves[unknown] = false;
            fit->shifts[unknown] = 0;
        }
    }
    return moved;
}

/* The pilot will not know the helm's drag, so the steering is fitted again without it. The speeds
 * on a straight course stay. */
static void fit_without_helm_drag(struct least_squares *fit)
{
    static const enum unknown of_speed[] = {
        UNKNOWN_MAX_SPEED, UNKNOWN_IDLE_SPEED,     UNKNOWN_SURGE_TIME, UNKNOWN_THRUST_EXPONENT,
        UNKNOWN_DEAD_BAND, UNKNOWN_QUADRATIC_DRAG, UNKNOWN_HUMP_DRAG,  UNKNOWN_HUMP_SPEED};
    struct least_squares plain = *fit;
    plain.helm_drag_moves = false;
    for (size_t tide = 0; tide < plain.count; tide++) {
        plain.surroundings[tide].of[SURROUNDING_HELM_DRAG] = 0;
    }
    for (size_t index = 0; index < COUNT_OF(of_speed); index++) {
        plain.moves[of_speed[index]] = false;
    }
    least_squares_solve(&plain);
    memcpy(fit->shifts, plain.shifts, sizeof fit->shifts);
}

void search_marked(struct least_squares *fit)
{
    least_squares_solve(fit);
    if (hold_unshown(fit)) {
        least_squares_solve(fit);
    }
}

void search_model(struct least_squares *fit)
{
    const struct coverage coverage = find_coverage(fit);
    for (enum unknown unknown = 0; unknown < UNKNOWN_COUNT; unknown++) {
        fit->moves[unknown] = true;
    }
    fit->moves[UNKNOWN_MAX_SPEED] = coverage.high_s > LEAST_TIME_S;
    fit->moves[UNKNOWN_WINDAGE] = coverage.wind_s > LEAST_TIME_S;
    fit->moves[UNKNOWN_IDLE_SPEED] = fit->moves[UNKNOWN_DEAD_BAND] = false;
    fit->moves[UNKNOWN_SHIFT_TIME] = fit->prior.vessel_idle_speed_mps > 0;
    fit->moves[UNKNOWN_HUMP_DRAG] = fit->moves[UNKNOWN_HUMP_SPEED] =
        fit->prior.vessel_hump_drag > 0;
    fit->helm_drag_moves = true;
    least_squares_solve(fit);
    try_hump(fit);
    try_slower_helm(fit);
    const bool scanned = coverage.low_s > LEAST_TIME_S && fit_low_throttle(fit);
    if (!fit->moves[UNKNOWN_MAX_SPEED]) {
        try_top_speed(fit);
    }
    if (hold_unshown(fit)) {
        least_squares_solve(fit);
    }
    fit_without_helm_drag(fit);
    fit->moves[UNKNOWN_DEAD_BAND] |= scanned;
}
