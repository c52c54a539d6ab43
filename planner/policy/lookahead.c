#include "planner/policy/lookahead.h"

#include "planner/avoid/avoider.h"
#include "planner/avoid/encounter.h"
#include "planner/avoid/handling.h"
#include "planner/policy/momentum.h"
#include "planner/policy/traffic.h"

#define RISK_PRICE_S 300.0
#define ROUTE_CLEARANCE_SHARE 0.6
#define BARRED_RISK 3.0 /* of a plan that loses the clearance at once */
#define DOUBTFUL_TURN_RISK 1.0
#define PORT_TOLERANCE_RAD (4 * DEGREE_RAD)
#define PAST_GOAL_S 40.0
#define REJOIN_M 600.0 /* the length of the slant back to the route */

static const double holds_s[LOOKAHEAD_HOLDS] = {10, 25, 55, 110};

static const struct {
    double course_deg;
    double speed_share;
} alterations[LOOKAHEAD_OPTIONS - OPTION_ROUTE] = {
    {0, 1},      {7, 1},      {-7, 1},    {15, 1},     {-15, 1},    {25, 1},
    {-25, 1},    {35, 1},     {-35, 1},   {50, 1},     {-50, 1},    {70, 1},
    {-70, 1},    {95, 1},     {-95, 1},   {130, 1},    {-130, 1},   {0, 0.65},
    {15, 0.65},  {-15, 0.65}, {35, 0.65}, {50, 0.65},  {-35, 0.65}, {70, 0.65},
    {-70, 0.65}, {0, 0.35},   {25, 0.35}, {-25, 0.35}, {70, 0.35},  {-70, 0.35},
};

/* With sea room the look is long and the rules weigh much. In a channel the rules still bind, but
 * no room is to be had by acting early. In a crowd neither can be afforded. */
struct outlook {
    struct risk_settings risk_settings;
    double horizon_s;
    double sharp_s; /* for an alteration, by the square of its radians */
    double port_s;  /* for one to port, even where the rules allow it */
    double wrong_turn_s;
    double wrong_side_s;
};

static const struct outlook open_outlook = {
    .risk_settings = {.patience_s = 120, .doubts = 1.5F, .comfort = 0.45F, .comfort_risk = 0.15F},
    .horizon_s = 310,
    .sharp_s = 15,
    .port_s = 15,
    .wrong_turn_s = 400,
    .wrong_side_s = 150,
};
static const struct outlook channel_outlook = {
    .risk_settings = {.patience_s = 35, .doubts = 1.3F, .comfort = 0.4F, .comfort_risk = 0.01F},
    .horizon_s = 140,
    .sharp_s = 15,
    .port_s = 15,
    .wrong_turn_s = 400,
    .wrong_side_s = 150,
};
static const struct outlook crowded_outlook = {
    .risk_settings = {.patience_s = 35, .doubts = 1.3F, .comfort = 0.4F, .comfort_risk = 0.01F},
    .horizon_s = 140,
    .sharp_s = 1,
    .wrong_turn_s = 1.5,
    .wrong_side_s = 2,
};

struct scan {
    const struct situation *situation;
    const struct outlook *outlook;
    struct lookahead *lookahead;
    struct momentum momentum;
    struct vec2 route_direction;
    double end_s;
    struct runs runs[RUN_COUNT];
    double delay_s[LOOKAHEAD_PLANS];
    double barred_risk[LOOKAHEAD_PLANS];
};

static void choose_vessels(struct lookahead *lookahead, const struct situation *situation,
                           double horizon_s)
{
    double soonest_s[LOOKAHEAD_MAX_VESSELS];
    size_t count = 0;
    for (size_t index = 0; index < situation->target_count; index++) {
        const struct target *target = &situation->targets[index];
        const double time_s =
            encounter_soonest_s(target, situation->own.position, situation->guidance.top_speed_mps);
        if (time_s < (count < LOOKAHEAD_MAX_VESSELS ? horizon_s : soonest_s[count - 1])) {
            count += count < LOOKAHEAD_MAX_VESSELS;
            size_t place = count - 1;
            for (; place > 0 && soonest_s[place - 1] > time_s; place--) {
                soonest_s[place] = soonest_s[place - 1];
                lookahead->vessels[place] = lookahead->vessels[place - 1];
            }
            soonest_s[place] = time_s;
            lookahead->vessels[place] = target;
        }
    }
    lookahead->vessel_count = count;
}

struct manoeuvre lookahead_carry_on(const struct situation *situation)
{
    const struct manoeuvre wanted = situation->guidance.wanted;
    const struct manoeuvre previous = situation->previous;
    if (previous.speed_mps < 0 || !avoider_departs(&situation->guidance, previous)) {
        return wanted;
    }
    return (struct manoeuvre){previous.course_rad, lesser(previous.speed_mps, wanted.speed_mps)};
}

static struct manoeuvre menu(const struct situation *situation, size_t index)
{
    const struct manoeuvre wanted = situation->guidance.wanted;
    if (index == OPTION_HOLD) {
        return lookahead_carry_on(situation);
    }
    if (index == OPTION_STOP) {
        return (struct manoeuvre){situation->previous.course_rad, 0};
    }
    return (struct manoeuvre){wanted.course_rad +
                                  alterations[index - OPTION_ROUTE].course_deg * DEGREE_RAD,
                              wanted.speed_mps * alterations[index - OPTION_ROUTE].speed_share};
}

static void set_run(struct runs *runs, size_t plan, double start_s, double end_s, struct vec2 from,
                    struct vec2 velocity)
{
    runs->start_s[plan] = (float)start_s;
    runs->duration_s[plan] = (float)greater(end_s - start_s, 0);
    runs->east_m[plan] = (float)from.x;
    runs->north_m[plan] = (float)from.y;
    runs->east_mps[plan] = (float)velocity.x;
    runs->north_mps[plan] = (float)velocity.y;
}

/* The time lost by a hold: the ground not made good, and the slant back to the route. */
static double delay_s(const struct scan *scan, struct vec2 velocity, double hold_s)
{
    const struct guidance *guidance = &scan->situation->guidance;
    const double speed_mps = guidance->wanted.speed_mps;
    const double rejoin_m =
        clamp(guidance->remaining_m, speed_mps * hold_s, speed_mps * hold_s + REJOIN_M);
    const double left_m =
        vec2_distance(vec2_scale(scan->route_direction, rejoin_m), vec2_scale(velocity, hold_s));
    return greater(hold_s + (left_m - rejoin_m) / speed_mps, 0);
}

/* From the end of a hold to where she will then make for. Outside a crowd the guidance keeps her
 * parallel to the route for as long as an encounter lasts. */
static struct vec2 way_back(const struct scan *scan, struct vec2 from)
{
    const struct situation *situation = scan->situation;
    const struct vec2 abeam = vec2_starboard(scan->route_direction);
    const bool parallel = !situation->crowded && situation->guidance.remaining_m > REJOIN_M;
    const struct vec2 aim = vec2_sub(situation->guidance.aim, situation->own.position);
    return vec2_along(vec2_sub(aim, from), abeam, parallel ? vec2_dot(from, abeam) : 0);
}

/* Lays out the option's plans, one for each length of hold. */
static void lay_plans(struct scan *scan, size_t index)
{
    const struct situation *situation = scan->situation;
    const struct guidance *guidance = &situation->guidance;
    struct option *option = &scan->lookahead->options[index];
    const struct manoeuvre manoeuvre = option->manoeuvre;
    const struct transition swing = momentum_swing(&scan->momentum, manoeuvre);
    const struct vec2 velocity = vec2_scale(swing.direction, manoeuvre.speed_mps);
    const double pace_s_per_m = 1 / (manoeuvre.speed_mps + 1e-3);

    /* The route's own course is held only as far as its next bend, and may skirt the clearance. */
    const bool on_route = manoeuvre.course_rad == guidance->wanted.course_rad;
    const double bend_m = on_route ? guidance->clear_m : INFINITY;
    const bool is_wanted = on_route && manoeuvre.speed_mps == guidance->wanted.speed_mps;
    const double bend_s = is_wanted ? bend_m * pace_s_per_m : INFINITY;
    const double look_m = lesser(manoeuvre.speed_mps * holds_s[LOOKAHEAD_HOLDS - 1],
                                 bend_m - vec2_length(swing.turned));
    option->land_s = swing.turned_s +
                     pace_s_per_m * momentum_run_m(&scan->momentum, &swing,
                                                   on_route ? ROUTE_CLEARANCE_SHARE : 1, look_m);
    option->turn_risk = swing.land_risk + (swing.doubtful && !is_wanted ? DOUBTFUL_TURN_RISK : 0);

    for (size_t hold = 0; hold < LOOKAHEAD_HOLDS; hold++) {
        const size_t plan = hold * LOOKAHEAD_OPTIONS + index;
        const double hold_s = lesser(holds_s[hold], scan->end_s);
        const double rejoin_s =
            greater(lesser(hold_s, bend_s) + situation->vessel->limits.reaction_s, swing.settled_s);
        const struct vec2 from = vec2_along(swing.settled, velocity, rejoin_s - swing.settled_s);
        const struct vec2 sight = way_back(scan, from);
        set_run(&scan->runs[RUN_REACTING], plan, 0, swing.settled_s, (struct vec2){0, 0},
                vec2_scale(swing.settled, 1 / swing.settled_s));
        set_run(&scan->runs[RUN_HOLDING], plan, swing.settled_s, rejoin_s, swing.settled, velocity);
        set_run(&scan->runs[RUN_REJOINING], plan, rejoin_s, scan->end_s, from,
                vec2_scale(sight, guidance->wanted.speed_mps / (vec2_length(sight) + 1e-3)));
        scan->delay_s[plan] = delay_s(scan, velocity, hold_s);
        const double shortfall = 1 - option->land_s / hold_s;
        scan->barred_risk[plan] = shortfall > 0 ? BARRED_RISK * (0.1 + square(shortfall)) : 0;
    }
}

/* What a manoeuvre costs in good manners, whatever comes of it. */
static double manners_s(const struct scan *scan, const struct option *option)
{
    const struct outlook *outlook = scan->outlook;
    const double wanted_rad = scan->situation->guidance.wanted.course_rad;
    const double alteration_rad =
        option->manoeuvre.speed_mps > 0 ? angle_wrap(option->manoeuvre.course_rad - wanted_rad) : 0;
    return outlook->sharp_s * square(alteration_rad) +
           (alteration_rad < -PORT_TOLERANCE_RAD ? outlook->port_s : 0) +
           (option->wrong_turn ? outlook->wrong_turn_s : 0);
}

static void judge(const struct scan *scan, const struct passings *passings, size_t index)
{
    struct option *option = &scan->lookahead->options[index];
    const double order_s = manners_s(scan, option);
    option->cost_s = INFINITY;
    for (size_t hold = 0; hold < LOOKAHEAD_HOLDS; hold++) {
        const size_t plan = hold * LOOKAHEAD_OPTIONS + index;
        if (hold > 0 && scan->barred_risk[plan] > 0) {
            break;
        }
        const double risk = passings->risk[plan] + scan->barred_risk[plan] + option->turn_risk;
        const double cost_s = scan->delay_s[plan] + RISK_PRICE_S * risk +
                              passings->wrong_side[plan] * scan->outlook->wrong_side_s + order_s;
        if (cost_s < option->cost_s) {
            option->cost_s = cost_s;
            option->risk = risk;
            option->wrong_side = passings->wrong_side[plan] > 0;
        }
        option->brief_risk = hold == 0 ? risk : option->brief_risk;
        option->long_risk = risk;
    }
    option->vessel_s = passings->entry_s[LOOKAHEAD_PLANS - LOOKAHEAD_OPTIONS + index];
}

bool lookahead_turns_wrong_way(const struct situation *situation, struct manoeuvre manoeuvre)
{
    const double wanted_rad = situation->guidance.wanted.course_rad;
    if (manoeuvre.speed_mps <= 0 ||
        angle_wrap(manoeuvre.course_rad - wanted_rad) > -PORT_TOLERANCE_RAD) {
        return false;
    }
    for (size_t index = 0; index < situation->target_count; index++) {
        if (encounter_forbids_port_turn(situation->targets[index].encounter)) {
            return true;
        }
    }
    return false;
}

void lookahead_scan(struct lookahead *lookahead, const struct situation *situation)
{
    const struct own_state *own = &situation->own;
    const struct manoeuvre wanted = situation->guidance.wanted;
    const double reach_m = 2 * holds_s[LOOKAHEAD_HOLDS - 1] * wanted.speed_mps;
    struct scan scan;
    scan.situation = situation;
    scan.outlook = situation->confined ? &channel_outlook : &open_outlook;
    scan.outlook = situation->crowded ? &crowded_outlook : scan.outlook;
    scan.lookahead = lookahead;
    scan.route_direction = vec2_polar(wanted.course_rad, 1);
    /* Past the goal the boat is on another leg, of which nothing is known here. */
    scan.end_s =
        lesser(scan.outlook->horizon_s, situation->guidance.remaining_m / wanted.speed_mps +
                                            (situation->guidance.stops_at_goal ? 0 : PAST_GOAL_S));
    momentum_open(&scan.momentum, situation, reach_m);
    lookahead->clearance_m = scan.momentum.clearance_m;
    choose_vessels(lookahead, situation, scan.outlook->horizon_s);

    for (size_t index = 0; index < LOOKAHEAD_OPTIONS; index++) {
        const struct manoeuvre manoeuvre = menu(situation, index);
        lookahead->options[index] = (struct option){
            .manoeuvre = manoeuvre,
            .wrong_turn = lookahead_turns_wrong_way(situation, manoeuvre),
        };
        lay_plans(&scan, index);
    }
    struct passings passings;
    struct risk_settings risk_settings = scan.outlook->risk_settings;
    /* More room is asked once avoiding than it took to begin, so one action does the whole job. */
    risk_settings.comfort *= avoider_departs(&situation->guidance, situation->previous) ? 2 : 1;
    traffic_weigh(scan.runs, lookahead, own, &risk_settings, &passings);
    for (size_t index = 0; index < LOOKAHEAD_OPTIONS; index++) {
        judge(&scan, &passings, index);
    }
}
