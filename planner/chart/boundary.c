#include "planner/chart/boundary.h"

#include "common/memory.h"
#include "common/sort.h"

#define CELLS_PER_EDGE 4

/* How far beside an outline to look for open water. */
#define PROBE_M 1e-3

/* Neighbouring coverages are rounded differently, and leave cracks of a centimetre or two that must
 * not become walls. A point is covered if it or a point this far from it is, */
#define CRACK_STEP ((struct vec2){0.15, 0.1})
/* and so the two sides of a seam are compared from farther off. */
#define SEAM_M 0.4

enum edge_source {
    SOURCE_AREA,
    SOURCE_LINE,
    SOURCE_COVERAGE,
};

/* Which side of a piece of an edge has open water. */
enum exposure {
    EXPOSED_NOWHERE,
    EXPOSED_TO_STARBOARD,
    EXPOSED_TO_PORT, /* only on a ring that crosses itself */
};

/* Places along one edge, from 0 to 1, between which nothing changes on either side of it. */
struct cuts {
    double *fractions;
    size_t count;
    size_t capacity;
};

static bool is_covered(const struct boundary *boundary, struct vec2 point)
{
    return boundary->coverage.grid.edges.count == 0 ||
           region_contains(&boundary->coverage, point) ||
           region_contains(&boundary->coverage, vec2_add(point, CRACK_STEP));
}

static bool is_open(const struct boundary *boundary, struct vec2 point)
{
    return !region_contains(&boundary->hazards, point) && is_covered(boundary, point);
}

static void add_cut(struct cuts *cuts, double fraction)
{
    cuts->fractions =
        memory_grow(cuts->fractions, &cuts->capacity, cuts->count + 1, sizeof fraction);
    cuts->fractions[cuts->count++] = fraction;
}

/* Cuts the edge where others cross it, and where they end on it or very nearly. */
static void cut_by(struct cuts *cuts, const struct edge *edge, const struct grid *others)
{
    struct grid_scan scan = grid_scan_box(others, edge_box(edge, SEAM_M));
    for (const struct edge *other; (other = grid_scan_next(&scan));) {
        const double crossing = edge_crossing_fraction(edge, other);
        if (crossing > 0 && crossing < 1) {
            add_cut(cuts, crossing);
        }
        const double foot = vec2_segment_fraction(other->a, edge->a, edge->b);
        if (foot > 0 && foot < 1 && vec2_distance(other->a, edge_point(edge, foot)) < SEAM_M) {
            add_cut(cuts, foot);
        }
    }
}

static enum exposure exposure_at(const struct boundary *boundary, const struct edge *edge,
                                 double fraction, enum edge_source source)
{
    const struct vec2 point = edge_point(edge, fraction);
    const struct vec2 out = vec2_starboard(vec2_unit(vec2_sub(edge->b, edge->a)));
    if (source == SOURCE_COVERAGE) {
        const bool port_covered = is_covered(boundary, vec2_along(point, out, -SEAM_M));
        if ((port_covered && is_covered(boundary, vec2_along(point, out, SEAM_M))) ||
            region_contains(&boundary->hazards,
                            vec2_along(point, out, port_covered ? -PROBE_M : PROBE_M))) {
            return EXPOSED_NOWHERE;
        }
        return port_covered ? EXPOSED_TO_PORT : EXPOSED_TO_STARBOARD;
    }
    if (is_open(boundary, vec2_along(point, out, PROBE_M))) {
        return EXPOSED_TO_STARBOARD;
    }
    /* A line has an edge for each side. */
    return source == SOURCE_AREA && is_open(boundary, vec2_along(point, out, -PROBE_M))
               ? EXPOSED_TO_PORT
               : EXPOSED_NOWHERE;
}

/* The far end is copied, not computed, so that neighbours still meet exactly. */
static void add_part(struct edge_list *exposed, const struct edge *edge, double from, double to,
                     enum exposure exposure)
{
    const struct vec2 a = edge_point(edge, from);
    const struct vec2 b = to < 1 ? edge_point(edge, to) : edge->b;
    if (exposure != EXPOSED_NOWHERE) {
        edge_list_add(exposed, exposure == EXPOSED_TO_PORT ? (struct edge){b, a, 0}
                                                           : (struct edge){a, b, 0});
    }
}

static void add_exposed_parts(struct edge_list *exposed, const struct boundary *boundary,
                              const struct edge *edge, const struct cuts *cuts,
                              enum edge_source source)
{
    enum exposure exposure = EXPOSED_NOWHERE;
    double since = 0;
    for (size_t i = 0; i < cuts->count; i++) {
        const double from = i > 0 ? cuts->fractions[i - 1] : 0;
        const double to = cuts->fractions[i];
        const enum exposure next =
            to > from ? exposure_at(boundary, edge, (from + to) / 2, source) : exposure;
        if (next != exposure) {
            add_part(exposed, edge, since, from, exposure);
            exposure = next;
            since = from;
        }
    }
    add_part(exposed, edge, since, 1, exposure);
}

/* Whatever has a radius is kept whole. */
static void add_exposed(struct edge_list *exposed, const struct boundary *boundary,
                        const struct edge_list *edges, enum edge_source source)
{
    struct cuts cuts = {0};
    for (size_t i = 0; i < edges->count; i++) {
        const struct edge *edge = &edges->items[i];
        if (edge->radius_m > 0 || vec2_equal(edge->a, edge->b)) {
            if (edge->radius_m > 0 || !region_contains(&boundary->hazards, edge->a)) {
                edge_list_add(exposed, *edge);
            }
            continue;
        }
        cuts.count = 0;
        add_cut(&cuts, 1);
        cut_by(&cuts, edge, &boundary->hazards.grid);
        cut_by(&cuts, edge, &boundary->coverage.grid);
        sort_ascending(cuts.fractions, cuts.count);
        add_exposed_parts(exposed, boundary, edge, &cuts, source);
    }
    free(cuts.fractions);
}

struct boundary boundary_build(struct region_outlines hazard_areas, struct region_outlines coverage,
                               struct edge_list lines_and_circles)
{
    struct boundary boundary = {
        .hazards = region_build(hazard_areas),
        .lines_and_circles = grid_build(lines_and_circles, 1),
        .coverage = region_build(coverage),
    };
    struct edge_list exposed = {0};
    add_exposed(&exposed, &boundary, &lines_and_circles, SOURCE_LINE);
    add_exposed(&exposed, &boundary, &hazard_areas.edges, SOURCE_AREA);
    add_exposed(&exposed, &boundary, &coverage.edges, SOURCE_COVERAGE);
    boundary.edges = grid_build(exposed, CELLS_PER_EDGE);
    return boundary;
}

void boundary_free(struct boundary *boundary)
{
    region_free(&boundary->hazards);
    grid_free(&boundary->lines_and_circles);
    region_free(&boundary->coverage);
    grid_free(&boundary->edges);
}

double boundary_clearance_m(const struct boundary *boundary, struct vec2 point, double limit_m)
{
    const double distance_m = grid_distance_m(&boundary->edges, point, limit_m);
    return greater(is_open(boundary, point) ? distance_m : -fabs(distance_m), -limit_m);
}
