/* Wind, current and waves, where the boat is. */
#pragma once

#include "common/random.h"
#include "evaluator/scenario/scenario.h"

#define SEA_WAVES 12

/* One deep-water wave. Its phase is a unit vector that each step turns a little further. */
struct wave {
    double amplitude_m; /* as much of it as the hull follows */
    double frequency_radps;
    struct vec2 number; /* radians a metre, in the direction of travel */
    struct vec2 direction;
    double phase_cos;
    double phase_sin;
};

struct sea {
    struct wave waves[SEA_WAVES];
    struct random wave_random;
    struct random gust_random;
    double hull_length_m;
    struct vec2 mean_wind; /* all velocities point the way the air or water goes */
    struct vec2 gust;      /* in standard deviations */
    struct vec2 current;
    struct vec2 wanted_wind;
    struct vec2 wanted_current;
};

struct sea_sample {
    struct vec2 wind;
    struct vec2 current;
    struct vec2 orbital; /* the waves' own flow */
    struct vec2 slope;   /* rise of the surface for each metre east and north */
    double heave_m;
    double yaw_radps; /* how fast the flow turns a slender hull on this heading */
};

/* The significant height of a sea state's waves. */
double sea_wave_height_m(int state);

/* A hull averages out the waves that are shorter than itself. */
void sea_start(struct sea *sea, const struct weather *weather, double hull_length_m, uint64_t seed);
void sea_change(struct sea *sea, const struct weather *weather);

/* Advances by a step in which the boat has moved by `travel`. `ahead` is its heading's unit vector.
 */
struct sea_sample sea_advance(struct sea *sea, struct vec2 travel, struct vec2 ahead,
                              double step_s);
