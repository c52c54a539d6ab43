/* What a reader has found in a file: any number of routes, of which one becomes the mission, and
 * fences, which go straight into it. Errors from here lack the place, which the reader adds. */
#pragma once

#include "planner/mission/formats/read.h"

#define DRAFT_MIN_SPEED_MPS 0.1
#define DRAFT_MAX_SPEED_MPS 30
#define DRAFT_MAX_HOLD_S 86400
#define DRAFT_MAX_RADIUS_M 500000

enum draft_kind {
    DRAFT_ROUTE,
    DRAFT_TRACK,
    DRAFT_LOOSE, /* points that belong to no route: the mission only if nothing else is */
};

struct draft_route {
    enum draft_kind kind;
    char name[MISSION_NAME_SIZE];
    size_t first;
    size_t count;
    bool return_home;
    double return_speed_mps; /* 0 for the cruising speed */
};

struct draft_points {
    struct waypoint *items;
    size_t count;
    size_t capacity;
};

struct draft {
    const char *path;
    const struct mission_options *options;
    struct mission *mission;
    struct draft_route *routes;
    size_t route_count;
    size_t route_capacity;
    struct draft_points routed; /* of all the routes */
    struct draft_points loose;
};

/* A waypoint that is passed at the cruising speed. */
static inline struct waypoint draft_waypoint_at(double lat_deg, double lon_deg)
{
    return (struct waypoint){{lat_deg, lon_deg}, .speed_mps = NAN};
}

static inline bool draft_same_position(struct geo_point a, struct geo_point b)
{
    return a.lat_deg == b.lat_deg && a.lon_deg == b.lon_deg;
}

void draft_begin_route(struct draft *draft, enum draft_kind kind);

/* Names the routes from number `first`, counted from 0, to the latest. */
void draft_name_routes(struct draft *draft, size_t first, const char *name);

/* Adds to the latest route. */
bool draft_add_waypoint(struct draft *draft, struct waypoint waypoint, struct error *error);

/* Ends the latest route with the way home, at this speed, or with NaN at the cruising speed. */
bool draft_return_home(struct draft *draft, double speed_mps, struct error *error);

/* Removes the latest route's last waypoint, and returns it. */
struct waypoint draft_take_back(struct draft *draft);

bool draft_add_loose(struct draft *draft, struct waypoint waypoint, struct error *error);

/* A fence is the vertices added since the last one ended. */
bool draft_add_vertex(struct draft *draft, struct geo_point vertex, struct error *error);
bool draft_end_polygon(struct draft *draft, bool inclusion, struct error *error);
bool draft_add_circle(struct draft *draft, bool inclusion, struct geo_point centre, double radius_m,
                      struct error *error);

/* For the polygons of map files, which may have holes and may be left out. */
bool draft_end_map_ring(struct draft *draft, enum mission_polygons side, bool hole,
                        struct error *error);
void draft_note_polygons(const struct draft *draft, size_t count);

/* Tells the user of something that was left out or taken differently. */
PRINTF_LIKE(2, 3) void draft_note(const struct draft *draft, const char *format, ...);

void draft_release(struct draft *draft);
