/* The trial log's thread. The control thread fills one batch while this one writes the other, twice
 * a second. When the disk is full or slow they wait in memory, for a few minutes; after that steps
 * are dropped and the gap is marked. */
#pragma once

#include "daemon/workers/journal.h"
#include "log/log.h"
#include "pilot/pilot.h"

/* About a day of sailing in heavy traffic. */
#define KEEPER_LOW_DISK_BYTES 5e8

struct keeper_status {
    int64_t run;
    uint64_t commits;  /* of batches */
    int64_t legs;      /* the id of the last leg on the disk */
    double behind_s;   /* the age of what a power cut would lose now */
    double free_bytes; /* on the log's disk; NaN if it does not say */
    bool failing;
    char problem[EVENT_TEXT_SIZE];
};

struct keeper;

/* Borrows a log whose run has begun; or with NULL, records nothing and gives `problem` as the
 * reason. With keep_bytes 0 nothing is deleted. */
struct keeper *keeper_start(struct log *log, const char *problem, double keep_bytes,
                            struct journal *journal);

/* Writes what is left and ends the run. Waits for legs end at once from here on. */
void keeper_finish(struct keeper *keeper, const char *ending);
void keeper_destroy(struct keeper *keeper);

/* Records a step, and whatever the journal has gained. It never waits for the disk. */
void keeper_record(struct keeper *keeper, const struct pilot_input *input,
                   const struct pilot_output *output, const struct pilot_status *status);

struct keeper_status keeper_status(struct keeper *keeper);

/* Lends the log for writes of the caller's own; NULL if the disk stays busy. Giving it back commits
 * them if `keep` is set, and returns whether they are on the disk. */
struct log *keeper_borrow(struct keeper *keeper, struct error *error);
bool keeper_give_back(struct keeper *keeper, bool keep, struct error *error);

/* A client that acts on each leg. It starts as zeros, and its members are the keeper's. */
struct follower {
    int64_t legs;
    struct follower *next;
};

/* Waits, a few seconds at most, until the last leg is no longer `known`. The caller then counts as
 * following the legs, until it says otherwise. */
void keeper_follow_legs(struct keeper *keeper, struct follower *follower, int64_t known);
void keeper_stop_following(struct keeper *keeper, struct follower *follower);

/* For the fast clock. Waits until the disk has caught up; and after a leg, half a minute at most,
 * until every follower has dealt with it. */
void keeper_catch_up(struct keeper *keeper, bool leg_ended);

/* Cuts that wait for followers short, for good. */
void keeper_ignore_followers(struct keeper *keeper);
