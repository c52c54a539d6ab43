#include "evaluator/sim/plot_frames.h"

#include "common/text.h"

#define NOTABLE_PASS 2.0 /* times the required distance */
#define HAZARD_SEARCH_M 200.0
#define LEAST_REACH_M 40.0
#define SHORTEST_INTERVAL_S 5.0
#define LONGEST_INTERVAL_S 20.0
#define WAKE_S 30.0 /* of the other vessels */
#define FRAME_GAP 10.0
#define CAPTION_LIFT 7.0

/* The moments shown, in intervals from the focus. */
static const int frame_moments[] = {-8, -4, -2, 0, 3};
static const int ghost_moments[] = {-1, 1, -2, 2, -3, 3};

static struct plot_focus focus_on_vessel(const struct simulation_plot *plot, size_t vessel)
{
    const struct closest_pass *pass = judge_closest_pass(plot->judge, vessel);
    const size_t sample = plot_sample_at(plot->trace, pass->time_s - 0.5);
    const struct vessel_truth *truth = trace_vessel(plot->trace, sample, vessel);
    const double closing_mps =
        vec2_distance(truth->velocity, plot->trace->samples[sample].boat.velocity);
    return (struct plot_focus){
        .title = "Closest pass",
        .sample = sample,
        .has_vessel = true,
        .vessel = vessel,
        .interval_s = svg_round_step(
            clamp(1.5 * pass->required_m / closing_mps, SHORTEST_INTERVAL_S, LONGEST_INTERVAL_S)),
        .reach_m = greater(LEAST_REACH_M, pass->required_m),
    };
}

static struct plot_focus focus_on_hazard(const struct simulation_plot *plot)
{
    const struct trace *trace = plot->trace;
    struct plot_focus focus = {.title = "The end",
                               .sample = trace->count - 1,
                               .interval_s = 2 * SHORTEST_INTERVAL_S,
                               .reach_m = 2 * LEAST_REACH_M};
    double least_m = HAZARD_SEARCH_M;
    const bool matters = plot->chart && (plot->outcome->arrived || plot->outcome->contacts);
    for (size_t sample = 0; matters && sample < trace->count; sample++) {
        const double distance_m =
            chart_hazard_distance_m(plot->chart, trace->samples[sample].boat.position, least_m);
        if (distance_m < least_m) {
            least_m = distance_m;
            focus.title = "Closest hazard";
            focus.sample = sample;
        }
    }
    return focus;
}

struct plot_focus plot_find_focus(const struct simulation_plot *plot)
{
    size_t closest = 0;
    for (size_t vessel = 1; vessel < plot->trace->vessel_count; vessel++) {
        closest = plot_pass_ratio(plot, vessel) < plot_pass_ratio(plot, closest) ? vessel : closest;
    }
    const struct outcome *outcome = plot->outcome;
    const bool grounded = outcome->contacts && outcome->min_gap_m > 0;
    const double notable = !outcome->arrived ? 1 : plot->chart ? NOTABLE_PASS : INFINITY;
    return !grounded && outcome->passing_ratio < notable ? focus_on_vessel(plot, closest)
                                                         : focus_on_hazard(plot);
}

static size_t sample_of(const struct trace *trace, const struct plot_focus *focus, int moment)
{
    return plot_sample_at(trace, trace->samples[focus->sample].time_s + moment * focus->interval_s);
}

/* It holds the boat and the vessel, and draws every vessel as it was then. */
static void draw_moment(const struct plot_view *view, struct svg *svg, struct svg_box frame,
                        const struct plot_focus *focus, size_t sample)
{
    const struct trace *trace = view->plot->trace;
    const struct vec2 boat = trace->samples[sample].boat.position;
    struct chart_box box = chart_box_around(boat, focus->reach_m);
    const struct vessel_truth *met =
        focus->has_vessel ? trace_vessel(trace, sample, focus->vessel) : NULL;
    if (met && vec2_distance(met->position, boat) < NAUTICAL_MILE_M) {
        box = chart_box_union(box, chart_box_around(met->position, met->length_m / 2));
    }
    map_begin(view->map, svg, frame, box);
    plot_plan(view);
    const size_t wake_from = plot_sample_at(trace, trace->samples[sample].time_s - WAKE_S);
    for (size_t vessel = 0; vessel < trace->vessel_count; vessel++) {
        const bool is_met = met && vessel == focus->vessel;
        char label[32];
        text_format(label, sizeof label, "no. %zu", vessel + 1);
        plot_wake(view, vessel, is_met ? 0 : wake_from, sample);
        plot_vessel(view, vessel, sample, false, is_met && sample != focus->sample ? label : NULL);
    }
}

static void write_caption(struct svg *svg, struct svg_box frame, bool bold, const char *caption)
{
    svg_text(svg, (struct vec2){frame.left, frame.top - CAPTION_LIFT},
             bold ? "font-weight='bold'" : "", caption);
}

void plot_close_look(const struct plot_view *page, const struct plot_focus *focus,
                     struct svg_box frame)
{
    const struct trace *trace = page->plot->trace;
    struct map map;
    const struct plot_view view = {page->plot, &map, page->points};
    draw_moment(&view, page->map->svg, frame, focus, focus->sample);
    plot_track(&view, trace->count - 1);
    if (focus->has_vessel) {
        plot_pass(&view, focus->vessel);
    }
    const double time_s = trace->samples[focus->sample].time_s;
    const bool moving =
        focus->has_vessel && !passing_at_rest(trace_vessel(trace, focus->sample, focus->vessel));
    for (size_t index = 0; index < COUNT_OF(ghost_moments); index++) {
        const size_t sample = sample_of(trace, focus, ghost_moments[index]);
        char label[32];
        text_format(label, sizeof label, "%+.0f s", trace->samples[sample].time_s - time_s);
        if (sample != focus->sample) {
            plot_boat(&view, sample, true, label);
        }
        if (sample != focus->sample && moving) {
            plot_vessel(&view, focus->vessel, sample, true, label);
        }
    }
    plot_boat(&view, focus->sample, false, NULL);
    map_end(&map);
    char caption[96];
    text_format(caption, sizeof caption, "%s, at %.0f s", focus->title, time_s);
    write_caption(map.svg, frame, true, caption);
}

void plot_frames(const struct plot_view *page, const struct plot_focus *focus, struct svg_box row)
{
    const struct trace *trace = page->plot->trace;
    const size_t count = COUNT_OF(frame_moments);
    const double pitch = (row.width + FRAME_GAP) / (double)count;
    for (size_t index = 0; index < count; index++) {
        const size_t sample = sample_of(trace, focus, frame_moments[index]);
        const struct boat_truth *boat = &trace->samples[sample].boat;
        const struct svg_box frame = {row.left + pitch * (double)index, row.top, pitch - FRAME_GAP,
                                      row.height};
        struct map map;
        const struct plot_view view = {page->plot, &map, page->points};
        draw_moment(&view, page->map->svg, frame, focus, sample);
        plot_track(&view, sample);
        plot_boat(&view, sample, false, NULL);
        map_end(&map);
        char caption[96];
        text_format(caption, sizeof caption, "%.0f s · heading %03.0f° · %.1f m/s",
                    trace->samples[sample].time_s,
                    fmod(round(angle_compass_deg(boat->heading_rad)), 360), boat->speed_mps);
        write_caption(map.svg, frame, frame_moments[index] == 0, caption);
    }
}
