/* What every simulated instrument is given at a step, and where it puts its reports. */
#pragma once

#include <assert.h>

#include "common/random.h"
#include "evaluator/world/grade.h"
#include "evaluator/world/world.h"

#define STEPS_PER_SECOND 10

#define SENSING_PAST_STEPS 8 /* more than any instrument's delay */

struct sensed_pose {
    struct vec2 position;
    struct vec2 velocity;
    double heading_rad;
    double turn_rate_radps;
};

struct sensing {
    const struct truth *truth;
    const struct traffic_plan *plans; /* of its vessels */
    const struct grade *grade;
    const struct chart *land;                    /* what casts radar shadows, or NULL */
    struct sensed_pose past[SENSING_PAST_STEPS]; /* a ring, by step */
    double compass_error_rad;                    /* without its noise */
    struct geo_plane plane;
    double true_north_rad; /* in the plane, at the boat */
    struct vec2 ahead;     /* the unit vector of its heading */
    struct vec2 wind;
    double engine_load; /* from 0 to 1 */
    double noise;       /* multiplies every standard deviation */
    double clock_s;
    uint64_t step;                                /* from the start of the lead-in */
    const struct fault *faults[FAULT_KIND_COUNT]; /* those in force */

    struct report *reports;
    size_t report_count;
    size_t report_capacity;
};

/* A new report, for the instrument to fill. */
static inline struct report *sensing_report(struct sensing *sensing, enum report_kind kind)
{
    assert(sensing->report_count < sensing->report_capacity);
    struct report *report = &sensing->reports[sensing->report_count++];
    *report = (struct report){.kind = kind, .time_s = sensing->clock_s};
    return report;
}

/* How the boat lay and moved a moment ago. */
static inline struct sensed_pose sensing_ago(const struct sensing *sensing, double delay_s)
{
    const uint64_t steps = (uint64_t)(delay_s * STEPS_PER_SECOND + 1e-6);
    const double rest_s = delay_s - (double)steps / STEPS_PER_SECOND;
    struct sensed_pose pose = sensing->past[(sensing->step - steps) % SENSING_PAST_STEPS];
    pose.position = vec2_along(pose.position, pose.velocity, -rest_s);
    pose.heading_rad -= pose.turn_rate_radps * rest_s;
    return pose;
}

/* A direction in the plane as an instrument gives it: from true north, in [0, 2 pi). */
static inline double sensing_true_rad(const struct sensing *sensing, double plane_rad)
{
    const double true_rad = angle_wrap(plane_rad - sensing->true_north_rad);
    return true_rad < 0 ? true_rad + 2 * M_PI : true_rad;
}

static inline double sensing_error(const struct sensing *sensing, struct random *random,
                                   double deviation)
{
    return sensing->noise * deviation * random_normal(random);
}

/* A point with independent Gaussian errors east and north. */
static inline struct vec2 sensing_blur(const struct sensing *sensing, struct random *random,
                                       struct vec2 point, double deviation)
{
    const double east = sensing_error(sensing, random, deviation);
    return vec2_add(point, (struct vec2){east, sensing_error(sensing, random, deviation)});
}

static inline bool sensing_chance(struct random *random, double probability)
{
    return random_uniform(random, 0, 1) < probability;
}
