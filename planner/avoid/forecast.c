#include "planner/avoid/forecast.h"

#include "planner/avoid/handling.h"
#include "planner/avoid/threats.h"

/* How the boat turns and stops. */
#define CHORD_RAD (65 * DEGREE_RAD)
#define TURN_SPEED_SHARE 0.85
#define KICK_TIGHTENING 0.4 /* of a turn from rest, where thrust far exceeds drag */
#define MOST_SLOWNESS 1.8
#define NO_TURN_RAD (2 * DEGREE_RAD)
#define AT_REST_SHARE 0.15     /* of the cruising speed */
#define DRIFT_COMMITTED_S 25.0 /* to get under way again */

/* What harm is worth. The clearance is narrow beside the forecast's own error, so its loss weighs
 * more than a vessel's. */
#define LAND_WEIGHT 3.0
#define LINGERING_SHARE 0.1
#define EXPOSURE_HARM_PER_S 0.01

#define CHART_SEARCH_M 1000.0

static double clearance_harm(const struct params *params, double clearance_m)
{
    return LAND_WEIGHT * threats_intrusion_harm(clearance_m, params->safety_clearance_m,
                                                params->vessel_length_m / 2);
}

void forecast_open(struct forecast *forecast, const struct situation *situation,
                   const struct caution *caution)
{
    const struct own_state *own = &situation->own;
    forecast->situation = situation;
    forecast->caution = *caution;
    forecast->port_turn_forbidden = false;
    forecast->present_harm = 0;
    const struct params *params = situation->params;
    const double clearance_m =
        waters_clearance_m(&situation->waters, own->position, CHART_SEARCH_M);
    forecast->open_m = clearance_m - params->safety_clearance_m;
    threats_gather(forecast);

    /* At a drift the course over the ground says nothing about where the throttle would take us. */
    const bool under_way = own->speed_mps > 2 * vec2_length(own->current) + 0.3;
    /* Under way only the current is known. At rest the wind has its share, and all of it shows. */
    forecast->drift = fabs(own->speed_mps) < AT_REST_SHARE * params->vessel_cruise_speed_mps
                          ? own->velocity
                          : own->current;
    const double swing_rad = own->turn_rate_radps * params->vessel_yaw_time_s;
    forecast->start = (struct prospect){
        .position = own->position,
        .course_rad = (under_way ? vec2_bearing_rad(own->velocity) : own->heading_rad) + swing_rad,
        .speed_mps = under_way ? vec2_length(own->velocity) : greater(own->speed_mps, 0),
        .margin_harm = clearance_harm(params, clearance_m),
    };
    for (size_t index = 0; index < forecast->threat_count; index++) {
        forecast->start.meetings[index].nearest_squared_m2 = INFINITY;
    }
}

/* One call of forecast_sail. */
struct sailing {
    const struct forecast *forecast;
    struct prospect *prospect;
    double until_s;
    double committed_m; /* what is left of the distance within which the boat cannot stop */
    double sample_m;    /* how often the clearance is weighed there, once it is not kept */
    double overrun_m;   /* how much farther to look, then */
    double worst_harm;
    double last_harm;
};

/* How far a run can go before it loses the clearance. */
static double free_run_m(const struct forecast *forecast, struct vec2 from, struct vec2 direction,
                         double length_m)
{
    const struct situation *situation = forecast->situation;
    const struct vec2 to = vec2_along(from, direction, length_m);
    if (greater(vec2_distance(from, situation->own.position),
                vec2_distance(to, situation->own.position)) < forecast->open_m) {
        return length_m;
    }
    if (forecast->open_m < -situation->params->safety_clearance_m) {
        return length_m; /* by the chart she is ashore already, and the shoreline is the way out */
    }
    return waters_run_m(&situation->waters, from, direction, situation->params->safety_clearance_m,
                        length_m);
}

/* Weighs the clearance along a stretch that the boat is committed to. */
static void weigh_land(struct sailing *sailing, struct vec2 direction, double length_m)
{
    const struct situation *situation = sailing->forecast->situation;
    const struct params *params = situation->params;
    const int samples = (int)ceil(length_m / sailing->sample_m);
    for (int sample = 1; sample <= samples; sample++) {
        const struct vec2 point =
            vec2_along(sailing->prospect->position, direction, length_m * sample / samples);
        const double clearance_m =
            waters_clearance_m(&situation->waters, point, 4 * params->safety_clearance_m);
        sailing->last_harm = clearance_harm(params, clearance_m);
        sailing->worst_harm = greater(sailing->last_harm, sailing->worst_harm);
    }
}

/* One straight run of a manoeuvre, cut short by the time or by land. */
static void run(struct sailing *sailing, struct vec2 direction, double speed_mps, double duration_s)
{
    struct prospect *prospect = sailing->prospect;
    duration_s = lesser(duration_s, sailing->until_s - prospect->time_s);
    if (prospect->barred || duration_s <= 0) {
        return;
    }
    const double length_m = speed_mps * duration_s;
    const double free_m = free_run_m(sailing->forecast, prospect->position, direction, length_m);
    /* Once the clearance will be lost she cannot count on stopping, or a gap that closes would look
     * open at every step. */
    if (free_m < lesser(sailing->committed_m, length_m)) {
        sailing->committed_m += sailing->overrun_m;
        sailing->overrun_m = 0;
    }
    const double committed_m = clamp(sailing->committed_m, 0, length_m);
    if (free_m < committed_m || sailing->last_harm > 0) {
        weigh_land(sailing, direction, committed_m);
    }
    if (greater(free_m, committed_m) < length_m) {
        duration_s = greater(free_m, committed_m) / speed_mps;
        prospect->barred = true;
    }
    sailing->committed_m -= length_m;
    threats_pass(sailing->forecast, prospect, vec2_scale(direction, speed_mps), duration_s);
}

static void drift(struct sailing *sailing, double duration_s)
{
    const struct vec2 velocity = sailing->forecast->drift;
    const double speed_mps = greater(vec2_length(velocity), 1e-6);
    run(sailing, vec2_scale(velocity, 1 / speed_mps), speed_mps, duration_s);
}

/* How long she holds her course before a turn takes hold. At the start that depends on how far the
 * helm must come, or on getting the drive from astern to ahead. */
static double turn_delay_s(const struct forecast *forecast, double time_s, double turn_rad)
{
    const struct params *params = forecast->situation->params;
    if (time_s > 0) {
        return handling_reaction_s(params);
    }
    if (forecast->situation->previous.speed_mps <= 0) {
        return handling_reaction_s(params) + params->throttle_dwell_s + params->throttle_slew_s / 4;
    }
    return handling_shifting_s(params, 1 - copysign(1, turn_rad) * forecast->situation->own.helm);
}

/* The turn, as chords of the turning circle. It needs thrust, so it comes before any slowing. */
static void turn(struct sailing *sailing, struct manoeuvre manoeuvre)
{
    const struct params *params = sailing->forecast->situation->params;
    struct prospect *prospect = sailing->prospect;
    const double turn_rad = angle_wrap(manoeuvre.course_rad - prospect->course_rad);
    if (fabs(turn_rad) < NO_TURN_RAD) {
        prospect->course_rad = manoeuvre.course_rad;
        return;
    }
    const double reaction_s = turn_delay_s(sailing->forecast, prospect->time_s, turn_rad);
    if (prospect->speed_mps > AT_REST_SHARE * params->vessel_cruise_speed_mps) {
        /* With less thrust she answers more slowly, and so in much the same distance. */
        const double slowness = clamp(params->vessel_cruise_speed_mps /
                                          greater(prospect->speed_mps, manoeuvre.speed_mps),
                                      1, MOST_SLOWNESS);
        run(sailing, vec2_polar(prospect->course_rad, 1), prospect->speed_mps,
            slowness * reaction_s);
    } else {
        drift(sailing, reaction_s);
    }

    const int chords = (int)ceil(fabs(turn_rad) / CHORD_RAD);
    const double step_rad = turn_rad / chords;
    const double kick = greater(1 - prospect->speed_mps / manoeuvre.speed_mps, 0);
    const double radius_m = (1 - KICK_TIGHTENING * kick) * handling_steered_radius_m(params);
    const double chord_m = 2 * radius_m * sin(fabs(step_rad) / 2);
    for (int chord = 0; chord < chords && prospect->time_s < sailing->until_s; chord++) {
        const double speed_mps =
            greater(prospect->speed_mps, (prospect->speed_mps + 2 * manoeuvre.speed_mps) / 3);
        const double made_mps =
            speed_mps * (1 - (1 - TURN_SPEED_SHARE) * fabs(step_rad) / CHORD_RAD);
        /* Braking would end the steering, so a turn once begun is carried through. */
        sailing->committed_m = greater(sailing->committed_m, chord_m);
        const double share = lesser((sailing->until_s - prospect->time_s) * made_mps / chord_m, 1);
        run(sailing, vec2_polar(prospect->course_rad + share * step_rad / 2, 1), made_mps,
            chord_m / made_mps);
        prospect->course_rad += share * step_rad;
        prospect->speed_mps = speed_mps;
    }
}

/* The change of speed, as one run at the mean speed that ends where the real boat would be. */
static void settle(struct sailing *sailing, struct vec2 direction, double speed_mps)
{
    struct prospect *prospect = sailing->prospect;
    const double excess_mps = prospect->speed_mps - speed_mps;
    const struct params *params = sailing->forecast->situation->params;
    const double lag_s =
        excess_mps < 0 ? handling_gathering_s(params) : handling_slowing_s(params, speed_mps == 0);
    const double duration_s = lesser(2 * lag_s, sailing->until_s - prospect->time_s);
    if (fabs(excess_mps) < 0.1 * speed_mps || duration_s <= 0) {
        return;
    }
    const double left = duration_s < 2 * lag_s ? exp(-duration_s / lag_s) : 0;
    run(sailing, direction, speed_mps + excess_mps * (1 - left) * lag_s / duration_s, duration_s);
    prospect->speed_mps = speed_mps + excess_mps * left;
}

static void sail_ahead(struct sailing *sailing, struct manoeuvre manoeuvre)
{
    turn(sailing, manoeuvre);
    const struct vec2 direction = vec2_polar(sailing->prospect->course_rad, 1);
    settle(sailing, direction, manoeuvre.speed_mps);
    run(sailing, direction, manoeuvre.speed_mps, INFINITY);
}

/* Takes the way off, and then drifts or backs. */
static void stop_or_back(struct sailing *sailing, struct manoeuvre manoeuvre)
{
    struct prospect *prospect = sailing->prospect;
    settle(sailing, vec2_polar(prospect->course_rad, 1), 0);
    sailing->committed_m =
        greater(sailing->committed_m, vec2_length(sailing->forecast->drift) * DRIFT_COMMITTED_S);
    /* Backing is sailing ahead, stern first, except that the helm does not allow for the current.
     */
    if (manoeuvre.speed_mps < 0) {
        const struct vec2 made = vec2_add(vec2_polar(manoeuvre.course_rad, manoeuvre.speed_mps),
                                          sailing->forecast->situation->own.current);
        const double set_rad = vec2_bearing_rad(made) - manoeuvre.course_rad;
        prospect->course_rad += set_rad;
        sail_ahead(sailing,
                   (struct manoeuvre){vec2_bearing_rad(made), greater(vec2_length(made), 1e-3)});
        prospect->course_rad -= set_rad;
        prospect->speed_mps = 0;
        return;
    }
    drift(sailing, INFINITY);
}

void forecast_sail(const struct forecast *forecast, struct prospect *prospect,
                   struct manoeuvre manoeuvre, double until_s)
{
    const struct params *params = forecast->situation->params;
    const bool first = prospect->time_s == 0;
    const double speed_mps = greater(prospect->speed_mps, fabs(manoeuvre.speed_mps) / 2);
    const double stopping_m =
        speed_mps * (handling_slowing_s(params, true) + (first ? FORECAST_COMMITTED_S : 0));
    struct sailing sailing = {
        .forecast = forecast,
        .prospect = prospect,
        .until_s = until_s,
        .committed_m = stopping_m,
        .overrun_m = manoeuvre.speed_mps > 0 ? 2 * params->safety_clearance_m : 0,
        .sample_m = greater(params->safety_clearance_m / 3, stopping_m / 8),
        .last_harm = prospect->margin_harm,
    };
    prospect->barred = false;
    if (manoeuvre.speed_mps > 0) {
        sail_ahead(&sailing, manoeuvre);
    } else {
        stop_or_back(&sailing, manoeuvre);
    }
    prospect->margin_harm = sailing.last_harm;
    prospect->land_harm = greater(prospect->land_harm, sailing.worst_harm);
    if (prospect->barred) {
        forecast_wait(forecast, prospect, until_s);
    }
}

void forecast_wait(const struct forecast *forecast, struct prospect *prospect, double until_s)
{
    prospect->speed_mps = 0;
    threats_pass(forecast, prospect, (struct vec2){0, 0}, until_s - prospect->time_s);
}

void forecast_make_for(const struct forecast *forecast, struct prospect *prospect,
                       struct vec2 point, double speed_mps, double until_s)
{
    const struct vec2 offset = vec2_sub(point, prospect->position);
    const struct vec2 direction = vec2_scale(offset, 1 / greater(vec2_length(offset), 1e-3));
    /* So far ahead, the turn and the change of speed are worth only the delay that they cause. */
    const double delay_s =
        lesser(2 * handling_reaction_s(forecast->situation->params), until_s - prospect->time_s);
    if (delay_s > 0) {
        threats_pass(forecast, prospect, vec2_polar(prospect->course_rad, prospect->speed_mps),
                     delay_s);
        threats_pass(forecast, prospect, vec2_scale(direction, speed_mps),
                     until_s - prospect->time_s);
        prospect->course_rad = vec2_bearing_rad(direction);
        prospect->speed_mps = speed_mps;
    }
}

double forecast_harm(const struct forecast *forecast, const struct prospect *prospect)
{
    /* What she has already lost of a margin is no fault of this manoeuvre, but staying there is. */
    double harm = greater(prospect->land_harm - forecast->start.margin_harm, 0) +
                  LINGERING_SHARE * prospect->margin_harm +
                  EXPOSURE_HARM_PER_S * prospect->exposure;
    for (size_t index = 0; index < forecast->threat_count; index++) {
        harm += prospect->meetings[index].harm;
    }
    return harm;
}
