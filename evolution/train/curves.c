#include "evolution/train/curves.h"

#include "common/json.h"
#include "common/memory.h"
#include "evaluator/picture/graph.h"

#define PAGE_WIDTH 720.0
#define PANEL_HEIGHT 210.0
#define MARGIN 70.0
#define HEADROOM 1.05

static const struct {
    const char *key;
    const char *title;
} panels[] = {
    {"arrived_share", "Share of evaluation voyages that arrive without contact, guard off"},
    {"mean_return", "Mean return of those voyages"},
    {"critic_loss", "The critic's mean squared error"},
};

static void draw_panel(struct svg *svg, const json_t *curve, size_t panel)
{
    struct graph graph = {
        .title = panels[panel].title,
        .x_unit = "steps",
        .frame = {MARGIN, (double)panel * PANEL_HEIGHT + MARGIN / 2, PAGE_WIDTH - 2 * MARGIN,
                  PANEL_HEIGHT - MARGIN},
        .limit = NAN,
    };
    struct vec2 *points = memory_new(json_array_size(curve), sizeof *points);
    size_t count = 0;
    for (size_t index = 0; index < json_array_size(curve); index++) {
        const json_t *entry = json_array_get(curve, index);
        const struct vec2 point = {json_measure_at(entry, "steps"),
                                   json_measure_at(entry, panels[panel].key)};
        graph.high = (struct vec2){point.x, greater(HEADROOM * point.y, graph.high.y)};
        graph.low.y = lesser(HEADROOM * point.y, graph.low.y);
        if (isfinite(point.y)) {
            points[count++] = point;
        }
    }
    graph.high.y += graph.high.y == graph.low.y;
    graph_draw(svg, &graph, points, count);
    free(points);
}

bool curves_draw(const json_t *curve, const char *path, struct error *error)
{
    const size_t count = COUNT_OF(panels);
    struct svg svg;
    if (!svg_open(&svg, path, PAGE_WIDTH, (double)count * PANEL_HEIGHT, "Learning curves", error)) {
        return false;
    }
    for (size_t panel = 0; panel < count; panel++) {
        draw_panel(&svg, curve, panel);
    }
    return svg_close(&svg, error);
}
