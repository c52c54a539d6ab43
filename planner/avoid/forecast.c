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
#define WINDBLOWN_SHARE 0.05   /* of the cruising speed: the most way that wind alone gives her */
#define DRIVEN_SHARE 0.5       /* at this speed, nothing of the wind's share can be told */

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

/* A stopped boat goes with the current, and the little way that she keeps is the wind's. Any more
 * is her own and will die: taken for drift, it would call for the thrust that keeps it up. */
static struct vec2 drift_of(const struct vessel *vessel, const struct own_state *own)
{
    const double cruise_mps = vessel->cruise_mps;
    const double most_mps = WINDBLOWN_SHARE * cruise_mps;
    const double belief = 1 - fabs(own->speed_mps) / (DRIVEN_SHARE * cruise_mps);
    return belief > 0 ? vec2_along(own->current, vec2_polar(own->heading_rad, 1),
                                   belief * clamp(own->speed_mps, -most_mps, most_mps))
                      : own->current;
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
    const struct vessel *vessel = situation->vessel;
    const double clearance_m =
        waters_clearance_m(&situation->waters, own->position, CHART_SEARCH_M);
    forecast->open_m = clearance_m - params->safety_clearance_m;
    threats_gather(forecast);

    forecast->drift = drift_of(vessel, own);
    forecast->start = (struct prospect){
        .position = own->position,
        .heading_rad = own->heading_rad + own->turn_rate_radps * vessel->yaw_s,
        .speed_mps = greater(own->speed_mps, 0),
        .helm = own->helm,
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
static void run(struct sailing *sailing, struct vec2 velocity, double duration_s)
{
    struct prospect *prospect = sailing->prospect;
    duration_s = lesser(duration_s, sailing->until_s - prospect->time_s);
    if (prospect->barred || duration_s <= 0) {
        return;
    }
    const double speed_mps = greater(vec2_length(velocity), 1e-6);
    const struct vec2 direction = vec2_scale(velocity, 1 / speed_mps);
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
    threats_pass(sailing->forecast, prospect, velocity, duration_s);
}

static void run_through_water(struct sailing *sailing, struct vec2 ahead, double speed_mps,
                              double duration_s)
{
    run(sailing, vec2_along(sailing->forecast->situation->own.current, ahead, speed_mps),
        duration_s);
}

static struct vec2 over_ground(const struct forecast *forecast, const struct prospect *prospect)
{
    return vec2_add(forecast->situation->own.current,
                    vec2_polar(prospect->heading_rad, prospect->speed_mps));
}

/* Holds her heading until a turn takes hold. That depends on how far the helm must come or, at the
 * start, on getting the drive from astern to ahead. Returns how long it is. */
static double await_turn(struct sailing *sailing, double side, double speed_mps)
{
    const struct forecast *forecast = sailing->forecast;
    const struct vessel *vessel = forecast->situation->vessel;
    const struct prospect *prospect = sailing->prospect;
    double delay_s = handling_shifting_s(vessel, 1 - side * prospect->helm);
    if (prospect->time_s == 0 && forecast->situation->previous.speed_mps <= 0) {
        delay_s = vessel->limits.reaction_s + vessel->limits.reversing_s;
    }
    /* With less thrust she answers more slowly, and so in much the same distance. */
    if (prospect->speed_mps > AT_REST_SHARE * vessel->cruise_mps) {
        delay_s *=
            clamp(vessel->cruise_mps / greater(prospect->speed_mps, speed_mps), 1, MOST_SLOWNESS);
    }
    run(sailing, prospect->speed_mps > 0 ? over_ground(forecast, prospect) : forecast->drift,
        delay_s);
    return delay_s;
}

/* Sails a turn as chords of its circle. Returns how much of it there was no time for. */
static double sail_chords(struct sailing *sailing, double turn_rad, double radius_m,
                          double wanted_mps)
{
    struct prospect *prospect = sailing->prospect;
    const int chords = (int)ceil(fabs(turn_rad) / CHORD_RAD);
    const double step_rad = turn_rad / chords;
    const double chord_m = 2 * radius_m * sin(fabs(step_rad) / 2);
    for (int chord = 0; chord < chords && prospect->time_s < sailing->until_s; chord++) {
        const double speed_mps =
            greater(prospect->speed_mps, (prospect->speed_mps + 2 * wanted_mps) / 3);
        const double made_mps =
            speed_mps * (1 - (1 - TURN_SPEED_SHARE) * fabs(step_rad) / CHORD_RAD);
        /* Braking would end the steering, so a turn once begun is carried through. */
        sailing->committed_m = greater(sailing->committed_m, chord_m);
        const double share = lesser((sailing->until_s - prospect->time_s) * made_mps / chord_m, 1);
        run_through_water(sailing, vec2_polar(prospect->heading_rad + share * step_rad / 2, 1),
                          made_mps, chord_m / made_mps);
        prospect->heading_rad += share * step_rad;
        prospect->speed_mps = speed_mps;
        turn_rad -= share * step_rad;
    }
    return turn_rad;
}

/* The turn needs thrust, so it comes before any slowing. One that the time cuts short leaves her
 * swinging, with the helm over, which the next manoeuvre must undo. */
static void turn(struct sailing *sailing, struct manoeuvre steered)
{
    const struct vessel *vessel = sailing->forecast->situation->vessel;
    struct prospect *prospect = sailing->prospect;
    const double turn_rad = angle_wrap(steered.course_rad - prospect->heading_rad);
    if (fabs(turn_rad) < NO_TURN_RAD) {
        prospect->heading_rad = steered.course_rad;
        prospect->helm = 0;
        return;
    }
    const double side = copysign(1, turn_rad);
    const double allowed_s = sailing->until_s - prospect->time_s;
    const double kick = greater(1 - prospect->speed_mps / steered.speed_mps, 0);
    const double radius_m =
        (1 - KICK_TIGHTENING * kick) *
        vessel_turn_radius_m(vessel, greater(prospect->speed_mps, steered.speed_mps));
    const double delay_s = await_turn(sailing, side, steered.speed_mps);
    const double left_rad = fabs(sail_chords(sailing, turn_rad, radius_m, steered.speed_mps));
    const double swing_s = vessel->yaw_s;
    const double swing_rad =
        clamp(allowed_s - delay_s + swing_s, 0, swing_s) * prospect->speed_mps / radius_m;
    prospect->heading_rad += side * lesser(swing_rad, left_rad);
    prospect->helm = left_rad > swing_rad + NO_TURN_RAD
                         ? slew(prospect->helm, side, allowed_s * vessel->helm_per_s)
                         : 0;
}

/* The change of speed, as one run at the mean speed that ends where the real boat would be. */
static void settle(struct sailing *sailing, struct vec2 ahead, double speed_mps)
{
    struct prospect *prospect = sailing->prospect;
    const double excess_mps = prospect->speed_mps - speed_mps;
    const struct vessel *vessel = sailing->forecast->situation->vessel;
    const double lag_s =
        excess_mps < 0 ? vessel->limits.gathering_s : handling_slowing_s(vessel, speed_mps == 0);
    const double duration_s = lesser(2 * lag_s, sailing->until_s - prospect->time_s);
    if (fabs(excess_mps) <= 0.1 * speed_mps || duration_s <= 0) {
        return;
    }
    const double left = duration_s < 2 * lag_s ? exp(-duration_s / lag_s) : 0;
    run_through_water(sailing, ahead, speed_mps + excess_mps * (1 - left) * lag_s / duration_s,
                      duration_s);
    prospect->speed_mps = speed_mps + excess_mps * left;
}

/* `steered` is a heading, and a speed through the water. */
static void sail_ahead(struct sailing *sailing, struct manoeuvre steered)
{
    turn(sailing, steered);
    const struct vec2 ahead = vec2_polar(sailing->prospect->heading_rad, 1);
    settle(sailing, ahead, steered.speed_mps);
    run_through_water(sailing, ahead, steered.speed_mps, INFINITY);
}

static double drifting_m(const struct forecast *forecast)
{
    return vec2_length(forecast->drift) * DRIFT_COMMITTED_S;
}

/* Nothing can cut a stop short, nor the drift that follows until she is under way again. */
static void stop(struct sailing *sailing)
{
    const struct vec2 ahead = vec2_polar(sailing->prospect->heading_rad, 1);
    sailing->committed_m = INFINITY;
    settle(sailing, ahead, 0);
    weigh_land(sailing, ahead, handling_room_ahead_m(sailing->forecast->situation->vessel));
    sailing->committed_m = drifting_m(sailing->forecast);
    run(sailing, sailing->forecast->drift, INFINITY);
    sailing->prospect->helm = 0;
}

/* The drive takes the way off at a steady rate, and then she sails ahead, stern first. */
static void back(struct sailing *sailing, struct manoeuvre manoeuvre)
{
    const struct vessel *vessel = sailing->forecast->situation->vessel;
    struct prospect *prospect = sailing->prospect;
    const double committed_m = greater(sailing->committed_m, drifting_m(sailing->forecast));
    sailing->committed_m = INFINITY;
    run_through_water(sailing, vec2_polar(prospect->heading_rad, 1), prospect->speed_mps / 2,
                      2 * handling_slowing_s(vessel, true) * prospect->speed_mps /
                          vessel->cruise_mps);
    sailing->committed_m = committed_m;
    prospect->speed_mps = prospect->helm = 0;
    prospect->heading_rad += M_PI;
    const double course_rad =
        vessel->limits.steers_astern ? manoeuvre.course_rad + M_PI : prospect->heading_rad;
    sail_ahead(sailing, (struct manoeuvre){course_rad, -manoeuvre.speed_mps});
    prospect->heading_rad += M_PI;
    prospect->speed_mps = prospect->helm = 0;
}

void forecast_sail(const struct forecast *forecast, struct prospect *prospect,
                   struct manoeuvre manoeuvre, double until_s)
{
    const struct params *params = forecast->situation->params;
    const struct vessel *vessel = forecast->situation->vessel;
    const bool first = prospect->time_s == 0;
    const struct vec2 current = forecast->situation->own.current;
    const double speed_mps =
        greater(vec2_length(over_ground(forecast, prospect)), fabs(manoeuvre.speed_mps) / 2);
    const double stopping_m =
        speed_mps * (handling_slowing_s(vessel, true) + (first ? FORECAST_COMMITTED_S : 0));
    struct sailing sailing = {
        .forecast = forecast,
        .prospect = prospect,
        .until_s = until_s,
        .committed_m = stopping_m + handling_room_ahead_m(vessel),
        .overrun_m = manoeuvre.speed_mps > 0 ? 2 * params->safety_clearance_m : 0,
        .sample_m = greater(params->safety_clearance_m / 3, stopping_m / 8),
        .last_harm = prospect->margin_harm,
    };
    prospect->barred = false;
    if (manoeuvre.speed_mps > 0) {
        sail_ahead(&sailing, handling_through_water(vessel, manoeuvre, current));
    } else if (manoeuvre.speed_mps < 0) {
        back(&sailing, manoeuvre);
    } else {
        stop(&sailing);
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
        lesser(2 * forecast->situation->vessel->limits.reaction_s, until_s - prospect->time_s);
    if (delay_s > 0) {
        threats_pass(forecast, prospect, over_ground(forecast, prospect), delay_s);
        threats_pass(forecast, prospect, vec2_scale(direction, speed_mps),
                     until_s - prospect->time_s);
        const struct vec2 steered =
            vec2_sub(vec2_scale(direction, speed_mps), forecast->situation->own.current);
        prospect->heading_rad = vec2_bearing_rad(steered);
        prospect->speed_mps = vec2_length(steered);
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
