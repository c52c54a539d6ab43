/* Draws things of the plane on a north-up map, with a scale bar and a legend of what was drawn.
 *
 *     struct chart_box box = MAP_EMPTY_BOX;
 *     map_include(&box, point);                      for everything that must show
 *     struct map_page page;
 *     if (!map_page_open(&page, path, title, subtitle, box, 0, error)) ...
 *     map_chart(&page.map, chart);
 *     map_line(&page.map, MAP_ROUTE, points, count);
 *     map_mark(&page.map, MAP_WAYPOINT, point, "goal");
 *     return map_page_close(&page, error); */
#pragma once

#include "evaluator/picture/svg.h"
#include "planner/chart/chart.h"
#include "planner/chart/waters.h"

#define MAP_EMPTY_BOX ((struct chart_box){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}})
#define MAP_MAX_LABELS 256

/* In the legend's order. The first are the kinds of a chart. */
enum map_style {
    MAP_FENCE = CHART_KIND_COUNT,
    MAP_LEG, /* the straight line between waypoints */
    MAP_ROUTE,
    MAP_TRACK,
    MAP_GUARDED, /* where the guard steered */
    MAP_TRAFFIC,
    MAP_PASS,
    MAP_TOO_CLOSE,
    MAP_WAYPOINT,
    MAP_PROBLEM, /* red, for whatever is wrong */
    MAP_STYLE_COUNT,
};

struct map {
    struct svg *svg;
    struct svg_box frame;
    struct vec2 centre;
    double pixels_per_m;
    bool ended;
    uint32_t styles_used;
    size_t label_count;
    struct svg_box labels[MAP_MAX_LABELS];
};

/* A page with a title, one map, and its legend. */
struct map_page {
    struct svg svg;
    struct map map;
    struct svg_box side; /* to the right of the map: the caller's, after map_end */
    struct svg_box foot; /* likewise, below the legend */
};

void map_include(struct chart_box *box, struct vec2 point);

/* The map takes the box's shape, within reason, and shows it with a margin. The page must not be
 * moved while it is open. */
bool map_page_open(struct map_page *page, const char *path, const char *title, const char *subtitle,
                   struct chart_box box, double side_width, struct error *error);
bool map_page_close(struct map_page *page, struct error *error);

/* The same, with room for the caller below the legend too. */
bool map_page_open_tall(struct map_page *page, const char *path, const char *title,
                        const char *subtitle, struct chart_box box, double side_width,
                        double foot_height, struct error *error);

/* A map anywhere on a page, such as an inset. Nothing else is drawn between these two. */
void map_begin(struct map *map, struct svg *svg, struct svg_box frame, struct chart_box box);
void map_end(struct map *map);

/* After map_end: names what was drawn, in rows that run from below `corner` to `right`. */
void map_legend(const struct map *map, struct vec2 corner, double right);

/* What blocks the hull's way, slow zones, and the limit of coverage. NULL is open water. */
void map_chart(struct map *map, const struct chart *chart);
void map_fences(struct map *map, const struct fences *fences);

void map_line(struct map *map, enum map_style style, const struct vec2 *points, size_t count);

/* A label may be NULL, and is left out if it would cover an earlier one. */
void map_mark(struct map *map, enum map_style style, struct vec2 point, const char *label);
void map_label(struct map *map, enum map_style style, struct vec2 point, const char *label);

/* A hull to scale, or larger if it would be too small to see. */
void map_hull(struct map *map, enum map_style style, struct vec2 point, double heading_rad,
              double length_m, double beam_m);

/* The same without its fill, for where a hull was or will be. */
void map_ghost(struct map *map, enum map_style style, struct vec2 point, double heading_rad,
               double length_m, double beam_m);
