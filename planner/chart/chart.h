/* A chart: flat, indexed geometry in a local plane, made for one hull. It never changes once built,
 * so threads share it. waters.h has the queries, and load.h reads files. */
#pragma once

#include <stdint.h>

#include "common/geodesy.h"
#include "common/params.h"

/* Nothing is read that lies farther from the origin. Here the plane stretches lengths by 2.5%. */
#define CHART_MAX_RANGE_M 2e6

/* The numbers are stored in trial logs: add at the end. */
enum chart_kind {
    CHART_LAND,
    CHART_OBSTACLE,
    CHART_SHOAL,      /* value: least depth in metres, negative where it dries */
    CHART_BRIDGE,     /* value: clearance under it in metres */
    CHART_RESTRICTED, /* no entry */
    CHART_SLOW,       /* value: speed limit in metres a second */
    CHART_COVERAGE,   /* where a chart has any, water outside all of it is not safe */
    CHART_FAIRWAY,
    CHART_TRAFFIC_LANE,    /* value: the bearing of its flow in the plane, in radians */
    CHART_SEPARATION_ZONE, /* between lanes: an area or a line */
    CHART_PORT_MARK, /* obstacles, named for the hand on which a vessel from sea leaves them */
    CHART_STARBOARD_MARK,
    CHART_KIND_COUNT,
};

/* The numbers are stored in trial logs: add at the end. */
enum chart_form {
    CHART_AREA,   /* an outer ring and then its holes, wound either way, with no closing vertex */
    CHART_LINE,   /* each ring is an open polyline, widened by the radius */
    CHART_CIRCLE, /* one ring of one vertex; a point if the radius is 0 */
    CHART_FORM_COUNT,
};

/* Shapes may overlap. Coverage, a fairway and a traffic lane are always areas. */
struct chart_shape {
    enum chart_kind kind;
    enum chart_form form;
    double value;    /* see chart_kind; a shoal or bridge with NaN is never passed */
    double radius_m; /* 0 for an area */
    size_t ring_count;
    const uint32_t *ring_sizes;  /* vertices in each ring */
    const struct vec2 *vertices; /* of all the rings, one after another */
};

struct chart_box {
    struct vec2 low;
    struct vec2 high;
};

#define CHART_BOX_EMPTY ((struct chart_box){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}})

static inline struct chart_box chart_box_around(struct vec2 point, double reach_m)
{
    return (struct chart_box){{point.x - reach_m, point.y - reach_m},
                              {point.x + reach_m, point.y + reach_m}};
}

static inline struct chart_box chart_box_union(struct chart_box a, struct chart_box b)
{
    return (struct chart_box){{lesser(a.low.x, b.low.x), lesser(a.low.y, b.low.y)},
                              {greater(a.high.x, b.high.x), greater(a.high.y, b.high.y)}};
}

static inline bool chart_boxes_meet(struct chart_box a, struct chart_box b)
{
    return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y && b.low.y <= a.high.y;
}

/* How far the point is beyond the box, along the axis where it is farther; negative inside. */
static inline double chart_box_outside_m(struct chart_box box, struct vec2 point)
{
    return greater(greater(box.low.x - point.x, point.x - box.high.x),
                   greater(box.low.y - point.y, point.y - box.high.y));
}

/* What a hull needs in order to pass. */
struct chart_hull {
    double depth_m;
    double headroom_m;
};

static inline struct chart_hull chart_hull_of(const struct params *params)
{
    return (struct chart_hull){params->vessel_draught_m + params->safety_under_keel_m,
                               params->vessel_air_draught_m};
}

struct chart;
struct grid;
struct chart_builder;

/* With a NULL origin, chart_read lays the plane at the middle of the first file. */
struct chart_builder *chart_builder_create(const struct geo_point *origin);
void chart_builder_destroy(struct chart_builder *builder);

/* These copy a shape, whose coordinates are finite and in the builder's plane. */
void chart_add(struct chart_builder *builder, const struct chart_shape *shape);
void chart_add_obstacle(struct chart_builder *builder, struct vec2 centre, double radius_m);

/* Indexes the shapes for the hull in `params`: its draught, under-keel margin and air draught
 * decide which shoals and bridges block its way. Destroys the builder. */
struct chart *chart_build(struct chart_builder *builder, const struct params *params);

/* NULL is allowed. */
void chart_destroy(struct chart *chart);

const struct geo_plane *chart_plane(const struct chart *chart);

/* The box around every shape; low is above high if there is none. */
struct chart_box chart_bounds(const struct chart *chart);

/* The shapes in the order they were added. They point into the chart. */
size_t chart_shape_count(const struct chart *chart);
struct chart_shape chart_shape(const struct chart *chart, size_t index);

/* Whether the chart's hull must keep out of the shape. False for coverage, slow zones, and the
 * parts of fairways and separation schemes. */
bool chart_blocks(const struct chart *chart, const struct chart_shape *shape);

/* Whether a picture of the chart needs the shape: all but the depths and bridges that let the hull
 * pass. */
static inline bool chart_shows(const struct chart *chart, const struct chart_shape *shape)
{
    return (shape->kind != CHART_SHOAL && shape->kind != CHART_BRIDGE) ||
           chart_blocks(chart, shape);
}

/* Distance to one shape, negative inside it. It uses no index, so it suits a few shapes or a few
 * questions. */
double chart_shape_distance_m(const struct chart_shape *shape, struct vec2 point);

/* Distance to the nearest shape that blocks the hull, whatever the coverage: 0 on one, and no more
 * than limit_m. */
double chart_hazard_distance_m(const struct chart *chart, struct vec2 point, double limit_m);

/* The edges at which open water ends (grid.h), for the route planners. */
const struct grid *chart_edges(const struct chart *chart);

/* The kind's name in GeoJSON: "land", "shoal"... */
const char *chart_kind_name(enum chart_kind kind);

/* The chart as versioned, portable bytes, for the caller to free; and an identical chart from them,
 * or NULL if they are damaged or from a later release. */
void *chart_serialise(const struct chart *chart, size_t *size);
struct chart *chart_deserialise(const void *bytes, size_t size, struct error *error);
