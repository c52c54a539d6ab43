#include "daemon/loop/mailbox.h"

#include <string.h>

#include "common/clock.h"
#include "common/memory.h"
#include "common/monitor.h"
#include "common/text.h"

#define ORDER_PATIENCE_S 4.0

/* It lives on the stack of the thread that waits for the reply. */
struct ticket {
    const struct order *order;
    const struct mission *mission;
    struct order_reply *reply;
    bool answered;
    struct ticket *next;
};

struct mailbox {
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

struct mailbox *mailbox_create(struct pilot *pilot, uint32_t params_version)
{
    struct mailbox *mailbox = memory_new(1, sizeof *mailbox);
    monitor_init(&mailbox->monitor);
    mailbox->pilot = pilot;
    mailbox->shore_heard_s = NAN;
    mailbox->output.params_version = params_version;
    return mailbox;
}

void mailbox_destroy(struct mailbox *mailbox)
{
    monitor_destroy(&mailbox->monitor);
    free(mailbox);
}

void mailbox_close(struct mailbox *mailbox)
{
    monitor_close(&mailbox->monitor);
}

/* The link that points to the ticket; for NULL, the end of the queue. */
static struct ticket **link_to(struct mailbox *mailbox, const struct ticket *ticket)
{
    struct ticket **link = &mailbox->queue;
    while (*link != ticket) {
        link = &(*link)->next;
    }
    return link;
}

/* With the lock held, which it lets go of. */
static bool queue_and_wait(struct mailbox *mailbox, const struct order *order,
                           const struct mission *mission, struct order_reply *reply)
{
    const double deadline_s = clock_monotonic_s() + ORDER_PATIENCE_S;
    struct ticket ticket = {order, order->kind == ORDER_MISSION ? mission : NULL, reply, false, 0};
    mailbox->orders_given++;
    *link_to(mailbox, NULL) = &ticket;
    while (!ticket.answered && monitor_wait(&mailbox->monitor, deadline_s)) {
    }
    if (!ticket.answered) {
        *link_to(mailbox, &ticket) = ticket.next;
    }
    monitor_unlock(&mailbox->monitor);
    return ticket.answered;
}

bool mailbox_order(struct mailbox *mailbox, const struct order *order,
                   const struct mission *mission, struct order_reply *reply)
{
    monitor_lock(&mailbox->monitor);
    return queue_and_wait(mailbox, order, mission, reply);
}

bool mailbox_order_next(struct mailbox *mailbox, uint64_t orders_given, const struct order *order,
                        const struct mission *mission, struct order_reply *reply)
{
    monitor_lock(&mailbox->monitor);
    if (mailbox->orders_given == orders_given) {
        return queue_and_wait(mailbox, order, mission, reply);
    }
    monitor_unlock(&mailbox->monitor);
    *reply = (struct order_reply){false, "another order came while this one was being checked; "
                                         "give it again if it is still wanted"};
    return true;
}

void mailbox_stage(struct mailbox *mailbox, const struct params *params, uint32_t version)
{
    monitor_lock(&mailbox->monitor);
    mailbox->staged = *params;
    mailbox->staged_version = version;
    monitor_unlock(&mailbox->monitor);
}

void mailbox_activate(struct mailbox *mailbox)
{
    monitor_lock(&mailbox->monitor);
    mailbox->activating = true;
    monitor_unlock(&mailbox->monitor);
}

void mailbox_hear_shore(struct mailbox *mailbox, double hold_s)
{
    monitor_lock(&mailbox->monitor);
    mailbox->shore_heard = true;
    mailbox->shore_heard_s = clock_monotonic_s();
    mailbox->shore_held_until_s = mailbox->shore_heard_s + hold_s;
    monitor_unlock(&mailbox->monitor);
}

uint64_t mailbox_steps(struct mailbox *mailbox)
{
    monitor_lock(&mailbox->monitor);
    const uint64_t steps = mailbox->steps;
    monitor_unlock(&mailbox->monitor);
    return steps;
}

uint32_t mailbox_params_version(struct mailbox *mailbox)
{
    monitor_lock(&mailbox->monitor);
    const uint32_t version = mailbox->output.params_version;
    monitor_unlock(&mailbox->monitor);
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

struct snapshot *mailbox_snapshot(struct mailbox *mailbox)
{
    struct snapshot *snapshot = memory_new(1, sizeof *snapshot);
    monitor_lock(&mailbox->monitor);
    pilot_status(mailbox->pilot, &snapshot->status);
    detach_status(snapshot);
    if (mailbox->staged_version) {
        snapshot->status.staged_version = mailbox->staged_version;
    }
    snapshot->steps = mailbox->steps;
    snapshot->orders_given = mailbox->orders_given;
    snapshot->time_s = mailbox->time_s;
    snapshot->shore_age_s = clock_monotonic_s() - mailbox->shore_heard_s;
    snapshot->command = mailbox->output.command;
    snapshot->failsafes = mailbox->output.failsafes;
    snapshot->params_version = mailbox->output.params_version;
    snapshot->mission_complete = mailbox->output.mission_complete;
    memcpy(snapshot->instruments, mailbox->instruments, sizeof mailbox->instruments);
    monitor_unlock(&mailbox->monitor);
    return snapshot;
}

bool mailbox_begin_step(struct mailbox *mailbox, struct pilot_input *input,
                        struct order orders[PILOT_MAX_ORDERS])
{
    monitor_lock(&mailbox->monitor);
    if (mailbox->activating) {
        orders[input->order_count++] = (struct order){.kind = ORDER_ACTIVATE};
        mailbox->activating = false;
    }
    /* A frame has room for one mission. A second waits, and holds up no order behind it. */
    for (struct ticket **link = &mailbox->queue; *link && input->order_count < PILOT_MAX_ORDERS;) {
        struct ticket *ticket = *link;
        if (ticket->mission && input->mission) {
            link = &ticket->next;
            continue;
        }
        *link = ticket->next;
        input->mission = ticket->mission ? ticket->mission : input->mission;
        mailbox->taken[input->order_count] = ticket;
        orders[input->order_count++] = *ticket->order;
    }
    input->params = mailbox->staged_version ? &mailbox->staged : NULL;
    input->params_version = mailbox->staged_version;
    return mailbox->shore_heard || clock_monotonic_s() < mailbox->shore_held_until_s;
}

void mailbox_end_step(struct mailbox *mailbox, const struct pilot_input *input,
                      const struct pilot_output *output,
                      const struct device_status instruments[INSTRUMENTS_MAX])
{
    for (size_t index = 0; index < input->order_count; index++) {
        if (mailbox->taken[index]) {
            *mailbox->taken[index]->reply = output->replies[index];
            mailbox->taken[index]->answered = true;
            mailbox->taken[index] = NULL;
        }
    }
    mailbox->staged_version = 0;
    mailbox->shore_heard = false;
    mailbox->steps++;
    mailbox->time_s = input->time_s;
    mailbox->output = *output;
    memcpy(mailbox->instruments, instruments, sizeof mailbox->instruments);
    monitor_publish(&mailbox->monitor);
}
