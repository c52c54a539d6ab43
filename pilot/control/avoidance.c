#include "pilot/control/avoidance.h"

#include "pilot/control/guidance.h"
#include "planner/avoid/avoider.h"

/* An avoider is relieved for a while when the guard has refused most of its proposals for some
 * twenty seconds, or when the goal has long got no nearer. */
#define RECENT_DECISIONS 30.0
#define MOST_OVERRIDDEN_SHARE 0.7
#define LONGEST_STALL_S 60.0
#define RELIEF_S 40.0
#define ALARM_INTERVAL_S 20.0

void avoidance_init(struct avoidance *avoidance, const struct policy *policy)
{
    *avoidance = (struct avoidance){.policy = policy,
                                    .relieved_until_s = -INFINITY,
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

/* False if the chosen avoider has nothing usable to propose. */
static bool consult(struct avoidance *avoidance, const struct situation *situation,
                    struct manoeuvre *proposal, struct events *events)
{
    const char *method = situation->params->avoid_method;
    avoider_function *propose = avoider_find(method);
    const struct policy *policy = policy_for_method(avoidance->policy, method);
    if (propose) {
        *proposal = propose(situation);
    } else if (policy) {
        *proposal = policy->propose(policy, situation);
    } else {
        if (!avoidance->said_missing) {
            events_add(events, EVENT_WARNING, "fallback",
                       "there is no %s policy; rollout takes over", method);
        }
        avoidance->said_missing = true;
        return false;
    }
    if (!is_finite(*proposal)) {
        relieve(avoidance, situation, "proposed nonsense", events);
    }
    return is_finite(*proposal);
}

static void propose(struct avoidance *avoidance, const struct situation *situation,
                    double stalled_s, struct events *events)
{
    struct decision *decision = &avoidance->decision;
    const struct params *params = situation->params;
    *decision = (struct decision){.proposed = situation->guidance.wanted};
    if (decision->proposed.speed_mps == 0 || situation->guidance.clear_m == 0) {
        return; /* with no route to follow, the guard alone keeps her out of harm's way */
    }
    if (params->guard_enabled && avoider_must_back(situation, &decision->proposed)) {
        return;
    }
    const bool can_be_relieved =
        params->guard_enabled && avoider_find(params->avoid_method) != rollout_propose;
    if (can_be_relieved && situation->time_s >= avoidance->relieved_until_s) {
        if (avoidance->overridden_share > MOST_OVERRIDDEN_SHARE) {
            relieve(avoidance, situation, "is overruled again and again", events);
        } else if (stalled_s > LONGEST_STALL_S) {
            relieve(avoidance, situation, "makes no progress", events);
        }
    }
    const bool relieved = can_be_relieved && situation->time_s < avoidance->relieved_until_s;
    decision->fallback = relieved || !consult(avoidance, situation, &decision->proposed, events);
    if (decision->fallback) {
        decision->proposed =
            params->guard_enabled ? rollout_propose(situation) : situation->guidance.wanted;
    }
}

void avoidance_decide(struct avoidance *avoidance, const struct navigator *navigator,
                      const struct situation *situation, double stalled_s, double north_rad,
                      struct events *events)
{
    struct decision *decision = &avoidance->decision;
    propose(avoidance, situation, stalled_s, events);
    guidance_trajectory(navigator, situation, decision->proposed, &avoidance->proposal);
    const struct verdict verdict =
        situation->params->guard_enabled
            ? guard_review(&avoidance->guard, situation, &avoidance->proposal)
            : (struct verdict){.trajectory = &avoidance->proposal};
    avoidance->trajectory = *verdict.trajectory;
    const struct trajectory_point due = trajectory_at(verdict.trajectory, situation->time_s);
    decision->steered = verdict.cause == GUARD_PASSED
                            ? decision->proposed
                            : (struct manoeuvre){due.course_rad, due.speed_mps};
    decision->overridden = verdict.cause != GUARD_PASSED;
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
    reason_update(&avoidance->reason, situation, &verdict, decision->steered, north_rad, events);
}
