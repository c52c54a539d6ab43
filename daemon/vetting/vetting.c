#include "daemon/vetting/vetting.h"

#include <stdatomic.h>

#include "common/clock.h"
#include "common/memory.h"
#include "common/text.h"
#include "planner/route/router_process.h"

/* Each holds a copy of the chart, and the control socket takes many clients. */
#define MAX_PLANNERS 4

static _Atomic int planner_count;

/* Where an order sends the boat. */
struct destination {
    struct geo_point position; /* NaN if the order does not set out */
    size_t waypoint;           /* from 1; 0 if it is not one */
};

static const struct destination nowhere = {{NAN, NAN}, 0};

struct vetting_verdict {
    bool known; /* false if there was no time to find out */
    enum route_result result;
    double short_m; /* from the route's end to the goal */
};

/* From where the boat is, within the mission's fences. */
static struct vetting_verdict plan(const struct snapshot *snapshot, const struct mission *mission,
                                   struct geo_point goal, bool nearest)
{
    const struct situation *situation = snapshot->status.situation;
    struct route_request request = {
        .from = situation->own.position,
        .to = geo_project(snapshot->status.plane, goal),
        .heading_rad = NAN,
        .nearest = nearest,
        .params = *situation->params,
    };
    /* Every planner finds a route if there is one, and this is the quickest. */
    request.params.planner_algorithm = "rrt-star";
    if (mission) {
        fences_project(&request.fences, mission, snapshot->status.plane);
    }
    /* The commonest slip needs no planner, so it is caught however slow the computer is. */
    const struct waters waters = {.chart = situation->waters.chart, .fences = &request.fences};
    if (!nearest && waters_clearance_m(&waters, request.to, 1) <= 0) {
        return (struct vetting_verdict){.known = true, .result = ROUTE_GOAL_BLOCKED};
    }
    struct vetting_verdict verdict = {0};
    if (++planner_count <= MAX_PLANNERS) {
        const double deadline_s = clock_monotonic_s() + VETTING_PATIENCE_S;
        struct router_process *router = router_process_create(situation->waters.chart);
        struct route route;
        verdict.known =
            router_process_plan(router, &request, deadline_s, &route, &(struct error){0}) ||
            clock_monotonic_s() < deadline_s;
        router_process_destroy(router);
        verdict.result = route.result;
        if (route.result == ROUTE_FOUND) {
            verdict.short_m = vec2_distance(route.points[route.point_count - 1], request.to);
        }
    }
    planner_count--;
    return verdict;
}

static bool can_plan(const struct pilot_status *status)
{
    return status->position_known && status->plane && status->mode != MODE_STOPPED;
}

static struct destination waypoint_of(const struct mission *mission, size_t index)
{
    return mission && index < mission->waypoint_count
               ? (struct destination){mission->waypoints[index].position, index + 1}
               : nowhere;
}

/* Follows pilot/modes/orders.c. A mission that is loaded under way is vetted even if it will wait
 * for `resume`, since it replaces the present one and its fences. */
static struct destination destination_of(const struct order *order, const struct mission *loaded,
                                         const struct pilot_status *status)
{
    const enum mode mode = status->mode;
    const struct destination next = waypoint_of(status->mission, status->waypoints_reached);
    switch (order->kind) {
    case ORDER_GOTO:
        return mode == MODE_DISARMED ? nowhere : (struct destination){order->position, 0};
    case ORDER_ARM:
        return mode_is_autonomous(mode) || status->paused ? nowhere : next;
    case ORDER_RESUME:
        return mode == MODE_DISARMED || mode == MODE_MISSION ? nowhere : next;
    case ORDER_SKIP:
        return mode != MODE_MISSION ? nowhere
               : status->holding    ? next
                                    : waypoint_of(status->mission, status->waypoints_reached + 1);
    case ORDER_MISSION:
        return mode_is_autonomous(mode) ? waypoint_of(loaded, 0) : nowhere;
    default:
        return nowhere;
    }
}

static bool may_set_out(enum order_kind kind)
{
    return kind == ORDER_GOTO || kind == ORDER_ARM || kind == ORDER_RESUME || kind == ORDER_SKIP ||
           kind == ORDER_MISSION;
}

static void refuse(const struct order *order, struct destination destination,
                   enum route_result result, struct order_reply *reply)
{
    char place[32] = "that position";
    if (destination.waypoint) {
        text_format(place, sizeof place, "waypoint %zu", destination.waypoint);
    }
    const char *remedy = "";
    if (result == ROUTE_PLANNER_FAILED) {
        remedy = "; try again";
    } else if (order->kind == ORDER_SKIP) {
        remedy = "; to skip it too, `cox pause` and then skip twice";
    } else if (order->kind == ORDER_ARM || order->kind == ORDER_RESUME) {
        remedy = "; skip it with `cox skip`, or load another mission";
    }
    reply->accepted = false;
    text_format(reply->text, sizeof reply->text, "no route to %s: %s%s", place,
                route_result_text(result), remedy);
}

bool vetting_give_order(struct mailbox *mailbox, struct journal *journal, const struct order *order,
                        const struct mission *mission, struct order_reply *reply)
{
    if (!may_set_out(order->kind)) {
        return mailbox_order(mailbox, order, mission, reply);
    }
    struct snapshot *snapshot = mailbox_snapshot(mailbox);
    const struct pilot_status *status = &snapshot->status;
    const struct destination destination = destination_of(order, mission, status);
    if (!can_plan(status) || !geo_point_valid(destination.position)) {
        free(snapshot);
        return mailbox_order(mailbox, order, mission, reply);
    }
    const struct vetting_verdict verdict =
        plan(snapshot, order->kind == ORDER_MISSION ? mission : status->mission,
             destination.position, false);
    const uint64_t orders_given = snapshot->orders_given;
    free(snapshot);
    if (verdict.known && verdict.result != ROUTE_FOUND) {
        refuse(order, destination, verdict.result, reply);
        journal_add(journal, verdict.result == ROUTE_PLANNER_FAILED ? EVENT_ALARM : EVENT_WARNING,
                    "order", "%s refused: %s", order_names[order->kind], reply->text);
        return true;
    }
    /* To refuse for lack of time would leave a slow computer unable to sail a large chart at all.
     */
    const bool taken = mailbox_order_next(mailbox, orders_given, order, mission, reply);
    if (taken && reply->accepted && !verdict.known) {
        text_append(reply->text, sizeof reply->text, "; there was no time to check for a route");
    }
    return taken;
}

void vetting_add_home_note(struct mailbox *mailbox, struct journal *journal, enum order_kind kind,
                           char *text, size_t size)
{
    if (kind != ORDER_ARM && kind != ORDER_RESUME && kind != ORDER_MISSION &&
        kind != ORDER_RETURN && kind != ORDER_HOME) {
        return;
    }
    struct snapshot *snapshot = mailbox_snapshot(mailbox);
    const struct pilot_status *status = &snapshot->status;
    const bool matters = kind != ORDER_MISSION || mode_is_autonomous(status->mode);
    char note[EVENT_TEXT_SIZE] = "";
    if (matters && can_plan(status) && geo_point_valid(status->home)) {
        const struct vetting_verdict verdict = plan(snapshot, status->mission, status->home, true);
        if (!verdict.known || verdict.result == ROUTE_PLANNER_FAILED) {
            text_format(note, sizeof note, "the way home could not be checked");
        } else if (verdict.result != ROUTE_FOUND) {
            text_format(note, sizeof note, "home cannot be reached: %s",
                        route_result_text(verdict.result));
        } else if (verdict.short_m > 0) {
            text_format(
                note, sizeof note,
                "home cannot be reached because of a hazard or a fence: a return ends %.0f m "
                "from it, and `cox home` sets another",
                verdict.short_m);
        }
    }
    free(snapshot);
    if (note[0]) {
        text_append(text, size, "; %s", note);
        journal_add(journal, EVENT_WARNING, "home", "%s", note);
    }
}
