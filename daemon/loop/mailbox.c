#include "daemon/loop/mailbox.h"

#include <string.h>

#include "common/clock.h"
#include "common/memory.h"
#include "common/text.h"
#include "daemon/workers/monitor.h"

#define ORDER_PATIENCE_S 4.0

/* It lives on the stack of the thread that waits for the reply. */
struct ticket {
    const struct order *order;
    const struct mission *mission;
    struct order_reply *reply;
    bool answered;
    struct ticket *next;
};

struct desk {
    struct monitor monitor;
    struct pilot *pilot;
    struct ticket *queue;                   /* oldest first */
    struct ticket *taken[PILOT_MAX_ORDERS]; /* by this step, at their places among its orders */
    uint64_t orders_given;
    struct params staged;
    uint32_t staged_version; /* 0 if none waits */
    bool activating;
    bool shore_heard;
    double shore_heard_s; /* NaN if never */
    double shore_held_until_s;

    uint64_t steps;
    double time_s;
    struct pilot_output output;
    struct device_status instruments[INSTRUMENTS_MAX];
};

struct desk *desk_create(struct pilot *pilot, uint32_t params_version)
{
    struct desk *desk = memory_new(1, sizeof *desk);
    monitor_init(&desk->monitor);
    desk->pilot = pilot;
    desk->shore_heard_s = NAN;
    desk->output.params_version = params_version;
    return desk;
}

void desk_destroy(struct desk *desk)
{
    monitor_destroy(&desk->monitor);
    free(desk);
}

void desk_close(struct desk *desk)
{
    monitor_close(&desk->monitor);
}

/* The link that points to the ticket; for NULL, the end of the queue. */
static struct ticket **link_to(struct desk *desk, const struct ticket *ticket)
{
    struct ticket **link = &desk->queue;
    while (*link != ticket) {
        link = &(*link)->next;
    }
    return link;
}

/* With the lock held, which it lets go of. */
static bool queue_and_wait(struct desk *desk, const struct order *order,
                           const struct mission *mission, struct order_reply *reply)
{
    const double deadline_s = clock_monotonic_s() + ORDER_PATIENCE_S;
    struct ticket ticket = {order, order->kind == ORDER_MISSION ? mission : NULL, reply, false, 0};
    desk->orders_given++;
    *link_to(desk, NULL) = &ticket;
    while (!ticket.answered && monitor_wait(&desk->monitor, deadline_s)) {
    }
    if (!ticket.answered) {
        *link_to(desk, &ticket) = ticket.next;
    }
    monitor_unlock(&desk->monitor);
    return ticket.answered;
}

bool desk_order(struct desk *desk, const struct order *order, const struct mission *mission,
                struct order_reply *reply)
{
    monitor_lock(&desk->monitor);
    return queue_and_wait(desk, order, mission, reply);
}

bool desk_order_next(struct desk *desk, uint64_t orders_given, const struct order *order,
                     const struct mission *mission, struct order_reply *reply)
{
    monitor_lock(&desk->monitor);
    if (desk->orders_given == orders_given) {
        return queue_and_wait(desk, order, mission, reply);
    }
    monitor_unlock(&desk->monitor);
    *reply = (struct order_reply){false, "another order came while this one was being checked; "
                                         "give it again if it is still wanted"};
    return true;
}

void desk_stage(struct desk *desk, const struct params *params, uint32_t version)
{
    monitor_lock(&desk->monitor);
    desk->staged = *params;
    desk->staged_version = version;
    monitor_unlock(&desk->monitor);
}

void desk_activate(struct desk *desk)
{
    monitor_lock(&desk->monitor);
    desk->activating = true;
    monitor_unlock(&desk->monitor);
}

void desk_hear_shore(struct desk *desk, double hold_s)
{
    monitor_lock(&desk->monitor);
    desk->shore_heard = true;
    desk->shore_heard_s = clock_monotonic_s();
    desk->shore_held_until_s = desk->shore_heard_s + hold_s;
    monitor_unlock(&desk->monitor);
}

uint64_t desk_steps(struct desk *desk)
{
    monitor_lock(&desk->monitor);
    const uint64_t steps = desk->steps;
    monitor_unlock(&desk->monitor);
    return steps;
}

uint32_t desk_params_version(struct desk *desk)
{
    monitor_lock(&desk->monitor);
    const uint32_t version = desk->output.params_version;
    monitor_unlock(&desk->monitor);
    return version;
}

static const char *keep_text(char copy[EVENT_TEXT_SIZE], const char *text)
{
    text_format(copy, EVENT_TEXT_SIZE, "%s", text ? text : "");
    return copy;
}

/* Points the status at copies, in place of the pilot's own. */
static void detach_status(struct snapshot *snapshot)
{
    struct pilot_status *status = &snapshot->status;
    status->reason = keep_text(snapshot->reason, status->reason);
    for (size_t index = 0; index < status->failed_check_count; index++) {
        struct failed_check *check = &status->failed_checks[index];
        check->problem = keep_text(snapshot->check_texts[index][0], check->problem);
        check->remedy = keep_text(snapshot->check_texts[index][1], check->remedy);
    }
    snapshot->situation = *status->situation;
    status->situation = &snapshot->situation;
    for (size_t index = 0; index < snapshot->situation.target_count; index++) {
        snapshot->targets[index] = snapshot->situation.targets[index];
    }
    snapshot->situation.targets = snapshot->targets;
    snapshot->params = *snapshot->situation.params;
    snapshot->situation.params = &snapshot->params;
    snapshot->situation.waters.fences = NULL;
    if (status->plane) {
        status->plane = memcpy(&snapshot->plane, status->plane, sizeof snapshot->plane);
    }
    if (status->route) {
        status->route = memcpy(&snapshot->route, status->route, sizeof snapshot->route);
    }
    if (status->mission) {
        status->mission = memcpy(&snapshot->mission, status->mission, sizeof snapshot->mission);
    }
}

struct snapshot *desk_snapshot(struct desk *desk)
{
    struct snapshot *snapshot = memory_new(1, sizeof *snapshot);
    monitor_lock(&desk->monitor);
    pilot_status(desk->pilot, &snapshot->status);
    detach_status(snapshot);
    if (desk->staged_version) {
        snapshot->status.staged_version = desk->staged_version;
    }
    snapshot->steps = desk->steps;
    snapshot->orders_given = desk->orders_given;
    snapshot->time_s = desk->time_s;
    snapshot->shore_age_s = clock_monotonic_s() - desk->shore_heard_s;
    snapshot->command = desk->output.command;
    snapshot->failsafes = desk->output.failsafes;
    snapshot->params_version = desk->output.params_version;
    snapshot->mission_complete = desk->output.mission_complete;
    memcpy(snapshot->instruments, desk->instruments, sizeof desk->instruments);
    monitor_unlock(&desk->monitor);
    return snapshot;
}

bool desk_begin_step(struct desk *desk, struct pilot_input *input,
                     struct order orders[PILOT_MAX_ORDERS])
{
    monitor_lock(&desk->monitor);
    if (desk->activating) {
        orders[input->order_count++] = (struct order){.kind = ORDER_ACTIVATE};
        desk->activating = false;
    }
    /* A frame has room for one mission. A second waits, and holds up no order behind it. */
    for (struct ticket **link = &desk->queue; *link && input->order_count < PILOT_MAX_ORDERS;) {
        struct ticket *ticket = *link;
        if (ticket->mission && input->mission) {
            link = &ticket->next;
            continue;
        }
        *link = ticket->next;
        input->mission = ticket->mission ? ticket->mission : input->mission;
        desk->taken[input->order_count] = ticket;
        orders[input->order_count++] = *ticket->order;
    }
    input->params = desk->staged_version ? &desk->staged : NULL;
    input->params_version = desk->staged_version;
    return desk->shore_heard || clock_monotonic_s() < desk->shore_held_until_s;
}

void desk_end_step(struct desk *desk, const struct pilot_input *input,
                   const struct pilot_output *output,
                   const struct device_status instruments[INSTRUMENTS_MAX])
{
    for (size_t index = 0; index < input->order_count; index++) {
        if (desk->taken[index]) {
            *desk->taken[index]->reply = output->replies[index];
            desk->taken[index]->answered = true;
            desk->taken[index] = NULL;
        }
    }
    desk->staged_version = 0;
    desk->shore_heard = false;
    desk->steps++;
    desk->time_s = input->time_s;
    desk->output = *output;
    memcpy(desk->instruments, instruments, sizeof desk->instruments);
    monitor_publish(&desk->monitor);
}
