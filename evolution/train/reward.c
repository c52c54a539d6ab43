/* The terms are in seconds of delay, so that they can be read against each other. */
#include "evolution/train/reward.h"

#include "planner/avoid/encounter.h"
#include "planner/policy/lookahead.h"

#define REWARD_PER_S 0.1
#define ARRIVAL_S 100.0
#define CONTACT_S 300.0
#define REPULSION_S 20.0    /* of a hazard at no distance */
#define BLEND 0.3           /* of the field's reach, over which it fades out smoothly */
#define REACH 1.5           /* of the field, in safe distances */
#define THREAT_MARGIN 1.2   /* the threat begins at so many safe distances */
#define OPEN_WATER_ROOM 1.4 /* with sea room, a safe distance is more than the least allowed */
#define THREAT_S_PER_S 50.0 /* at no distance */
#define FORESEEN_S_PER_S 30.0
#define HEADING_S_PER_S 0.2
#define BACKWARDS_WEIGHT 2.0
#define PORT_TURN_S_PER_S 3.0
#define LATE_ACTION_S_PER_S 1.0
#define AMPLE_TIME_S 130.0
#define CROSSING_AHEAD_S 40.0
#define CROWDED_RULES_SHARE 0.05 /* among many vessels the rules are only a preference */
#define SWING_S_PER_RAD 4.0
#define OPEN_WATER_STEADINESS                                                      \
    4.0             /* others must be able to read what the boat is doing (rule 8) \
                     */
#define SURGE_S 3.0 /* for a change from stopped to the wanted speed */

struct closeness {
    double repulsion_s;
    double threat;
};

/* `ratio` is a hazard's distance over the safe one. The field is linear in the distance, and the
 * cubic joins it to zero in both value and slope. */
static void add_hazard(struct closeness *closeness, double ratio)
{
    const double x = greater(ratio, 0) / REACH - 1;
    if (x < 0) {
        const double field = x < -BLEND ? x : -x * square(x / BLEND) - 2 * square(x) / BLEND;
        closeness->repulsion_s -= REPULSION_S * field;
        closeness->threat += square(clamp(1 - ratio / THREAT_MARGIN, 0, 1));
    }
}

static struct closeness measure_closeness(const struct situation *situation,
                                          const struct truth *truth)
{
    const struct params *params = situation->params;
    const double room = situation->crowded || situation->confined ? 1 : OPEN_WATER_ROOM;
    struct closeness closeness = {0};
    for (size_t index = 0; index < truth->vessel_count; index++) {
        const struct vessel_truth *vessel = &truth->vessels[index];
        add_hazard(&closeness, vec2_distance(vessel->position, truth->boat.position) /
                                   (room * params_passing_m(params, vessel->length_m)));
    }
    /* Routes are planned right up to the clearance, and keeping to one is no threat. */
    const double safe_m = params->safety_clearance_m / THREAT_MARGIN;
    add_hazard(&closeness,
               waters_clearance_m(&situation->waters, truth->boat.position, REACH * safe_m) /
                   safe_m);
    return closeness;
}

static double rules_share(const struct reward *reward, const struct situation *situation)
{
    if (!reward->settings->rules) {
        return 0;
    }
    return situation->crowded ? CROWDED_RULES_SHARE : 1;
}

double reward_sailing(struct reward *reward, const struct situation *situation,
                      const struct truth *truth, const struct outcome *outcome)
{
    const struct reward before = *reward;
    const struct reward_settings *settings = reward->settings;
    const struct guidance *guidance = &situation->guidance;
    const struct closeness closeness = measure_closeness(situation, truth);
    *reward = (struct reward){settings,
                              true,
                              truth->time_s,
                              guidance->remaining_m,
                              closeness.repulsion_s,
                              outcome->crossings_ahead};
    if (!before.started) {
        return 0;
    }
    const double elapsed_s = reward->time_s - before.time_s;
    /* A new route changes the distance left at a stroke, which is not the policy's doing. */
    const double gained_s =
        clamp((before.remaining_m - reward->remaining_m) / guidance->top_speed_mps, -2 * elapsed_s,
              2 * elapsed_s);
    double sum_s = -elapsed_s;
    if (settings->potential) {
        sum_s += gained_s + before.repulsion_s - reward->repulsion_s;
    }
    if (settings->threat) {
        sum_s -= THREAT_S_PER_S * closeness.threat * elapsed_s;
    }
    if (settings->heading) {
        const double aim_rad = vec2_bearing_rad(vec2_sub(guidance->aim, situation->own.position));
        sum_s += HEADING_S_PER_S * (cos(aim_rad - situation->own.heading_rad) - 1) * elapsed_s;
    }
    if (settings->backwards) {
        /* Without the potential, this is the only term that pays for gaining ground. */
        sum_s += (settings->potential ? 0 : gained_s) + BACKWARDS_WEIGHT * lesser(gained_s, 0);
    }
    sum_s -= rules_share(reward, situation) * CROSSING_AHEAD_S *
             (reward->crossings_ahead - before.crossings_ahead);
    return REWARD_PER_S * sum_s;
}

/* Rule 16: whether the order leaves us standing into a vessel that we should by now have avoided.
 */
static bool acts_late(const struct situation *situation, struct manoeuvre manoeuvre)
{
    const struct vec2 velocity = vec2_polar(manoeuvre.course_rad, manoeuvre.speed_mps);
    for (size_t index = 0; !situation->confined && index < situation->target_count; index++) {
        const struct target *target = &situation->targets[index];
        if (encounter_is_ours_to_avoid(target->encounter) &&
            encounter_time_to_range_s(vec2_sub(target->position, situation->own.position),
                                      vec2_sub(target->velocity, velocity),
                                      OPEN_WATER_ROOM * target->passing_m) < AMPLE_TIME_S) {
            return true;
        }
    }
    return false;
}

/* The risk that the look-ahead sees in the order. The threat itself comes many steps after the
 * order that courted it, while the time saved shows at once; without this the critic learns to
 * hurry. */
static double foreseen_risk(const struct situation *situation, struct manoeuvre manoeuvre)
{
    struct situation ordered = *situation;
    ordered.previous = manoeuvre;
    struct lookahead lookahead;
    lookahead_scan(&lookahead, &ordered);
    return lesser(lookahead.options[OPTION_HOLD].risk, 1);
}

double reward_order(const struct reward *reward, const struct situation *situation,
                    struct manoeuvre manoeuvre, double duration_s)
{
    const struct manoeuvre wanted = situation->guidance.wanted;
    const struct manoeuvre previous = situation->previous;
    double cost_s =
        reward->settings->helm * (situation->crowded ? 1 : OPEN_WATER_STEADINESS) *
        (SWING_S_PER_RAD * fabs(angle_wrap(manoeuvre.course_rad - previous.course_rad)) +
         SURGE_S * fabs(manoeuvre.speed_mps - previous.speed_mps) / wanted.speed_mps);
    cost_s += rules_share(reward, situation) * duration_s *
              (PORT_TURN_S_PER_S * lookahead_turns_wrong_way(situation, manoeuvre) +
               LATE_ACTION_S_PER_S * acts_late(situation, manoeuvre));
    /* With sea room the rules say when to act, and a vessel that stands on accepts a risk. */
    if (reward->settings->threat && reward->settings->foresight &&
        (situation->crowded || situation->confined)) {
        cost_s += FORESEEN_S_PER_S * foreseen_risk(situation, manoeuvre) * duration_s;
    }
    return -REWARD_PER_S * cost_s;
}

double reward_ending(const struct outcome *outcome)
{
    if (outcome->contacts > 0) {
        return -REWARD_PER_S * CONTACT_S;
    }
    return outcome->arrived ? REWARD_PER_S * ARRIVAL_S : 0;
}
