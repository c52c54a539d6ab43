#include "evaluator/world/lookout.h"

#include "evaluator/world/meeting.h"

/* A skipper acts this long before passing this close, plus a length. */
#define ACTION_TIME_S 120.0
#define COMFORT_M 60.0
#define MAKING_WAY_MPS 0.3

#define HAZARD_MARGIN_M 3.0
#define BOAT_MARGIN_M 15.0
#define FORECAST_STEP_S 1.0
#define FORECAST_RADII 3.0 /* room to turn away and to straighten up */
#define FORECAST_LEAST_S 20.0
#define STOPPING_SHARE 0.7 /* of its deceleration, on which a skipper counts */

/* Departures from the plan, best first. A skipper who need not give way starts at the 0. */
struct departures {
    size_t none;
    size_t count;
    double values[12];
};

static const struct departures from_leg_m = {
    5, 10, {INFINITY, 80, 40, 20, 10, 0, -15, 30, -40, -80}};
static const struct departures from_course_rad = {
    2,
    11,
    {TRAFFIC_ALTERATION_RAD, TRAFFIC_ALTERATION_RAD / 2, 0, M_PI / 12, -M_PI / 12, M_PI / 4,
     -M_PI / 4, M_PI / 2, -M_PI / 2, 3 * M_PI / 4, -3 * M_PI / 4},
};

bool lookout_near_hazard(const struct chart *chart, const struct vessel_truth *vessel,
                         double margin_m)
{
    const double half_m = vessel->length_m / 2;
    const double reach_m = vessel->beam_m / 2 + margin_m;
    if (chart_hazard_distance_m(chart, vessel->position, half_m + reach_m) >= half_m + reach_m) {
        return false;
    }
    const struct vec2 ahead = vec2_polar(vessel->heading_rad, 1);
    const int spans = (int)ceil(vessel->length_m / reach_m);
    for (int index = 0; index <= spans; index++) {
        const double along_m = vessel->length_m * index / spans - half_m;
        if (chart_hazard_distance_m(chart, vec2_along(vessel->position, ahead, along_m), reach_m) <
            reach_m) {
            return true;
        }
    }
    return false;
}

static bool threatens(const struct vessel_truth *vessel, const struct vessel_truth *boat)
{
    const struct meeting_approach approach = meeting_approach(vessel, boat);
    return approach.time_s > 0 && approach.time_s < ACTION_TIME_S &&
           approach.distance_m < COMFORT_M + vessel->length_m;
}

static bool must_give_way(const struct vessel_truth *vessel, const struct vessel_truth *boat)
{
    if (vec2_length(boat->velocity) < MAKING_WAY_MPS) {
        return true;
    }
    const enum meeting_kind kind = meeting_classify(vessel, boat);
    if (kind == MEETING_OVERTAKING || kind == MEETING_OVERTAKEN) {
        return kind == MEETING_OVERTAKING;
    }
    return kind != MEETING_FROM_PORT && vessel->kind == TRAFFIC_POWER; /* rule 18 */
}

/* A vessel goes on giving way for as long as its planned course would be a threat. */
static bool gives_way(const struct skipper *skipper, const struct vessel_truth *vessel,
                      const struct vessel_truth *boat)
{
    struct vessel_truth planned = *vessel;
    planned.velocity = vec2_polar(skipper->planned_course_rad, skipper->planned_speed_mps);
    return threatens(&planned, boat) && (skipper->giving_way || must_give_way(&planned, boat));
}

/* Sails a copy of the vessel, which also has room to stop if it gets to the end. */
static bool stays_afloat(struct skipper skipper, struct vessel_truth vessel, double departure,
                         const struct chart *chart, double time_s)
{
    const double speed_mps = greater(skipper.speed_mps, skipper.planned_speed_mps);
    const double run_m = FORECAST_RADII * traffic_turning_radius_m(vessel.length_m) +
                         square(speed_mps) / (2 * TRAFFIC_ACCELERATION_MPS2) +
                         FORECAST_LEAST_S * speed_mps;
    skipper.departure = departure;
    skipper.speed_limit_mps = INFINITY;
    const double hull_m = (vessel.length_m + vessel.beam_m) / 2 + HAZARD_MARGIN_M;
    double open_m = chart_hazard_distance_m(chart, vessel.position, run_m + hull_m) - hull_m;
    for (int step = 0; open_m < run_m && step * FORECAST_STEP_S * speed_mps < run_m; step++) {
        traffic_navigate(&skipper, &vessel, time_s + step * FORECAST_STEP_S);
        traffic_move(&skipper, &vessel, FORECAST_STEP_S);
        open_m -= speed_mps * FORECAST_STEP_S;
        if (open_m < 0) {
            open_m = chart_hazard_distance_m(chart, vessel.position, 4 * hull_m) - hull_m;
            if (open_m < 0 && lookout_near_hazard(chart, &vessel, HAZARD_MARGIN_M)) {
                return false;
            }
        }
    }
    return true;
}

/* Rule 8(e): the speed from which it can stop short of a boat that it would otherwise hit. */
static double speed_behind_mps(const struct vessel_truth *vessel, const struct vessel_truth *boat)
{
    const struct vec2 ahead = vec2_polar(vessel->heading_rad, 1);
    const struct vec2 offset = vec2_sub(boat->position, vessel->position);
    const double gap_m = vec2_dot(offset, ahead) - vessel->length_m / 2;
    if (gap_m < 0 || fabs(vec2_cross(offset, ahead)) > vessel->beam_m / 2 + BOAT_MARGIN_M / 2) {
        return INFINITY;
    }
    return sqrt(2 * STOPPING_SHARE * TRAFFIC_ACCELERATION_MPS2 * greater(gap_m - BOAT_MARGIN_M, 0));
}

void lookout_keep(struct skipper *skipper, const struct vessel_truth *vessel,
                  const struct vessel_truth *boat, const struct chart *chart, double time_s)
{
    if (time_s < skipper->plan->under_way_s || skipper->planned_speed_mps <= MAKING_WAY_MPS) {
        skipper->departure = 0;
        return;
    }
    const struct departures *departures = traffic_on_leg(skipper) ? &from_leg_m : &from_course_rad;
    skipper->giving_way = gives_way(skipper, vessel, boat);
    size_t choice = skipper->giving_way ? 0 : departures->none;
    /* One that was placed on a hazard has to sail off it. */
    if (chart && chart_hazard_distance_m(chart, vessel->position, 1) > 0) {
        while (choice < departures->count &&
               !stays_afloat(*skipper, *vessel, departures->values[choice], chart, time_s)) {
            choice++;
        }
    }
    if (choice == departures->count) {
        skipper->speed_limit_mps = 0;
        return;
    }
    skipper->departure = departures->values[choice];
    skipper->speed_limit_mps =
        skipper->giving_way && choice > 0 ? speed_behind_mps(vessel, boat) : INFINITY;
}
