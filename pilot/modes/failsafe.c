#include "pilot/modes/failsafe.h"

#include <assert.h>
#include <string.h>

/* How long each source may be silent before it counts as lost. */
#define POSITION_S 2.5
#define HEADING_S 2.5
#define RADAR_INTERVALS 2.8
#define DRIVE_S 2.0
#define LINK_S 5.0
#define LOG_S 5.0
#define DEPTH_S 5.0

/* A loose wire or a busy bus is over by then. Longer, and somebody may have cut the power. */
#define DRIVE_GLITCH_S (10.0 + PILOT_STEP_S / 2)

#define BROACH_RAD (45 * DEGREE_RAD) /* more than a following sea turns it against the helm */
#define RECEDING_S 100.0             /* of sailing, lost again */
#define NO_PROGRESS_S 300.0
#define UNANSWERED_S 8.0 /* of hard helm, beyond the time that the hull takes to swing */
#define NEVER                   \
    {                           \
        INFINITY, RESPONSE_NONE \
    }

static double silence_s(const struct evidence *evidence, enum report_kind kind)
{
    return evidence->situation->time_s - evidence->health->heard_s[kind];
}

bool fault_no_position(const struct evidence *evidence)
{
    return evidence->situation->time_s - evidence->estimator->position.trusted_s > POSITION_S;
}

bool fault_no_heading(const struct evidence *evidence)
{
    return evidence->situation->time_s - evidence->estimator->heading.believed_s > HEADING_S;
}

static bool fault_false_heading(const struct evidence *evidence)
{
    return compass_check_fails(&evidence->estimator->check);
}

static double radar_patience_s(const struct evidence *evidence)
{
    const struct params *params = evidence->situation->params;
    return params->failsafe_radar_required ? RADAR_INTERVALS * params->tracker_radar_interval_s
                                           : INFINITY;
}

bool fault_no_radar(const struct evidence *evidence)
{
    return silence_s(evidence, REPORT_RADAR_HEARTBEAT) > radar_patience_s(evidence);
}

/* One that was alive when the boat was armed, or since, has long been outlived by another. */
static bool fault_one_radar_lost(const struct evidence *evidence)
{
    const struct health *health = evidence->health;
    const double patience_s = radar_patience_s(evidence);
    for (size_t rank = 0; rank < HEALTH_MAX_RADARS; rank++) {
        const double heard_s = health->heartbeats_s[rank];
        if (heard_s > evidence->armed_s - patience_s &&
            health->heard_s[REPORT_RADAR_HEARTBEAT] - heard_s > patience_s) {
            return true;
        }
    }
    return false;
}

bool fault_no_drive(const struct evidence *evidence)
{
    return silence_s(evidence, REPORT_DRIVE) > DRIVE_S;
}

bool fault_in_drive(const struct evidence *evidence)
{
    return evidence->health->drive.faults != 0;
}

static bool fault_drive_gone(const struct evidence *evidence)
{
    return silence_s(evidence, REPORT_DRIVE) > DRIVE_GLITCH_S;
}

static bool fault_seen_in_drive(const struct evidence *evidence)
{
    return fault_in_drive(evidence) || evidence->health->drive_faulted;
}

static bool fault_power_cycled(const struct evidence *evidence)
{
    return evidence->health->drive_power_cycled;
}

bool fault_no_watchdog(const struct evidence *evidence)
{
    return evidence->health->drive.watchdog_off;
}

static bool fault_reversed_steering(const struct evidence *evidence)
{
    return evidence->health->opposed_rad > BROACH_RAD;
}

static bool fault_dead_steering(const struct evidence *evidence)
{
    return evidence->health->unanswered_s >
           2 * evidence->situation->params->vessel_yaw_time_s + UNANSWERED_S;
}

/* A boat that was sent off without a link has not lost one. */
bool fault_no_link(const struct evidence *evidence)
{
    return evidence->health->heard_s[REPORT_LINK] > evidence->armed_s - LINK_S &&
           silence_s(evidence, REPORT_LINK) > LINK_S;
}

bool fault_low_battery(const struct evidence *evidence)
{
    const struct params *params = evidence->situation->params;
    return evidence->health->drive.voltage_v <
           greater(params->failsafe_battery_low_v, params->failsafe_battery_empty_v);
}

static bool fault_empty_battery(const struct evidence *evidence)
{
    return evidence->health->drive.voltage_v <
           evidence->situation->params->failsafe_battery_empty_v;
}

static bool fault_shallow(const struct evidence *evidence)
{
    return silence_s(evidence, REPORT_DEPTH) < DEPTH_S &&
           evidence->health->depth_m < evidence->situation->params->failsafe_depth_m;
}

static bool fault_fence(const struct evidence *evidence)
{
    return evidence->health->was_inside_fence && evidence->health->outside_fence;
}

static bool fault_stuck(const struct evidence *evidence)
{
    return health_is_stuck(evidence->health);
}

static bool fault_no_progress(const struct evidence *evidence)
{
    const struct situation *situation = evidence->situation;
    const struct health *health = evidence->health;
    const double cruise_mps = situation->params->vessel_cruise_speed_mps;
    const double detour_m = greater(health->rerouted_m, 0);
    const double lost_m = situation->guidance.remaining_m - health->least_remaining_m - detour_m;
    return situation->time_s - greater(health->progressed_s, health->waited_s) >
               NO_PROGRESS_S + detour_m / cruise_mps ||
           lost_m > RECEDING_S * cruise_mps + situation->params->safety_passing_distance_m;
}

bool fault_no_log(const struct evidence *evidence)
{
    return silence_s(evidence, REPORT_LOG) > LOG_S;
}

/* In the table, these stand for the time of a stage that the operator sets. */
#define DEAD_RECKONING_ENDS (-1.0)
#define LINK_PATIENCE_ENDS (-2.0)

enum {
    BY_HAND_TOO = 1,
    /* Its halt lasts until an order: the fault may vanish only because the boat has stopped, or
     * because somebody beside the propeller has put the kill switch back. */
    LATCHED = 2,
    RETRIED = 4,     /* stopping cannot cure the fault, so an order starts its stages again */
    ENDS_RETURN = 8, /* a return that it interrupts would only fail again */
    BY_HAND_ONLY = 16,
};

static const struct rule {
    enum failsafe failsafe;
    unsigned flags;
    fault_test *is_at_fault;
    const char *fault;
    struct stage {
        double after_s;
        enum response response;
    } stages[2]; /* after the warning */
} rules[] = {
    /* clang-format off */
    {FAILSAFE_POSITION, 0, fault_no_position, "no position fix, so on dead reckoning",
     {{8, RESPONSE_SLOW}, {DEAD_RECKONING_ENDS, RESPONSE_HALT}}},
    {FAILSAFE_HEADING, 0, fault_no_heading, "the compass is silent, frozen or erratic",
     {{2.5, RESPONSE_SLOW}, {7.5, RESPONSE_HALT}}},
    {FAILSAFE_HEADING, LATCHED, fault_false_heading, "the boat is not going where the compass points",
     {{0, RESPONSE_HALT}, NEVER}},
    {FAILSAFE_RADAR, 0, fault_no_radar, "the radar is silent",
     {{0, RESPONSE_SLOW}, {20, RESPONSE_STATION}}},
    {FAILSAFE_RADAR, 0, fault_one_radar_lost, "one of the radars is silent",
     {NEVER, NEVER}},
    {FAILSAFE_DRIVE, BY_HAND_TOO, fault_no_drive, "the drive does not answer",
     {{1, RESPONSE_HALT}, NEVER}},
    {FAILSAFE_DRIVE, BY_HAND_TOO | LATCHED, fault_drive_gone, "the drive was silent for over 10 s",
     {{0, RESPONSE_HALT}, NEVER}},
    {FAILSAFE_DRIVE, BY_HAND_TOO | LATCHED, fault_power_cycled, "the drive's power was cut",
     {{0, RESPONSE_HALT}, NEVER}},
    {FAILSAFE_DRIVE, BY_HAND_TOO | LATCHED, fault_seen_in_drive, "the drive reports a fault",
     {{0, RESPONSE_HALT}, NEVER}},
    {FAILSAFE_DRIVE, 0, fault_no_watchdog, "the drive's own time-out is off or too long",
     {{0, RESPONSE_STATION}, NEVER}},
    {FAILSAFE_STEERING, LATCHED, fault_reversed_steering, "the boat turns against the helm; is the steering reversed?",
     {{0, RESPONSE_HALT}, NEVER}},
    {FAILSAFE_STEERING, LATCHED, fault_dead_steering, "the boat does not answer the helm",
     {{0, RESPONSE_HALT}, NEVER}},
    {FAILSAFE_LINK, 0, fault_no_link, "the shore link is lost",
     {{LINK_PATIENCE_ENDS, RESPONSE_RETURN}, NEVER}},
    {FAILSAFE_LINK, BY_HAND_ONLY, fault_no_link, "the shore link is lost at the manual helm",
     {NEVER, NEVER}},
    {FAILSAFE_BATTERY, 0, fault_low_battery, "the battery is low",
     {{10, RESPONSE_RETURN}, NEVER}},
    {FAILSAFE_BATTERY, LATCHED, fault_empty_battery, "the battery is empty",
     {{10, RESPONSE_HALT}, NEVER}},
    {FAILSAFE_DEPTH, 0, fault_shallow, "the water is too shallow",
     {{0, RESPONSE_SLOW}, {1.5, RESPONSE_STATION}}},
    {FAILSAFE_FENCE, RETRIED, fault_fence, "the boat has crossed a fence",
     {{0, RESPONSE_SLOW}, {120, RESPONSE_HALT}}},
    {FAILSAFE_PROGRESS, LATCHED, fault_stuck, "thrust gives no way; aground or fouled?",
     {{0, RESPONSE_HALT}, NEVER}},
    {FAILSAFE_PROGRESS, ENDS_RETURN, fault_no_progress, "the goal gets no nearer",
     {{0, RESPONSE_STATION}, NEVER}},
    {FAILSAFE_LOG, BY_HAND_TOO, fault_no_log, "the trial log is not being written",
     {NEVER, NEVER}},
    /* clang-format on */
};
static_assert(COUNT_OF(rules) == FAILSAFE_RULES, "one state for each rule");

static struct stage configured(struct stage stage, const struct params *params)
{
    if (stage.after_s == DEAD_RECKONING_ENDS) {
        stage.after_s = params->failsafe_dead_reckoning_s - POSITION_S - 2 * PILOT_STEP_S;
    } else if (stage.after_s == LINK_PATIENCE_ENDS) {
        stage.after_s = params->failsafe_link_s - LINK_S;
        if (strcmp(params->failsafe_link_action, "return") != 0) {
            stage.response = strcmp(params->failsafe_link_action, "station") == 0 ? RESPONSE_STATION
                                                                                  : RESPONSE_WARN;
        }
    }
    return stage;
}

static enum response response_after(const struct rule *rule, const struct params *params,
                                    double lasted_s)
{
    enum response response = RESPONSE_WARN;
    for (size_t index = 0; index < COUNT_OF(rule->stages); index++) {
        const struct stage stage = configured(rule->stages[index], params);
        if (lasted_s >= stage.after_s && stage.response > response) {
            response = stage.response;
        }
    }
    return response;
}

static void announce(const struct rule *rule, enum response response, enum response gravest,
                     struct events *events)
{
    static const char *const actions[] = {
        [RESPONSE_NONE] = "this is over",       [RESPONSE_WARN] = "carrying on",
        [RESPONSE_SLOW] = "slowing down",       [RESPONSE_RETURN] = "returning home",
        [RESPONSE_STATION] = "keeping station", [RESPONSE_HALT] = "motor stopped",
    };
    const enum event_level level = response >= RESPONSE_RETURN ? EVENT_ALARM : EVENT_WARNING;
    const bool waits = level == EVENT_ALARM && response < gravest;
    events_add(events, response == RESPONSE_NONE ? EVENT_INFO : level, "failsafe", "%s: %s: %s",
               pilot_failsafe_name(rule->failsafe), rule->fault,
               waits ? "a graver failsafe comes first" : actions[response]);
}

static bool is_watched(const struct failsafes *failsafes, const struct rule *rule, bool by_hand)
{
    if (rule->failsafe == FAILSAFE_LINK) {
        return (by_hand || failsafes->helm_relieved) == ((rule->flags & BY_HAND_ONLY) != 0);
    }
    return !by_hand || rule->flags & BY_HAND_TOO;
}

/* Works out each rule's response, and what they add up to. */
static void assess(struct failsafes *failsafes, const struct evidence *evidence, bool by_hand,
                   enum response responses[FAILSAFE_RULES])
{
    const double time_s = evidence->situation->time_s;
    failsafes->in_force = 0;
    failsafes->gravest = RESPONSE_NONE;
    failsafes->slow = false;
    failsafes->halt = NULL;
    for (size_t index = 0; index < FAILSAFE_RULES; index++) {
        const struct rule *rule = &rules[index];
        const enum response before = failsafes->rules[index].response;
        const bool latched = rule->flags & LATCHED && before == RESPONSE_HALT;
        if (before == RESPONSE_NONE) {
            failsafes->rules[index].since_s = time_s;
        }
        responses[index] = RESPONSE_NONE;
        if (is_watched(failsafes, rule, by_hand) && (latched || rule->is_at_fault(evidence))) {
            const enum response response = response_after(rule, evidence->situation->params,
                                                          time_s - failsafes->rules[index].since_s);
            responses[index] = response;
            failsafes->in_force |= 1U << rule->failsafe;
            failsafes->gravest = response > failsafes->gravest ? response : failsafes->gravest;
            failsafes->slow |=
                response > RESPONSE_WARN && rule->stages[0].response == RESPONSE_SLOW;
            failsafes->halt = response == RESPONSE_HALT ? rule->fault : failsafes->halt;
        }
    }
}

enum response failsafes_step(struct failsafes *failsafes, const struct evidence *evidence,
                             bool by_hand, struct events *events)
{
    enum response responses[FAILSAFE_RULES];
    assess(failsafes, evidence, by_hand, responses);
    bool takes_command = false;
    bool owed = failsafes->return_owed;
    for (size_t index = 0; index < FAILSAFE_RULES; index++) {
        if (responses[index] != failsafes->rules[index].response &&
            is_watched(failsafes, &rules[index], by_hand)) {
            announce(&rules[index], responses[index], failsafes->gravest, events);
            if (responses[index] >= RESPONSE_RETURN) {
                const bool ends_return = rules[index].flags & ENDS_RETURN;
                takes_command = true;
                owed |= !ends_return;
                failsafes->returning &= !ends_return;
            }
        }
        failsafes->rules[index].response = responses[index];
    }
    failsafes->return_owed = owed && failsafes->gravest > RESPONSE_RETURN;
    failsafes->helm_relieved &= fault_no_link(evidence);
    if (owed && !failsafes->return_owed &&
        (failsafes->gravest == RESPONSE_RETURN || failsafes->returning)) {
        failsafes->returning = true;
        return RESPONSE_RETURN;
    }
    return takes_command && failsafes->gravest == RESPONSE_STATION ? RESPONSE_STATION
                                                                   : RESPONSE_NONE;
}

void failsafes_overrule(struct failsafes *failsafes)
{
    failsafes->return_owed = failsafes->returning = failsafes->helm_relieved = false;
    for (size_t index = 0; index < FAILSAFE_RULES; index++) {
        if (rules[index].flags & (LATCHED | RETRIED) &&
            failsafes->rules[index].response == RESPONSE_HALT) {
            failsafes->rules[index].response = RESPONSE_NONE;
        }
    }
}

const char *pilot_failsafe_name(enum failsafe failsafe)
{
    static const char *const names[FAILSAFE_COUNT] = {
        "position", "heading", "radar", "drive",    "steering", "link",
        "battery",  "depth",   "fence", "progress", "log",
    };
    return names[failsafe];
}
