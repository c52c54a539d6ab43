#include "planner/chart/parts.h"

size_t chart_shape_count(const struct chart *chart)
{
    return chart->source.shape_count;
}

struct chart_shape chart_shape(const struct chart *chart, size_t index)
{
    const struct shape_record *record = &chart->source.shapes[index];
    return (struct chart_shape){
        .kind = record->kind,
        .form = record->form,
        .value = record->value,
        .radius_m = record->radius_m,
        .ring_count = record->ring_count,
        .ring_sizes = &chart->source.ring_sizes[record->first_ring],
        .vertices = &chart->source.vertices[record->first_vertex],
    };
}

bool chart_blocks(const struct chart *chart, const struct chart_shape *shape)
{
    switch (shape->kind) {
    case CHART_SHOAL:
        return !(shape->value >= chart->hull.depth_m);
    case CHART_BRIDGE:
        return !(shape->value > chart->hull.headroom_m);
    case CHART_SLOW:
    case CHART_COVERAGE:
    case CHART_FAIRWAY:
    case CHART_TRAFFIC_LANE:
    case CHART_SEPARATION_ZONE:
        return false;
    default:
        return true;
    }
}
