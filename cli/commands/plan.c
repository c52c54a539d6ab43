/* cox plan: one route on a chart. */
#include "cli/commands/commands.h"

#include "common/clock.h"
#include "common/print/output.h"
#include "common/text.h"
#include "evaluator/picture/route_map.h"
#include "planner/chart/load.h"
#include "planner/mission/formats/read.h"
#include "planner/route/router.h"

/* Map programs join points by lines of longitude and latitude. Long legs get points along them, so
 * that what is drawn stays this close to what was planned. */
#define DRAWING_TOLERANCE_M 0.02

struct plan_options {
    char chart[PATH_MAX];
    char from[64];
    char to[64];
    double heading_deg;
    char fence[PATH_MAX];
    char svg[PATH_MAX];
};

static const struct field fields[] = {
    {"chart", FIELD_OF(struct plan_options, chart, FIELD_PATH), .unit = "FILE",
     .help = "default: the vessel's"},
    {"from", FIELD_OF(struct plan_options, from, FIELD_TEXT), .required = true, .unit = "LAT,LON",
     .help = "the start"},
    {"to", FIELD_OF(struct plan_options, to, FIELD_TEXT), .required = true, .unit = "LAT,LON",
     .help = "the goal"},
    {"heading", FIELD_OF(struct plan_options, heading_deg, FIELD_NUMBER), .min = 0, .max = 360,
     .unit = "DEGREES", .help = "plan as if under way on this course"},
    {"fence", FIELD_OF(struct plan_options, fence, FIELD_PATH), .unit = "FILE",
     .help = "obey the fences of a mission file"},
    {"svg", FIELD_OF(struct plan_options, svg, FIELD_PATH), .unit = "FILE",
     .help = "draw the result"},
    {0},
};

/* The plane is laid at the start, where its north is true. */
static bool read_request(const struct invocation *call, struct geo_plane *plane,
                         struct route_request *request, struct error *error)
{
    const struct plan_options *options = call->options;
    struct geo_point from;
    struct geo_point to;
    if (!geo_point_parse(options->from, &from, error)) {
        return error_context(error, "--from");
    }
    if (!geo_point_parse(options->to, &to, error)) {
        return error_context(error, "--to");
    }
    *plane = geo_plane_at(from);
    *request = (struct route_request){
        .seed = call->seed,
        .to = geo_project(plane, to),
        .heading_rad = options->heading_deg * DEGREE_RAD,
        .params = call->config.params,
    };
    if (!(vec2_length(request->to) <= CHART_MAX_RANGE_M)) {
        return error_failed(error, "no route: the goal is over %g km from the start",
                            CHART_MAX_RANGE_M / 1000);
    }
    if (options->fence[0]) {
        struct mission mission;
        if (!mission_read(options->fence, &(struct mission_options){.fences_suffice = true},
                          &mission, error)) {
            return false;
        }
        if (mission.fence_count == 0) {
            return error_input(error, "%s: has no fence", options->fence);
        }
        fences_project(&request->fences, &mission, plane);
    }
    return true;
}

static struct chart *read_chart(const struct invocation *call, const struct geo_plane *plane,
                                struct error *error)
{
    const struct plan_options *options = call->options;
    const char *path = options->chart[0] ? options->chart : call->config.chart;
    if (!path[0]) {
        error_set(error, ERROR_INPUT, "the vessel file names no chart; give --chart FILE");
        return NULL;
    }
    struct chart_builder *builder = chart_builder_create(&plane->origin);
    if (!chart_read(builder, path, error)) {
        chart_builder_destroy(builder);
        return NULL;
    }
    return chart_build(builder, &call->config.params);
}

/* The route as [[lat, lon], ...], and its length over the surface. */
static json_t *list_points(const struct route *route, const struct geo_plane *plane,
                           double *length_m)
{
    struct geo_point last = plane->origin;
    json_t *points = json_pack("[[ff]]", last.lat_deg, last.lon_deg);
    *length_m = 0;
    for (size_t i = 1; i < route->point_count; i++) {
        const struct vec2 leg = vec2_sub(route->points[i], route->points[i - 1]);
        const size_t pieces =
            geo_straight_pieces(last, geo_unproject(plane, route->points[i]), DRAWING_TOLERANCE_M);
        for (size_t piece = 1; piece <= pieces; piece++) {
            const struct geo_point point = geo_unproject(
                plane, vec2_along(route->points[i - 1], leg, (double)piece / (double)pieces));
            json_array_append_new(points, json_pack("[ff]", point.lat_deg, point.lon_deg));
            *length_m += geo_distance_m(last, point);
            last = point;
        }
    }
    return points;
}

static void print_route(const struct invocation *call, const struct route *route,
                        const struct geo_plane *plane, double plan_ms, char *summary, size_t size)
{
    const char *algorithm = call->config.params.planner_algorithm;
    double length_m;
    json_t *points = list_points(route, plane, &length_m);
    text_format(summary, size, "%.0f m, planned by %s in %.2f ms", length_m, algorithm, plan_ms);
    if (call->json) {
        output_json(json_pack("{s:s, s:f, s:f, s:o}", "algorithm", algorithm, "length_m", length_m,
                              "plan_ms", plan_ms, "points", points));
        return;
    }
    puts("lat,lon");
    for (size_t i = 0; i < json_array_size(points); i++) {
        const json_t *point = json_array_get(points, i);
        printf("%.8f,%.8f\n", json_real_value(json_array_get(point, 0)),
               json_real_value(json_array_get(point, 1)));
    }
    json_decref(points);
    fflush(stdout);
    fprintf(stderr, "%s\n", summary);
}

static bool run(const struct invocation *call, struct error *error)
{
    const struct plan_options *options = call->options;
    struct geo_plane plane;
    struct route_request request;
    struct chart *chart =
        read_request(call, &plane, &request, error) ? read_chart(call, &plane, error) : NULL;
    if (!chart) {
        return false;
    }
    struct router *router = router_create(chart);
    struct route route;
    const double started_s = clock_monotonic_s();
    router_plan(router, &request, &route);
    const double plan_ms = 1000 * (clock_monotonic_s() - started_s);
    router_destroy(router);

    char summary[128];
    if (route.result == ROUTE_FOUND) {
        print_route(call, &route, &plane, plan_ms, summary, sizeof summary);
    } else {
        text_format(summary, sizeof summary, "no route: %s", route_result_text(route.result));
    }
    const bool drawn =
        !options->svg[0] || route_map_draw(options->svg, chart, &request, &route, summary, error);
    chart_destroy(chart);
    return drawn && (route.result == ROUTE_FOUND || error_failed(error, "%s", summary));
}

const struct command command_plan = {
    .name = "plan",
    .summary = "Plan a route between two places on a chart",
    .details = "Prints the route as CSV, which is a mission. Exits with 1 if there is none.",
    .example = "cox plan --chart zhoushan.geojson --from 29.868,122.234 --to 29.759,122.220",
    .shared = CLI_JSON | CLI_CONFIG | CLI_SEED,
    .options = fields,
    .defaults = &(struct plan_options){.heading_deg = NAN},
    .options_size = sizeof(struct plan_options),
    .run = run,
};
