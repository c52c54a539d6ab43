/* The control thread: ten times a second it gathers what has arrived, steps the pilot, and hands
 * the result to the threads of the drive, the route planner and the log. In real time it waits for
 * nothing but its own period. On the fast clock (lockstep.h) it waits for each of them instead. */
#pragma once

#include "daemon/config/config.h"
#include "daemon/loop/mailbox.h"
#include "daemon/state/store.h"
#include "daemon/workers/drive_thread.h"
#include "daemon/workers/latch.h"
#include "daemon/workers/log_thread.h"
#include "daemon/workers/route_thread.h"

/* All of it is borrowed. */
struct loop_parts {
    const struct config *config;
    struct pilot *pilot;
    struct mailbox *mailbox;
    struct drive_thread *drive_thread;
    struct route_thread *route_thread;
    struct log_thread *log_thread;
    struct latch *latch;
    struct store *store;
    struct journal *journal;
    int clock_link; /* the fast clock's socket, or -1 for real time */
};

struct loop;

/* Opens the instruments. */
struct loop *loop_start(const struct loop_parts *parts);

/* Returns once the last step has ended. */
void loop_stop(struct loop *loop);

/* Closes the instruments, which may take a while. */
void loop_destroy(struct loop *loop);
