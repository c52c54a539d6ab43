#include "evaluator/sim/plot.h"

#include "common/memory.h"
#include "common/text.h"
#include "evaluator/sim/plot_frames.h"
#include "evaluator/sim/plot_graphs.h"

#define SIDE_WIDTH 440.0
#define CLOSE_LOOK_HEIGHT 420.0
#define FRAME_HEIGHT 290.0
#define TITLE_ROOM 44.0
#define LINE_HEIGHT 18.0
#define FEWEST_TICKS 6
#define CROWD 6             /* with more vessels under way than this, wakes are cut short */
#define CROWDED_WAKE_S 90.0 /* either side of the closest approach */
#define NOTABLE_PASS 3.0    /* times the required distance */
#define MOST_MARKED_PASSES 8
#define MOST_LISTED 6

static size_t closer_passes(const struct simulation_plot *plot, size_t vessel)
{
    size_t count = 0;
    for (size_t other = 0; other < plot->trace->vessel_count; other++) {
        count += plot_pass_ratio(plot, other) < plot_pass_ratio(plot, vessel);
    }
    return count;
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

static size_t sample_of_pass(const struct simulation_plot *plot, size_t vessel, double later_s)
{
    return plot_sample_at(plot->trace, judge_closest_pass(plot->judge, vessel)->time_s + later_s);
}

static bool is_crowded(const struct simulation_plot *plot)
{
    size_t under_way = 0;
    for (size_t vessel = 0; vessel < plot->trace->vessel_count; vessel++) {
        under_way += !judge_closest_pass(plot->judge, vessel)->at_rest;
    }
    return under_way > CROWD;
}

/* The boat at round times, and the vessels under way too if they are few. */
static void draw_ticks(const struct plot_view *view, bool crowded)
{
    const struct trace *trace = view->plot->trace;
    const double end_s = trace->samples[trace->count - 1].time_s;
    const double tick_s = svg_round_step(greater(end_s / FEWEST_TICKS, 1));
    for (int tick = 1; tick * tick_s <= end_s; tick++) {
        const size_t sample = plot_sample_at(trace, tick * tick_s);
        char label[32];
        text_format(label, sizeof label, "%.0f s", trace->samples[sample].time_s);
        plot_boat(view, sample, false, label);
        for (size_t vessel = 0; !crowded && vessel < trace->vessel_count; vessel++) {
            if (!passing_at_rest(trace_vessel(trace, sample, vessel))) {
                plot_vessel(view, vessel, sample, true, label);
            }
        }
    }
}

/* Each vessel is filled in where it came closest. */
static void draw_overview(const struct plot_view *view)
{
    const struct simulation_plot *plot = view->plot;
    const struct trace *trace = plot->trace;
    const bool crowded = is_crowded(plot);
    const double span_s = crowded ? CROWDED_WAKE_S : INFINITY;
    plot_plan(view);
    for (size_t vessel = 0; vessel < trace->vessel_count; vessel++) {
        plot_wake(view, vessel, sample_of_pass(plot, vessel, -span_s),
                  sample_of_pass(plot, vessel, span_s));
        plot_vessel(view, vessel, sample_of_pass(plot, vessel, 0), false, NULL);
    }
    plot_track(view, trace->count - 1);
    plot_boat(view, trace->count - 1, false, NULL);
    draw_waypoints(view);
    for (size_t vessel = 0; vessel < trace->vessel_count; vessel++) {
        if (plot_pass_ratio(plot, vessel) < NOTABLE_PASS &&
            closer_passes(plot, vessel) < MOST_MARKED_PASSES) {
            plot_pass(view, vessel);
        }
    }
    draw_ticks(view, crowded);
}

static size_t lower_scores(const struct ruling *rulings, size_t count, size_t index)
{
    const double score = ruling_least(&rulings[index]);
    size_t lower = 0;
    for (size_t other = 0; other < count; other++) {
        const double others = ruling_least(&rulings[other]);
        lower += others < score || (others == score && other < index);
    }
    return lower;
}

/* The lowest score comes first. */
static void list_rulings(const struct simulation_plot *plot, struct svg *svg, struct vec2 corner)
{
    size_t count = 0;
    const struct ruling *rulings = judge_rulings(plot->judge, &count);
    for (size_t index = 0; index < count; index++) {
        const struct ruling *ruling = &rulings[index];
        const size_t row = lower_scores(rulings, count, index);
        if (row < MOST_LISTED) {
            char text[RULING_TEXT_SIZE];
            ruling_describe(ruling, plot->scenario->traffic[ruling->vessel].name, text);
            svg_text(svg, (struct vec2){corner.x, corner.y + LINE_HEIGHT * (double)row}, "", text);
        }
    }
}

static void describe(const struct simulation_plot *plot, char *text, size_t size)
{
    const struct outcome *outcome = plot->outcome;
    text_format(text, size, "%s %.0f s · track %.0f m · contacts %u · sea state %d",
                outcome->arrived   ? "Arrived in"
                : outcome->waiting ? "Waiting safely after"
                                   : "Not arrived after",
                outcome->time_s, outcome->track_m, outcome->contacts,
                plot->scenario->weather.state);
    if (isfinite(outcome->clearance_m)) {
        text_append(text, size, " · least clearance %.0f m", outcome->clearance_m);
    }
    if (outcome->channel_s > 0) {
        text_append(text, size, " · starboard side %.0f%%", 100 * outcome_starboard_share(outcome));
    }
    text_append(text, size, " · changes of mind %u", outcome->changes_of_mind);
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
    size_t listed = 0;
    judge_rulings(plot->judge, &listed);
    const double foot_height =
        FRAME_HEIGHT + LINE_HEIGHT * (2 + lesser((double)listed, MOST_LISTED));
    struct map_page page;
    if (!map_page_open_tall(&page, path, plot->scenario->name, subtitle, box, SIDE_WIDTH,
                            foot_height, error)) {
        return false;
    }
    const struct plot_view view = {plot, &page.map, memory_new(trace->count, sizeof *view.points)};
    draw_overview(&view);
    map_end(&page.map);

    const struct plot_focus focus = plot_find_focus(plot);
    struct svg_box side = page.side;
    side.height = CLOSE_LOOK_HEIGHT;
    plot_close_look(&view, &focus, side);
    side.top += CLOSE_LOOK_HEIGHT + TITLE_ROOM;
    plot_graphs(&view, side);

    struct svg_box foot = page.foot;
    foot.height = FRAME_HEIGHT;
    plot_frames(&view, &focus, foot);
    list_rulings(plot, &page.svg,
                 (struct vec2){foot.left, foot.top + FRAME_HEIGHT + 1.5 * LINE_HEIGHT});
    free(view.points);
    return map_page_close(&page, error);
}
