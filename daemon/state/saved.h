/* What outlasts a restart of coxd, and its file: one JSON object, which docs/operation.md
 * describes. */
#pragma once

#include "common/params.h"
#include "pilot/pilot.h"

#define SAVED_BOOT_SIZE 40

/* The parameters that a person approved last. */
struct approval {
    uint32_t version; /* in the trial log; 0 if nothing has been approved */
    int64_t entry;    /* of the approval, in that log's history */
    struct params params;
    struct params file; /* what the vessel file said then */
};

/* The pilot's part. */
struct saved_pilot {
    enum mode mode;
    struct mission_progress progress;
    struct geo_point home; /* NaN if there is none */
    bool link_heard;       /* since the boat was armed */
    int recoveries;        /* from crashes, in a row */
};

struct saved {
    int64_t sequence;           /* the later of two copies has the higher */
    char boot[SAVED_BOOT_SIZE]; /* the kernel's name for the boot in which it was written */
    double alive_s;             /* when control last ran, in seconds since that boot */
    bool ended;                 /* coxd was told to end */
    bool bench_failed;
    struct approval approval;
    struct saved_pilot standing;
    struct mission mission; /* none, if it has no waypoints */
};

static inline bool saved_is_armed(enum mode mode)
{
    return mode != MODE_DISARMED && mode != MODE_STOPPED;
}

/* A boat that has never sailed. */
void saved_clear(struct saved *saved);

/* The text of the state file at `path`, or of its copy, for the caller to free. */
char *saved_format(const struct saved *saved, const char *path);

/* Checks every value. `owner` receives the path that it was formatted for. */
bool saved_read(const char *path, struct saved *saved, char owner[PATH_MAX], struct error *error);
