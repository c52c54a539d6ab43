/* A harbour scene while it is being drawn. It is laid out northwards along a spine, reach by reach,
 * and all that goes into the scenario is turned to a random bearing. Positions and directions here
 * are those before the turn. */
#pragma once

#include <jansson.h>

#include "common/random.h"
#include "evaluator/family/polyline.h"
#include "evaluator/scenario/scenario.h"
#include "planner/chart/chart.h"

#define SITE_MAX_TRAFFIC 200
#define SITE_SIDE_M 1500.0 /* banks and moles reach this far out, which is beyond the coverage */
#define SITE_FAR_M 8000.0  /* traffic comes from this far away */

struct harbour_site {
    struct scenario *scenario;
    struct random *random;
    json_t *features;
    const struct chart *chart; /* of the features, once they are all there */
    double turn_rad;

    struct polyline spine;   /* the middle of the water that the boat has to pass through */
    bool alone;              /* it has only one reach */
    bool inbound;            /* the boat sails the spine backwards */
    double keep_m;           /* its start and goal are this far to its starboard of the spine */
    struct polyline fairway; /* the line of the through traffic, outbound; it may be empty */
    double half_width_m;     /* of the channel, and of the gap between the moles */
    double side;             /* 1 or -1: the side of the harbour that the ferries come from */
};

static inline double site_draw(struct harbour_site *site, double low, double high)
{
    return random_uniform(site->random, low, high);
}

static inline bool site_chance(struct harbour_site *site, double probability)
{
    return site_draw(site, 0, 1) < probability;
}

static inline double site_either_sign(struct harbour_site *site)
{
    return site_chance(site, 0.5) ? 1 : -1;
}

/* In the scenario's plane. */
struct vec2 site_place(const struct harbour_site *site, struct vec2 position);

/* These take over the GeoJSON properties. */
void site_chart_area(struct harbour_site *site, const struct polyline *outline, json_t *properties);
void site_chart_point(struct harbour_site *site, struct vec2 position, json_t *properties);

struct polyline site_rectangle(struct vec2 middle, double bearing_rad, double length_m,
                               double width_m);

/* When the boat would be at this distance along the spine, with nothing in its way. */
double site_boat_time_s(const struct harbour_site *site, double distance_m);

/* Adds a vessel that stays where it is. */
void site_moor(struct harbour_site *site, struct traffic_plan plan, struct vec2 position,
               double heading_rad);

/* Adds a vessel that follows the path, and is nearest to `place` at about `time_s`. If the path is
 * too short for that, the vessel waits at its start. It is left out, and the result is false, if it
 * would touch a hazard or a moored vessel, or come at the boat before that could act. */
bool site_send(struct harbour_site *site, struct traffic_plan plan, const struct polyline *path,
               struct vec2 place, double time_s);
