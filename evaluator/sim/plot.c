#include "evaluator/sim/plot.h"

#include "common/memory.h"
#include "common/text.h"
#include "evaluator/picture/graph.h"
#include "evaluator/picture/map.h"

#define SIDE_WIDTH 400.0
#define INSET_HEIGHT 340.0
#define GRAPH_HEIGHT 104.0
#define GRAPH_PITCH 153.0
#define GRAPH_AXIS_WIDTH 32.0
#define FEWEST_TICKS 6
#define CROWD 6             /* with more vessels than this, wakes are cut short */
#define CROWDED_WAKE_S 90.0 /* either side of the closest approach */
#define LABEL_LIFT 11.0
#define INSET_TICK_S 10.0
#define INSET_REACH 2.0  /* times the distance of the pass */
#define NOTABLE_PASS 3.0 /* times the required distance */
#define MOST_MARKED_PASSES 8
#define RANGE_GRAPH_PASSINGS 6.0

/* What a map shows of a voyage: the samples up to a time, ticked at an interval. */
struct plot_view {
    const struct simulation_plot *plot;
    struct map *map;
    struct vec2 *points; /* room for one of each sample */
    double to_s;
    double tick_s;
    bool overview;
};

static bool in_view(const struct plot_view *view, size_t sample)
{
    return view->plot->trace->samples[sample].time_s <= view->to_s;
}

static bool is_tick(const struct plot_view *view, size_t sample)
{
    const struct trace_sample *samples = view->plot->trace->samples;
    return sample > 0 && in_view(view, sample) &&
           floor(samples[sample].time_s / view->tick_s) >
               floor(samples[sample - 1].time_s / view->tick_s);
}

static size_t sample_at(const struct trace *trace, double time_s)
{
    size_t sample = 0;
    while (sample + 1 < trace->count && trace->samples[sample].time_s < time_s) {
        sample++;
    }
    return sample;
}

static double pass_ratio(const struct simulation_plot *plot, size_t vessel)
{
    const struct closest_pass *pass = judge_closest_pass(plot->judge, vessel);
    return pass->distance_m / pass->required_m;
}

static size_t closer_passes(const struct simulation_plot *plot, size_t vessel)
{
    size_t count = 0;
    for (size_t other = 0; other < plot->trace->vessel_count; other++) {
        count += pass_ratio(plot, other) < pass_ratio(plot, vessel);
    }
    return count;
}

static void draw_plan(const struct plot_view *view)
{
    const struct scenario *scenario = view->plot->scenario;
    const struct trace *trace = view->plot->trace;
    map_chart(view->map, view->plot->chart);
    struct vec2 leg[] = {scenario->start, scenario->start};
    for (size_t index = 0; index < scenario->waypoint_count; index++) {
        leg[index % 2] = scenario->waypoints[index].position;
        map_line(view->map, MAP_LEG, leg, COUNT_OF(leg));
    }
    for (size_t index = 0; index < trace->route_count; index++) {
        map_line(view->map, MAP_ROUTE, trace->routes[index].points, trace->routes[index].count);
    }
}

static void draw_wake(const struct plot_view *view, size_t vessel)
{
    const struct trace *trace = view->plot->trace;
    const double closest_s = judge_closest_pass(view->plot->judge, vessel)->time_s;
    const double span_s = trace->vessel_count > CROWD && view->overview ? CROWDED_WAKE_S : INFINITY;
    size_t count = 0;
    for (size_t sample = 0; sample < trace->count && in_view(view, sample); sample++) {
        if (fabs(trace->samples[sample].time_s - closest_s) > span_s) {
            continue;
        }
        const struct vec2 position = view->points[count++] =
            trace_vessel(trace, sample, vessel)->position;
        if (is_tick(view, sample)) {
            map_mark(view->map, MAP_TRAFFIC, position, NULL);
        }
    }
    map_line(view->map, MAP_TRAFFIC, view->points, count);
}

static void draw_track(const struct plot_view *view)
{
    const struct trace *trace = view->plot->trace;
    for (size_t sample = 0; sample < trace->count; sample++) {
        view->points[sample] = trace->samples[sample].boat.position;
    }
    map_line(view->map, MAP_TRACK, view->points, trace->count);
    for (size_t sample = 1; sample < trace->count; sample++) {
        if (trace->samples[sample].guarded) {
            map_line(view->map, MAP_GUARDED, &view->points[sample - 1], 2);
        }
    }
}

/* A label runs to the right of its point, so it is moved off a line that runs that way too. */
static struct vec2 beside(const struct plot_view *view, struct vec2 point, double course_rad)
{
    const double lift = copysign(square(sin(course_rad)), -sin(2 * course_rad));
    return (struct vec2){point.x, point.y + LABEL_LIFT * lift / view->map->pixels_per_m};
}

static void draw_ticks(const struct plot_view *view)
{
    const struct trace *trace = view->plot->trace;
    for (size_t sample = 0; sample < trace->count; sample++) {
        if (!is_tick(view, sample)) {
            continue;
        }
        const struct boat_truth *boat = &trace->samples[sample].boat;
        map_mark(view->map, MAP_TRACK, boat->position, NULL);
        if (view->overview) {
            char label[32];
            text_format(label, sizeof label, "%.0f s", trace->samples[sample].time_s);
            map_label(view->map, MAP_TRACK, beside(view, boat->position, boat->heading_rad), label);
        }
    }
}

static void draw_vessel(const struct plot_view *view, size_t vessel, size_t sample,
                        struct vec2 position)
{
    const struct vessel_truth *truth = trace_vessel(view->plot->trace, sample, vessel);
    map_hull(view->map, MAP_TRAFFIC, position, vec2_bearing_rad(truth->velocity), truth->length_m);
}

static void draw_pass(const struct plot_view *view, size_t vessel)
{
    const struct trace *trace = view->plot->trace;
    const struct closest_pass *pass = judge_closest_pass(view->plot->judge, vessel);
    const enum map_style style = pass_ratio(view->plot, vessel) < 1 ? MAP_TOO_CLOSE : MAP_PASS;
    char label[64];
    text_format(label, sizeof label, "%s %.0f m", view->plot->scenario->traffic[vessel].name,
                pass->distance_m);
    map_line(view->map, style, (struct vec2[]){pass->boat, pass->vessel}, 2);
    const struct vec2 velocity =
        trace_vessel(trace, sample_at(trace, pass->time_s), vessel)->velocity;
    map_label(view->map, style, beside(view, pass->vessel, vec2_bearing_rad(velocity)), label);
}

static void draw_waypoints(const struct plot_view *view)
{
    const struct scenario *scenario = view->plot->scenario;
    map_mark(view->map, MAP_WAYPOINT, scenario->start, "start");
    for (size_t number = scenario->waypoint_count; number > 0; number--) {
        char label[32];
        text_format(label, sizeof label, "%zu", number);
        map_mark(view->map, MAP_WAYPOINT, scenario->waypoints[number - 1].position,
                 number == scenario->waypoint_count ? "goal" : label);
    }
}

/* Each vessel is drawn where it came closest. */
static void draw_overview(const struct plot_view *view)
{
    const struct simulation_plot *plot = view->plot;
    const struct trace *trace = plot->trace;
    const struct boat_truth *last = &trace->samples[trace->count - 1].boat;
    draw_plan(view);
    for (size_t vessel = 0; vessel < trace->vessel_count; vessel++) {
        const struct closest_pass *pass = judge_closest_pass(plot->judge, vessel);
        draw_wake(view, vessel);
        draw_vessel(view, vessel, sample_at(trace, pass->time_s), pass->vessel);
    }
    draw_track(view);
    map_hull(view->map, MAP_TRACK, last->position, last->heading_rad, plot->boat_length_m);
    draw_waypoints(view);
    for (size_t vessel = 0; vessel < trace->vessel_count; vessel++) {
        if (pass_ratio(plot, vessel) < NOTABLE_PASS &&
            closer_passes(plot, vessel) < MOST_MARKED_PASSES) {
            draw_pass(view, vessel);
        }
    }
    draw_ticks(view);
}

/* Every vessel is drawn where it was at that moment, with its wake. */
static void draw_closest_pass(const struct plot_view *whole, struct svg_box frame, size_t closest)
{
    const struct simulation_plot *plot = whole->plot;
    const struct closest_pass *pass = judge_closest_pass(plot->judge, closest);
    const size_t sample = sample_at(plot->trace, pass->time_s);
    const double reach_m = INSET_REACH * greater(pass->distance_m, pass->required_m);
    const struct vec2 corner = {reach_m, reach_m};
    struct map map;
    const struct plot_view view = {plot, &map, whole->points, pass->time_s, INSET_TICK_S, false};
    map_begin(&map, whole->map->svg, frame,
              (struct chart_box){vec2_sub(pass->boat, corner), vec2_add(pass->boat, corner)});
    draw_plan(&view);
    for (size_t vessel = 0; vessel < plot->trace->vessel_count; vessel++) {
        draw_wake(&view, vessel);
        draw_vessel(&view, vessel, sample,
                    vessel == closest ? pass->vessel
                                      : trace_vessel(plot->trace, sample, vessel)->position);
    }
    draw_track(&view);
    map_hull(&map, MAP_TRACK, pass->boat, plot->trace->samples[sample].boat.heading_rad,
             plot->boat_length_m);
    draw_pass(&view, closest);
    draw_ticks(&view);
    map_end(&map);
    char caption[96];
    text_format(caption, sizeof caption, "Closest pass, at %.0f s, with a dot every %.0f s",
                pass->time_s, INSET_TICK_S);
    svg_text(map.svg, (struct vec2){frame.left, frame.top - 7}, "font-weight='bold'", caption);
}

static double speed_at(const struct trace *trace, size_t sample)
{
    return trace->samples[sample].boat.speed_mps;
}

static double helm_at(const struct trace *trace, size_t sample)
{
    return trace->samples[sample].boat.helm;
}

static double range_at(const struct trace *trace, size_t sample)
{
    double range_m = INFINITY;
    for (size_t vessel = 0; vessel < trace->vessel_count; vessel++) {
        range_m = lesser(range_m, vec2_distance(trace_vessel(trace, sample, vessel)->position,
                                                trace->samples[sample].boat.position));
    }
    return range_m;
}

/* Draws at the top of the box, and takes that room from it. */
static void draw_series(const struct plot_view *view, struct svg_box *side, struct graph graph,
                        double (*value_at)(const struct trace *, size_t))
{
    const struct trace *trace = view->plot->trace;
    for (size_t sample = 0; sample < trace->count; sample++) {
        view->points[sample] =
            (struct vec2){trace->samples[sample].time_s, value_at(trace, sample)};
    }
    graph.frame = (struct svg_box){side->left + GRAPH_AXIS_WIDTH, side->top,
                                   side->width - GRAPH_AXIS_WIDTH, GRAPH_HEIGHT};
    graph.high.x = view->to_s;
    graph.x_unit = "s";
    graph_draw(view->map->svg, &graph, view->points, trace->count);
    side->top += GRAPH_PITCH;
}

static void draw_side(const struct plot_view *view, struct svg_box side)
{
    const struct simulation_plot *plot = view->plot;
    size_t closest = 0;
    for (size_t vessel = 1; vessel < plot->trace->vessel_count; vessel++) {
        closest = pass_ratio(plot, vessel) < pass_ratio(plot, closest) ? vessel : closest;
    }
    if (plot->trace->vessel_count) {
        const double required_m = judge_closest_pass(plot->judge, closest)->required_m;
        draw_closest_pass(view, (struct svg_box){side.left, side.top, side.width, INSET_HEIGHT},
                          closest);
        side.top += INSET_HEIGHT + GRAPH_PITCH - GRAPH_HEIGHT;
        draw_series(view, &side,
                    (struct graph){.title = "Nearest vessel, m",
                                   .high.y = greater(RANGE_GRAPH_PASSINGS * required_m,
                                                     2 * plot->outcome->min_distance_m),
                                   .limit = required_m},
                    range_at);
    }
    struct graph speed = {.title = "Speed through the water, m/s", .high.y = 1, .limit = NAN};
    for (size_t sample = 0; sample < plot->trace->count; sample++) {
        speed.low.y = lesser(speed.low.y, floor(speed_at(plot->trace, sample)));
        speed.high.y = greater(speed.high.y, ceil(speed_at(plot->trace, sample)));
    }
    draw_series(view, &side, speed, speed_at);
    draw_series(
        view, &side,
        (struct graph){.title = "Helm, to starboard", .low.y = -1, .high.y = 1, .limit = NAN},
        helm_at);
}

static void describe(const struct simulation_plot *plot, char *text, size_t size)
{
    const struct outcome *outcome = plot->outcome;
    text_format(text, size, "%s %.0f s · track %.0f m · contacts %u · sea state %d",
                outcome->arrived ? "Arrived in" : "Not arrived after", outcome->time_s,
                outcome->track_m, outcome->contacts, plot->scenario->weather.state);
    if (isfinite(outcome->clearance_m)) {
        text_append(text, size, " · least clearance %.0f m", outcome->clearance_m);
    }
}

bool plot_simulation(const struct simulation_plot *plot, const char *path, struct error *error)
{
    const struct trace *trace = plot->trace;
    struct chart_box box = MAP_EMPTY_BOX;
    for (size_t sample = 0; sample < trace->count; sample++) {
        map_include(&box, trace->samples[sample].boat.position);
    }
    for (size_t index = 0; index < plot->scenario->waypoint_count; index++) {
        map_include(&box, plot->scenario->waypoints[index].position);
    }
    char subtitle[256];
    describe(plot, subtitle, sizeof subtitle);
    struct map_page page;
    if (!map_page_open(&page, path, plot->scenario->name, subtitle, box, SIDE_WIDTH, error)) {
        return false;
    }
    const double end_s = greater(1, trace->samples[trace->count - 1].time_s);
    const struct plot_view view = {
        .plot = plot,
        .map = &page.map,
        .points = memory_new(trace->count, sizeof *view.points),
        .overview = true,
        .to_s = end_s,
        .tick_s = svg_round_step(end_s / FEWEST_TICKS),
    };
    draw_overview(&view);
    map_end(&page.map);
    draw_side(&view, page.side);
    free(view.points);
    return map_page_close(&page, error);
}
