/* The trial log's thread. The control thread fills one batch while this one writes the other, twice
 * a second. When the disk is full or slow they wait in memory, for a few minutes; after that steps
 * are dropped and the gap is marked. */
#pragma once

#include "daemon/workers/journal.h"
#include "log/log.h"
#include "pilot/pilot.h"

/* About a day of sailing in heavy traffic. */
#define LOG_THREAD_LOW_DISK_BYTES 5e8

struct log_thread_status {
    int64_t run;
    uint64_t commits;  /* of batches */
    int64_t legs;      /* the id of the last leg on the disk */
    double behind_s;   /* the age of what a power cut would lose now */
    double free_bytes; /* on the log's disk; NaN if it does not say */
    bool failing;
    char problem[EVENT_TEXT_SIZE];
};

struct log_thread;

/* Borrows a log whose run has begun; or with NULL, records nothing and gives `problem` as the
 * reason. With keep_bytes 0 nothing is deleted. */
struct log_thread *log_thread_start(struct log *log, const char *problem, double keep_bytes,
                                    struct journal *journal);

/* Writes what is left and ends the run. Waits for legs end at once from here on. */
void log_thread_finish(struct log_thread *log_thread, const char *ending);
void log_thread_destroy(struct log_thread *log_thread);

/* Records a step, and whatever the journal has gained. It never waits for the disk. */
void log_thread_record(struct log_thread *log_thread, const struct pilot_input *input,
                       const struct pilot_output *output, const struct pilot_status *status);

struct log_thread_status log_thread_status(struct log_thread *log_thread);

/* Lends the log for writes of the caller's own; NULL if the disk stays busy. Giving it back commits
 * them if `keep` is set, and returns whether they are on the disk. */
struct log *log_thread_borrow(struct log_thread *log_thread, struct error *error);
bool log_thread_give_back(struct log_thread *log_thread, bool keep, struct error *error);

/* A client that acts on each leg. It starts as zeros, and its members are the log thread's. */
struct follower {
    int64_t legs;
    struct follower *next;
};

/* Waits, a few seconds at most, until the last leg is no longer `known`. The caller then counts as
 * following the legs, until it says otherwise. */
void log_thread_follow_legs(struct log_thread *log_thread, struct follower *follower,
                            int64_t known);
void log_thread_stop_following(struct log_thread *log_thread, struct follower *follower);

/* For the fast clock. Waits until the disk has caught up; and after a leg, half a minute at most,
 * until every follower has dealt with it. */
void log_thread_catch_up(struct log_thread *log_thread, bool leg_ended);

/* Ends that wait for followers, and every later one. */
void log_thread_ignore_followers(struct log_thread *log_thread);
