#include "pilot/guard/guard.h"

#define DECISION_S 0.5
#define PAUSE_S 2.0
#define HANDBACK_S 3.0    /* a proposal must hold so long, or the helm keeps changing hands */
#define ABSURD_SPEEDS 3.0 /* times the top speed, which leaves room for any stream */
#define ABSURD_SIZE 1e9   /* of a time, an angle or a position */
#define FASTER 1.5      /* than the cruising speed, or the stream; more widens the turns too much */
#define WEAK_SHARE 0.25 /* of the speed astern: in a stronger stream a stop is no escape */
#define SLOW_SHARE 0.25 /* of the cruising speed: enough to steer by */
#define TURNING_SHARE 1.3 /* of the lack of the escape, and then */
#define TURNING_M 5.0     /* more, is allowed a proposal near a vessel that must turn */
#define STEMMING_MPS 0.05 /* over the ground; 0 would be a stop */

enum guard_leg {
    PROPOSED,
    STEADY,
    SIDESTEP, /* and then back to the present course */
    FAST,
    ASTERN, /* straight up any stream, or the boat might hold its place and never get clear */
    SLOW,   /* along the present track: a channel may have no room to turn into the stream */
};

/* A leg lasts for its turn, and then for so many of the boat's reaction times. */
#define LEAST_REACTION_S 2.0 /* or a quick, slow boat would get nowhere */
#define ON INFINITY
static const struct guard_kind {
    enum guard_leg leg;
    double turn_deg;
    double reactions;
} kinds[] = {
    {PROPOSED, 0, 5},   {PROPOSED, 0, ON},  {PROPOSED, 0, 12}, {STEADY, 0, 0},    {STEADY, 0, ON},
    {SIDESTEP, 20, 1},  {SIDESTEP, -20, 1}, {STEADY, 20, ON},  {STEADY, -20, ON}, {STEADY, 45, 2},
    {STEADY, -45, 2},   {STEADY, 45, ON},   {STEADY, -45, ON}, {STEADY, 90, 2},   {STEADY, -90, 2},
    {STEADY, 90, ON},   {STEADY, -90, ON},  {STEADY, 150, 2},  {STEADY, -150, 2}, {STEADY, 150, ON},
    {STEADY, -150, ON}, {ASTERN, 0, 6},     {FAST, 0, ON},     {FAST, 45, ON},    {FAST, -45, ON},
    {FAST, 90, ON},     {FAST, -90, ON},    {FAST, 150, ON},   {FAST, -150, ON},  {SLOW, 0, ON},
    {ASTERN, 0, ON},
};

static bool is_valid(const struct situation *situation, const struct trajectory *proposal)
{
    const double absurd_mps = ABSURD_SPEEDS * situation->params->vessel_max_speed_mps;
    bool valid = proposal->count > 0 && proposal->count <= TRAJECTORY_MAX_POINTS &&
                 proposal->points[0].time_s <= situation->time_s;
    for (size_t index = 0; valid && index < proposal->count; index++) {
        const struct trajectory_point *point = &proposal->points[index];
        const double size = fabs(point->time_s - situation->time_s) + fabs(point->course_rad) +
                            vec2_length(point->position);
        valid = size < ABSURD_SIZE && fabs(point->speed_mps) < absurd_mps &&
                (index == 0 || point->time_s >= point[-1].time_s);
    }
    return valid;
}

/* The controller closes any offset from the positions, so wrong ones would steer the boat. */
static void correct_positions(struct trajectory *steered, const struct situation *situation)
{
    const struct own_state *own = &situation->own;
    const double now_s = situation->time_s;
    const double end_s = now_s + DECISION_S + situation->vessel->delay_s;
    bool wrong = false;
    for (size_t index = 0, done = 0; !done; index++) {
        const double at_s =
            index < steered->count ? clamp(steered->points[index].time_s, now_s, end_s) : end_s;
        const struct vec2 due = vec2_along(own->position, own->velocity, at_s - now_s);
        const double off_m = vec2_distance(trajectory_at(steered, at_s).position, due);
        wrong |= off_m > situation->params->vessel_length_m / 2;
        done = at_s == end_s;
    }
    for (size_t index = 0; wrong && index < steered->count; index++) {
        struct trajectory_point *point = &steered->points[index];
        point->position = vec2_along(own->position, own->velocity, point->time_s - now_s);
    }
}

static struct escape make_escape(const struct situation *situation, struct guard_kind kind,
                                 double from_s)
{
    const struct own_state *own = &situation->own;
    const struct vessel *vessel = situation->vessel;
    const double back_mps = vessel->limits.sternway_mps;
    const double stream_mps = vec2_length(own->current);
    const bool weak = stream_mps < WEAK_SHARE * greater(back_mps, vessel->limits.least_mps);
    const double steady_mps = clamp(own->speed_mps, vessel->cruise_mps / 2, vessel->cruise_mps);
    const double wanted_mps = kind.leg == FAST ? FASTER * vessel->cruise_mps : steady_mps;
    const double way_mps =
        lesser(greater(wanted_mps, FASTER * stream_mps), situation->params->vessel_max_speed_mps);
    const double turn_rad = kind.turn_deg * DEGREE_RAD;
    const struct vec2 made =
        vec2_add(vec2_polar(own->heading_rad + turn_rad, way_mps), own->current);
    const double end_s = from_s + fabs(turn_rad) * vessel_turn_radius_m(vessel, way_mps) / way_mps +
                         kind.reactions * greater(vessel->limits.reaction_s, LEAST_REACTION_S);
    const struct manoeuvre turned = {vec2_bearing_rad(made), vec2_length(made)};
    const struct manoeuvre resumed = {vec2_bearing_rad(own->velocity), turned.speed_mps};
    const struct manoeuvre slow = {resumed.course_rad, SLOW_SHARE * vessel->cruise_mps};
    const struct manoeuvre held = {vec2_bearing_rad(own->current) + M_PI, weak ? 0 : STEMMING_MPS};
    const struct manoeuvre astern = {weak ? own->heading_rad : held.course_rad + M_PI, -back_mps};
    const struct manoeuvre leg = kind.leg == ASTERN ? astern : kind.leg == SLOW ? slow : turned;
    return (struct escape){NULL, kind.leg == PROPOSED ? end_s : from_s, end_s, leg,
                           kind.leg == SIDESTEP ? resumed : held};
}

/* Whether everything is too far off for the boat to reach, whatever it does. */
static bool is_open_water(const struct situation *situation)
{
    static const struct room_gained all = {.distance_m = {INFINITY, INFINITY, INFINITY}};
    const struct own_state *own = &situation->own;
    const double most_mps = situation->params->vessel_max_speed_mps + vec2_length(own->current);
    const double reach_m = most_mps * SWEEP_HORIZON_S;
    const struct sweep_point anywhere[] = {{0, own->position, {0, 1}, reach_m},
                                           {SWEEP_HORIZON_S, own->position, {0, 1}, reach_m}};
    return room_measure(situation, &all, (struct sweep){anywhere, 2, 1}, 0).lack_m == 0;
}

/* Keeps the option as the best if it lacks less. True once the best lacks nothing. */
static bool consider(const struct guard *guard, const struct situation *situation,
                     struct guard_option option, struct guard_option *best)
{
    struct sweep_point points[SWEEP_MAX_POINTS];
    const struct sweep sweep = sweep_predict(points, situation, guard->boat, &option.escape);
    option.room = room_measure(situation, &guard->gained, sweep, best->room.lack_m);
    *best = option.room.lack_m < best->room.lack_m ? option : *best;
    return best->room.lack_m == 0;
}

/* Tries the escapes that begin at a time: the first kind, the last that worked, and the others.
 * Without a plan it leaves out the kinds that need one. */
static bool search(const struct guard *guard, const struct situation *situation,
                   const struct trajectory *plan, double from_s, struct guard_option *best)
{
    bool found = false;
    for (size_t turn = 0; turn < COUNT_OF(kinds) && !found; turn++) {
        const size_t kind = turn == 1 ? guard->held.kind : turn == guard->held.kind ? 1 : turn;
        struct guard_option option = {make_escape(situation, kinds[kind], from_s), .kind = kind};
        option.escape.plan = plan;
        found = (plan || kinds[kind].leg != PROPOSED) && consider(guard, situation, option, best);
    }
    return found;
}

/* The stored escape, unless it no longer passes and another does, or is clearly better. */
static struct guard_option way_out(const struct guard *guard, const struct situation *situation,
                                   double noise_m)
{
    struct guard_option best = {guard->held.escape, guard->held.kind, {.lack_m = INFINITY}};
    /* A doubtful position on land is false. The escape was checked from a better one. */
    const bool lost = situation->own.position_error_m > 2 * noise_m &&
                      waters_clearance_m(&situation->waters, situation->own.position, 1) < 0;
    if (!consider(guard, situation, best, &best) && !lost) {
        const struct guard_option stored = best;
        const double clearly_m = clamp(stored.room.lack_m / 4, noise_m / 4, noise_m);
        const bool found = search(guard, situation, NULL, situation->time_s, &best);
        return found || best.room.lack_m < stored.room.lack_m - clearly_m ? best : stored;
    }
    return best;
}

/* Such a vessel will leave its forecast, and a dodge across the channel may meet it. */
static bool must_turn(const struct chart *chart, const struct target *target)
{
    const struct vec2 end = vec2_along(target->position, target->velocity, SWEEP_HORIZON_S);
    const struct waters waters = {.chart = chart};
    return !target->fixed && !waters_passable(&waters, target->position, end, target->beam_m / 2);
}

static void take_stock(struct guard *guard, const struct situation *situation)
{
    const struct own_state *own = &situation->own;
    struct sweep_boat *boat = &guard->boat;
    const double left_s = guard->holds_until_s - situation->time_s;
    const bool afresh = left_s <= 0 || left_s > PAUSE_S;
    if (afresh) {
        *guard = (struct guard){.held.kind = 1, .least_lack_m = INFINITY};
        guard->held.escape =
            make_escape(situation, (struct guard_kind){STEADY, 0, 0}, situation->time_s);
        boat->motion = vessel_under_way(situation->vessel, own->speed_mps);
        boat->command.throttle = vessel_throttle_for(situation->vessel, own->speed_mps);
    }
    guard->holds_until_s = situation->time_s + PAUSE_S;
    boat->heading_rad = own->heading_rad;
    boat->motion.surge_mps = own->speed_mps;
    boat->motion.yaw_radps = own->turn_rate_radps;
    boat->motion.steering = boat->motion.helm = own->helm;
    room_gain(&guard->gained, situation, afresh);
}

struct verdict guard_review(struct guard *guard, const struct situation *situation,
                            const struct trajectory *proposal)
{
    take_stock(guard, situation);
    const double now_s = situation->time_s;
    const double from_s = now_s + (guard->escaping ? HANDBACK_S : DECISION_S);
    const bool valid = is_valid(situation, proposal);
    struct guard_option proposed = {make_escape(situation, kinds[0], from_s),
                                    .room.lack_m = INFINITY};
    bool passes = valid && (is_open_water(situation) ||
                            search(guard, situation, proposal, from_s, &proposed));
    /* A smaller lack is noise in the estimates, which the margins are there to take. */
    const double noise_m = situation->params->vessel_length_m / 2;
    struct guard_option chosen = passes ? proposed : way_out(guard, situation, noise_m);
    const double lack_m = passes ? 0 : chosen.room.lack_m;
    /* The proposal is held to the best since a margin was lost, so that losses cannot add up. */
    guard->least_lack_m = lack_m > 0 ? lesser(lack_m, guard->least_lack_m) : INFINITY;
    passes |=
        lack_m > 0 && proposed.room.lack_m < greater(guard->least_lack_m + noise_m / 2, lack_m);
    const struct target *target = proposed.room.target;
    passes |= target && proposed.room.lack_m < TURNING_SHARE * lack_m + TURNING_M &&
              must_turn(situation->waters.chart, target);
    if (passes) {
        chosen = proposed;
        guard->steered = guard->plan = *proposal;
        correct_positions(&guard->steered, situation);
    }
    guard->escaping = !passes;
    chosen.escape.plan = &guard->plan;
    chosen.kind = chosen.kind > 0 ? chosen.kind : guard->held.kind;
    guard->held = chosen;
    const struct manoeuvre order = sweep_order(situation, &guard->held.escape, now_s);
    sweep_obey(&guard->boat, situation, order, DECISION_S);
    if (passes) {
        return (struct verdict){&guard->steered, .cornered = lack_m > noise_m};
    }
    guard->steered = (struct trajectory){
        1, {{now_s, order.course_rad, order.speed_mps, situation->own.position}}};
    const enum guard_cause cause = !valid ? GUARD_INVALID : target ? GUARD_VESSEL : GUARD_LAND;
    return (struct verdict){&guard->steered, cause, target, lack_m > noise_m};
}
