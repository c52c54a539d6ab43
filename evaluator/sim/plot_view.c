#include "evaluator/sim/plot_view.h"

#include "common/text.h"

#define LABEL_LIFT 11.0

size_t plot_sample_at(const struct trace *trace, double time_s)
{
    size_t sample = 0;
    while (sample + 1 < trace->count && trace->samples[sample].time_s < time_s) {
        sample++;
    }
    return sample;
}

double plot_pass_ratio(const struct simulation_plot *plot, size_t vessel)
{
    const struct closest_pass *pass = judge_closest_pass(plot->judge, vessel);
    return pass->distance_m / pass->required_m;
}

void plot_plan(const struct plot_view *view)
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

void plot_track(const struct plot_view *view, size_t last)
{
    const struct trace *trace = view->plot->trace;
    for (size_t sample = 0; sample <= last; sample++) {
        view->points[sample] = trace->samples[sample].boat.position;
    }
    map_line(view->map, MAP_TRACK, view->points, last + 1);
    for (size_t sample = 1; sample <= last; sample++) {
        if (trace->samples[sample].guarded) {
            map_line(view->map, MAP_GUARDED, &view->points[sample - 1], 2);
        }
    }
}

/* The line breaks where a recorded vessel comes or goes. */
void plot_wake(const struct plot_view *view, size_t vessel, size_t first, size_t last)
{
    const struct trace *trace = view->plot->trace;
    const double farthest_m = 2 * SCENARIO_MAX_SPEED_MPS * (1U << trace->doublings);
    size_t count = 0;
    for (size_t sample = first; sample <= last; sample++) {
        const struct vec2 position = trace_vessel(trace, sample, vessel)->position;
        if (count && vec2_distance(position, view->points[count - 1]) > farthest_m) {
            map_line(view->map, MAP_TRAFFIC, view->points, count);
            count = 0;
        }
        view->points[count++] = position;
    }
    map_line(view->map, MAP_TRAFFIC, view->points, count);
}

/* A label runs to the right of its point, so it is moved off a line that runs that way too. */
static struct vec2 beside(const struct plot_view *view, struct vec2 point, double course_rad)
{
    const double lift = copysign(square(sin(course_rad)), -sin(2 * course_rad));
    return (struct vec2){point.x, point.y + LABEL_LIFT * lift / view->map->pixels_per_m};
}

void plot_boat(const struct plot_view *view, size_t sample, bool ghost, const char *label)
{
    const struct boat_truth *boat = &view->plot->trace->samples[sample].boat;
    const struct silhouette *hull = judge_hull(view->plot->judge);
    (ghost ? map_ghost : map_hull)(view->map, MAP_TRACK, boat->position, boat->heading_rad,
                                   2 * hull->half_length_m, 2 * hull->half_beam_m);
    map_label(view->map, MAP_TRACK, beside(view, boat->position, boat->heading_rad), label);
}

void plot_vessel(const struct plot_view *view, size_t vessel, size_t sample, bool ghost,
                 const char *label)
{
    const struct vessel_truth *truth = trace_vessel(view->plot->trace, sample, vessel);
    (ghost ? map_ghost : map_hull)(view->map, MAP_TRAFFIC, truth->position, truth->heading_rad,
                                   truth->length_m, truth->beam_m);
    map_label(view->map, MAP_TRAFFIC, beside(view, truth->position, truth->heading_rad), label);
}

void plot_pass(const struct plot_view *view, size_t vessel)
{
    const struct trace *trace = view->plot->trace;
    const struct closest_pass *pass = judge_closest_pass(view->plot->judge, vessel);
    const enum map_style style = plot_pass_ratio(view->plot, vessel) < 1 ? MAP_TOO_CLOSE : MAP_PASS;
    const struct vessel_truth *truth =
        trace_vessel(trace, plot_sample_at(trace, pass->time_s), vessel);
    const struct silhouette hull = silhouette_of(truth);
    const struct vec2 end = pass->at_rest ? silhouette_nearest(&hull, pass->boat) : pass->vessel;
    const char *name = view->plot->scenario->traffic[vessel].name;
    char label[64];
    if (name[0]) {
        text_format(label, sizeof label, "%s %.0f m", name, pass->distance_m);
    } else {
        text_format(label, sizeof label, "no. %zu, %.0f m", vessel + 1, pass->distance_m);
    }
    map_line(view->map, style, (struct vec2[]){pass->boat, end}, 2);
    map_label(view->map, style, beside(view, end, truth->heading_rad), label);
}
