#include "pilot/modes/orders.h"

#include <stdarg.h>
#include <stdio.h>

#include "common/text.h"
#include "pilot/modes/checks.h"
#include "pilot/modes/modes.h"

#define BY_HAND_S 1.0

/* One order being carried out. */
struct order_context {
    struct pilot *pilot;
    const struct order *order;
    const struct mission *mission;
    struct pilot_output *output;
    struct order_reply reply;
};

PRINTF_LIKE(3, 4)
static bool answer(struct order_context *context, bool accepted, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context->reply.text, sizeof context->reply.text, format, arguments);
    va_end(arguments);
    return context->reply.accepted = accepted;
}

/* Says how far off a place is, which shows up a slip in its coordinates. */
static bool add_distance(struct order_context *context, const char *place, struct geo_point point)
{
    const struct pilot *pilot = context->pilot;
    if (pilot->estimator.position.started) {
        const double distance_m = geo_distance_m(
            geo_unproject(&pilot->estimator.plane, pilot->situation.own.position), point);
        const bool far = distance_m >= 1e4;
        text_append(context->reply.text, sizeof context->reply.text, "; %s is %.0f %s away", place,
                    far ? distance_m / 1000 : distance_m, far ? "km" : "m");
    }
    return true;
}

static bool passes_checks(struct order_context *context, enum check_purpose purpose)
{
    const struct evidence evidence = pilot_evidence(context->pilot);
    struct failed_check failed[PILOT_MAX_CHECKS];
    const size_t count = checks_run(&evidence, purpose, failed);
    if (count == 0) {
        context->pilot->modes.may_set_out |= purpose == CHECK_TO_SET_OUT;
        return true;
    }
    if (count == 1) {
        return answer(context, false, "%s; %s", failed[0].problem, failed[0].remedy);
    }
    answer(context, false, "%zu checks fail, and `cox check` has the remedies", count);
    for (size_t index = 0; index < count; index++) {
        text_append(context->reply.text, sizeof context->reply.text, "%s %s", index ? "," : ":",
                    failed[index].name);
    }
    return false;
}

/* What forbids only setting out must not look as if it forbade everything. */
static bool may_set_out(struct order_context *context)
{
    if (passes_checks(context, CHECK_TO_SET_OUT)) {
        return true;
    }
    const struct evidence evidence = pilot_evidence(context->pilot);
    struct failed_check failed[PILOT_MAX_CHECKS];
    if (checks_run(&evidence, CHECK_TO_SHELTER, failed) == 0) {
        text_append(context->reply.text, sizeof context->reply.text,
                    ". %s`cox station` and `cox return` still work",
                    mode_is_armed(context->pilot->modes.mode) ? "" : "After `cox arm --manual`, ");
    }
    return false;
}

static bool has_unfinished_mission(struct order_context *context)
{
    const struct modes *modes = &context->pilot->modes;
    return (modes->has_mission && !modes->complete) ||
           answer(context, false, "there is no unfinished mission; load one with `cox mission`");
}

static bool has_valid_position(struct order_context *context)
{
    return geo_point_valid(context->order->position) ||
           answer(context, false, "that is not a position");
}

static bool sail_mission(struct order_context *context)
{
    const struct modes *modes = &context->pilot->modes;
    modes_sail_mission(context->pilot, context->output);
    if (modes->complete) {
        return answer(context, true, "the mission is complete");
    }
    answer(context, true, "sailing for waypoint %zu of %zu", modes->reached + 1,
           modes->mission.waypoint_count);
    return add_distance(context, "it", modes->mission.waypoints[modes->reached].position);
}

static bool keep_station(struct order_context *context)
{
    modes_keep_station(context->pilot, context->output);
    return answer(context, true, "keeping station%s",
                  context->pilot->modes.paused ? "; `cox resume` goes on with the mission" : "");
}

static bool pause_here(struct order_context *context)
{
    keep_station(context);
    context->pilot->modes.held = true;
    return true;
}

static bool arm(struct order_context *context)
{
    const struct modes *modes = &context->pilot->modes;
    if (mode_is_autonomous(modes->mode)) {
        return answer(context, true, "already armed%s",
                      modes->paused ? "; `cox resume` goes on with the mission" : "");
    }
    if (modes->has_mission && !modes->paused && !modes->complete) {
        return may_set_out(context) && sail_mission(context);
    }
    if (passes_checks(context, CHECK_TO_SET_OUT)) {
        return keep_station(context);
    }
    const struct order_reply refusal = context->reply;
    return passes_checks(context, CHECK_TO_SHELTER) && pause_here(context) &&
           answer(context, true, "keeping station, but unfit to set out: %s", refusal.text);
}

static void hear_helm(struct pilot *pilot)
{
    pilot->modes.helm_heard_s = pilot->situation.time_s;
    pilot->modes.said_adrift = false;
}

static bool arm_manual(struct order_context *context)
{
    if (!mode_is_armed(context->pilot->modes.mode) && !passes_checks(context, CHECK_BY_HAND)) {
        return false;
    }
    modes_idle(context->pilot, MODE_MANUAL, context->output);
    hear_helm(context->pilot);
    return answer(context, true, "armed for the manual helm");
}

static bool disarm(struct order_context *context)
{
    if (context->pilot->modes.mode == MODE_STOPPED) {
        return answer(context, true, "the emergency stop stays latched");
    }
    context->pilot->modes.bench_cut |= context->pilot->modes.mode == MODE_DISARMED;
    modes_idle(context->pilot, MODE_DISARMED, context->output);
    return answer(context, true, "disarmed");
}

static bool stop(struct order_context *context)
{
    modes_idle(context->pilot, MODE_STOPPED, context->output);
    return answer(context, true, "emergency stop; it is latched until `cox release`");
}

static bool release(struct order_context *context)
{
    if (context->pilot->modes.mode != MODE_STOPPED) {
        return answer(context, false, "the emergency stop is not latched");
    }
    modes_idle(context->pilot, MODE_DISARMED, context->output);
    return answer(context, true, "released, and disarmed");
}

/* A boat that is on a mission, or waiting after one, sets out on the new one. One that a person
 * or a failsafe has stopped, or taken off its mission, does not. */
static bool load_mission(struct order_context *context)
{
    struct modes *modes = &context->pilot->modes;
    if (!context->mission || context->mission->waypoint_count == 0) {
        return answer(context, false, "the mission has no waypoints");
    }
    const bool waiting = modes->mode == MODE_STATION && !modes->paused && !modes->held &&
                         modes->may_set_out && context->pilot->failsafes.gravest < RESPONSE_RETURN;
    const bool sets_out = modes->mode == MODE_MISSION || waiting;
    modes_load(context->pilot, context->mission, context->output);
    if (sets_out) {
        return sail_mission(context);
    }
    modes->paused = mode_is_armed(modes->mode) && modes->mode != MODE_MANUAL;
    if (modes->mode == MODE_RETURN) { /* its fences apply at once */
        modes_return(context->pilot, context->output);
    } else if (modes->mode == MODE_GOTO) {
        modes_go_to(context->pilot,
                    geo_unproject(&context->pilot->estimator.plane, context->pilot->navigator.goal),
                    context->output);
    }
    const size_t count = modes->mission.waypoint_count;
    answer(context, true, "%zu waypoint%s loaded; `cox %s` sets out", count, count == 1 ? "" : "s",
           modes->paused ? "resume" : "arm");
    return add_distance(context, "the first", modes->mission.waypoints[0].position);
}

static bool resume(struct order_context *context)
{
    if (context->pilot->modes.mode == MODE_MISSION) {
        return answer(context, true, "already on the mission");
    }
    return has_unfinished_mission(context) && sail_mission(context);
}

static bool skip(struct order_context *context)
{
    struct modes *modes = &context->pilot->modes;
    if (!has_unfinished_mission(context)) {
        return false;
    }
    const bool holding = modes->mode == MODE_MISSION && modes->on_station && !modes->awaits_way;
    if (!holding && modes->reached < modes->mission.waypoint_count) {
        events_add(&context->output->events, EVENT_INFO, "leg", "skipped waypoint %zu",
                   ++modes->reached);
    }
    if (modes->mode == MODE_MISSION) {
        return sail_mission(context);
    }
    return answer(context, true, "skipped; %zu waypoints are left",
                  modes->mission.waypoint_count - modes->reached);
}

static bool go_to(struct order_context *context)
{
    if (!has_valid_position(context)) {
        return false;
    }
    modes_go_to(context->pilot, context->order->position, context->output);
    answer(context, true, "going there");
    return add_distance(context, "it", context->order->position);
}

static bool return_home(struct order_context *context)
{
    if (!geo_point_valid(context->pilot->modes.home)) {
        return answer(context, false, "there is no home yet; set one with `cox home`");
    }
    struct pilot *pilot = context->pilot;
    modes_return(pilot, context->output);
    const struct waters waters = {.chart = pilot->situation.waters.chart,
                                  .fences = &pilot->modes.fences};
    const bool barred = waters_clearance_m(&waters, pilot->navigator.goal, 1) < 0;
    answer(context, true, "%s",
           barred ? "home is not in open water, or is beyond a fence: going as near as the boat can"
                  : "returning home");
    return add_distance(context, barred ? "home" : "it", pilot->modes.home);
}

static bool set_home(struct order_context *context)
{
    if (!has_valid_position(context)) {
        return false;
    }
    context->pilot->modes.home = context->order->position;
    if (context->pilot->modes.mode == MODE_RETURN) {
        return return_home(context);
    }
    answer(context, true, "home is set");
    return add_distance(context, "it", context->order->position);
}

static bool take_by_hand(struct order_context *context, enum mode mode, double most_throttle)
{
    struct pilot *pilot = context->pilot;
    const struct order *order = context->order;
    if (!(fabs(order->throttle) <= 1 && fabs(order->steering) <= 1)) {
        return answer(context, false, "throttle and steering run from -1 to 1");
    }
    if (pilot->modes.mode != mode) {
        modes_idle(pilot, mode, context->output);
    }
    hear_helm(pilot);
    /* A twin's steering is thrust too, and the sum of the two reaches one of its thrusters. */
    const double asked = fabs(order->throttle) + fabs(order->steering);
    const bool shared =
        pilot->vessel.limits.helm_drives && most_throttle < 1 && asked > most_throttle;
    const double share = shared ? most_throttle / asked : 1;
    const double throttle = clamp(order->throttle * share, -most_throttle, most_throttle);
    const double steering = order->steering * share;
    pilot->modes.by_hand = (struct drive_command){true, throttle, steering};
    pilot->modes.by_hand_until_s = pilot->situation.time_s + BY_HAND_S - PILOT_STEP_S / 2;
    return answer(context, true, "throttle %.2f, steering %.2f, for a second", throttle, steering);
}

static bool manual(struct order_context *context)
{
    struct pilot *pilot = context->pilot;
    const struct evidence evidence = pilot_evidence(pilot);
    if (pilot->modes.mode == MODE_HALTED &&
        (fault_no_drive(&evidence) || fault_in_drive(&evidence))) {
        return answer(context, false, "the drive is silent or at fault");
    }
    /* Steering is a stream of these, and a lever left open must not undo a kill switch. */
    if (pilot->failsafes.in_force & 1U << FAILSAFE_DRIVE && pilot->modes.mode == MODE_HALTED &&
        context->order->throttle != 0) {
        return answer(context, false, "the drive has halted the boat; set the throttle to 0 first");
    }
    return take_by_hand(context, MODE_MANUAL, 1);
}

/* A move is a stream of these, so the next would undo a disarm if it were not refused. */
static bool bench(struct order_context *context)
{
    struct modes *modes = &context->pilot->modes;
    if (modes->mode != MODE_DISARMED) {
        return answer(context, false, "a bench test needs the boat disarmed");
    }
    modes->bench_cut &= context->order->throttle != 0 || context->order->steering != 0;
    if (modes->bench_cut) {
        return answer(context, false, "`cox disarm` has ended the bench test");
    }
    return passes_checks(context, CHECK_BY_HAND) &&
           take_by_hand(context, MODE_DISARMED, context->pilot->params.throttle_bench);
}

static bool restore(struct order_context *context)
{
    struct modes *modes = &context->pilot->modes;
    const struct mission_progress *progress = &context->order->progress;
    if (mode_is_armed(modes->mode)) {
        return answer(context, false, "the boat is armed");
    }
    if (progress->reached > modes->mission.waypoint_count) {
        return answer(context, false, "the mission has no waypoint %u", progress->reached);
    }
    modes->reached = progress->reached;
    modes->complete = modes->has_mission && progress->complete;
    modes->paused = modes->has_mission && progress->begun && !progress->complete;
    if (geo_point_valid(context->order->position)) {
        modes->home = context->order->position;
    }
    return answer(context, true, "%zu of %zu waypoints are reached, and home is %s", modes->reached,
                  modes->mission.waypoint_count,
                  geo_point_valid(modes->home) ? "known" : "not set");
}

static bool recover(struct order_context *context)
{
    const enum mode mode = context->pilot->modes.mode;
    if (mode == MODE_HALTED) {
        return answer(context, false, "a failsafe has halted the boat");
    }
    if (context->pilot->health.drive_faulted || context->pilot->health.drive_power_cycled) {
        return answer(context, false, "the drive has had a fault, or its power was cut");
    }
    if (!mode_is_autonomous(mode) && !passes_checks(context, CHECK_TO_SHELTER)) {
        return false;
    }
    events_add(&context->output->events, EVENT_ALARM, "failsafe",
               "control was interrupted: keeping station");
    failsafes_interrupt(&context->pilot->failsafes);
    return pause_here(context);
}

static bool activate(struct order_context *context)
{
    struct pilot *pilot = context->pilot;
    pilot->staged_is_urgent = pilot->has_staged;
    return answer(context, true, "set %u is in effect",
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
    bool (*obey)(struct order_context *context);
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

static bool is_allowed(struct order_context *context)
{
    const enum order_kind kind = context->order->kind;
    const enum need need = orders[kind].need;
    const enum mode mode = context->pilot->modes.mode;
    if (need >= NEEDS_RELEASE && mode == MODE_STOPPED) {
        return answer(context, false, "the emergency stop is latched; `cox release` clears it");
    }
    if (need >= NEEDS_ARMING && mode == MODE_DISARMED) {
        return answer(context, false, "the boat is disarmed; `cox arm` comes first");
    }
    if (need < NEEDS_NAVIGATION) {
        return true;
    }
    /* In an autonomous mode the failsafes are already watching. */
    if (kind == ORDER_RESUME || kind == ORDER_GOTO) {
        return (mode_is_autonomous(mode) && context->pilot->modes.may_set_out) ||
               may_set_out(context);
    }
    return mode_is_autonomous(mode) || passes_checks(context, CHECK_TO_SHELTER);
}

struct order_reply orders_obey(struct pilot *pilot, const struct order *order,
                               const struct mission *mission, struct pilot_output *output)
{
    struct order_context context = {
        .pilot = pilot, .order = order, .mission = mission, .output = output};
    const enum mode before = pilot->modes.mode;
    if ((unsigned)order->kind >= ORDER_KIND_COUNT) {
        answer(&context, false, "unknown order");
        return context.reply;
    }
    if (!is_allowed(&context) || !orders[order->kind].obey(&context)) {
        return context.reply;
    }
    if (!mode_is_armed(before) && mode_is_armed(pilot->modes.mode)) {
        pilot->modes.armed_s = pilot->situation.time_s;
    }
    /* Only a person overrules a failsafe. */
    if (!order_is_for_host(order->kind) &&
        (pilot->modes.mode != before || orders[order->kind].need == NEEDS_NAVIGATION)) {
        failsafes_overrule(&pilot->failsafes);
        pilot->health.drive_faulted = pilot->health.drive_power_cycled = false;
    }
    return context.reply;
}
