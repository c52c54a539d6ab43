#include "evaluator/sim/conduct.h"

#define RISK_HORIZON_S 360.0
#define RISK_LASTS_S 3.0
#define RISK_LINGERS_S 10.0
#define MAKING_WAY_MPS 0.5
#define PORT_TURN_TANGENT 0.1763 /* 10 degrees: more than steering in a seaway explains */
#define PORT_TURN_LASTS_S 3.0
#define CLOSE_AHEAD_PASSINGS 3.0

static bool making_way(const struct vessel_truth *vessel)
{
    return vec2_dot(vessel->velocity, vessel->velocity) > square(MAKING_WAY_MPS);
}

/* The boat will not hold its course beyond its waypoint, so a meeting out there is no risk yet. */
static bool within_reach(const struct conduct_view *view, double time_s, double passing_m)
{
    return time_s < RISK_HORIZON_S &&
           time_s * vec2_length(view->boat.velocity) < vec2_length(view->to_waypoint) + passing_m;
}

static bool to_port_of(struct vec2 direction, struct vec2 reference)
{
    return vec2_cross(reference, direction) >
           PORT_TURN_TANGENT * fabs(vec2_dot(reference, direction));
}

static bool bound_by_rules(const struct conduct_record *record)
{
    return record->kind != MEETING_OVERTAKING && record->kind != MEETING_OVERTAKEN;
}

static void begin(struct conduct_record *record, const struct conduct_view *view,
                  const struct vessel_truth *vessel, struct outcome *outcome)
{
    *record = (struct conduct_record){
        .open = true,
        .kind = meeting_classify(&view->boat, vessel),
        .first_course = view->boat.velocity,
        .first_heading = view->ahead,
    };
    outcome->encounters += bound_by_rules(record);
}

/* Heading and course must both have moved, so that slowing in a current is not taken for a turn. */
static void watch_helm(struct conduct_record *record, const struct conduct_view *view,
                       struct outcome *outcome)
{
    const bool to_port = to_port_of(view->ahead, record->first_heading) &&
                         to_port_of(view->boat.velocity, record->first_course) &&
                         to_port_of(view->boat.velocity, view->to_waypoint);
    record->port_s = to_port ? record->port_s + CONDUCT_INTERVAL_S : 0;
    if (record->port_s >= PORT_TURN_LASTS_S && record->clear_s <= RISK_LINGERS_S &&
        !record->turned_to_port) {
        record->turned_to_port = true;
        outcome->port_turns++;
    }
}

static void watch_its_bow(struct conduct_record *record, const struct conduct_view *view,
                          const struct vessel_truth *vessel, double passing_m,
                          struct outcome *outcome)
{
    const struct vec2 bow = vec2_scale(vessel->velocity, 1 / vec2_length(vessel->velocity));
    const struct vec2 offset = vec2_sub(view->boat.position, vessel->position);
    const double abeam_m = vec2_cross(offset, bow);
    const double ahead_m = vec2_dot(offset, bow);
    if (abeam_m * record->abeam_m < 0 && ahead_m > 0 &&
        ahead_m < CLOSE_AHEAD_PASSINGS * passing_m && !record->crossed_ahead) {
        record->crossed_ahead = true;
        outcome->crossings_ahead++;
    }
    record->abeam_m = abeam_m != 0 ? abeam_m : record->abeam_m;
}

void conduct_watch(struct conduct_record *record, const struct conduct_view *view,
                   const struct vessel_truth *vessel, double passing_m, struct outcome *outcome)
{
    const struct meeting_approach approach = meeting_approach(&view->boat, vessel);
    const bool closing = approach.time_s > 0;
    const bool risk = closing && approach.distance_m < passing_m &&
                      within_reach(view, approach.time_s, passing_m);
    record->risk_s = risk && !view->turning ? record->risk_s + CONDUCT_INTERVAL_S : 0;
    record->clear_s = risk ? 0 : record->clear_s + CONDUCT_INTERVAL_S;
    if (!record->open) {
        const bool established = record->risk_s >= RISK_LASTS_S || (risk && view->starting);
        if (established && making_way(&view->boat) && making_way(vessel)) {
            begin(record, view, vessel, outcome);
        }
        return;
    }
    if (closing && bound_by_rules(record)) {
        watch_helm(record, view, outcome);
    }
    if (record->kind == MEETING_FROM_STARBOARD && making_way(vessel)) {
        watch_its_bow(record, view, vessel, passing_m, outcome);
    }
    record->open = closing || record->clear_s <= RISK_LINGERS_S;
}
