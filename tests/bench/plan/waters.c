/* bench_waters CHART prints the mean time of the pilot's queries, and of building a small chart. */
#include <stdio.h>

#include "common/clock.h"
#include "common/random.h"
#include "planner/chart/load.h"
#include "planner/chart/waters.h"

#define POINTS 2000
#define ROUNDS 200
#define CIRCLES 25
#define MARGIN_M 15
#define CLEARANCE_LIMIT_M 50
#define RUN_LIMIT_M 400

static void report(const char *what, const char *where, double value, const char *unit)
{
    printf("{\"name\": \"%s%s\", \"ours\": %.3g, \"peer\": null, \"unit\": \"%s\"}\n", what, where,
           value, unit);
}

/* At points whose clearance lies between the two. */
static void time_queries(const struct chart *chart, const char *where, double low_m, double high_m)
{
    static struct vec2 points[POINTS];
    static struct vec2 directions[POINTS];
    const struct waters waters = {.chart = chart};
    const struct chart_box box = chart_bounds(chart);
    struct random random = random_stream(1, where);
    for (size_t i = 0; i < POINTS;) {
        points[i].x = random_uniform(&random, box.low.x, box.high.x);
        points[i].y = random_uniform(&random, box.low.y, box.high.y);
        directions[i] = vec2_polar(random_uniform(&random, -M_PI, M_PI), 1);
        const double clearance_m = waters_clearance_m(&waters, points[i], INFINITY);
        i += clearance_m > low_m && clearance_m < high_m;
    }
    const double started_s = clock_thread_s();
    for (size_t i = 0; i < (size_t)POINTS * ROUNDS; i++) {
        waters_clearance_m(&waters, points[i % POINTS], CLEARANCE_LIMIT_M);
    }
    const double middle_s = clock_thread_s();
    for (size_t i = 0; i < (size_t)POINTS * ROUNDS; i++) {
        waters_run_m(&waters, points[i % POINTS], directions[i % POINTS], MARGIN_M, RUN_LIMIT_M);
    }
    const double ended_s = clock_thread_s();
    report("waters-clearance-", where, 1e9 * (middle_s - started_s) / (POINTS * ROUNDS), "ns");
    report("waters-run-", where, 1e9 * (ended_s - middle_s) / (POINTS * ROUNDS), "ns");
}

/* Like the crowded passages. */
static struct chart *build_circles(struct random *random)
{
    struct chart_builder *builder = chart_builder_create(&(struct geo_point){29.8, 122.6});
    for (int i = 0; i < CIRCLES; i++) {
        struct vec2 centre = {.x = random_uniform(random, -400, 400)};
        centre.y = random_uniform(random, -800, 800);
        chart_add_obstacle(builder, centre, random_uniform(random, 15, 60));
    }
    return chart_build(builder, &params_default);
}

int main(int argc, char **argv)
{
    struct error error = {.message = "usage: bench_waters CHART"};
    struct chart *chart = argc == 2 ? chart_load(argv[1], &params_default, &error) : NULL;
    if (!chart) {
        fprintf(stderr, "%s\n", error.message);
        return ERROR_INPUT;
    }
    time_queries(chart, "open", RUN_LIMIT_M, INFINITY);
    time_queries(chart, "inshore", MARGIN_M, 100);

    struct random random = random_stream(1, "circles");
    const double started_s = clock_thread_s();
    for (int i = 0; i < POINTS; i++) {
        chart_destroy(chart);
        chart = build_circles(&random);
    }
    report("chart-build-", "25-circles", 1e6 * (clock_thread_s() - started_s) / POINTS, "us");
    time_queries(chart, "25-circles", MARGIN_M, INFINITY);
    chart_destroy(chart);
    return 0;
}
