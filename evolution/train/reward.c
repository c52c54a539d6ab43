/* The terms are in seconds of delay, so that they can be read against each other. */
#include "evolution/train/reward.h"

#define REWARD_PER_S 0.1
#define ARRIVAL_S 100.0
#define CONTACT_S 300.0
#define REPULSION_S 20.0    /* of a hazard at no distance */
#define BLEND 0.3           /* of the field's reach, over which it fades out smoothly */
#define REACH 1.5           /* of the field, in safe distances */
#define THREAT_MARGIN 1.2   /* the threat begins at so many safe distances */
#define THREAT_S_PER_S 50.0 /* at no distance */
#define HEADING_S_PER_S 0.2
#define BACKWARDS_WEIGHT 2.0
#define CROSSING_AHEAD_S 40.0
#define AT_REST_MPS 0.2
#define PAID_OVER_S 30.0 /* a plan that is held for so long has paid what the scorer foresees */
#define DEAREST_PLAN_S 300.0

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
    /* Routes are planned right up to the clearance, and keeping to one is no threat. */
    const double safe_m = params->safety_clearance_m / THREAT_MARGIN;
    struct closeness closeness = {0};
    for (size_t index = 0; index < truth->vessel_count; index++) {
        const struct vessel_truth *vessel = &truth->vessels[index];
        const bool at_rest = vec2_length(vessel->velocity) < AT_REST_MPS;
        add_hazard(&closeness, vec2_distance(vessel->position, truth->boat.position) /
                                   (at_rest ? safe_m + vessel->length_m / 2
                                            : params_passing_m(params, vessel->length_m)));
    }
    add_hazard(&closeness,
               waters_clearance_m(&situation->waters, truth->boat.position, REACH * safe_m) /
                   safe_m);
    return closeness;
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
        const double off_rad = guidance->wanted.course_rad - situation->own.heading_rad;
        sum_s += HEADING_S_PER_S * (cos(off_rad) - 1) * elapsed_s;
    }
    if (settings->backwards) {
        /* Without the potential, this is the only term that pays for gaining ground. */
        sum_s += (settings->potential ? 0 : gained_s) + BACKWARDS_WEIGHT * lesser(gained_s, 0);
    }
    if (settings->rules) {
        sum_s -= CROSSING_AHEAD_S * (reward->crossings_ahead - before.crossings_ahead);
    }
    return REWARD_PER_S * sum_s;
}

/* A threat comes many steps after the plan that courted it, while the time saved shows at once.
 * Without foresight the critic learns to hurry. */
double reward_plan(const struct reward *reward, const struct candidate *chosen, double duration_s)
{
    const struct reward_settings *settings = reward->settings;
    const struct price *price = &chosen->price;
    const double foreseen_s =
        (settings->rules ? price->rules_s : 0) +
        (settings->threat && settings->foresight ? price->traffic_s + price->land_s : 0);
    return -REWARD_PER_S * (settings->helm * lesser(chosen->change_s, DEAREST_PLAN_S) +
                            lesser(foreseen_s, DEAREST_PLAN_S) * duration_s / PAID_OVER_S);
}

double reward_ending(const struct outcome *outcome)
{
    if (outcome->contacts > 0) {
        return -REWARD_PER_S * CONTACT_S;
    }
    return outcome->arrived ? REWARD_PER_S * ARRIVAL_S : 0;
}
