#include "planner/chart/waters.h"

#include <string.h>

#include "planner/chart/parts.h"

void fences_project(struct fences *fences, const struct mission *mission,
                    const struct geo_plane *plane)
{
    fences->count = mission->fence_count;
    memcpy(fences->items, mission->fences, mission->fence_count * sizeof *mission->fences);
    for (size_t i = 0; i < mission->vertex_count; i++) {
        fences->vertices[i] = geo_project(plane, mission->vertices[i]);
    }
}

double chart_shape_distance_m(const struct chart_shape *shape, struct vec2 point)
{
    const bool closed = shape->form == CHART_AREA;
    double nearest_squared = INFINITY;
    bool inside = false;
    const struct vec2 *ring = shape->vertices;
    for (size_t r = 0; r < shape->ring_count; ring += shape->ring_sizes[r++]) {
        struct edge edge = {.b = ring[closed ? shape->ring_sizes[r] - 1 : 0]};
        for (size_t i = 0; i < shape->ring_sizes[r]; i++) {
            edge = (struct edge){edge.b, ring[i], 0};
            const struct vec2 offset = vec2_sub(edge_nearest(&edge, point), point);
            nearest_squared = lesser(vec2_dot(offset, offset), nearest_squared);
            inside ^= edge_crossing_x(&edge, point.y) > point.x;
        }
    }
    return closed && inside ? -sqrt(nearest_squared) : sqrt(nearest_squared) - shape->radius_m;
}

struct chart_shape fences_shape(const struct fences *fences, size_t index, uint32_t *size)
{
    const struct mission_fence *fence = &fences->items[index];
    *size = (uint32_t)fence->vertex_count;
    return (struct chart_shape){
        .form = *size == 1 ? CHART_CIRCLE : CHART_AREA,
        .radius_m = *size == 1 ? fence->radius_m : 0,
        .ring_count = 1,
        .ring_sizes = size,
        .vertices = &fences->vertices[fence->first_vertex],
    };
}

double fences_clearance_m(const struct fences *fences, size_t index, struct vec2 point)
{
    uint32_t size;
    const struct chart_shape shape = fences_shape(fences, index, &size);
    const double distance_m = chart_shape_distance_m(&shape, point);
    return fences->items[index].inclusion ? -distance_m : distance_m;
}

void fences_uncrossed(const struct fences *fences, struct vec2 point, struct fences *uncrossed)
{
    *uncrossed = *fences;
    uncrossed->count = 0;
    for (size_t i = 0; i < fences->count; i++) {
        if (fences_clearance_m(fences, i, point) > 0) {
            uncrossed->items[uncrossed->count++] = fences->items[i];
        }
    }
}

void fences_add_edges(const struct fences *fences, struct edge_list *edges)
{
    for (size_t i = 0; i < fences->count; i++) {
        uint32_t size;
        const struct chart_shape shape = fences_shape(fences, i, &size);
        if (shape.form == CHART_AREA || !fences->items[i].inclusion) {
            edge_list_add_shape(edges, &shape, fences->items[i].inclusion);
        }
    }
}

static size_t fence_count(const struct waters *waters)
{
    return waters->fences ? waters->fences->count : 0;
}

double waters_clearance_m(const struct waters *waters, struct vec2 point, double limit_m)
{
    double clearance_m =
        waters->chart ? boundary_clearance_m(&waters->chart->boundary, point, limit_m) : limit_m;
    for (size_t i = 0; i < fence_count(waters); i++) {
        clearance_m = lesser(fences_clearance_m(waters->fences, i, point), clearance_m);
    }
    if (waters->obstacles) {
        clearance_m = obstacle_list_clearance_m(waters->obstacles, point, clearance_m);
    }
    return greater(clearance_m, -limit_m);
}

/* The run to the rim of a circle from within. `offset` is the start, seen from the centre. */
static double rim_run_m(struct vec2 offset, struct vec2 direction, double radius_m)
{
    const double half_chord_squared =
        square(greater(radius_m, 0)) - square(vec2_cross(direction, offset));
    return greater(sqrt(greater(half_chord_squared, 0)) - vec2_dot(direction, offset), 0);
}

static double fence_run_m(const struct fences *fences, const struct mission_fence *fence,
                          struct vec2 from, struct vec2 direction, double margin_m, double limit_m)
{
    const struct vec2 *ring = &fences->vertices[fence->first_vertex];
    const bool circle = fence->vertex_count == 1;
    if (circle && fence->inclusion && vec2_distance(from, ring[0]) <= fence->radius_m) {
        return lesser(rim_run_m(vec2_sub(from, ring[0]), direction, fence->radius_m - margin_m),
                      limit_m);
    }
    struct edge edge = {.b = ring[fence->vertex_count - 1]};
    for (size_t i = 0; i < fence->vertex_count; i++) {
        edge = (struct edge){edge.b, ring[i], circle ? fence->radius_m : 0};
        limit_m = lesser(edge_run_m(&edge, from, direction, margin_m, limit_m), limit_m);
    }
    return limit_m;
}

double waters_run_m(const struct waters *waters, struct vec2 from, struct vec2 direction,
                    double margin_m, double limit_m)
{
    for (size_t i = 0; i < fence_count(waters); i++) {
        limit_m = fence_run_m(waters->fences, &waters->fences->items[i], from, direction, margin_m,
                              limit_m);
    }
    if (waters->obstacles) {
        limit_m = obstacle_list_run_m(waters->obstacles, from, direction, margin_m, limit_m);
    }
    return waters->chart
               ? grid_run(chart_edges(waters->chart), from, direction, margin_m, limit_m).distance_m
               : limit_m;
}

bool waters_passable(const struct waters *waters, struct vec2 from, struct vec2 to, double margin_m)
{
    const double length_m = vec2_distance(from, to);
    return length_m == 0 || waters_run_m(waters, from, vec2_scale(vec2_sub(to, from), 1 / length_m),
                                         margin_m, length_m) >= length_m;
}

double waters_speed_limit_mps(const struct waters *waters, struct vec2 point, double reach_m)
{
    const struct chart *chart = waters->chart;
    double limit_mps = INFINITY;
    for (size_t i = 0; chart && i < chart->slow_zone_count; i++) {
        const struct shape_record *zone = &chart->source.shapes[chart->slow_zones[i]];
        if (zone->value < limit_mps && chart_box_outside_m(zone->box, point) <= reach_m) {
            const struct chart_shape shape = chart_shape(chart, chart->slow_zones[i]);
            limit_mps = chart_shape_distance_m(&shape, point) <= reach_m ? zone->value : limit_mps;
        }
    }
    return limit_mps;
}
