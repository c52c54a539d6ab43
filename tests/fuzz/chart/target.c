/* Any bytes as a chart: GeoJSON if they begin with a brace, and otherwise shapes on a coarse
 * lattice, where edges often coincide, cross and double back. A route between two clear places must
 * stay clear, whichever planner finds it. Links: route */
#include "tests/fuzz/fuzz.h"

#include "planner/chart/geojson.h"
#include "planner/route/router.h"

#define LATTICE_M 40
#define MAX_LATTICE_BYTES 96
#define MAX_RING 8

static struct vec2 lattice_point(uint8_t byte)
{
    return (struct vec2){LATTICE_M * (byte & 15), LATTICE_M * (byte >> 4)};
}

/* Each shape is a byte for its size and sort, then a byte for each vertex. */
static void add_lattice_shapes(struct chart_builder *builder, const uint8_t *data, size_t size)
{
    for (size_t at = 0; at + MAX_RING < size && at < MAX_LATTICE_BYTES;) {
        const uint8_t sort = data[at] >> 3;
        const uint32_t count = 1U + data[at++] % MAX_RING;
        struct vec2 ring[MAX_RING];
        for (size_t i = 0; i < count; i++) {
            ring[i] = lattice_point(data[at++]);
        }
        const enum chart_kind kind = sort == 0 ? CHART_COVERAGE : CHART_LAND;
        const enum chart_form form = sort % 2 ? CHART_LINE : CHART_AREA;
        chart_add(builder, &(struct chart_shape){kind, form, NAN, sort & 6, 1, &count, ring});
    }
}

static void require_clear_route(const struct chart *chart, const uint8_t *data)
{
    static const char *const algorithms[] = {"rrt-star", "astar", "dstar", "rrt"};
    static struct route_request request;
    static struct route route;
    request.from = vec2_add(lattice_point(data[1]), (struct vec2){data[0] & 28, 20});
    request.to = vec2_add(lattice_point(data[2]), (struct vec2){20, 20});
    request.heading_rad = data[0] & 32 ? 1 : NAN;
    request.params = params_default;
    request.params.planner_algorithm = algorithms[data[0] % 4];
    request.params.planner_runs = 1;
    struct router *router = router_create(chart);
    router_plan(router, &request, &route);
    router_destroy(router);

    const struct waters waters = {.chart = chart};
    const double wanted_m = request.params.safety_clearance_m;
    const bool ends_clear = waters_clearance_m(&waters, request.from, 99) > wanted_m + 1 &&
                            waters_clearance_m(&waters, request.to, 99) > wanted_m + 1;
    for (size_t i = 1; i < route.point_count; i++) {
        assert(isfinite(vec2_length(route.points[i])));
        assert(!ends_clear ||
               (waters_clearance_m(&waters, route.points[i], 99) >= wanted_m &&
                waters_passable(&waters, route.points[i - 1], route.points[i], wanted_m)));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 3) {
        return 0;
    }
    struct chart_builder *builder = chart_builder_create(NULL);
    if (data[0] == '{') {
        struct error error;
        json_t *root = json_loadb((const char *)data, size, 0, NULL);
        geojson_read(builder, root, &error);
        json_decref(root);
    } else {
        add_lattice_shapes(builder, data + 3, size - 3);
    }
    struct chart *chart = chart_build(builder, &params_default);
    require_clear_route(chart, data);
    chart_destroy(chart);
    return 0;
}
