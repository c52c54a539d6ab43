#include "pilot/guard/room.h"

#define CLEARANCE_SHARE 0.25 /* of safety.clearance_m: the rest is the planner's to keep */
#define DOUBT_SIGMAS 1.5
#define CLOSING_S 0.25 /* the margin from a vessel grows by this much of the closing speed */
#define LOOK_M 100.0   /* beyond a margin; a longer search of the chart costs more than it saves */
#define LEAST_STEP_S 0.02 /* bounds the work; what it could hide is taken off the room */

/* A vessel counts for long enough to get out of its way. Its turn and the error of its velocity are
 * carried on for less, since later decisions will see them. A young track may be clutter. */
#define VESSEL_S 30.0
#define TRUSTED_S 10.0

/* A lack counts for half when it is this far ahead, and for more from what is sure to be there. */
#define HALVING_S 20.0
#define FIXED_WEIGHT 2.0
#define CONTACT_S 25.0 /* a contact lacks the way made in this time: more than a margin */
#define STRUCK_MPS 3.0 /* added for a moving vessel; it fades, as the forecast does, */
#define STRUCK_S 15.0  /* to nothing at this time ahead */
#define USUAL_M 4.0 /* of doubt: with more, the margin behind it weighs more, and is not risked */

/* One thing to keep clear of: a target, or else some waters. */
struct room_hazard {
    const struct target *target;
    struct waters waters;
    double margin_m;
    double most_m; /* that is asked, whatever the margin and the errors */
    double until_s;
};

/* The length of a line from the boat's centre, less the boat's own reach along it. */
static double beyond_m(const struct params *params, const struct sweep_point *boat,
                       struct vec2 line)
{
    const double reach_m2 = fabs(vec2_dot(line, boat->ahead)) * params->vessel_length_m / 2 +
                            fabs(vec2_cross(line, boat->ahead)) * params->vessel_beam_m / 2;
    const double length_m = greater(vec2_length(line), 1e-9);
    return length_m - greater(reach_m2 / length_m, params->vessel_beam_m / 2);
}

/* From the boat's outline to the target's, or a little less. Negative when they overlap. */
static double gap_m(const struct params *params, const struct target *target,
                    const struct sweep_point *boat)
{
    struct vec2 velocity = target->velocity;
    struct vec2 along = target->ahead;
    if (target->turn_rate_radps != 0) {
        const double turning_s = lesser(boat->after_s, TRUSTED_S);
        const double turn_rad = target->turn_rate_radps * turning_s;
        const double mean_rad = turn_rad * (1 - turning_s / greater(2 * boat->after_s, 1e-3));
        velocity = vec2_polar(vec2_bearing_rad(velocity) + mean_rad, vec2_length(velocity));
        along = vec2_polar(vec2_bearing_rad(along) + turn_rad, vec2_length(along));
    }
    const struct vec2 offset =
        vec2_sub(boat->position, vec2_along(target->position, velocity, boat->after_s));
    const double half_m = target->length_m / 2;
    if (vec2_dot(along, along) == 0) {
        return beyond_m(params, boat, offset) - half_m;
    }
    /* Outlines are at least as far apart as along any one line. This takes the best of three. */
    const struct vec2 abeam = vec2_starboard(along);
    const double side_m = target->beam_m / 2;
    const struct vec2 seen = {vec2_dot(offset, abeam), vec2_dot(offset, along)};
    const double square_m = greater(beyond_m(params, boat, vec2_scale(along, seen.y)) - half_m,
                                    beyond_m(params, boat, vec2_scale(abeam, seen.x)) - side_m);
    const struct vec2 away = vec2_add(vec2_scale(along, seen.y - clamp(seen.y, -half_m, half_m)),
                                      vec2_scale(abeam, seen.x - clamp(seen.x, -side_m, side_m)));
    return vec2_length(away) > 1e-6 ? greater(beyond_m(params, boat, away), square_m) : square_m;
}

static struct room_hazard barrier(const struct situation *situation, enum room_barrier kind,
                                  double most_m)
{
    const struct params *params = situation->params;
    const struct waters waters = {.chart = kind == ROOM_CHART ? situation->waters.chart : NULL,
                                  .fences = kind == ROOM_FENCES ? situation->waters.fences : NULL};
    const double own_m = params->vessel_length_m / 2 + CLEARANCE_SHARE * params->safety_clearance_m;
    const double margin_m = own_m + DOUBT_SIGMAS * situation->own.position_error_m;
    return (struct room_hazard){NULL, waters, margin_m, most_m, INFINITY};
}

static struct room_hazard other_vessel(const struct situation *situation,
                                       const struct target *target, double most_m)
{
    const struct params *params = situation->params;
    const struct vec2 errors_m = {situation->own.position_error_m, target->position_error_m};
    const double doubt_m = target->established ? vec2_length(errors_m) : 0;
    const double moored_m = CLEARANCE_SHARE * params->safety_clearance_m + doubt_m;
    const double margin_m = greater(params->vessel_beam_m / 2, target->beam_m / 4) + doubt_m +
                            CLOSING_S * vec2_distance(target->velocity, situation->own.velocity);
    const double clear_s = VESSEL_S + target->beam_m / situation->vessel->cruise_mps;
    const double until_s = target->established ? clear_s : TRUSTED_S;
    return target->fixed ? (struct room_hazard){target, {0}, moored_m, most_m, INFINITY}
                         : (struct room_hazard){target, {0}, margin_m, INFINITY, until_s};
}

void room_gain(struct room_gained *gained, const struct situation *situation, bool afresh)
{
    const struct own_state *own = &situation->own;
    const struct sweep_point boat = {0, own->position, vec2_polar(own->heading_rad, 1), 0};
    const size_t fence_count = situation->waters.fences ? situation->waters.fences->count : 0;
    /* Noise in the position, and the swing of the boat, are not a gain to be kept. */
    const double slack_m = situation->params->vessel_beam_m / 2 + lesser(own->position_error_m, 1);
    for (enum room_barrier kind = 0; kind < ROOM_BARRIER_COUNT; kind++) {
        /* The pilot leaves out a fence until the boat is back on its right side. */
        const bool anew = afresh || (kind == ROOM_FENCES && fence_count != gained->fence_count);
        const struct room_hazard hazard = barrier(situation, kind, INFINITY);
        const double free_m = 2 * hazard.margin_m + slack_m;
        double distance_m = waters_clearance_m(&hazard.waters, own->position, 2 * free_m);
        for (size_t index = 0; kind == ROOM_MOORED && index < situation->target_count; index++) {
            const struct target *target = &situation->targets[index];
            distance_m = lesser(target->fixed ? gap_m(situation->params, target, &boat) : INFINITY,
                                distance_m);
        }
        const double kept_m = distance_m > free_m ? INFINITY : distance_m - slack_m;
        gained->distance_m[kind] = anew ? kept_m : greater(gained->distance_m[kind], kept_m);
    }
    gained->fence_count = fence_count;
}

/* Moves `next` on to the end of the step that holds the time. */
static struct sweep_point point_at(const struct sweep_point **next, double after_s)
{
    while ((*next)->after_s < after_s) {
        ++*next;
    }
    const struct sweep_point *from = *next - 1;
    const double share = (after_s - from->after_s) / ((*next)->after_s - from->after_s);
    return (struct sweep_point){
        after_s, vec2_along(from->position, vec2_sub((*next)->position, from->position), share),
        share < 0.5 ? from->ahead : (*next)->ahead,
        from->error_m + share * ((*next)->error_m - from->error_m)};
}

/* The worst lack plus the mean one, so that it is better to leave a margin than to stay in it. Each
 * look is followed by the longest step in which the room that it found cannot be used up. */
static double lack_m(const struct situation *situation, const struct room_hazard *hazard,
                     struct sweep sweep, double limit_m)
{
    const struct target *target = hazard->target;
    const struct sweep_point *last = &sweep.points[sweep.count - 1];
    const bool moves = target && !target->fixed;
    const bool known = moves && target->established;
    const double spread_mps = known ? target->velocity_error_mps / 2 : 0;
    const double swing_mps = moves ? fabs(target->turn_rate_radps) * target->length_m / 2 : 0;
    const double its_mps = moves ? vec2_length(target->velocity) : 0;
    const double closing_mps = sweep.fastest_mps + spread_mps + swing_mps + its_mps;
    const double half_m = situation->params->vessel_length_m / 2;
    const double unseen_m = greater(closing_mps * LEAST_STEP_S - half_m, 0);
    const double doubt_m = greater(DOUBT_SIGMAS * situation->own.position_error_m, USUAL_M);
    const struct sweep_point *next = &sweep.points[1];
    double worst_m = 0;
    double mean_m = 0;
    double after_s = 0;
    while (after_s <= lesser(hazard->until_s, last->after_s) && worst_m + mean_m <= limit_m) {
        const struct sweep_point boat = point_at(&next, after_s);
        const double errors_m = boat.error_m + spread_mps * lesser(after_s, TRUSTED_S);
        const double needed_m = lesser(hazard->margin_m + errors_m, hazard->most_m);
        const double apart_m =
            target ? gap_m(situation->params, target, &boat)
                   : waters_clearance_m(&hazard->waters, boat.position, fabs(needed_m) + LOOK_M);
        const double room_m = apart_m - needed_m - unseen_m;
        const double hidden_m = last->error_m - boat.error_m + half_m;
        const double free_m = greater(room_m - hidden_m, lesser(-room_m / 2, fabs(apart_m)));
        const double step_s = greater(greater(free_m, half_m) / closing_mps, LEAST_STEP_S);
        const double counted_m = greater(-room_m, doubt_m - (room_m + doubt_m) * doubt_m / USUAL_M);
        /* Only speed beyond a vessel's own is counted: slowing down does not dodge a fast one. */
        const double touch = clamp(lesser(needed_m, target ? 0 : half_m) - apart_m, 0, 1);
        const double way_mps =
            vec2_distance(next->position, next[-1].position) / (next->after_s - next[-1].after_s);
        const double fading_mps = known ? STRUCK_MPS * greater(1 - after_s / STRUCK_S, 0) : 0;
        const double contact_m = touch * CONTACT_S * (greater(way_mps - its_mps, 0) + fading_mps);
        const double weight = (moves ? 1 : FIXED_WEIGHT) / (1 + after_s / HALVING_S);
        worst_m = greater(worst_m, weight * (counted_m + contact_m));
        mean_m += weight * greater(counted_m, 0) * step_s / VESSEL_S;
        after_s += step_s;
    }
    return worst_m + mean_m;
}

struct room room_measure(const struct situation *situation, const struct room_gained *gained,
                         struct sweep sweep, double limit_m)
{
    struct room room = {0};
    for (enum room_barrier kind = ROOM_CHART; kind <= ROOM_FENCES; kind++) {
        const struct room_hazard hazard = barrier(situation, kind, gained->distance_m[kind]);
        room.lack_m += lack_m(situation, &hazard, sweep, limit_m);
    }
    double most_m = room.lack_m;
    for (size_t index = 0; index < situation->target_count && room.lack_m <= limit_m; index++) {
        const struct room_hazard hazard =
            other_vessel(situation, &situation->targets[index], gained->distance_m[ROOM_MOORED]);
        const double from_it_m = lack_m(situation, &hazard, sweep, limit_m);
        room.lack_m += from_it_m;
        room.target = from_it_m > most_m ? hazard.target : room.target;
        most_m = greater(from_it_m, most_m);
    }
    return room;
}
