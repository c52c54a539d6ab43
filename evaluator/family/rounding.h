/* Scenes hold round numbers, so that one written to a file sails exactly as it did. */
#pragma once

#include "common/vec2.h"

static inline double hundredths(double value)
{
    return round(value * 100) / 100;
}

static inline struct vec2 round_position(struct vec2 position)
{
    return (struct vec2){hundredths(position.x), hundredths(position.y)};
}

static inline double round_angle(double angle_rad)
{
    return fmod(hundredths(angle_compass_deg(angle_rad)), 360) * DEGREE_RAD;
}
