#include "evaluator/sim/plot_graphs.h"

#include "evaluator/picture/graph.h"

#define GRAPH_HEIGHT 84.0
#define GRAPH_PITCH 133.0
#define GRAPH_AXIS_WIDTH 32.0
#define RANGE_SHOWN_M 200.0

static double speed_at(const struct trace *trace, size_t sample)
{
    return trace->samples[sample].boat.speed_mps;
}

static double helm_at(const struct trace *trace, size_t sample)
{
    return trace->samples[sample].boat.helm;
}

static double gap_at(const struct trace *trace, size_t sample)
{
    double range_m = INFINITY;
    for (size_t vessel = 0; vessel < trace->vessel_count; vessel++) {
        const struct silhouette hull = silhouette_of(trace_vessel(trace, sample, vessel));
        range_m =
            lesser(range_m, silhouette_distance_m(&hull, trace->samples[sample].boat.position));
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
    graph.high.x = greater(1, trace->samples[trace->count - 1].time_s);
    graph.x_unit = "s";
    graph_draw(view->map->svg, &graph, view->points, trace->count);
    side->top += GRAPH_PITCH;
}

void plot_graphs(const struct plot_view *view, struct svg_box side)
{
    const struct simulation_plot *plot = view->plot;
    if (plot->trace->vessel_count) {
        draw_series(view, &side,
                    (struct graph){.title = "To the nearest hull, m",
                                   .high.y = greater(RANGE_SHOWN_M, 2 * plot->outcome->min_gap_m),
                                   .limit = NAN},
                    gap_at);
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
