/* The inside of a chart, for the files of this folder. */
#pragma once

#include "planner/chart/channel.h"
#include "planner/chart/soundings.h"

struct shape_record {
    enum chart_kind kind;
    enum chart_form form;
    double value;
    double radius_m;
    size_t first_ring;
    size_t ring_count;
    size_t first_vertex;
    struct chart_box box;
};

struct chart_builder {
    bool has_plane;
    struct geo_plane plane;
    struct shape_record *shapes;
    uint32_t *ring_sizes;
    struct vec2 *vertices;
    size_t shape_count;
    size_t ring_count;
    size_t vertex_count;
    size_t shape_capacity;
    size_t ring_capacity;
    size_t vertex_capacity;
};

struct chart {
    struct chart_builder source;
    struct chart_hull hull;
    struct boundary boundary;
    struct soundings soundings;
    struct channels channels;
    size_t *slow_zones; /* indices of shapes */
    size_t slow_zone_count;
};

struct chart *chart_build_for(struct chart_builder *builder, struct chart_hull hull);
