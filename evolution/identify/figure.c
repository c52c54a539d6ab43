#include "evolution/identify/figure.h"

#include "common/memory.h"
#include "evaluator/picture/graph.h"

#define PAGE_WIDTH 960.0
#define MARGIN 55.0
#define ROW_HEIGHT 140.0
#define GRAPH_HEIGHT 90.0

/* A line for each graph, from the top. */
enum {
    HEADING,
    HEADING_PRESENT,
    HEADING_FITTED,
    SPEED,
    SPEED_PRESENT,
    SPEED_FITTED,
    LINES,
};

struct figure_line {
    size_t count;
    struct vec2 points[LEAST_SQUARES_MOST_STRETCHES * (STRETCH_MOST_SAMPLES + 1)];
};

static void add_point(struct figure_line *line, double time_s, double value)
{
    line->points[line->count++] = (struct vec2){time_s, value};
}

static void add_readings(struct figure_line *lines, const struct stretch *stretch, double start_s)
{
    for (size_t index = 0; index <= stretch->count; index++) {
        const double time_s = start_s + (double)index * PILOT_STEP_S;
        const struct sample *sample = index < stretch->count ? &stretch->samples[index] : NULL;
        add_point(&lines[HEADING], time_s,
                  sample ? (sample->heading_rad - stretch->samples->heading_rad) / DEGREE_RAD
                         : NAN);
        add_point(&lines[SPEED], time_s, sample ? vec2_length(sample->velocity) : NAN);
    }
}

/* One free prediction after another, each from the boat's state at its start. */
static void add_errors(struct figure_line *heading, struct figure_line *speed,
                       const struct least_squares *fit, const struct stretch *stretch,
                       double start_s)
{
    const struct vessel vessel = least_squares_vessel(fit);
    struct predictor corrected =
        predictor_start(&vessel, least_squares_surroundings(fit, stretch), stretch);
    struct predictor alone = corrected;
    while (corrected.next < stretch->count) {
        const double time_s = start_s + (double)corrected.next * PILOT_STEP_S;
        const struct vec2 ahead = stretch->samples[corrected.next].ahead;
        const bool restarts =
            corrected.next < STRETCH_SETTLING_SAMPLES ||
            (corrected.next - STRETCH_SETTLING_SAMPLES) % MISFIT_HORIZON_SAMPLES == 0;
        alone = restarts ? corrected : alone;
        predictor_step_alone(&corrected, &alone);
        add_point(heading, time_s, restarts ? NAN : -alone.heading_error_rad / DEGREE_RAD);
        add_point(speed, time_s, restarts ? NAN : -vec2_dot(alone.velocity_error, ahead));
    }
}

static void include_line(struct graph *graph, const struct figure_line *line)
{
    for (size_t index = 0; index < line->count; index++) {
        graph->low.y = lesser(line->points[index].y, graph->low.y);
        graph->high.y = greater(line->points[index].y, graph->high.y);
    }
}

static void draw_lines(struct svg *svg, const struct figure_line *lines, double end_s)
{
    static const struct {
        const char *title;
        size_t same_scale_as;
    } rows[LINES] = {
        {"The boat's change of heading, in degrees", HEADING},
        {"Error of the present model, in degrees", HEADING_FITTED},
        {"Error of the fitted model, in degrees", HEADING_PRESENT},
        {"The boat's speed over the ground, in m/s", SPEED},
        {"Error of the present model, in m/s", SPEED_FITTED},
        {"Error of the fitted model, in m/s", SPEED_PRESENT},
    };
    for (size_t row = 0; row < LINES; row++) {
        const double least_span = 0.1;
        struct graph graph = {
            rows[row].title,
            "s",
            {MARGIN, MARGIN + (double)row * ROW_HEIGHT, PAGE_WIDTH - 2 * MARGIN, GRAPH_HEIGHT},
            .high = {end_s, least_span},
            .limit = NAN};
        include_line(&graph, &lines[row]);
        include_line(&graph, &lines[rows[row].same_scale_as]);
        graph_draw(svg, &graph, lines[row].points, lines[row].count);
    }
}

bool figure_write(const struct identification *result, const char *path, struct error *error)
{
    const char *title = "Sailing that was held out of the fit, and predictions of it 10 s ahead";
    struct svg svg;
    if (!svg_open(&svg, path, PAGE_WIDTH, MARGIN + LINES * ROW_HEIGHT, title, error)) {
        return false;
    }
    struct figure_line *lines = memory_new(LINES, sizeof *lines);
    double start_s = 0;
    for (size_t index = 0; index < result->held_out_count; index++) {
        const struct stretch *stretch = result->held_out[index];
        add_readings(lines, stretch, start_s);
        add_errors(&lines[HEADING_PRESENT], &lines[SPEED_PRESENT], &result->present_fit, stretch,
                   start_s);
        add_errors(&lines[HEADING_FITTED], &lines[SPEED_FITTED], &result->tested_fit, stretch,
                   start_s);
        start_s += (double)stretch->count * PILOT_STEP_S;
    }
    svg_text(&svg, (struct vec2){MARGIN, MARGIN / 2 - 3}, "font-size='15'", title);
    draw_lines(&svg, lines, start_s);
    free(lines);
    return svg_close(&svg, error);
}
