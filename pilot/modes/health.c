#include "pilot/modes/health.h"

#include "planner/avoid/handling.h"

/* Shares of the turn rate at full helm and cruising speed. */
#define FIRM_HELM_SHARE 0.3
#define HARD_HELM_SHARE 0.5
#define NO_TURN_SHARE 0.06
#define ASTRAY_RAD (15 * DEGREE_RAD)

#define PUSHING_SHARE 0.3 /* of the cruising throttle */
#define STUCK_SPEED_SHARE 0.2
#define STUCK_S 15.0
#define STUCK_REST_S 5.0
#define STUCK_ATTEMPTS 3
#define FREED_LENGTHS 5.0
#define PROGRESS_LENGTHS 2.0

void health_init(struct health *health)
{
    *health = (struct health){.drive = {.voltage_v = NAN, .current_a = NAN}, .depth_m = NAN};
    for (size_t kind = 0; kind < REPORT_KIND_COUNT; kind++) {
        health->heard_s[kind] = -INFINITY;
    }
    for (size_t rank = 0; rank < HEALTH_MAX_RADARS; rank++) {
        health->heartbeats_s[rank] = -INFINITY;
    }
}

void health_take(struct health *health, const struct report *report, struct events *events)
{
    /* A sounder that has lost the bottom reads zero, as it often does in the shallowest water. */
    if (report->kind == REPORT_DEPTH &&
        (!(report->depth_m > 0) ||
         source_selector_choose(&health->sounder, report, "the depth", events) == SOURCE_IGNORE)) {
        return;
    }
    /* A target shows that the radar is alive, but no target does not show that it is dead. */
    health->heard_s[report->kind == REPORT_RADAR_TARGET ? REPORT_RADAR_HEARTBEAT : report->kind] =
        report->time_s;
    if (report->kind == REPORT_DRIVE) {
        health->drive = report->drive;
        health->drive_faulted |= report->drive.faults != 0;
        health->drive_power_cycled |= report->drive.power_cycled;
    } else if (report->kind == REPORT_DEPTH) {
        health->depth_m = report->depth_m;
    } else if (report->kind == REPORT_RADAR_HEARTBEAT && report->source < HEALTH_MAX_RADARS) {
        health->heartbeats_s[report->source] = report->time_s;
    }
}

void health_set_out(struct health *health, double time_s)
{
    health->opposed_rad = health->unanswered_s = health->stuck_s = 0;
    health->stuck_attempts = 0;
    health->least_remaining_m = INFINITY;
    health->progressed_s = time_s;
}

static double accumulate(double total_s, bool holds, double step_s)
{
    return greater(total_s + (holds ? step_s : -step_s), 0);
}

static void watch_steering(struct health *health, const struct situation *situation,
                           const struct heading_filter *heading, double step_s)
{
    const double full_radps = situation->vessel->full_turn_radps;
    const double expected = heading->expected_rate_radps / full_radps;
    const double followed = copysign(1, expected) * heading->measured_rate_radps / full_radps;
    const bool firm = fabs(expected) > FIRM_HELM_SHARE && heading->push_radps2 * expected > 0;
    /* Firm helm may also be what holds a course against the wind, or checks an unstable hull. */
    const struct own_state *own = &situation->own;
    const struct manoeuvre bow =
        handling_through_water(situation->vessel, situation->previous, own->current);
    const bool astray =
        copysign(1, expected) * angle_wrap(bow.course_rad - own->heading_rad) > ASTRAY_RAD;
    health->opposed_rad =
        firm ? greater(health->opposed_rad - astray * followed * full_radps * step_s, 0) : 0;
    health->unanswered_s = accumulate(
        health->unanswered_s,
        firm && fabs(expected) > HARD_HELM_SHARE && followed < NO_TURN_SHARE && astray, step_s);
}

static void watch_way(struct health *health, const struct situation *situation, double throttle,
                      double step_s, struct events *events)
{
    const struct params *params = situation->params;
    const double driven_mps = throttle > 0 ? vessel_speed_for(situation->vessel, throttle) : 0;
    const bool pushing = driven_mps > PUSHING_SHARE * params->vessel_cruise_speed_mps;
    health->stuck_s = accumulate(
        health->stuck_s,
        pushing && vec2_length(situation->own.velocity) <
                       STUCK_SPEED_SHARE * lesser(driven_mps, situation->previous.speed_mps),
        step_s);
    if (health->stuck_s > STUCK_S) {
        health->stuck_s = 0;
        health->stuck_at = situation->own.position;
        health->resting_until_s = situation->time_s + STUCK_REST_S;
        events_add(events, EVENT_WARNING, "progress", "thrust without way; attempt %u of %d",
                   ++health->stuck_attempts, STUCK_ATTEMPTS);
    } else if (health->stuck_attempts && vec2_distance(health->stuck_at, situation->own.position) >
                                             FREED_LENGTHS * params->vessel_length_m) {
        health->stuck_attempts = 0;
    }
}

/* Ground given up to a vessel under way is no fault, since that vessel will pass. */
static bool is_waiting_for_traffic(const struct situation *situation)
{
    for (size_t index = 0; index < situation->target_count; index++) {
        const enum encounter kind = situation->targets[index].encounter;
        if (kind != ENCOUNTER_NONE && kind != ENCOUNTER_STATIONARY) {
            return true;
        }
    }
    return false;
}

void health_watch(struct health *health, const struct situation *situation,
                  const struct heading_filter *heading, double throttle, double step_s,
                  struct events *events)
{
    watch_steering(health, situation, heading, step_s);
    watch_way(health, situation, throttle, step_s, events);

    const struct guidance *guidance = &situation->guidance;
    const double jump_m = guidance->remaining_m - health->remaining_m;
    health->rerouted_m += fabs(jump_m) > situation->params->vessel_length_m ? jump_m : 0;
    health->remaining_m = guidance->remaining_m;
    const double gain_m = health->least_remaining_m - guidance->remaining_m;
    if (guidance->clear_m == 0) { /* there is no route to make progress on */
        health->least_remaining_m = INFINITY;
        health->progressed_s = situation->time_s;
    } else if (is_waiting_for_traffic(situation)) {
        health->least_remaining_m = greater(guidance->remaining_m, health->least_remaining_m);
        health->rerouted_m = 0;
        health->waited_s = situation->time_s;
    }
    if (guidance->clear_m > 0 && gain_m > PROGRESS_LENGTHS * situation->params->vessel_length_m) {
        health->least_remaining_m = guidance->remaining_m;
        health->rerouted_m = 0;
        health->progressed_s = situation->time_s;
    }
}

bool health_is_stuck(const struct health *health)
{
    return health->stuck_attempts >= STUCK_ATTEMPTS;
}
