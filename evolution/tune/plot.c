#include "evolution/tune/plot.h"

#include <string.h>

#include "common/text.h"
#include "common/units.h"
#include "evaluator/picture/svg.h"

#define PAGE_WIDTH 760.0
#define MARGIN 70.0
#define SURFACE_SIZE 520.0
#define SECTION_WIDTH 270.0
#define SECTION_HEIGHT 110.0
#define SECTION_PITCH (SECTION_HEIGHT + 60)
#define CELLS 52
#define TICKS 4
#define SHADES 12
#define MOST_MARKS 1000

#define NUMBER "font-size='10' fill='" SVG_FAINT_INK "'"
#define FRAME "fill='none' stroke='#b4c1ca'"

struct range {
    double low;
    double high;
};

static struct vec2 pixel_in(struct svg_box frame, double across, double up)
{
    return (struct vec2){frame.left + across * frame.width, frame.top + (1 - up) * frame.height};
}

static double share_of(struct range range, double value)
{
    return range.high > range.low ? (value - range.low) / (range.high - range.low) : 0.5;
}

static struct range widened(struct range range, double value)
{
    return (struct range){fmin(range.low, value), fmax(range.high, value)};
}

static void draw_number(struct svg *svg, struct vec2 at, const char *style, double value)
{
    char text[32];
    text_format(text, sizeof text, "%.4g", value);
    svg_text(svg, at, style, text);
}

static void draw_bottom_axis(struct svg *svg, struct svg_box frame,
                             const struct dimension *dimension)
{
    for (int tick = 0; tick <= TICKS; tick++) {
        const double share = (double)tick / TICKS;
        draw_number(svg, vec2_add(pixel_in(frame, share, 0), (struct vec2){0, 14}),
                    NUMBER " text-anchor='middle'", dimension_value(dimension, share));
    }
    svg_text(svg, vec2_add(pixel_in(frame, 0.5, 0), (struct vec2){0, 30}), "text-anchor='middle'",
             dimension->name);
    svg_rectangle(svg, frame, FRAME);
}

static void draw_left_number(struct svg *svg, struct svg_box frame, double up, double value)
{
    draw_number(svg, vec2_add(pixel_in(frame, 0, up), (struct vec2){-5, 3.5}),
                NUMBER " text-anchor='end'", value);
}

/* From deep blue to pale yellow, in steps that read as contours. */
static void fill_shade(struct svg *svg, struct svg_box box, double share)
{
    const double level = lesser(floor(share * SHADES), SHADES - 1) / (SHADES - 1);
    char style[64];
    text_format(style, sizeof style, "shape-rendering='crispEdges' fill='rgb(%.0f,%.0f,%.0f)'",
                35 + 215 * square(level), 55 + 185 * level, 125 + 45 * level);
    svg_rectangle(svg, box, style);
}

static void draw_key(struct svg *svg, struct svg_box surface, struct range scores)
{
    const struct svg_box key = {surface.left + surface.width + 80, surface.top, 18, surface.height};
    for (int shade = 0; shade < SHADES; shade++) {
        const struct vec2 corner = pixel_in(key, 0, (shade + 1.0) / SHADES);
        fill_shade(svg, (struct svg_box){corner.x, corner.y, key.width, key.height / SHADES},
                   (shade + 0.5) / SHADES);
    }
    for (int tick = 0; tick <= TICKS; tick++) {
        const double share = (double)tick / TICKS;
        draw_left_number(svg, key, share, scores.low + share * (scores.high - scores.low));
    }
    svg_text(svg, (struct vec2){key.left + 9, key.top - 10}, "text-anchor='middle'", "score");
}

static void draw_marks(struct svg *svg, const struct tune_answer *answer, struct svg_box frame,
                       const size_t *axes)
{
    const struct trials *trials = answer->trials;
    for (size_t index = 0; index < trials->count; index += 1 + trials->count / MOST_MARKS) {
        const double *point = trials->points + index * answer->space->count;
        if (fabs(point[axes[0]] - 0.5) <= 0.5 && fabs(point[axes[1]] - 0.5) <= 0.5) {
            svg_circle(svg, pixel_in(frame, point[axes[0]], point[axes[1]]), 3,
                       "fill='white' stroke='" SVG_INK "'");
        }
    }
    svg_circle(svg, pixel_in(frame, answer->next[axes[0]], answer->next[axes[1]]), 8,
               "fill='none' stroke='#cf2e2e' stroke-width='2'");
    svg_circle(svg, pixel_in(frame, answer->best[axes[0]], answer->best[axes[1]]), 5,
               "fill='#cf2e2e'");
}

static void draw_surface(struct svg *svg, const struct tune_answer *answer, const size_t *axes)
{
    const struct svg_box frame = {MARGIN, MARGIN, SURFACE_SIZE, SURFACE_SIZE};
    double means[CELLS][CELLS];
    struct range scores = {NAN, NAN};
    double point[SEARCH_MAX_AXES];
    memcpy(point, answer->best, answer->space->count * sizeof *point);
    for (int row = 0; row < CELLS; row++) {
        for (int column = 0; column < CELLS; column++) {
            point[axes[0]] = (column + 0.5) / CELLS;
            point[axes[1]] = (row + 0.5) / CELLS;
            means[row][column] = gp_mean(answer->model, point);
            scores = widened(scores, means[row][column]);
        }
    }
    const double side = SURFACE_SIZE / CELLS;
    for (int row = 0; row < CELLS; row++) {
        for (int column = 0; column < CELLS; column++) {
            const struct vec2 corner = pixel_in(frame, (double)column / CELLS, (row + 1.0) / CELLS);
            fill_shade(svg, (struct svg_box){corner.x, corner.y, side, side},
                       share_of(scores, means[row][column]));
        }
    }
    const struct dimension *upward = &answer->space->dimensions[axes[1]];
    for (int tick = 0; tick <= TICKS; tick++) {
        const double share = (double)tick / TICKS;
        draw_left_number(svg, frame, share, dimension_value(upward, share));
    }
    svg_text(svg, (struct vec2){frame.left - 40, frame.top - 12}, "", upward->name);
    draw_bottom_axis(svg, frame, &answer->space->dimensions[axes[0]]);
    draw_key(svg, frame, scores);
    draw_marks(svg, answer, frame, axes);
}

static void draw_section(struct svg *svg, const struct tune_answer *answer, size_t axis,
                         struct svg_box frame)
{
    struct gaussian scores[CELLS + 1];
    struct range range = {NAN, NAN};
    double points[(CELLS + 1) * SEARCH_MAX_AXES];
    for (size_t cell = 0; cell <= CELLS; cell++) {
        double *point = points + cell * answer->space->count;
        memcpy(point, answer->best, answer->space->count * sizeof *point);
        point[axis] = (double)cell / CELLS;
    }
    advice_predict(answer->request, answer->model, points, CELLS + 1, scores);
    for (int cell = 0; cell <= CELLS; cell++) {
        range = widened(range, scores[cell].mean - 2 * scores[cell].sd);
        range = widened(range, scores[cell].mean + 2 * scores[cell].sd);
    }
    /* The band goes out along its upper edge and back along its lower. */
    svg_path_begin(svg, "fill='#d5e4f2'");
    for (int step = 0; step < 2 * (CELLS + 1); step++) {
        const int cell = step <= CELLS ? step : 2 * CELLS + 1 - step;
        const double edge = scores[cell].mean + (step <= CELLS ? 2 : -2) * scores[cell].sd;
        svg_path_point(svg, pixel_in(frame, (double)cell / CELLS, share_of(range, edge)), step > 0);
    }
    svg_path_end(svg);
    svg_path_begin(svg, "fill='none' stroke='#14508c' stroke-width='1.5'");
    for (int cell = 0; cell <= CELLS; cell++) {
        svg_path_point(svg,
                       pixel_in(frame, (double)cell / CELLS, share_of(range, scores[cell].mean)),
                       cell > 0);
    }
    svg_path_end(svg);
    svg_line(svg, pixel_in(frame, answer->best[axis], 0), pixel_in(frame, answer->best[axis], 1),
             "stroke='#cf2e2e'");
    draw_left_number(svg, frame, 0, range.low);
    draw_left_number(svg, frame, 1, range.high);
    draw_bottom_axis(svg, frame, &answer->space->dimensions[axis]);
}

/* The two of `numbers` with the shortest length scales, in the order of the space. */
static void choose_axes(const struct gp *model, const size_t *numbers, size_t count, size_t *axes)
{
    const double *lengths = gp_hyper(model)->lengths;
    axes[0] = numbers[0];
    axes[1] = numbers[1];
    for (size_t index = 2; index < count; index++) {
        const size_t weaker = lengths[axes[0]] > lengths[axes[1]] ? 0 : 1;
        if (lengths[numbers[index]] < lengths[axes[weaker]]) {
            axes[0] = axes[1 - weaker];
            axes[1] = numbers[index];
        }
    }
}

bool tune_plot(const struct tune_answer *answer, const char *path, struct error *error)
{
    size_t numbers[SEARCH_MAX_AXES];
    size_t count = 0;
    for (size_t axis = 0; axis < answer->space->count; axis++) {
        if (answer->space->dimensions[axis].choice_count == 0) {
            numbers[count++] = axis;
        }
    }
    const double sections_top = count > 1 ? 2 * MARGIN + SURFACE_SIZE : MARGIN;
    struct svg svg;
    if (!svg_open(&svg, path, PAGE_WIDTH, sections_top + ceil((double)count / 2) * SECTION_PITCH,
                  "Modelled score", error)) {
        return false;
    }
    svg_text(
        &svg, (struct vec2){MARGIN - 40, 28}, "font-weight='bold'",
        "Modelled score. White dots: trials. Red dot: best. Red ring: next. Band: two standard "
        "deviations.");
    if (count > 1) {
        size_t axes[2];
        choose_axes(answer->model, numbers, count, axes);
        draw_surface(&svg, answer, axes);
    }
    for (size_t index = 0; index < count; index++) {
        const size_t row = index / 2;
        const struct svg_box frame = {MARGIN + (double)(index % 2) * (SECTION_WIDTH + MARGIN),
                                      sections_top + (double)row * SECTION_PITCH, SECTION_WIDTH,
                                      SECTION_HEIGHT};
        draw_section(&svg, answer, numbers[index], frame);
    }
    return svg_close(&svg, error);
}
