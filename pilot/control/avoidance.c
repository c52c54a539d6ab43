#include "pilot/control/avoidance.h"

#include "planner/avoid/avoider.h"

/* An avoider is relieved for a while when the guard has refused most of its proposals for some
 * twenty seconds, or when the goal has long got no nearer; but not if the planner would have done
 * the same. */
#define RECENT_DECISIONS 30.0
#define MOST_OVERRIDDEN_SHARE 0.7
#define LONGEST_STALL_S 60.0
#define RELIEF_S 40.0
#define MANOEUVRE_S 25.0 /* for which a single course and speed is taken to be held */
#define ALARM_INTERVAL_S 20.0

void avoidance_init(struct avoidance *avoidance, const struct policy *policy, uint64_t seed)
{
    *avoidance = (struct avoidance){.policy = policy,
                                    .rollout.random = random_stream(seed, "plans"),
                                    .relieved_until_s = -INFINITY,
                                    .departed_s = -INFINITY,
                                    .cornered_s = -INFINITY,
                                    .reason.logged_s = -INFINITY};
}

static bool is_finite(struct manoeuvre manoeuvre)
{
    return isfinite(manoeuvre.course_rad) && isfinite(manoeuvre.speed_mps);
}

static void relieve(struct avoidance *avoidance, const struct situation *situation, const char *why,
                    struct events *events)
{
    avoidance->relieved_until_s = situation->time_s + RELIEF_S;
    avoidance->overridden_share = 0;
    events_add(events, EVENT_WARNING, "fallback", "%s %s; rollout takes over for %.0f s",
               situation->params->avoid_method, why, RELIEF_S);
}

static bool adopt_manoeuvre(struct avoidance *avoidance, const struct situation *situation,
                            struct manoeuvre manoeuvre)
{
    if (!is_finite(manoeuvre)) {
        return false;
    }
    rollout_adopt(&avoidance->rollout, &avoidance->scorer,
                  plan_of_manoeuvre(situation, manoeuvre, MANOEUVRE_S), &avoidance->proposal);
    return true;
}

/* False if the chosen avoider has nothing usable to propose. */
static bool consult(struct avoidance *avoidance, const struct situation *situation,
                    struct events *events)
{
    const char *method = situation->params->avoid_method;
    const struct policy *policy = policy_for_method(avoidance->policy, method);
    if (policy ? !policy_can_sail(policy) : avoider_is_learned(method)) {
        if (!avoidance->said_missing) {
            events_add(events, EVENT_WARNING, "fallback",
                       "there is no %s policy; rollout takes over", method);
        }
        avoidance->said_missing = true;
        return false;
    }
    const bool proposed =
        policy && policy->plan
            ? policy->plan(policy, &avoidance->rollout, &avoidance->scorer, &avoidance->proposal)
            : adopt_manoeuvre(avoidance, situation,
                              policy ? policy->propose(policy, situation) : apf_propose(situation));
    if (!proposed) {
        relieve(avoidance, situation, "proposed nonsense", events);
    }
    const struct manoeuvre chosen =
        plan_manoeuvre(situation, &avoidance->rollout.plan, &avoidance->proposal);
    if (!policy || !policy->plan ||
        avoider_differ(&situation->guidance, chosen, avoidance->rollout.shortlist.best.first)) {
        avoidance->departed_s = situation->time_s;
    }
    return proposed;
}

/* A plan's lanes are measured from the route, so they move with it. */
static void follow_new_route(struct avoidance *avoidance, const struct guidance *guidance)
{
    const uint32_t route_id = guidance->line ? guidance->line->route.id : 0;
    if (route_id != avoidance->route_id) {
        rollout_change_route(&avoidance->rollout, guidance->place.offset_m - avoidance->offset_m);
    }
    avoidance->route_id = route_id;
    avoidance->offset_m = guidance->place.offset_m;
}

static void propose(struct avoidance *avoidance, const struct situation *situation,
                    double stalled_s, struct events *events)
{
    const struct params *params = situation->params;
    const bool plans = !situation->guidance.line || strcmp(params->avoid_method, "rollout") == 0;
    const bool can_be_relieved = params->guard_enabled && !plans;
    const bool own_doing = situation->time_s - avoidance->departed_s < LONGEST_STALL_S;
    if (can_be_relieved && own_doing && situation->time_s >= avoidance->relieved_until_s) {
        if (avoidance->overridden_share > MOST_OVERRIDDEN_SHARE) {
            relieve(avoidance, situation, "is overruled again and again", events);
        } else if (stalled_s > LONGEST_STALL_S) {
            relieve(avoidance, situation, "makes no progress", events);
        }
    }
    const bool relieved = can_be_relieved && situation->time_s < avoidance->relieved_until_s;
    const bool fallback = !plans && (relieved || !consult(avoidance, situation, events));
    if (plans || (fallback && params->guard_enabled)) {
        rollout_search(&avoidance->rollout, &avoidance->scorer, &avoidance->proposal);
    } else if (fallback) {
        rollout_adopt(&avoidance->rollout, &avoidance->scorer, (struct plan){0},
                      &avoidance->proposal);
    }
    const struct manoeuvre proposed =
        plan_manoeuvre(situation, &avoidance->rollout.plan, &avoidance->proposal);
    avoidance->decision = (struct decision){.proposed = proposed, .fallback = fallback};
    if (!situation->guidance.line && avoidance->rollout.plan.count == 0) {
        avoidance->proposal.trajectory =
            (struct trajectory){1,
                                {{situation->time_s, proposed.course_rad, proposed.speed_mps,
                                  situation->own.position}}};
    }
}

void avoidance_decide(struct avoidance *avoidance, const struct situation *situation,
                      double stalled_s, double north_rad, struct events *events)
{
    struct decision *decision = &avoidance->decision;
    const struct trajectory *proposal = &avoidance->proposal.trajectory;
    follow_new_route(avoidance, &situation->guidance);
    scorer_open(&avoidance->scorer, situation);
    propose(avoidance, situation, stalled_s, events);
    const struct verdict verdict = situation->params->guard_enabled
                                       ? guard_review(&avoidance->guard, situation, proposal)
                                       : (struct verdict){.trajectory = proposal};
    avoidance->trajectory = *verdict.trajectory;
    const struct trajectory_point due = trajectory_at(verdict.trajectory, situation->time_s);
    decision->overridden = verdict.cause != GUARD_PASSED;
    decision->steered = decision->overridden ? (struct manoeuvre){due.course_rad, due.speed_mps}
                                             : decision->proposed;
    if (!decision->fallback) {
        avoidance->overridden_share +=
            (decision->overridden - avoidance->overridden_share) / RECENT_DECISIONS;
    }
    if (verdict.cornered) {
        if (situation->time_s - avoidance->cornered_s > ALARM_INTERVAL_S) {
            events_add(events, EVENT_ALARM, "guard",
                       "no manoeuvre keeps a safe distance; taking the least harmful");
        }
        avoidance->cornered_s = situation->time_s;
    }
    reason_update(&avoidance->reason, situation, &avoidance->rollout, &verdict, decision->steered,
                  north_rad, events);
}
