/* What the control thread does about an interruption: a restart, a crash or a stall. All of it
 * reaches the pilot as orders, so that it is logged and replayed. */
#pragma once

#include "daemon/state/store.h"

struct recovery {
    struct store *store;
    struct journal *journal;
    bool restored;    /* the first step has been given what the last run left */
    bool stopped;     /* the last run left the emergency stop latched */
    bool pending;     /* the boat is to keep station once its checks pass */
    bool link_heard;  /* since the boat was armed, in this run or one that crashed */
    int count;        /* of crashes in a row that it has been brought back from */
    double started_s; /* these two are on the frames' clock */
    double next_try_s;
};

/* Decides how this run starts, and says so. `allowed` is the vessel file's restart.keep_station. */
struct recovery recovery_begin(struct store *store, struct journal *journal, bool stopped,
                               bool allowed);

/* Adds to a frame that has its time and no client's order yet. `stall_s` is the time since the last
 * step, and `last` that step's output. */
void recovery_add_orders(struct recovery *recovery, double stall_s, const struct pilot_output *last,
                         struct pilot_input *input, struct order orders[PILOT_MAX_ORDERS]);

/* Whether this frame is to say that the shore was heard. A link that was up before a crash counts
 * as lost from the recovery on, so that its failsafe still acts. */
bool recovery_stands_for_link(const struct recovery *recovery);

/* Saves what a step has made of the boat. */
void recovery_note_step(struct recovery *recovery, bool link_heard, const struct pilot_input *input,
                        const struct pilot_output *output, const struct pilot_status *status);
