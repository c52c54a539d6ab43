#include "planner/chart/chart.h"

#include <assert.h>
#include <string.h>

#include "common/memory.h"
#include "planner/chart/parts.h"

struct chart_builder *chart_builder_create(const struct geo_point *origin)
{
    struct chart_builder *builder = memory_new(1, sizeof *builder);
    builder->has_plane = origin != NULL;
    builder->plane = geo_plane_at(origin ? *origin : (struct geo_point){0});
    return builder;
}

static void free_shapes(struct chart_builder *builder)
{
    free(builder->shapes);
    free(builder->ring_sizes);
    free(builder->vertices);
}

void chart_builder_destroy(struct chart_builder *builder)
{
    free_shapes(builder);
    free(builder);
}

static void add_ring(struct chart_builder *builder, const struct vec2 *vertices, uint32_t size)
{
    assert(size > 0);
    builder->ring_sizes = memory_grow(builder->ring_sizes, &builder->ring_capacity,
                                      builder->ring_count + 1, sizeof size);
    builder->ring_sizes[builder->ring_count++] = size;
    builder->vertices = memory_grow(builder->vertices, &builder->vertex_capacity,
                                    builder->vertex_count + size, sizeof *vertices);
    memcpy(&builder->vertices[builder->vertex_count], vertices, size * sizeof *vertices);
    builder->vertex_count += size;
}

void chart_add(struct chart_builder *builder, const struct chart_shape *shape)
{
    struct shape_record record = {
        .kind = shape->kind,
        .form = shape->form,
        .value = shape->value,
        .radius_m = shape->form == CHART_AREA ? 0 : shape->radius_m,
        .first_ring = builder->ring_count,
        .ring_count = shape->ring_count,
        .first_vertex = builder->vertex_count,
        .box = CHART_BOX_EMPTY,
    };
    const struct vec2 *vertex = shape->vertices;
    for (size_t ring = 0; ring < shape->ring_count; ring++) {
        add_ring(builder, vertex, shape->ring_sizes[ring]);
        for (size_t i = 0; i < shape->ring_sizes[ring]; i++, vertex++) {
            record.box = chart_box_union(record.box, chart_box_around(*vertex, record.radius_m));
        }
    }
    builder->shapes = memory_grow(builder->shapes, &builder->shape_capacity,
                                  builder->shape_count + 1, sizeof record);
    builder->shapes[builder->shape_count++] = record;
}

void chart_add_obstacle(struct chart_builder *builder, struct vec2 centre, double radius_m)
{
    chart_add(builder, &(struct chart_shape){
                           .kind = CHART_OBSTACLE,
                           .form = CHART_CIRCLE,
                           .value = NAN,
                           .radius_m = radius_m,
                           .ring_count = 1,
                           .ring_sizes = &(uint32_t){1},
                           .vertices = &centre,
                       });
}

struct chart *chart_build_for(struct chart_builder *builder, struct chart_hull hull)
{
    struct chart *chart = memory_new(1, sizeof *chart);
    chart->source = *builder;
    chart->hull = hull;
    chart->slow_zones = memory_new(builder->shape_count, sizeof *chart->slow_zones);
    free(builder);

    struct region_outlines areas = {0};
    struct region_outlines coverage = {0};
    struct edge_list others = {0};
    for (size_t i = 0; i < chart_shape_count(chart); i++) {
        const struct chart_shape shape = chart_shape(chart, i);
        if (shape.kind == CHART_SLOW) {
            chart->slow_zones[chart->slow_zone_count++] = i;
        } else if (shape.kind == CHART_COVERAGE) {
            region_add_area(&coverage, &shape, true);
        } else if (chart_blocks(chart, &shape) && shape.form == CHART_AREA) {
            region_add_area(&areas, &shape, false);
        } else if (chart_blocks(chart, &shape)) {
            edge_list_add_shape(&others, &shape, false);
        }
    }
    chart->boundary = boundary_build(areas, coverage, others);
    chart->soundings = soundings_build(chart);
    chart->channels = channels_build(chart);
    return chart;
}

struct chart *chart_build(struct chart_builder *builder, const struct params *params)
{
    return chart_build_for(builder, chart_hull_of(params));
}

void chart_destroy(struct chart *chart)
{
    if (chart) {
        free_shapes(&chart->source);
        boundary_free(&chart->boundary);
        soundings_free(&chart->soundings);
        channels_free(&chart->channels);
        free(chart->slow_zones);
        free(chart);
    }
}

const struct geo_plane *chart_plane(const struct chart *chart)
{
    return &chart->source.plane;
}

struct chart_box chart_bounds(const struct chart *chart)
{
    struct chart_box box = CHART_BOX_EMPTY;
    for (size_t i = 0; i < chart->source.shape_count; i++) {
        box = chart_box_union(box, chart->source.shapes[i].box);
    }
    return box;
}

const char *chart_kind_name(enum chart_kind kind)
{
    static const char *const names[CHART_KIND_COUNT] = {
        [CHART_LAND] = "land",
        [CHART_OBSTACLE] = "obstacle",
        [CHART_SHOAL] = "shoal",
        [CHART_BRIDGE] = "bridge",
        [CHART_RESTRICTED] = "restricted",
        [CHART_SLOW] = "slow",
        [CHART_COVERAGE] = "coverage",
        [CHART_FAIRWAY] = "fairway",
        [CHART_TRAFFIC_LANE] = "traffic_lane",
        [CHART_SEPARATION_ZONE] = "separation_zone",
        [CHART_PORT_MARK] = "port_mark",
        [CHART_STARBOARD_MARK] = "starboard_mark",
    };
    return names[kind];
}

double chart_hazard_distance_m(const struct chart *chart, struct vec2 point, double limit_m)
{
    const struct boundary *boundary = &chart->boundary;
    if (region_contains(&boundary->hazards, point)) {
        return 0;
    }
    const double to_area_m = grid_distance_m(&boundary->hazards.grid, point, limit_m);
    return greater(grid_distance_m(&boundary->lines_and_circles, point, to_area_m), 0);
}

const struct grid *chart_edges(const struct chart *chart)
{
    return &chart->boundary.edges;
}
