/* Every cost here is in seconds of delay, so that the weights can be read against each other. */
#include "planner/avoid/avoider.h"

#include "planner/avoid/encounter.h"
#include "planner/avoid/forecast.h"

#define HARM_S 300.0  /* for a unit of the forecast's harm */
#define CUT_OFF_S 8.0 /* for ending a departure with land across the way back */

/* For changes of mind. */
#define SWING_S_PER_RAD 2.0
#define SPEED_CHANGE_S 2.0
#define NEW_ORDER_S 1.0
#define CHANGE_OF_SIDE_S 3.0
#define SIDE_RAD 0.1

/* When to act, besides the time that it takes to step so many passing distances aside. */
#define EARLY_ACTION_S 150.0
#define LAST_MOMENT_S 25.0
#define SIDESTEP_PASSING_DISTANCES 1.5
#define PLAIN_ALTERATION_RAD (22 * DEGREE_RAD)
#define ROOM_ONCE_AVOIDING 2.0

/* Plans run past the horizon, or putting a meeting off would pass for avoiding it. */
#define PLAN_HORIZONS 1.3
#define PAST_GOAL_S 40.0
#define REJOIN_M 600.0

/* Starboard comes first, so that it wins a tie. */
static const double alterations_deg[] = {0,  7,   -7, 15,  -15, 25,  -25, 35,   -35,
                                         50, -50, 70, -70, 95,  -95, 130, -130, 180};
static const double speed_shares[] = {1, 0.65, 0.35};
static const double holds_s[] = {10, 25, 55, 110};

/* What is asked of a plan, which depends on the sea room. */
struct manners {
    struct caution caution;
    double steadiness; /* multiplies the costs of a change of mind */
    double slowing;    /* multiplies the time lost by going slow */
    double sharp_s;    /* for an alteration, by the square of its radians */
    double timid_s;    /* for one too small to be seen from the other vessel (rule 8) */
    double port_s;     /* for one to port, even where the rules allow it */
    double wrong_turn_s;
    double wrong_side_s;
};

struct rollout_search {
    struct forecast forecast;
    struct manners manners;
    bool giving_way;
    double end_s; /* of the forecast */
    struct manoeuvre best;
    double best_cost_s;
};

static struct manners choose_manners(const struct situation *situation, bool avoiding)
{
    const struct manners with_sea_room = {
        .caution = {.horizon_s = 240,
                    .patience_s = 120,
                    .doubts = 1.5,
                    .comfort = 0.45,
                    .comfort_harm = 0.15},
        .steadiness = 4,
        .slowing = 1.5,
        .sharp_s = 15,
        .timid_s = 15,
        .port_s = 10,
        .wrong_turn_s = 400,
        .wrong_side_s = 150,
    };
    const struct manners in_a_crowd = {
        .caution = {.horizon_s = 110,
                    .patience_s = 35,
                    .doubts = 1.3,
                    .comfort = 0.4,
                    .comfort_harm = 0.01},
        .steadiness = 1,
        .slowing = 1,
        .sharp_s = 1,
        .wrong_turn_s = 1.5,
        .wrong_side_s = 2,
    };
    struct manners manners = situation->crowded ? in_a_crowd : with_sea_room;
    /* In a channel the rules still bind, but there is no room to be had by acting early. */
    if (situation->confined && !situation->crowded) {
        manners.caution = in_a_crowd.caution;
        manners.timid_s = 0;
    }
    /* More room is asked once avoiding than it took to begin, so one action does the whole job. */
    manners.caution.comfort *= avoiding ? ROOM_ONCE_AVOIDING : 1;
    manners.caution.comfort_harm *= situation->params->avoid_comfort_weight;
    manners.steadiness *= situation->params->avoid_steadiness_weight;
    return manners;
}

/* Whether it is too soon to act for a vessel that is on a collision course: we stand on for as long
 * as there is still time to get clear by our action alone (rule 17). */
static bool is_too_soon(const struct situation *situation, const struct threat *threat)
{
    const struct target *target = threat->target;
    const struct guidance *guidance = &situation->guidance;
    const struct vec2 velocity =
        vec2_polar(guidance->wanted.course_rad, guidance->wanted.speed_mps);
    const double time_s = encounter_time_to_range_s(
        vec2_sub(target->position, situation->own.position), vec2_sub(target->velocity, velocity),
        threat->most_m + threat->comfort_m);
    const double sidestep_s =
        SIDESTEP_PASSING_DISTANCES * target->passing_m / guidance->top_speed_mps;
    const double action_s =
        encounter_is_ours_to_avoid(target->encounter) ? EARLY_ACTION_S : LAST_MOMENT_S;
    return time_s > (encounter_can_judge(target) ? action_s : 0) + sidestep_s;
}

static bool is_time_to_act(const struct forecast *forecast)
{
    for (size_t index = 0; index < forecast->threat_count; index++) {
        if (!is_too_soon(forecast->situation, &forecast->threats[index])) {
            return true;
        }
    }
    return false;
}

static double change_s(const struct guidance *guidance, struct manoeuvre from, struct manoeuvre to)
{
    const bool has_way = from.speed_mps > 0 && to.speed_mps > 0;
    return SWING_S_PER_RAD * (has_way ? fabs(angle_wrap(to.course_rad - from.course_rad)) : 0) +
           SPEED_CHANGE_S * fabs(to.speed_mps - from.speed_mps) / guidance->top_speed_mps;
}

/* The cost of a change of mind. The return to the route counts too, or putting that off would
 * always look cheaper than making it. */
static double unsteadiness_s(const struct situation *situation, struct manoeuvre manoeuvre)
{
    const struct guidance *guidance = &situation->guidance;
    const struct manoeuvre previous = situation->previous;
    double cost_s = change_s(guidance, previous, manoeuvre);
    if (cost_s > 0 && avoider_departs(guidance, manoeuvre)) {
        const double sides = angle_wrap(manoeuvre.course_rad - guidance->wanted.course_rad) *
                             angle_wrap(previous.course_rad - guidance->wanted.course_rad);
        cost_s += NEW_ORDER_S + (sides < -square(SIDE_RAD) ? CHANGE_OF_SIDE_S : 0);
    }
    return cost_s + change_s(guidance, manoeuvre, guidance->wanted);
}

/* The cost of ordering a manoeuvre at all, whatever comes of it. */
static double order_cost_s(const struct rollout_search *search, struct manoeuvre manoeuvre)
{
    const struct situation *situation = search->forecast.situation;
    const struct guidance *guidance = &situation->guidance;
    const struct manners *manners = &search->manners;
    const double alteration_rad =
        manoeuvre.speed_mps > 0 ? angle_wrap(manoeuvre.course_rad - guidance->wanted.course_rad)
                                : 0;
    const bool is_wanted = alteration_rad == 0 && manoeuvre.speed_mps == guidance->wanted.speed_mps;
    const bool timid =
        !is_wanted && search->giving_way && fabs(alteration_rad) < PLAIN_ALTERATION_RAD;
    return manners->steadiness * unsteadiness_s(situation, manoeuvre) +
           manners->sharp_s * square(alteration_rad) + (timid ? manners->timid_s : 0) +
           (alteration_rad < 0 ? manners->port_s : 0) +
           (forecast_turns_wrong_way(&search->forecast, manoeuvre) ? manners->wrong_turn_s : 0);
}

/* The time lost by holding a manoeuvre: ground not made good, and the slant back to the route. */
static double delay_s(const struct rollout_search *search, struct manoeuvre manoeuvre,
                      double hold_s)
{
    const struct guidance *guidance = &search->forecast.situation->guidance;
    const struct vec2 made_m = vec2_polar(manoeuvre.course_rad - guidance->wanted.course_rad,
                                          manoeuvre.speed_mps * hold_s);
    const double held_m = guidance->wanted.speed_mps * hold_s;
    const double rejoin_m = clamp(guidance->remaining_m, held_m, held_m + REJOIN_M);
    const double left_m = vec2_length((struct vec2){made_m.x, rejoin_m - made_m.y});
    const double sailed_s = manoeuvre.speed_mps * hold_s / guidance->wanted.speed_mps;
    const double extra_s = greater(sailed_s + (left_m - rejoin_m) / guidance->wanted.speed_mps, 0);
    return extra_s + search->manners.slowing * greater(hold_s - sailed_s, 0);
}

/* Carries the prospect on under a manoeuvre. On the route's own course that follows its bends. */
static void hold(const struct rollout_search *search, struct prospect *prospect,
                 struct manoeuvre manoeuvre, double until_s)
{
    const struct forecast *forecast = &search->forecast;
    const struct guidance *guidance = &forecast->situation->guidance;
    const bool on_route =
        manoeuvre.course_rad == guidance->wanted.course_rad && manoeuvre.speed_mps > 0;
    const double bend_s =
        on_route ? guidance->clear_m / greater(manoeuvre.speed_mps, forecast->start.speed_mps)
                 : INFINITY;
    if (prospect->time_s < bend_s) {
        forecast_sail(forecast, prospect, manoeuvre, lesser(until_s, bend_s));
    }
    if (bend_s < until_s) {
        forecast_make_for(forecast, prospect, guidance->aim, manoeuvre.speed_mps, until_s);
    }
}

/* Where she will make for after a departure. Outside a crowd the guidance holds her parallel to
 * the route for as long as an encounter lasts. */
static struct vec2 aim_from(const struct situation *situation, struct vec2 position)
{
    const struct guidance *guidance = &situation->guidance;
    const struct vec2 abeam = vec2_polar(guidance->wanted.course_rad + M_PI / 2, 1);
    const double offset_m = vec2_dot(vec2_sub(position, situation->own.position), abeam);
    const bool parallel = !situation->crowded && guidance->remaining_m > REJOIN_M;
    return vec2_along(guidance->aim, abeam, parallel ? offset_m : 0);
}

/* Whether land lies close across the way back to the route. */
static bool is_cut_off(const struct situation *situation, struct vec2 position)
{
    const struct vec2 offset = vec2_sub(aim_from(situation, position), position);
    const double length_m = greater(vec2_length(offset), 1e-3);
    const double look_m = lesser(length_m, 3 * situation->vessel->limits.tightest_m);
    return waters_run_m(&situation->waters, position, vec2_scale(offset, 1 / length_m),
                        situation->params->safety_clearance_m / 2, look_m) < look_m;
}

/* Tries a manoeuvre with each length of hold. Costs only grow along a plan, so one that is already
 * dearer than the best is dropped unsailed: in open water the search ends after its first plan. */
static void consider(struct rollout_search *search, struct manoeuvre manoeuvre)
{
    const struct forecast *forecast = &search->forecast;
    const struct situation *situation = forecast->situation;
    const struct guidance *guidance = &situation->guidance;
    const double order_s = order_cost_s(search, manoeuvre);
    const bool is_wanted = manoeuvre.course_rad == guidance->wanted.course_rad &&
                           manoeuvre.speed_mps == guidance->wanted.speed_mps;
    const double turn_rad = angle_wrap(manoeuvre.course_rad - situation->own.heading_rad);
    if (order_s >= search->best_cost_s ||
        (!is_wanted && manoeuvre.speed_mps > 0 && fabs(turn_rad) > FORECAST_WIDEST_TURN_RAD)) {
        return;
    }
    struct prospect held = forecast->start;
    for (size_t index = is_wanted ? COUNT_OF(holds_s) - 1 : 0; index < COUNT_OF(holds_s); index++) {
        const double hold_s = lesser(holds_s[index], search->end_s);
        double cost_s = order_s + delay_s(search, manoeuvre, hold_s);
        if (cost_s >= search->best_cost_s) {
            return;
        }
        hold(search, &held, manoeuvre, hold_s);
        if ((held.barred && !is_wanted) ||
            cost_s + HARM_S * forecast_harm(forecast, &held) >= search->best_cost_s) {
            return;
        }
        struct prospect resumed = held;
        if (is_wanted) {
            hold(search, &resumed, manoeuvre, search->end_s);
        } else {
            forecast_make_for(forecast, &resumed, aim_from(situation, held.position),
                              guidance->wanted.speed_mps, search->end_s);
        }
        cost_s +=
            HARM_S * forecast_harm(forecast, &resumed) +
            (forecast_passes_wrong_side(forecast, &resumed) ? search->manners.wrong_side_s : 0);
        if (cost_s < search->best_cost_s && manoeuvre.course_rad != guidance->wanted.course_rad &&
            is_cut_off(situation, held.position)) {
            cost_s += CUT_OFF_S;
        }
        if (cost_s < search->best_cost_s) {
            search->best = manoeuvre;
            search->best_cost_s = cost_s;
        }
    }
}

struct manoeuvre rollout_propose(const struct situation *situation)
{
    const struct guidance *guidance = &situation->guidance;
    const struct manoeuvre wanted = guidance->wanted;
    if (wanted.speed_mps <= 0) {
        return wanted;
    }
    const bool avoiding = avoider_departs(guidance, situation->previous);
    const struct manners manners = choose_manners(situation, avoiding);
    struct rollout_search search = {.manners = manners, .best = wanted, .best_cost_s = INFINITY};
    forecast_open(&search.forecast, situation, &manners.caution);
    if (search.forecast.threat_count == 0 ||
        (!situation->crowded && !avoiding && !is_time_to_act(&search.forecast))) {
        return wanted;
    }

    for (size_t index = 0; index < search.forecast.threat_count; index++) {
        search.giving_way |=
            encounter_is_ours_to_avoid(search.forecast.threats[index].target->encounter);
    }
    /* Nothing is known here of the next leg, so it is taken to go straight on for a little. */
    search.end_s = lesser(PLAN_HORIZONS * manners.caution.horizon_s,
                          guidance->remaining_m / wanted.speed_mps +
                              (guidance->stops_at_goal ? 0 : PAST_GOAL_S));

    if (avoiding && situation->previous.speed_mps >= 0 &&
        situation->previous.speed_mps <= wanted.speed_mps) {
        consider(&search, situation->previous);
    }
    for (size_t speed = 0; speed < COUNT_OF(speed_shares); speed++) {
        for (size_t course = 0; course < COUNT_OF(alterations_deg); course++) {
            consider(&search,
                     (struct manoeuvre){wanted.course_rad + alterations_deg[course] * DEGREE_RAD,
                                        wanted.speed_mps * speed_shares[speed]});
        }
    }
    consider(&search, (struct manoeuvre){situation->previous.course_rad, 0});
    return search.best;
}
