#include "evaluator/sim/passing.h"

/* Half of any length over this adds to the passing distance. The judge does not ask
 * params_passing_m, so that a mistake there would show. */
#define FREE_LENGTH_M 20.0

#define SWEEP_STEP_M 0.02 /* no overlap deeper than half of this is missed */
#define APPEARANCE_M 50.0 /* nothing sails so far in a step: a recorded vessel has come or gone */

/* Two steps at the greatest closing speed there can be. */
#define ATTENTION_MARGIN_M (4 * SCENARIO_MAX_SPEED_MPS * WORLD_STEP_S)

struct passing passing_start(const struct vessel_truth *vessel, const struct silhouette *boat,
                             const struct params *params)
{
    const struct silhouette hull = silhouette_of(vessel);
    const double passing_m =
        params->safety_passing_distance_m + greater(0, vessel->length_m - FREE_LENGTH_M) / 2;
    return (struct passing){
        .passing_m = passing_m,
        .clearance_m = params->safety_clearance_m,
        .hull = hull,
        .heading_rad = vessel->heading_rad,
        .radii_m = silhouette_radius_m(&hull) + silhouette_radius_m(boat),
        .attention_m = INFINITY,
        .closest = {.distance_m = INFINITY, .required_m = passing_m},
    };
}

static double least_gap_m(const struct passing *passing, const struct silhouette *before,
                          const struct boat_sweep *boat)
{
    double gap_m = silhouette_gap_m(&boat->to, &passing->hull);
    const double travel_m =
        silhouette_travel_m(&boat->from, &boat->to) + silhouette_travel_m(before, &passing->hull);
    const int parts =
        gap_m < travel_m && !passing->touching ? (int)(travel_m / SWEEP_STEP_M) + 1 : 0;
    for (int part = 0; part < parts; part++) {
        const double fraction = (double)part / parts;
        const struct silhouette ours = silhouette_between(&boat->from, &boat->to, fraction);
        const struct silhouette theirs = silhouette_between(before, &passing->hull, fraction);
        gap_m = lesser(gap_m, silhouette_gap_m(&ours, &theirs));
    }
    return gap_m;
}

static void note_gap(struct passing *passing, double gap_m, struct outcome *outcome)
{
    const bool touching = gap_m <= (passing->touching ? PASSING_PARTED_M : 0);
    if (touching && !passing->touching) {
        passing->contacts++;
        outcome->contacts++;
    }
    passing->touching = touching;
    outcome->min_gap_m = lesser(outcome->min_gap_m, gap_m);
}

/* Returns the least distance between the centres during the step. */
static double note_distance(struct passing *passing, const struct silhouette *before,
                            const struct boat_sweep *boat, struct outcome *outcome)
{
    const struct vec2 from = vec2_sub(before->centre, boat->from.centre);
    const struct vec2 to = vec2_sub(passing->hull.centre, boat->to.centre);
    const double fraction = vec2_segment_fraction((struct vec2){0}, from, to);
    const struct vec2 offset = vec2_along(from, vec2_sub(to, from), fraction);
    const double centres_m = vec2_length(offset);
    const struct vec2 place =
        vec2_along(boat->from.centre, vec2_sub(boat->to.centre, boat->from.centre), fraction);
    const struct closest_pass pass = {
        .distance_m = passing->at_rest ? silhouette_distance_m(&passing->hull, place) : centres_m,
        .required_m = passing->at_rest ? passing->clearance_m : passing->passing_m,
        .time_s = boat->time_s - (1 - fraction) * WORLD_STEP_S,
        .boat = place,
        .vessel = vec2_add(place, offset),
        .at_rest = passing->at_rest,
    };
    if (pass.distance_m * passing->closest.required_m <
        passing->closest.distance_m * pass.required_m) {
        passing->closest = pass;
        outcome->passing_ratio = lesser(outcome->passing_ratio, pass.distance_m / pass.required_m);
    }
    outcome->min_distance_m = lesser(outcome->min_distance_m, centres_m);
    return centres_m;
}

static void attend(struct passing *passing, struct silhouette before, const struct boat_sweep *boat,
                   struct outcome *outcome)
{
    const struct vec2 moved = vec2_sub(passing->hull.centre, before.centre);
    if (vec2_dot(moved, moved) > square(APPEARANCE_M)) {
        before = passing->hull;
    }
    const double gap_matters_m = passing->radii_m + greater(outcome->min_gap_m, PASSING_PARTED_M);
    const bool near = note_distance(passing, &before, boat, outcome) < gap_matters_m;
    note_gap(passing, near ? least_gap_m(passing, &before, boat) : INFINITY, outcome);
    const double ratio = passing->closest.distance_m / passing->closest.required_m;
    const double pass_matters_m = passing->at_rest ? ratio * passing->clearance_m + passing->radii_m
                                                   : ratio * passing->passing_m;
    passing->attention_m = ATTENTION_MARGIN_M +
                           greater(greater(pass_matters_m, gap_matters_m), outcome->min_distance_m);
}

void passing_watch(struct passing *passings, const struct vessel_truth *vessels, size_t count,
                   const struct boat_sweep *boat, struct outcome *outcome)
{
    for (size_t index = 0; index < count; index++) {
        struct passing *passing = &passings[index];
        const struct vessel_truth *vessel = &vessels[index];
        const struct silhouette before = passing->hull;
        passing->hull.centre = vessel->position;
        if (vessel->heading_rad != passing->heading_rad) {
            passing->heading_rad = vessel->heading_rad;
            passing->hull.ahead = vec2_polar(vessel->heading_rad, 1);
        }
        const bool at_rest = passing_at_rest(vessel);
        const struct vec2 offset = vec2_sub(vessel->position, boat->to.centre);
        if (vec2_dot(offset, offset) < square(passing->attention_m) || passing->touching ||
            at_rest != passing->at_rest) {
            passing->at_rest = at_rest;
            attend(passing, before, boat, outcome);
        }
    }
}
