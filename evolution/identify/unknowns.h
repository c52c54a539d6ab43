/* The parameters that are fitted, and how far each is doubted before the log is read. The fit moves
 * each by a shift, whose unit is that doubt. */
#pragma once

#include "common/params.h"

enum unknown {
    UNKNOWN_MAX_SPEED,
    UNKNOWN_IDLE_SPEED,
    UNKNOWN_TURNING_RADIUS,
    UNKNOWN_SURGE_TIME,
    UNKNOWN_YAW_TIME,
    UNKNOWN_HELM_TIME,
    UNKNOWN_HELM_PLAY,
    UNKNOWN_HELM_OFFSET,
    UNKNOWN_BLADE_EFFECT,
    UNKNOWN_COURSE_STABILITY,
    UNKNOWN_SLIP_TIME,
    UNKNOWN_WINDAGE,
    UNKNOWN_DELAY,
    UNKNOWN_ENGINE_TIME,
    UNKNOWN_SHIFT_TIME,
    UNKNOWN_DEAD_BAND,
    UNKNOWN_THRUST_EXPONENT,
    UNKNOWN_ASTERN_THRUST,
    UNKNOWN_QUADRATIC_DRAG,
    UNKNOWN_HUMP_DRAG,
    UNKNOWN_HUMP_SPEED,
    UNKNOWN_COUNT,
};

const struct field *unknown_field(enum unknown unknown);
double unknown_value(enum unknown unknown, const struct params *params);

/* The shift that leads from a model's value to another. */
double unknown_shift_to(enum unknown unknown, const struct params *from, double value);

/* The nearest shift that keeps the value within its range. */
double unknown_bound(enum unknown unknown, const struct params *from, double shift);

/* A model with all its shifts. If `from` passes params_check, its speeds stay in their order. */
struct params unknowns_apply(const struct params *from, const double shifts[UNKNOWN_COUNT]);
