#include "pilot/modes/orders.h"

#include <stdarg.h>
#include <stdio.h>

#include "common/text.h"
#include "pilot/modes/checks.h"
#include "pilot/modes/modes.h"

#define BY_HAND_S 1.0

/* One order being carried out. */
struct errand {
    struct pilot *pilot;
    const struct order *order;
    const struct mission *mission;
    struct pilot_output *output;
    struct order_reply reply;
};

PRINTF_LIKE(3, 4) static bool answer(struct errand *errand, bool accepted, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(errand->reply.text, sizeof errand->reply.text, format, arguments);
    va_end(arguments);
    return errand->reply.accepted = accepted;
}

/* Says how far off a place is, which shows up a slip in its coordinates. */
static bool add_distance(struct errand *errand, const char *place, struct geo_point point)
{
    const struct pilot *pilot = errand->pilot;
    if (pilot->estimator.position.started) {
        const double distance_m = geo_distance_m(
            geo_unproject(&pilot->estimator.plane, pilot->situation.own.position), point);
        const bool far = distance_m >= 1e4;
        text_append(errand->reply.text, sizeof errand->reply.text, "; %s is %.0f %s away", place,
                    far ? distance_m / 1000 : distance_m, far ? "km" : "m");
    }
    return true;
}

static bool passes_checks(struct errand *errand, enum check_purpose purpose)
{
    const struct evidence evidence = pilot_evidence(errand->pilot);
    struct failed_check failed[PILOT_MAX_CHECKS];
    const size_t count = checks_run(&evidence, purpose, failed);
    if (count == 0) {
        errand->pilot->passage.may_set_out |= purpose == CHECK_TO_SET_OUT;
        return true;
    }
    if (count == 1) {
        return answer(errand, false, "%s; %s", failed[0].problem, failed[0].remedy);
    }
    answer(errand, false, "%zu checks fail, and `cox check` has the remedies", count);
    for (size_t index = 0; index < count; index++) {
        text_append(errand->reply.text, sizeof errand->reply.text, "%s %s", index ? "," : ":",
                    failed[index].name);
    }
    return false;
}

/* What forbids only setting out must not look as if it forbade everything. */
static bool may_set_out(struct errand *errand)
{
    if (passes_checks(errand, CHECK_TO_SET_OUT)) {
        return true;
    }
    const struct evidence evidence = pilot_evidence(errand->pilot);
    struct failed_check failed[PILOT_MAX_CHECKS];
    if (checks_run(&evidence, CHECK_TO_SHELTER, failed) == 0) {
        text_append(errand->reply.text, sizeof errand->reply.text,
                    ". %s`cox station` and `cox return` still work",
                    mode_is_armed(errand->pilot->passage.mode) ? "" : "After `cox arm --manual`, ");
    }
    return false;
}

static bool has_unfinished_mission(struct errand *errand)
{
    const struct passage *passage = &errand->pilot->passage;
    return (passage->has_mission && !passage->complete) ||
           answer(errand, false, "there is no unfinished mission; load one with `cox mission`");
}

static bool has_valid_position(struct errand *errand)
{
    return geo_point_valid(errand->order->position) ||
           answer(errand, false, "that is not a position");
}

static bool sail_mission(struct errand *errand)
{
    const struct passage *passage = &errand->pilot->passage;
    passage_sail_mission(errand->pilot, errand->output);
    if (passage->complete) {
        return answer(errand, true, "the mission is complete");
    }
    answer(errand, true, "sailing for waypoint %zu of %zu", passage->reached + 1,
           passage->mission.waypoint_count);
    return add_distance(errand, "it", passage->mission.waypoints[passage->reached].position);
}

static bool keep_station(struct errand *errand)
{
    passage_keep_station(errand->pilot, errand->output);
    return answer(errand, true, "keeping station%s",
                  errand->pilot->passage.paused ? "; `cox resume` goes on with the mission" : "");
}

static bool pause_here(struct errand *errand)
{
    keep_station(errand);
    errand->pilot->passage.held = true;
    return true;
}

static bool arm(struct errand *errand)
{
    const struct passage *passage = &errand->pilot->passage;
    if (mode_is_autonomous(passage->mode)) {
        return answer(errand, true, "already armed%s",
                      passage->paused ? "; `cox resume` goes on with the mission" : "");
    }
    if (passage->has_mission && !passage->paused && !passage->complete) {
        return may_set_out(errand) && sail_mission(errand);
    }
    if (passes_checks(errand, CHECK_TO_SET_OUT)) {
        return keep_station(errand);
    }
    const struct order_reply refusal = errand->reply;
    return passes_checks(errand, CHECK_TO_SHELTER) && pause_here(errand) &&
           answer(errand, true, "keeping station, but unfit to set out: %s", refusal.text);
}

static void hear_helm(struct pilot *pilot)
{
    pilot->passage.helm_heard_s = pilot->situation.time_s;
    pilot->passage.said_adrift = false;
}

static bool arm_manual(struct errand *errand)
{
    if (!mode_is_armed(errand->pilot->passage.mode) && !passes_checks(errand, CHECK_BY_HAND)) {
        return false;
    }
    passage_idle(errand->pilot, MODE_MANUAL, errand->output);
    hear_helm(errand->pilot);
    return answer(errand, true, "armed for the manual helm");
}

static bool disarm(struct errand *errand)
{
    if (errand->pilot->passage.mode == MODE_STOPPED) {
        return answer(errand, true, "the emergency stop stays latched");
    }
    errand->pilot->passage.bench_cut |= errand->pilot->passage.mode == MODE_DISARMED;
    passage_idle(errand->pilot, MODE_DISARMED, errand->output);
    return answer(errand, true, "disarmed");
}

static bool stop(struct errand *errand)
{
    passage_idle(errand->pilot, MODE_STOPPED, errand->output);
    return answer(errand, true, "emergency stop; it is latched until `cox release`");
}

static bool release(struct errand *errand)
{
    if (errand->pilot->passage.mode != MODE_STOPPED) {
        return answer(errand, false, "the emergency stop is not latched");
    }
    passage_idle(errand->pilot, MODE_DISARMED, errand->output);
    return answer(errand, true, "released, and disarmed");
}

/* A boat that is on a mission, or waiting after one, sets out on the new one. One that a person
 * or a failsafe has stopped, or taken off her mission, does not. */
static bool load_mission(struct errand *errand)
{
    struct passage *passage = &errand->pilot->passage;
    if (!errand->mission || errand->mission->waypoint_count == 0) {
        return answer(errand, false, "the mission has no waypoints");
    }
    const bool waiting = passage->mode == MODE_STATION && !passage->paused && !passage->held &&
                         passage->may_set_out && errand->pilot->failsafes.gravest < RESPONSE_RETURN;
    const bool sets_out = passage->mode == MODE_MISSION || waiting;
    passage_load(errand->pilot, errand->mission, errand->output);
    if (sets_out) {
        return sail_mission(errand);
    }
    passage->paused = mode_is_armed(passage->mode) && passage->mode != MODE_MANUAL;
    if (passage->mode == MODE_RETURN) { /* its fences apply at once */
        passage_return(errand->pilot, errand->output);
    } else if (passage->mode == MODE_GOTO) {
        passage_go_to(errand->pilot,
                      geo_unproject(&errand->pilot->estimator.plane, errand->pilot->navigator.goal),
                      errand->output);
    }
    const size_t count = passage->mission.waypoint_count;
    answer(errand, true, "%zu waypoint%s loaded; `cox %s` sets out", count, count == 1 ? "" : "s",
           passage->paused ? "resume" : "arm");
    return add_distance(errand, "the first", passage->mission.waypoints[0].position);
}

static bool resume(struct errand *errand)
{
    if (errand->pilot->passage.mode == MODE_MISSION) {
        return answer(errand, true, "already on the mission");
    }
    return has_unfinished_mission(errand) && sail_mission(errand);
}

static bool skip(struct errand *errand)
{
    struct passage *passage = &errand->pilot->passage;
    if (!has_unfinished_mission(errand)) {
        return false;
    }
    const bool holding = passage->mode == MODE_MISSION && passage->on_station;
    if (!holding && passage->reached < passage->mission.waypoint_count) {
        events_add(&errand->output->events, EVENT_INFO, "leg", "skipped waypoint %zu",
                   ++passage->reached);
    }
    if (passage->mode == MODE_MISSION) {
        return sail_mission(errand);
    }
    return answer(errand, true, "skipped; %zu waypoints are left",
                  passage->mission.waypoint_count - passage->reached);
}

static bool go_to(struct errand *errand)
{
    if (!has_valid_position(errand)) {
        return false;
    }
    passage_go_to(errand->pilot, errand->order->position, errand->output);
    answer(errand, true, "going there");
    return add_distance(errand, "it", errand->order->position);
}

static bool return_home(struct errand *errand)
{
    if (!geo_point_valid(errand->pilot->passage.home)) {
        return answer(errand, false, "there is no home yet; set one with `cox home`");
    }
    struct pilot *pilot = errand->pilot;
    passage_return(pilot, errand->output);
    const struct waters waters = {pilot->situation.waters.chart, &pilot->passage.fences};
    const bool barred = waters_clearance_m(&waters, pilot->navigator.goal, 1) < 0;
    answer(errand, true, "%s",
           barred ? "home is not in open water, or is beyond a fence: going as near as the boat can"
                  : "returning home");
    return add_distance(errand, barred ? "home" : "it", pilot->passage.home);
}

static bool set_home(struct errand *errand)
{
    if (!has_valid_position(errand)) {
        return false;
    }
    errand->pilot->passage.home = errand->order->position;
    if (errand->pilot->passage.mode == MODE_RETURN) {
        return return_home(errand);
    }
    answer(errand, true, "home is set");
    return add_distance(errand, "it", errand->order->position);
}

static bool take_by_hand(struct errand *errand, enum mode mode, double most_throttle)
{
    struct pilot *pilot = errand->pilot;
    const struct order *order = errand->order;
    if (!(fabs(order->throttle) <= 1 && fabs(order->steering) <= 1)) {
        return answer(errand, false, "throttle and steering run from -1 to 1");
    }
    if (pilot->passage.mode != mode) {
        passage_idle(pilot, mode, errand->output);
    }
    hear_helm(pilot);
    const double throttle = clamp(order->throttle, -most_throttle, most_throttle);
    pilot->passage.by_hand = (struct drive_command){true, throttle, order->steering};
    pilot->passage.by_hand_until_s = pilot->situation.time_s + BY_HAND_S - PILOT_STEP_S / 2;
    return answer(errand, true, "throttle %.2f, steering %.2f, for a second", throttle,
                  order->steering);
}

static bool manual(struct errand *errand)
{
    struct pilot *pilot = errand->pilot;
    const struct evidence evidence = pilot_evidence(pilot);
    if (pilot->passage.mode == MODE_HALTED &&
        (fault_no_drive(&evidence) || fault_in_drive(&evidence))) {
        return answer(errand, false, "the drive is silent or at fault");
    }
    /* Steering is a stream of these, and a lever left open must not undo a kill switch. */
    if (pilot->failsafes.in_force & 1U << FAILSAFE_DRIVE && pilot->passage.mode == MODE_HALTED &&
        errand->order->throttle != 0) {
        return answer(errand, false, "the drive has halted the boat; set the throttle to 0 first");
    }
    return take_by_hand(errand, MODE_MANUAL, 1);
}

/* A move is a stream of these, so the next would undo a disarm if it were not refused. */
static bool bench(struct errand *errand)
{
    struct passage *passage = &errand->pilot->passage;
    if (passage->mode != MODE_DISARMED) {
        return answer(errand, false, "a bench test needs the boat disarmed");
    }
    passage->bench_cut &= errand->order->throttle != 0 || errand->order->steering != 0;
    if (passage->bench_cut) {
        return answer(errand, false, "`cox disarm` has ended the bench test");
    }
    return passes_checks(errand, CHECK_BY_HAND) &&
           take_by_hand(errand, MODE_DISARMED, errand->pilot->params.throttle_bench);
}

static bool restore(struct errand *errand)
{
    struct passage *passage = &errand->pilot->passage;
    const struct mission_progress *progress = &errand->order->progress;
    if (mode_is_armed(passage->mode)) {
        return answer(errand, false, "the boat is armed");
    }
    if (progress->reached > passage->mission.waypoint_count) {
        return answer(errand, false, "the mission has no waypoint %u", progress->reached);
    }
    passage->reached = progress->reached;
    passage->complete = passage->has_mission && progress->complete;
    passage->paused = passage->has_mission && progress->begun && !progress->complete;
    if (geo_point_valid(errand->order->position)) {
        passage->home = errand->order->position;
    }
    return answer(errand, true, "%zu of %zu waypoints are reached, and home is %s",
                  passage->reached, passage->mission.waypoint_count,
                  geo_point_valid(passage->home) ? "known" : "not set");
}

static bool recover(struct errand *errand)
{
    const enum mode mode = errand->pilot->passage.mode;
    if (mode == MODE_HALTED) {
        return answer(errand, false, "a failsafe has halted the boat");
    }
    if (errand->pilot->health.drive_faulted || errand->pilot->health.drive_power_cycled) {
        return answer(errand, false, "the drive has had a fault, or its power was cut");
    }
    if (!mode_is_autonomous(mode) && !passes_checks(errand, CHECK_TO_SHELTER)) {
        return false;
    }
    events_add(&errand->output->events, EVENT_ALARM, "failsafe",
               "control was interrupted: keeping station");
    failsafes_interrupt(&errand->pilot->failsafes);
    return pause_here(errand);
}

static bool activate(struct errand *errand)
{
    struct pilot *pilot = errand->pilot;
    pilot->staged_is_urgent = pilot->has_staged;
    return answer(errand, true, "set %u is in effect",
                  pilot->has_staged ? pilot->staged_version : pilot->params_version);
}

/* Each need includes those before it. */
enum need {
    NEEDS_NOTHING,
    NEEDS_RELEASE,
    NEEDS_ARMING,
    NEEDS_NAVIGATION
};

static const struct {
    bool (*obey)(struct errand *errand);
    enum need need;
} orders[ORDER_KIND_COUNT] = {
    [ORDER_ARM] = {arm, NEEDS_RELEASE},
    [ORDER_ARM_MANUAL] = {arm_manual, NEEDS_RELEASE},
    [ORDER_DISARM] = {disarm, NEEDS_NOTHING},
    [ORDER_STOP] = {stop, NEEDS_NOTHING},
    [ORDER_RELEASE] = {release, NEEDS_NOTHING},
    [ORDER_MISSION] = {load_mission, NEEDS_NOTHING},
    [ORDER_PAUSE] = {pause_here, NEEDS_NAVIGATION},
    [ORDER_RESUME] = {resume, NEEDS_NAVIGATION},
    [ORDER_SKIP] = {skip, NEEDS_NOTHING},
    [ORDER_GOTO] = {go_to, NEEDS_NAVIGATION},
    [ORDER_STATION] = {pause_here, NEEDS_NAVIGATION},
    [ORDER_RETURN] = {return_home, NEEDS_NAVIGATION},
    [ORDER_HOME] = {set_home, NEEDS_NOTHING},
    [ORDER_MANUAL] = {manual, NEEDS_ARMING},
    [ORDER_BENCH] = {bench, NEEDS_RELEASE},
    [ORDER_RESTORE] = {restore, NEEDS_NOTHING},
    [ORDER_RECOVER] = {recover, NEEDS_RELEASE},
    [ORDER_ACTIVATE] = {activate, NEEDS_NOTHING},
};

static bool is_allowed(struct errand *errand)
{
    const enum order_kind kind = errand->order->kind;
    const enum need need = orders[kind].need;
    const enum mode mode = errand->pilot->passage.mode;
    if (need >= NEEDS_RELEASE && mode == MODE_STOPPED) {
        return answer(errand, false, "the emergency stop is latched; `cox release` clears it");
    }
    if (need >= NEEDS_ARMING && mode == MODE_DISARMED) {
        return answer(errand, false, "the boat is disarmed; `cox arm` comes first");
    }
    if (need < NEEDS_NAVIGATION) {
        return true;
    }
    /* In an autonomous mode the failsafes are already watching. */
    if (kind == ORDER_RESUME || kind == ORDER_GOTO) {
        return (mode_is_autonomous(mode) && errand->pilot->passage.may_set_out) ||
               may_set_out(errand);
    }
    return mode_is_autonomous(mode) || passes_checks(errand, CHECK_TO_SHELTER);
}

struct order_reply orders_obey(struct pilot *pilot, const struct order *order,
                               const struct mission *mission, struct pilot_output *output)
{
    struct errand errand = {.pilot = pilot, .order = order, .mission = mission, .output = output};
    const enum mode before = pilot->passage.mode;
    if ((unsigned)order->kind >= ORDER_KIND_COUNT) {
        answer(&errand, false, "unknown order");
        return errand.reply;
    }
    if (!is_allowed(&errand) || !orders[order->kind].obey(&errand)) {
        return errand.reply;
    }
    if (!mode_is_armed(before) && mode_is_armed(pilot->passage.mode)) {
        pilot->passage.armed_s = pilot->situation.time_s;
    }
    /* Only a person overrules a failsafe. */
    if (!order_is_for_host(order->kind) &&
        (pilot->passage.mode != before || orders[order->kind].need == NEEDS_NAVIGATION)) {
        failsafes_overrule(&pilot->failsafes);
        pilot->health.drive_faulted = pilot->health.drive_power_cycled = false;
    }
    return errand.reply;
}
