/* Edges whose margins touch are joined in a union-find. A ring divides the two ends exactly when it
 * crosses the straight line between them an odd number of times, so each link carries a parity. */
#include "planner/route/barrier.h"

#include "common/memory.h"
#include "planner/chart/grid.h"

struct barrier_link {
    uint32_t parent;
    bool odd; /* crossings on the way from this edge's first end to its parent's */
};

struct barrier_search {
    struct edge line;
    double gap_m; /* the narrowest that can be passed */
    struct barrier_link *links;
};

/* A grid, and the link of its first edge. */
struct barrier_layer {
    const struct grid *grid;
    size_t first;
};

static struct barrier_link find_root(struct barrier_link *links, size_t index)
{
    bool odd = false;
    while (links[index].parent != index) {
        const struct barrier_link above = links[links[index].parent];
        links[index] = (struct barrier_link){above.parent, links[index].odd != above.odd};
        odd ^= links[index].odd;
        index = above.parent;
    }
    return (struct barrier_link){(uint32_t)index, odd};
}

/* The shortest segment from one edge to the other. */
static struct edge span_between(const struct edge *edge, const struct edge *other)
{
    const double crossing = edge_crossing_fraction(edge, other);
    if (!isnan(crossing)) {
        return (struct edge){edge_point(edge, crossing), edge_point(edge, crossing), 0};
    }
    const struct edge spans[] = {
        {edge->a, edge_nearest(other, edge->a), 0},
        {edge->b, edge_nearest(other, edge->b), 0},
        {edge_nearest(edge, other->a), other->a, 0},
        {edge_nearest(edge, other->b), other->b, 0},
    };
    const struct edge *shortest = spans;
    for (const struct edge *span = spans + 1; span < spans + COUNT_OF(spans); span++) {
        if (vec2_distance(span->a, span->b) < vec2_distance(shortest->a, shortest->b)) {
            shortest = span;
        }
    }
    return *shortest;
}

static bool crosses(const struct barrier_search *search, struct vec2 a, struct vec2 b)
{
    return !isnan(edge_crossing_fraction(&search->line, &(struct edge){a, b, 0}));
}

/* Links the two if they are too close to pass between. True if that closes a dividing ring. */
static bool join(struct barrier_search *search, const struct edge *edge, size_t index,
                 const struct edge *other, size_t other_index)
{
    const struct edge span = span_between(edge, other);
    if (vec2_distance(span.a, span.b) >= search->gap_m + edge->radius_m + other->radius_m) {
        return false;
    }
    const struct barrier_link root = find_root(search->links, index);
    const struct barrier_link other_root = find_root(search->links, other_index);
    const bool odd = root.odd ^ crosses(search, edge->a, span.a) ^ crosses(search, span.a, span.b) ^
                     crosses(search, span.b, other->a) ^ other_root.odd;
    if (root.parent == other_root.parent) {
        return odd;
    }
    search->links[other_root.parent] = (struct barrier_link){root.parent, odd};
    return false;
}

static bool join_layers(struct barrier_search *search, struct barrier_layer layer,
                        struct barrier_layer others)
{
    for (size_t i = 0; i < layer.grid->edges.count; i++) {
        const struct edge *edge = &layer.grid->edges.items[i];
        const struct chart_box reach = edge_box(edge, search->gap_m);
        struct grid_scan scan = grid_scan_box(others.grid, reach);
        for (const struct edge *other; (other = grid_scan_next(&scan));) {
            const size_t other_index = others.first + (size_t)(other - others.grid->edges.items);
            if (other_index < layer.first + i && chart_boxes_meet(reach, edge_box(other, 0)) &&
                join(search, edge, layer.first + i, other, other_index)) {
                return true;
            }
        }
    }
    return false;
}

bool barrier_divides(const struct route_problem *problem)
{
    const struct barrier_layer fences = {problem->fence_edges, 0};
    const struct barrier_layer chart = {problem->waters.chart ? chart_edges(problem->waters.chart)
                                                              : NULL,
                                        fences.grid->edges.count};

    const size_t count = chart.first + (chart.grid ? chart.grid->edges.count : 0);
    struct barrier_search search = {
        .line = {problem->from, problem->to, 0},
        .gap_m = 2 * problem->margin_m,
        .links = memory_new(count, sizeof *search.links),
    };
    for (size_t i = 0; i < count; i++) {
        search.links[i].parent = (uint32_t)i;
    }
    const bool divides =
        join_layers(&search, fences, fences) ||
        (chart.grid && (join_layers(&search, chart, chart) || join_layers(&search, chart, fences)));
    free(search.links);
    return divides;
}
