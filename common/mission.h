/* A mission: waypoints to reach in order, and fences to respect. It is flat, so it can be copied.
 */
#pragma once

#include <stddef.h>

#include "common/geodesy.h"

#define MISSION_NAME_SIZE 64
#define MISSION_MAX_WAYPOINTS 2000
#define MISSION_MAX_FENCES 32
#define MISSION_MAX_FENCE_VERTICES 1024

struct waypoint {
    struct geo_point position;
    double speed_mps; /* on the leg that leads here; NaN for the vessel's cruising speed */
    double hold_s;    /* how long to keep station on arrival */
};

/* A polygon, or with one vertex a circle. The boat stays inside every inclusion fence and outside
 * every other. */
struct mission_fence {
    bool inclusion;
    size_t first_vertex;
    size_t vertex_count;
    double radius_m;
};

struct mission {
    char name[MISSION_NAME_SIZE];
    bool return_home;        /* after the last waypoint */
    double return_speed_mps; /* on that way home; the vessel's cruising speed unless it is > 0 */
    size_t waypoint_count;
    size_t fence_count;
    size_t vertex_count;
    struct waypoint waypoints[MISSION_MAX_WAYPOINTS];
    struct mission_fence fences[MISSION_MAX_FENCES];
    struct geo_point vertices[MISSION_MAX_FENCE_VERTICES];
};
