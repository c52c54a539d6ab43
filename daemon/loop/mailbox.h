/* Where the control thread meets everybody else: orders and parameter sets go in, and a picture of
 * the pilot's state comes out. Others hold its lock only to copy. */
#pragma once

#include "drivers/instruments/config.h"
#include "pilot/pilot.h"

/* One moment of the pilot, owning all that its status points to. */
struct snapshot {
    struct pilot_status status;
    uint64_t steps;
    uint64_t orders_given;
    double time_s;
    double shore_age_s; /* of the last heartbeat, in real time; NaN if there has been none */
    struct drive_command command;
    uint32_t failsafes;
    uint32_t params_version;
    bool mission_complete;
    struct device_status instruments[INSTRUMENTS_MAX];

    char reason[EVENT_TEXT_SIZE];
    char check_texts[PILOT_MAX_CHECKS][2][EVENT_TEXT_SIZE];
    struct params params;
    struct geo_plane plane;
    struct situation situation;
    struct target targets[PILOT_MAX_TARGETS];
    struct route route;
    struct mission mission;
};

struct mailbox;

/* The pilot is borrowed. */
struct mailbox *mailbox_create(struct pilot *pilot, uint32_t params_version);
void mailbox_destroy(struct mailbox *mailbox);

/* Fails the orders that wait, and any later ones. */
void mailbox_close(struct mailbox *mailbox);

/* Waits for the step that takes the order. False if none does within a few seconds, and then none
 * ever will. `mission` goes with ORDER_MISSION. */
bool mailbox_order(struct mailbox *mailbox, const struct order *order,
                   const struct mission *mission, struct order_reply *reply);

/* The same for an order that was checked against a snapshot with this `orders_given`. It is refused
 * if another has been given since, which it must not overtake. */
bool mailbox_order_next(struct mailbox *mailbox, uint64_t orders_given, const struct order *order,
                        const struct mission *mission, struct order_reply *reply);

/* Hands a checked set to the next step, in place of any that waits. */
void mailbox_stage(struct mailbox *mailbox, const struct params *params, uint32_t version);

/* Has the set that was staged last take effect with the next step, even in the middle of a leg. */
void mailbox_activate(struct mailbox *mailbox);

/* For the next step, and for all those within `hold_s` of real time. */
void mailbox_hear_shore(struct mailbox *mailbox, double hold_s);

uint64_t mailbox_steps(struct mailbox *mailbox);

/* Of the set in effect. */
uint32_t mailbox_params_version(struct mailbox *mailbox);

/* For the caller to free. */
struct snapshot *mailbox_snapshot(struct mailbox *mailbox);

/* The control thread brackets each step with these two, and holds the lock between them. The first
 * adds to the input what has come in, after any orders that `orders` already holds, and returns
 * whether the shore was heard. */
bool mailbox_begin_step(struct mailbox *mailbox, struct pilot_input *input,
                        struct order orders[PILOT_MAX_ORDERS]);
void mailbox_end_step(struct mailbox *mailbox, const struct pilot_input *input,
                      const struct pilot_output *output,
                      const struct device_status instruments[INSTRUMENTS_MAX]);
