/* Builds the sides of a chart's channels from its fairways and lateral marks. */
#include "planner/chart/channel.h"

#include "planner/chart/parts.h"

#define MARK_SPACING_M 1200.0 /* marks that are farther apart do not make one side */

/* The nearest other mark that is not in the direction `taken`, which may be zero; or NULL. */
static const struct edge *neighbour_of(const struct grid *marks, struct vec2 mark,
                                       struct vec2 taken)
{
    const struct edge *nearest = NULL;
    double nearest_m = MARK_SPACING_M;
    struct grid_scan scan = grid_scan_box(marks, chart_box_around(mark, MARK_SPACING_M));
    for (const struct edge *other; (other = grid_scan_next(&scan));) {
        const struct vec2 offset = vec2_sub(other->a, mark);
        const double distance_m = vec2_length(offset);
        /* Overlapping charts give one mark twice, a few metres apart. */
        const double same_mark_m = 10;
        if (distance_m > same_mark_m && distance_m < nearest_m && vec2_dot(offset, taken) <= 0) {
            nearest = other;
            nearest_m = distance_m;
        }
    }
    return nearest;
}

static struct grid join_marks(const struct chart *chart, enum chart_kind hand)
{
    struct edge_list points = {0};
    for (size_t i = 0; i < chart_shape_count(chart); i++) {
        const struct chart_shape shape = chart_shape(chart, i);
        if (shape.kind == hand) {
            edge_list_add(&points, (struct edge){shape.vertices[0], shape.vertices[0], 0});
        }
    }
    struct grid marks = grid_build(points, 1);
    struct edge_list lines = {0};
    for (size_t i = 0; i < marks.edges.count; i++) {
        const struct vec2 mark = marks.edges.items[i].a;
        struct vec2 taken = {0};
        const struct edge *next;
        for (int way = 0; way < 2 && (next = neighbour_of(&marks, mark, taken)); way++) {
            edge_list_add(&lines, (struct edge){mark, next->a, 0});
            taken = vec2_sub(next->a, mark);
        }
    }
    grid_free(&marks);
    return grid_build(lines, 1);
}

struct channels channels_build(const struct chart *chart)
{
    struct channels channels = {.port_marks = join_marks(chart, CHART_PORT_MARK),
                                .starboard_marks = join_marks(chart, CHART_STARBOARD_MARK)};
    struct region_outlines fairways = {0};
    for (size_t i = 0; i < chart_shape_count(chart); i++) {
        const struct chart_shape shape = chart_shape(chart, i);
        channels.has_banks |= shape.form != CHART_CIRCLE && chart_blocks(chart, &shape);
        if (shape.kind == CHART_FAIRWAY && shape.form == CHART_AREA) {
            region_add_area(&fairways, &shape, true);
        }
    }
    channels.fairways =
        boundary_build((struct region_outlines){0}, fairways, (struct edge_list){0});
    return channels;
}

void channels_free(struct channels *channels)
{
    boundary_free(&channels->fairways);
    grid_free(&channels->port_marks);
    grid_free(&channels->starboard_marks);
}
