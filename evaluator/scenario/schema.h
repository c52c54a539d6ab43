/* The mappings of a scenario file, for its reader and its writer. A key that ends in _deg fills a
 * member in radians. */
#pragma once

#include "evaluator/scenario/scenario.h"

struct schema {
    const struct field *fields;
    const void *blank; /* the struct as it is when every optional key is absent */
    size_t size;
};

extern const struct schema schema_heading; /* the top level's plain values, in struct scenario */
extern const struct schema schema_origin;
extern const struct schema schema_weather;
extern const struct schema schema_sea_change;
extern const struct schema schema_hull;
extern const struct schema schema_start; /* in struct scenario */
extern const struct schema schema_waypoint;
extern const struct schema schema_obstacle;
extern const struct schema schema_traffic;
extern const struct schema schema_turn;
extern const struct schema schema_recording;
extern const struct schema schema_fault;

bool schema_is_angle(const struct field *field);
