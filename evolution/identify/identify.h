/* Fits the vessel model to the boat's own log. */
#pragma once

#include "evolution/identify/misfit.h"

#define IDENTIFY_LEAST_STRETCHES 3

/* The parameters that are fitted. */
enum {
    IDENTIFY_MAX_SPEED,
    IDENTIFY_TURNING_RADIUS,
    IDENTIFY_SURGE_TIME,
    IDENTIFY_YAW_TIME,
    IDENTIFY_HELM_TIME,
    IDENTIFY_UNKNOWNS,
};

extern const char *const identify_names[IDENTIFY_UNKNOWNS];

struct identification {
    struct params model; /* with vessel.model_error_m from what was held out */
    /* Whether the log tells each unknown. One that it does not keeps its old value. */
    bool shown[IDENTIFY_UNKNOWNS];
    size_t fitted_count; /* of stretches */
    size_t held_out_count;
    size_t held_out_legs;
    struct misfit before; /* both on what was held out */
    struct misfit after;
};

/* One leg in three is held out whole, and one in three of the other stretches. With fewer than
 * three legs, all are taken as stretches. There must be IDENTIFY_LEAST_STRETCHES. */
struct identification identify(const struct params *present, const struct stretches *stretches);

/* How the boat answers her helm, as logarithms of ratios to a model. */
struct helm_response {
    double turning_radius;
    double yaw_time;
};

/* Fits only that and the top speed, to a few stretches. False if they do not show the response. The
 * speed stays the present one unless they turn enough to tell it from a current. */
bool identify_response(const struct params *present, const struct stretches *stretches,
                       struct helm_response *response, double *max_speed_mps);

/* The parameter that identify_names[unknown] names. */
double identify_value(const struct params *params, size_t unknown);

json_t *identify_to_json(const struct identification *result);
