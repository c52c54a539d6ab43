#include "pilot/guard/guard.h"

#define DECISION_S 0.5
#define PAUSE_S 2.0
/* To get the helm back, a proposal must be good for this long, or the helm would change hands at
 * every decision. */
#define HANDBACK_S 3.0
#define ABSURD_SPEEDS 3.0   /* times the top speed, which leaves room for any stream */
#define FAST_CRUISES 1.5    /* above this, a boat loses more in its turns than it gains */
#define STEMMING_SHARE 0.25 /* of the speed astern: in a stronger stream a stop is no escape */
#define STEMMING_MPS 0.05   /* over the ground; 0 would be a stop */

enum guard_leg {
    LEG_PROPOSED,
    LEG_STEADY,
    LEG_FAST,
    LEG_ASTERN
};
enum guard_ending {
    END_RUNNING,
    END_RESTING,
    END_STEMMING,
    END_RESUMING
};

/* The leg lasts for its turn, and then for so many of the boat's reaction times. */
static const struct guard_kind {
    enum guard_leg leg;
    enum guard_ending ending;
    double turn_deg;
    double reactions;
} kinds[] = {
#define EITHER_WAY(leg, ending, turn_deg, reactions) \
    {leg, ending, turn_deg, reactions},              \
    {                                                \
        leg, ending, -(turn_deg), reactions          \
    }
    {LEG_PROPOSED, END_RESTING, 0, 5},
    {LEG_PROPOSED, END_RUNNING, 0, 0},
    {LEG_PROPOSED, END_RESTING, 0, 12},
    {LEG_STEADY, END_RESTING, 0, 0},
    {LEG_STEADY, END_STEMMING, 0, 0},
    {LEG_STEADY, END_RUNNING, 0, 0},
    EITHER_WAY(LEG_STEADY, END_RESUMING, 20, 1),
    EITHER_WAY(LEG_STEADY, END_RUNNING, 20, 0),
    EITHER_WAY(LEG_STEADY, END_RESTING, 45, 2),
    EITHER_WAY(LEG_STEADY, END_RUNNING, 45, 0),
    EITHER_WAY(LEG_STEADY, END_RESTING, 90, 2),
    EITHER_WAY(LEG_STEADY, END_RUNNING, 90, 0),
    EITHER_WAY(LEG_STEADY, END_RESTING, 150, 2),
    EITHER_WAY(LEG_STEADY, END_RUNNING, 150, 0),
    {LEG_ASTERN, END_RESTING, 0, 6},
    {LEG_FAST, END_RUNNING, 0, 0},
    EITHER_WAY(LEG_FAST, END_RUNNING, 45, 0),
    EITHER_WAY(LEG_FAST, END_RUNNING, 90, 0),
    EITHER_WAY(LEG_FAST, END_RUNNING, 150, 0),
};

struct guard_option {
    const struct trajectory *plan;
    struct escape escape;
    size_t kind;
    struct room room;
};

static bool is_valid(const struct situation *situation, const struct trajectory *proposal)
{
    bool valid = proposal->count - 1 < TRAJECTORY_MAX_POINTS;
    const double absurd_mps = ABSURD_SPEEDS * situation->params->vessel_max_speed_mps;
    for (size_t index = 0; valid && index < proposal->count; index++) {
        const struct trajectory_point *point = &proposal->points[index];
        const double size = fabs(point->time_s - situation->time_s) + fabs(point->course_rad) +
                            fabs(point->position.x) + fabs(point->position.y);
        valid = size < 1e9 && fabs(point->speed_mps) < absurd_mps &&
                (index == 0 || point->time_s >= point[-1].time_s);
    }
    return valid;
}

/* The controller closes any offset from the positions, so wrong ones would steer the boat. */
static const struct trajectory *with_true_positions(struct guard *guard,
                                                    const struct situation *situation,
                                                    const struct trajectory *proposal)
{
    const struct own_state *own = &situation->own;
    const double now_s = situation->time_s;
    const double end_s = now_s + DECISION_S + situation->vessel->delay_s;
    double off_m = vec2_distance(trajectory_at(proposal, now_s).position, own->position);
    double time_s = now_s;
    for (size_t index = 0; time_s < end_s; index++) {
        time_s =
            index < proposal->count ? clamp(proposal->points[index].time_s, now_s, end_s) : end_s;
        off_m =
            greater(off_m, vec2_distance(trajectory_at(proposal, time_s).position,
                                         vec2_along(own->position, own->velocity, time_s - now_s)));
    }
    if (off_m < situation->params->vessel_length_m / 2) {
        return proposal;
    }
    guard->steered = *proposal;
    for (size_t index = 0; index < proposal->count; index++) {
        struct trajectory_point *point = &guard->steered.points[index];
        point->position = vec2_along(own->position, own->velocity, point->time_s - now_s);
    }
    return &guard->steered;
}

static struct escape make_escape(const struct situation *situation, const struct guard_kind *kind,
                                 double from_s)
{
    const struct own_state *own = &situation->own;
    const struct vessel *vessel = situation->vessel;
    const struct vessel_limits *limits = &vessel->limits;
    const double stream_mps = vec2_length(own->current);
    const double steady_mps = clamp(own->speed_mps, vessel->cruise_mps / 2, vessel->cruise_mps);
    const double speed_mps =
        lesser(greater(kind->leg == LEG_FAST ? FAST_CRUISES * vessel->cruise_mps : steady_mps,
                       FAST_CRUISES * stream_mps),
               situation->params->vessel_max_speed_mps);
    const double turn_rad = kind->turn_deg * DEGREE_RAD;
    const struct vec2 made =
        vec2_add(vec2_polar(own->heading_rad + turn_rad, speed_mps), own->current);
    const double until_s = from_s + kind->reactions * limits->reaction_s +
                           fabs(turn_rad) * vessel_turn_radius_m(vessel, speed_mps) / speed_mps;
    const bool weak =
        stream_mps < STEMMING_SHARE * greater(limits->sternway_mps, limits->least_mps);
    struct escape escape = {from_s,
                            kind->ending == END_RUNNING ? INFINITY : until_s,
                            {vec2_bearing_rad(made), vec2_length(made)},
                            {own->heading_rad, 0}};
    if (kind->ending == END_RESUMING) {
        escape.ending = (struct manoeuvre){vec2_bearing_rad(own->velocity), escape.leg.speed_mps};
    } else if (kind->ending == END_STEMMING || !weak) {
        escape.ending = (struct manoeuvre){vec2_bearing_rad(own->current) + M_PI, STEMMING_MPS};
    }
    if (kind->leg == LEG_PROPOSED) {
        escape.leg_from_s = escape.ending_from_s;
    } else if (kind->leg == LEG_ASTERN && weak) {
        escape.leg = (struct manoeuvre){own->heading_rad, -limits->sternway_mps};
    }
    return escape;
}

/* Keeps the option as the best if it lacks less. True once the best lacks nothing. */
static bool consider(const struct guard *guard, const struct situation *situation,
                     struct guard_option option, struct guard_option *best)
{
    struct sweep sweep;
    sweep_predict(&sweep, situation, guard->drive, option.plan, &option.escape);
    option.room = room_measure(situation, &guard->gained, &sweep, best->room.lack_m);
    if (option.room.lack_m < best->room.lack_m) {
        *best = option;
    }
    return best->room.lack_m == 0;
}

/* Tries the escapes that begin at a time: the first kind, the last that worked, and the others.
 * Without a plan it leaves out the kinds that need one. */
static bool search(const struct guard *guard, const struct situation *situation,
                   const struct trajectory *plan, double from_s, struct guard_option *best)
{
    for (size_t turn = 0; turn < COUNT_OF(kinds); turn++) {
        const size_t kind = turn == 1 ? guard->kind : turn == guard->kind ? 1 : turn;
        if (plan || kinds[kind].leg != LEG_PROPOSED) {
            const struct escape escape = make_escape(situation, &kinds[kind], from_s);
            if (consider(guard, situation, (struct guard_option){plan, escape, .kind = kind}, best)) {
                return true;
            }
        }
    }
    return false;
}

/* The stored escape, unless it no longer passes and another is clearly better. */
static struct guard_option way_out(const struct guard *guard, const struct situation *situation,
                                   bool afresh, double clearly_m)
{
    const struct escape stop = make_escape(situation, &kinds[3], situation->time_s);
    struct guard_option stored = {
        &guard->plan, afresh ? stop : guard->escape, guard->kind, {.lack_m = INFINITY}};
    struct guard_option best = stored;
    if (consider(guard, situation, stored, &stored)) {
        return stored;
    }
    best.room.lack_m = stored.room.lack_m;
    return search(guard, situation, NULL, situation->time_s, &best) ||
                   best.room.lack_m < stored.room.lack_m - clearly_m / 4
               ? best
               : stored;
}

static void store(struct guard *guard, const struct situation *situation,
                  const struct guard_option *option)
{
    if (option->plan) {
        guard->plan = *option->plan;
    }
    guard->escape = option->escape;
    guard->kind = option->kind > 0 ? option->kind : guard->kind;
    const struct manoeuvre order =
        sweep_order(situation, &guard->plan, &guard->escape, situation->time_s);
    sweep_drive_step(&guard->drive, situation, order, DECISION_S);
    if (guard->escaping) {
        guard->steered.count = 1;
        guard->steered.points[0] = (struct trajectory_point){
            situation->time_s, order.course_rad, order.speed_mps, situation->own.position};
    }
}

struct verdict guard_review(struct guard *guard, const struct situation *situation,
                            const struct trajectory *proposal)
{
    const double now_s = situation->time_s;
    const bool afresh = guard->kind == 0 || now_s > guard->holds_until_s;
    if (afresh) {
        *guard = (struct guard){.kind = 1,
                                .least_lack_m = INFINITY,
                                .drive.thrust =
                                    vessel_drag(situation->vessel, situation->own.speed_mps)};
    }
    guard->holds_until_s = now_s + PAUSE_S;
    room_gain(&guard->gained, situation, afresh);

    const bool valid = is_valid(situation, proposal);
    const double from_s = now_s + (guard->escaping ? HANDBACK_S : DECISION_S);
    struct guard_option proposed = {.room.lack_m = INFINITY};
    bool passes = valid && search(guard, situation, proposal, from_s, &proposed);
    struct guard_option chosen = proposed;
    bool cornered = false;
    if (!passes) {
        const double clearly_m = situation->params->vessel_length_m / 2;
        chosen = way_out(guard, situation, afresh, clearly_m);
        cornered = chosen.room.lack_m > 0;
        /* Measured from the best since the boat was cornered, so that small losses cannot add up.
         */
        guard->least_lack_m = lesser(chosen.room.lack_m, guard->least_lack_m);
        passes = cornered &&
                 proposed.room.lack_m < guard->least_lack_m + (guard->escaping ? 0 : clearly_m);
    }
    guard->least_lack_m = cornered ? guard->least_lack_m : INFINITY;
    guard->escaping = !passes;
    store(guard, situation, passes ? &proposed : &chosen);
    if (passes) {
        return (struct verdict){with_true_positions(guard, situation, proposal),
                                .cornered = cornered};
    }
    const enum guard_cause cause = proposed.room.target ? GUARD_VESSEL : GUARD_LAND;
    return (struct verdict){&guard->steered, valid ? cause : GUARD_INVALID, proposed.room.target,
                            cornered};
}
