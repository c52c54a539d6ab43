/* Plans the route that an order would send the boat on, before the pilot hears of it. Any thread
 * but the control thread may call these. Each waits for a planner for up to VETTING_PATIENCE_S. */
#pragma once

#include "daemon/loop/mailbox.h"
#include "daemon/workers/journal.h"

/* Twice this and the wait for a step are within a client's patience. */
#define VETTING_PATIENCE_S 1.9

/* As mailbox_order, but an order that sets out for a goto or a waypoint is refused if there is no
 * route there, or if another order is given meanwhile. All other orders pass at once. */
bool vetting_give_order(struct mailbox *mailbox, struct journal *journal, const struct order *order,
                        const struct mission *mission, struct order_reply *reply);

/* After an order was accepted. If it bears on the way home and home cannot be reached, appends to
 * the text how near the boat can get, and puts that in the journal. */
void vetting_add_home_note(struct mailbox *mailbox, struct journal *journal, enum order_kind kind,
                           char *text, size_t size);
