/* How far, and where, the answers of a replayed pilot differ from the logged ones. */
#pragma once

#include "log/reader.h"

/* A command differs notably from this share of full throttle or helm. */
#define COMPARISON_NOTABLE 0.01

#define COMPARISON_MAX_PERIODS 20

struct log_moment {
    int64_t run;
    int64_t step;
    double time_s;  /* the frame's, as `cox log events` shows it */
    enum mode mode; /* as logged */
};

/* The first two are of each frame's command, and the others of each decision that both made. */
enum compared {
    COMPARED_THROTTLE,
    COMPARED_STEERING,
    COMPARED_COURSE_DEG,
    COMPARED_SPEED_MPS,
    COMPARED_COUNT,
};

struct difference {
    int64_t compared;
    int64_t differing;
    double squares;
    double largest;
    struct log_moment largest_at;
};

/* Frames that differ notably, with no more than a few seconds between one and the next. */
struct differing_period {
    struct log_moment start;
    double end_s;
    double throttle; /* the largest differences */
    double steering;
    enum mode mode;        /* the replayed one, if it ever differs; else the logged one */
    bool failsafes_differ; /* at any time */
};

/* Starts as zeros. */
struct comparison {
    int64_t frames;
    int64_t mismatches; /* frames whose command, mode or failsafes differ at all */
    int64_t notable;    /* those whose command differs notably, or whose mode or failsafes do */
    int64_t other_mode;
    int64_t other_failsafes;
    int64_t other_guard; /* decisions that the guard changed in only one of the two */
    int64_t unreachable; /* frames after a gap, where the pilot's state is not known */
    int64_t unused_routes;
    struct log_moment first_mismatch;
    struct log_moment first_of_run; /* the same, in the latest run that has one */
    struct difference differences[COMPARED_COUNT];
    struct {
        int64_t frames;
        int64_t mismatches;
        int64_t notable;
    } by_mode[MODE_STOPPED + 1];
    int64_t period_count;
    struct differing_period periods[COMPARISON_MAX_PERIODS + 1]; /* the first, and then the last */
};

bool comparison_same_command(struct drive_command a, struct drive_command b);

/* `at.mode` must be a mode that exists. */
void comparison_add_frame(struct comparison *comparison, struct log_moment at,
                          const struct logged_frame *logged, const struct pilot_output *replayed);
void comparison_add_decision(struct comparison *comparison, struct log_moment at,
                             const struct decision *logged, const struct decision *replayed);

/* For the caller to release. docs/log.md describes it. */
json_t *comparison_to_json(const struct comparison *comparison);

/* The same for people, on standard output. Nothing if nothing differs. */
void comparison_print(const struct comparison *comparison);
