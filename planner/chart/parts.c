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
