/* bench_plan SCENE QUERIES PEER_LIMIT_S [NAME=VALUE...] prints a JSON line for each query.
 *
 * SCENE is a chart file, or a number of circles in a 2,400 m square that is drawn afresh for each
 * query. QUERIES is a CSV file, or a number of random ones, which COX_SEED varies. With a limit of
 * 0, OMPL is not run. Each planner in turn goes through all the queries, once. */
#include "common/clock.h"
#include "common/formats/table.h"
#include "common/memory.h"
#include "common/text.h"
#include "planner/chart/load.h"
#include "planner/route/router.h"
#include "tests/bench/plan/peers.h"
#include "tests/bench/plan/shortest.h"
#include "tests/planner/chart/scenery.h"

#define MAX_SCENES 1000
#define WITHIN 1.01
#define SQUARE_M 2400.0
#define SHORTEST_QUERY_M 3000.0

struct scene {
    struct chart *chart;
    struct chart_box box;
    struct router *router;
    double preparation_s;
};

struct query {
    const struct scene *scene;
    struct vec2 from;
    struct vec2 to;
    double shortest_m;
    double length_m; /* 0 if no route was found */
    double plan_s;
    double peers_s[PEER_COUNT];
};

struct bench {
    struct params params;
    struct random random;
    struct scene scenes[MAX_SCENES];
    size_t scene_count;
    struct query *queries;
    size_t query_count;
    size_t query_capacity;
};

static struct scene *add_scene(struct bench *bench, struct chart_builder *builder)
{
    struct scene *scene = &bench->scenes[bench->scene_count++];
    const double started_s = clock_thread_s();
    scene->chart = chart_build(builder, &bench->params);
    scene->router = router_create(scene->chart);
    scene->preparation_s = clock_thread_s() - started_s;
    scene->box = chart_bounds(scene->chart);
    return scene;
}

static void add_query(struct bench *bench, struct vec2 from, struct vec2 to, double shortest_m)
{
    bench->queries = memory_grow(bench->queries, &bench->query_capacity, bench->query_count + 1,
                                 sizeof *bench->queries);
    bench->queries[bench->query_count++] = (struct query){
        .scene = &bench->scenes[bench->scene_count - 1],
        .from = from,
        .to = to,
        .shortest_m = shortest_m,
    };
}

/* Leaves out a query that has no route, or that the straight line answers. */
static void offer_query(struct bench *bench, struct shortest *shortest, struct vec2 from,
                        struct vec2 to)
{
    const double shortest_m = shortest_length_m(shortest, from, to);
    if (shortest_m > vec2_distance(from, to) && shortest_m < INFINITY) {
        add_query(bench, from, to, shortest_m);
    }
}

static struct vec2 random_point(struct bench *bench, struct chart_box box)
{
    const double x = random_uniform(&bench->random, box.low.x, box.high.x);
    return (struct vec2){x, random_uniform(&bench->random, box.low.y, box.high.y)};
}

/* The square and the two ends are those of the evolution paper. */
static void draw_circles(struct bench *bench, int circles, size_t queries)
{
    const struct chart_box square = {{0, 0}, {SQUARE_M, SQUARE_M}};
    while (bench->query_count < queries && bench->scene_count < MAX_SCENES) {
        struct chart_builder *builder = scenery_builder();
        scenery_add_box(builder, CHART_COVERAGE, NAN, square);
        for (int i = 0; i < circles; i++) {
            const struct vec2 centre = random_point(bench, square);
            chart_add_obstacle(builder, centre, random_uniform(&bench->random, 30, 90));
        }
        struct scene *scene = add_scene(bench, builder);
        scene->box = square;
        struct shortest *shortest = shortest_create(scene->chart, bench->params.safety_clearance_m);
        offer_query(bench, shortest, (struct vec2){400, 400}, (struct vec2){1920, 2000});
        shortest_destroy(shortest);
    }
}

static void draw_queries(struct bench *bench, const struct scene *scene, size_t queries)
{
    struct shortest *shortest = shortest_create(scene->chart, bench->params.safety_clearance_m);
    while (bench->query_count < queries) {
        const struct vec2 from = random_point(bench, scene->box);
        const struct vec2 to = random_point(bench, scene->box);
        if (vec2_distance(from, to) >= SHORTEST_QUERY_M) {
            offer_query(bench, shortest, from, to);
        }
    }
    shortest_destroy(shortest);
}

static bool read_queries(struct bench *bench, const struct geo_plane *plane, const char *path,
                         struct error *error)
{
    struct table table;
    if (!table_open(&table, path, (const char *[]){"from_lat", "shortest_m", NULL}, error)) {
        return false;
    }
    bool read = true;
    for (size_t row = 0; read && row < table.row_count; row++) {
        struct geo_point from;
        struct geo_point to;
        double shortest_m;
        double *const cells[] = {&from.lat_deg, &from.lon_deg, &to.lat_deg, &to.lon_deg,
                                 &shortest_m};
        for (size_t i = 0; read && i < COUNT_OF(cells); i++) {
            read = table_number(&table, row, i, cells[i], error);
        }
        if (read) {
            add_query(bench, geo_project(plane, from), geo_project(plane, to), shortest_m);
        }
    }
    table_close(&table);
    return read;
}

static bool set_up(struct bench *bench, const char *scenery, const char *queries,
                   struct error *error)
{
    double circles;
    double count;
    const bool random = text_to_number(queries, &count);
    if (random && text_to_number(scenery, &circles)) {
        draw_circles(bench, (int)circles, (size_t)count);
        return true;
    }
    struct chart_builder *builder = chart_builder_create(NULL);
    const bool read = chart_read(builder, scenery, error);
    const struct scene *scene = add_scene(bench, builder);
    if (read && random) {
        draw_queries(bench, scene, (size_t)count);
    }
    return read && (random || read_queries(bench, chart_plane(scene->chart), queries, error));
}

static void run_ours(struct bench *bench)
{
    static struct route route;
    struct route_request request = {.heading_rad = NAN, .as_drawn = true, .params = bench->params};
    for (size_t i = 0; i < bench->query_count; i++) {
        struct query *query = &bench->queries[i];
        request.seed = i;
        request.from = query->from;
        request.to = query->to;
        const double started_s = clock_thread_s();
        router_plan(query->scene->router, &request, &route);
        query->plan_s = clock_thread_s() - started_s;
        query->length_m = route_length_m(&route);
    }
}

static void run_peer(struct bench *bench, enum peer peer, double limit_s)
{
    for (size_t i = 0; i < bench->query_count; i++) {
        struct query *query = &bench->queries[i];
        const struct race race = {
            .chart = query->scene->chart,
            .box = query->scene->box,
            .clearance_m = bench->params.safety_clearance_m,
            .from = query->from,
            .to = query->to,
            .target_m = WITHIN * query->shortest_m,
            .limit_s = limit_s,
        };
        query->peers_s[peer] = peer_time_s(peer, &race);
    }
}

static void print_query(const struct query *query)
{
    printf("{\"preparation_ms\": %g, \"plan_ms\": %g, \"length_m\": %.3f, \"shortest_m\": %.3f, "
           "\"peers_ms\": [",
           1e3 * query->scene->preparation_s, 1e3 * query->plan_s, query->length_m,
           query->shortest_m);
    for (enum peer peer = 0; peer < PEER_COUNT; peer++) {
        printf("%s%g", peer ? ", " : "", 1e3 * query->peers_s[peer]);
    }
    puts("]}");
}

static bool run(struct bench *bench, int argc, char **argv, struct error *error)
{
    double limit_s;
    if (argc < 4 || !text_to_number(argv[3], &limit_s)) {
        return error_input(error, "usage: bench_plan SCENE QUERIES PEER_LIMIT_S [NAME=VALUE...]");
    }
    for (int i = 4; i < argc; i++) {
        if (!params_assign(&bench->params, argv[i], error)) {
            return false;
        }
    }
    if (!set_up(bench, argv[1], argv[2], error)) {
        return false;
    }
    run_ours(bench);
    for (enum peer peer = 0; peer < PEER_COUNT && limit_s > 0; peer++) {
        run_peer(bench, peer, limit_s);
    }
    for (size_t i = 0; i < bench->query_count; i++) {
        print_query(&bench->queries[i]);
    }
    return true;
}

int main(int argc, char **argv)
{
    static struct bench bench;
    const char *seed = getenv("COX_SEED");
    bench.params = params_default;
    bench.random = random_stream(seed ? strtoull(seed, NULL, 10) : 1, "queries");
    struct error error;
    const bool done = run(&bench, argc, argv, &error);
    if (!done) {
        fprintf(stderr, "%s\n", error.message);
    }
    for (size_t i = 0; i < bench.scene_count; i++) {
        router_destroy(bench.scenes[i].router);
        chart_destroy(bench.scenes[i].chart);
    }
    free(bench.queries);
    return done ? 0 : (int)error.kind;
}
