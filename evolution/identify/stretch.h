/* Stretches in which the boat was under way and in order: what the drive was told, and what the
 * compass and the receiver saw. Past its settling, none has samples of two legs. */
#pragma once

#include "log/reader.h"

#define STRETCH_MOST_SAMPLES 600 /* a minute */
#define STRETCH_LEAST_SAMPLES 200
#define STRETCH_LEAST_LEG_SAMPLES 600
/* The first ones, in which a model only forgets that its first state was a guess. */
#define STRETCH_SETTLING_SAMPLES 50
#define STRETCHES_MAX 240

struct sample {
    double step_s;   /* since the last one */
    double throttle; /* during that time */
    double steering;
    double heading_rad; /* unwrapped: it runs on past north */
    struct vec2 ahead;  /* the same, as a unit vector */
    struct vec2 velocity;
    struct vec2 wind; /* the way that the air goes, smoothed; only if has_wind */
    bool has_wind;
    bool new_heading; /* otherwise the reading is that of the sample before */
    bool new_velocity;
};

struct stretch {
    int64_t leg; /* 0 if it is part of none */
    int tide;    /* stretches with the same number are near enough in time to share a current */
    size_t count;
    struct sample samples[STRETCH_MOST_SAMPLES];
};

struct stretches {
    size_t count;
    struct stretch *items;
};

/* Cuts frames into stretches. */
struct gatherer;

struct gatherer *gatherer_create(void);
void gatherer_destroy(struct gatherer *gatherer);

/* Takes the next frame of a run, as part of a leg or with 0 of none. When there is no more room,
 * the run's oldest stretches give way. */
void gatherer_take(struct gatherer *gatherer, const struct logged_frame *frame, int64_t leg);

/* Ends the run, and returns every stretch so far. They hold until the next frame. */
const struct stretches *gatherer_finish(struct gatherer *gatherer);

/* The same, but ends only the leg: the next one's frames follow on. */
const struct stretches *gatherer_end_leg(struct gatherer *gatherer);

/* Forgets the stretches that have been returned. */
void gatherer_clear(struct gatherer *gatherer);
