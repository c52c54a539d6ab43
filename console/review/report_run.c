#include "console/review/report.h"

#include "common/text.h"
#include "evaluator/picture/map.h"

#define MAP_HEIGHT 520.0
#define LEGEND_HEIGHT 48.0
#define LISTED_ROWS 100
#define FARTHEST_PLOTTED_M 1000.0
#define TRAFFIC_LISTS 400 /* how many of the run's lists of targets are drawn */
#define MINUTE_S 60.0

/* A run's series, in the plane. */
struct run_track {
    struct geo_plane plane;
    struct chart_box box;
    size_t count;
    struct vec2 points[RUN_MAX_SAMPLES]; /* NaN without a position */
    bool guarded[RUN_MAX_SAMPLES];
};

static double sample(const json_t *series, const char *key, size_t index)
{
    return json_measure_value(json_array_get(json_object_get(series, key), index));
}

static struct geo_point position_of(const json_t *row, const char *lat, const char *lon)
{
    return (struct geo_point){json_measure_at(row, lat), json_measure_at(row, lon)};
}

/* False if the boat never had a position. */
static bool lay_course(struct run_track *course, const json_t *series, const struct chart *chart)
{
    bool laid = false;
    course->box = MAP_EMPTY_BOX;
    course->count = json_array_size(json_object_get(series, "t_s"));
    for (size_t index = 0; index < course->count; index++) {
        const struct geo_point point = {sample(series, "lat", index), sample(series, "lon", index)};
        course->points[index] = (struct vec2){NAN, NAN};
        course->guarded[index] = sample(series, "overrides", index) > 0;
        if (geo_point_valid(point)) {
            course->plane = laid    ? course->plane
                            : chart ? *chart_plane(chart)
                                    : geo_plane_at(point);
            course->points[index] = geo_project(&course->plane, point);
            map_include(&course->box, course->points[index]);
            laid = true;
        }
    }
    return laid;
}

static void draw_course(struct map *map, const struct run_track *course)
{
    for (size_t start = 0, end = 0; start < course->count; start = end + 1) {
        for (end = start; end < course->count && !isnan(course->points[end].x); end++) {
        }
        if (end > start) {
            map_line(map, MAP_TRACK, course->points + start, end - start);
        }
    }
    for (size_t index = 0; index + 1 < course->count; index++) {
        if (course->guarded[index] &&
            !isnan(course->points[index].x + course->points[index + 1].x)) {
            map_line(map, MAP_GUARDED, course->points + index, 2);
        }
    }
}

static void draw_traffic(struct map *map, const struct geo_plane *plane, const json_t *rows)
{
    const size_t count = json_array_size(rows);
    struct vec2 *points = memory_new(count, sizeof *points);
    for (size_t index = 0, start = 0; index < count; index++) {
        const json_t *row = json_array_get(rows, index);
        points[index] = geo_project(plane, position_of(row, "lat", "lon"));
        if (!json_equal(json_object_get(row, "target"),
                        json_object_get(json_array_get(rows, index + 1), "target"))) {
            map_line(map, MAP_TRAFFIC, points + start, index + 1 - start);
            start = index + 1;
        }
    }
    free(points);
}

static void draw_waypoints(struct map *map, const struct geo_plane *plane, const json_t *legs)
{
    for (size_t index = 0; index < json_array_size(legs); index++) {
        const json_t *leg = json_array_get(legs, index);
        const struct geo_point goal = position_of(leg, "to_lat", "to_lon");
        char label[32];
        text_format(label, sizeof label, "leg %.0f", json_measure_at(leg, "number"));
        if (geo_point_valid(goal)) {
            map_mark(map, MAP_WAYPOINT, geo_project(plane, goal), label);
        }
    }
}

static bool print_map(struct svg *svg, struct log *log, const json_t *run, const json_t *series,
                      struct error *error)
{
    json_t *number = json_object_get(run, "run");
    struct chart *chart = NULL;
    if (!run_chart(log, json_integer_value(number), &chart, error)) {
        return false;
    }
    json_t *traffic = log_query(
        log,
        "SELECT target, lat, lon FROM targets WHERE run = ?1 AND lat + lon NOTNULL AND step / 20 % "
        "(1 + (SELECT max(step) FROM targets WHERE run = ?1) / 20 / ?2) = 0 ORDER BY target, step",
        json_pack("[O, i]", number, TRAFFIC_LISTS), error);
    struct run_track *course = memory_new(1, sizeof *course);
    if (traffic && lay_course(course, series, chart)) {
        struct map map;
        svg_begin(svg, PAGE_WIDTH, MAP_HEIGHT + LEGEND_HEIGHT, "The track");
        map_begin(&map, svg, (struct svg_box){1, 1, PAGE_WIDTH - 2, MAP_HEIGHT}, course->box);
        map_chart(&map, chart);
        draw_traffic(&map, &course->plane, traffic);
        draw_course(&map, course);
        draw_waypoints(&map, &course->plane, json_object_get(run, "leg_list"));
        map_end(&map);
        map_legend(&map, (struct vec2){1, MAP_HEIGHT}, PAGE_WIDTH);
        svg_end(svg);
    }
    free(course);
    json_decref(traffic);
    chart_destroy(chart);
    return traffic != NULL;
}

static void print_graphs(struct svg *svg, const json_t *run, const json_t *series)
{
    const struct {
        const char *key;
        double unit;
        struct page_plot plot;
    } graphs[] = {
        {"speed_mps", KNOT_MPS, {"Speed over the ground, knots", "min", 2, INFINITY, NAN}},
        {"heading_deg", 1, {"Heading, degrees true", "min", 20, INFINITY, NAN}},
        {"cross_track_m", 1, {"Cross-track error, metres", "min", 10, INFINITY, NAN}},
        {"steering", 1, {"Steering; 1 is hard to starboard", "min", 1, INFINITY, NAN}},
        {"nearest_m",
         1,
         {"Nearest vessel, metres; the passing distance is in red", "min", 100, FARTHEST_PLOTTED_M,
          json_measure_at(run, "passing_m")}},
    };
    const size_t count = json_array_size(json_object_get(series, "t_s"));
    struct vec2 points[RUN_MAX_SAMPLES];
    for (size_t graph = 0; graph < COUNT_OF(graphs); graph++) {
        for (size_t index = 0; index < count; index++) {
            points[index] =
                (struct vec2){sample(series, "t_s", index) / MINUTE_S,
                              sample(series, graphs[graph].key, index) / graphs[graph].unit};
        }
        page_graph(svg, &graphs[graph].plot, points, count);
    }
}

static void print_heading(FILE *page, const json_t *run)
{
    static const struct page_value figures[] = {
        {"Length", "duration_s", PAGE_DURATION, 0, 0},
        {"Sailed, km", "distance_m", PAGE_NUMBER, 2, 1000},
        {"Top speed, knots", "top_speed_mps", PAGE_NUMBER, 1, KNOT_MPS},
        {"Mean score", "score", PAGE_NUMBER, 1, 0},
        {"Cross-track RMS, m", "cross_track_rms_m", PAGE_NUMBER, 1, 0},
        {"Nearest vessel, m", "nearest_m", PAGE_NUMBER, 0, 0},
        {"Guard overrides", "overrides", PAGE_NUMBER, 0, 0},
        {"Alarms", "alarms", PAGE_NUMBER, 0, 0},
        {0},
    };
    const char *ending = json_text(run, "ending");
    page_element(page, "h2", "Run %.0f: %s", json_measure_at(run, "run"), json_text(run, "name"));
    page_element(page, "p", "%s %s UTC with parameter set %.0f. Ending: %s.%s",
                 json_measure_at(run, "simulated") != 0 ? "Simulated" : "Started",
                 page_date(json_text(run, "started")).text, json_measure_at(run, "params_version"),
                 ending[0] ? ending : "still running, or interrupted",
                 json_measure_at(run, "gaps") > 0 ? " Some of its steps are not in the log." : "");
    if (json_text(run, "warning")[0]) {
        page_element(page, "strong", "%s", json_text(run, "warning"));
    }
    page_figures(page, figures, run);
}

static void print_tables(FILE *page, const json_t *run)
{
    static const struct page_value legs[] = {
        {"Leg", "number", PAGE_NUMBER, 0, 0},
        {"Set", "params_version", PAGE_NUMBER, 0, 0},
        {"Arrived", "arrived", PAGE_YES_NO, 0, 0},
        {"Time", "duration_s", PAGE_DURATION, 0, 0},
        {"Straight, m", "straight_m", PAGE_NUMBER, 0, 0},
        {"Sailed, m", "track_m", PAGE_NUMBER, 0, 0},
        {"Cross-track RMS, m", "cross_track_rms_m", PAGE_NUMBER, 1, 0},
        {"Clearance, m", "clearance_m", PAGE_NUMBER, 0, 0},
        {"Guard, %", "guard_share", PAGE_NUMBER, 1, 0.01},
        {"Score", "score", PAGE_NUMBER, 1, 0},
        {0},
    };
    static const struct page_value columns[] = {
        {"Time", "t_s", PAGE_DURATION, 0, 0},
        {"Level", "level", PAGE_TEXT, 0, 0},
        {"Event", "text", PAGE_TEXT, 0, 0},
        {0},
    };
    const json_t *events = json_object_get(run, "events");
    json_t *grave = json_array();
    for (size_t index = 0; index < json_array_size(events); index++) {
        json_t *event = json_array_get(events, index);
        if (strcmp(json_text(event, "level"), "info") != 0) {
            json_array_append(grave, event);
        }
    }
    page_table(page, "Legs", legs, json_object_get(run, "leg_list"), LISTED_ROWS);
    page_table(page, "Warnings and alarms", columns, grave, RUN_MAX_EVENTS);
    json_decref(grave);
}

bool report_run(struct svg *svg, struct log *log, int64_t number, struct error *error)
{
    json_t *run = run_describe(log, number, error);
    json_t *series =
        run ? run_series(log, number, json_number_value(json_object_get(run, "from_s")),
                         json_number_value(json_object_get(run, "to_s")), error)
            : NULL;
    fputs("<section>\n", svg->stream);
    print_heading(svg->stream, run);
    const bool written = series && print_map(svg, log, run, series, error);
    print_graphs(svg, run, series);
    print_tables(svg->stream, run);
    fputs("</section>\n", svg->stream);
    json_decref(series);
    json_decref(run);
    return written;
}
