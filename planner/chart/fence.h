/* Whether a polygon can be a fence. Every reader of missions asks, whatever the source. */
#pragma once

#include "common/error.h"
#include "common/geodesy.h"

/* Refuses a polygon that crosses itself or encloses nothing; it may touch itself. It has from 3 to
 * MISSION_MAX_FENCE_VERTICES valid corners. The error does not say which fence it is. */
bool fence_check_polygon(const struct geo_point *corners, size_t count, struct error *error);
