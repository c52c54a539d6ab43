#include "evaluator/picture/map.h"

#include "common/text.h"

#define PAGE_MARGIN 24.0
#define HEADER_HEIGHT 72.0
#define LEGEND_HEIGHT 64.0
#define LEGEND_ROW 20.0
#define LEGEND_SAMPLE 22.0
#define MAP_HEIGHT 820.0
#define MAP_NARROWEST 680.0
#define MAP_WIDEST 1200.0
#define VIEW_MARGIN 1.12
#define SMALLEST_VIEW_M 20.0
#define SMALLEST_DOT 1.5
#define SMALLEST_HULL 11.0
#define BOW_BEAMS 0.7  /* the length of a drawn bow, which only shows which end is which */
#define LEAST_STEP 0.7 /* pixels between the points of a line */
#define LABEL_HEIGHT 13.0
#define LABEL_GAP 7.0

#define WATER "fill='#eef5f9'"
#define HALO "stroke='#eef5f9' stroke-width='3' paint-order='stroke'"

enum legend_sample {
    SAMPLE_AREA,
    SAMPLE_LINE,
    SAMPLE_DOT,
};

static const struct look {
    const char *name;
    enum legend_sample sample;
    const char *stroke;
    const char *fill;
    double width;
    const char *dashes;
    double dot; /* a mark's radius */
} looks[MAP_STYLE_COUNT] = {
    [CHART_LAND] = {"land", SAMPLE_AREA, "#a8966a", "#eadfbe", 0.8, "none", 3},
    [CHART_OBSTACLE] = {"obstacle", SAMPLE_AREA, "#8b8679", "#d3cec0", 0.8, "none", 3},
    [CHART_SHOAL] = {"shoal", SAMPLE_AREA, "#9cc3da", "#c2deee", 0.5, "none", 3},
    [CHART_BRIDGE] = {"low bridge", SAMPLE_AREA, "#55504a", "#9d978e", 0.8, "none", 3},
    [CHART_RESTRICTED] = {"no entry", SAMPLE_AREA, "#b5489b", "#f0d8ea", 1, "5 3", 3},
    [CHART_SLOW] = {"slow zone", SAMPLE_AREA, "#5d9c72", "none", 1, "2 4", 3},
    [CHART_COVERAGE] = {"chart's edge", SAMPLE_LINE, "#8796a1", "none", 1, "8 4", 3},
    [CHART_FAIRWAY] = {"fairway", SAMPLE_AREA, "#7d8f9c", "none", 0.8, "4 4", 3},
    [CHART_TRAFFIC_LANE] = {"traffic lane", SAMPLE_AREA, "#c77fb7", "none", 0.8, "9 5", 3},
    [CHART_SEPARATION_ZONE] = {"separation zone", SAMPLE_AREA, "#dfb4d5", "#ecdcee", 1.6, "none",
                               3},
    /* The colours of marks differ between the IALA regions, so the picture gives neither. */
    [CHART_PORT_MARK] = {"port mark", SAMPLE_DOT, "#37474f", "#37474f", 1, "none", 3},
    [CHART_STARBOARD_MARK] = {"starboard mark", SAMPLE_DOT, "#37474f", "white", 1, "none", 3},
    [MAP_FENCE] = {"fence", SAMPLE_LINE, "#b5489b", "none", 1.6, "7 4", 3},
    [MAP_LEG] = {"straight line", SAMPLE_LINE, "#9aa8b2", "none", 1, "1 4", 2},
    [MAP_ROUTE] = {"route", SAMPLE_LINE, "#2f9469", "#2f9469", 1.4, "6 4", 2.5},
    [MAP_TRACK] = {"track", SAMPLE_LINE, "#14508c", "#5b9bd9", 1.6, "none", 2.4},
    [MAP_GUARDED] = {"guard steering", SAMPLE_LINE, "#8d3fc0", "#8d3fc0", 3.2, "none", 3},
    [MAP_TRAFFIC] = {"traffic", SAMPLE_LINE, "#c4742c", "#e8b383", 0.8, "none", 1.6},
    [MAP_PASS] = {"closest approach", SAMPLE_LINE, "#37474f", "#37474f", 1, "2 3", 2},
    [MAP_TOO_CLOSE] = {"too close", SAMPLE_LINE, "#cf2e2e", "#cf2e2e", 1.6, "2 3", 2},
    [MAP_WAYPOINT] = {"waypoint", SAMPLE_DOT, SVG_INK, "white", 1.6, "none", 4.5},
    [MAP_PROBLEM] = {"problem", SAMPLE_DOT, "#cf2e2e", "#f6c1c1", 2, "none", 5},
};

struct attributes {
    char text[192];
};

static struct attributes attributes_of(enum map_style style, bool filled, double least_width)
{
    const struct look *look = &looks[style];
    struct attributes attributes;
    text_format(
        attributes.text, sizeof attributes.text,
        "stroke='%s' stroke-width='%.1f' stroke-dasharray='%s' fill='%s' fill-rule='evenodd'",
        look->stroke, greater(look->width, least_width), look->dashes,
        filled ? look->fill : "none");
    return attributes;
}

static struct attributes use_style(struct map *map, enum map_style style, bool filled,
                                   double least_width)
{
    map->styles_used |= 1U << style;
    return attributes_of(style, filled, least_width);
}

static struct vec2 pixel_of(const struct map *map, struct vec2 point)
{
    const struct vec2 offset = vec2_scale(vec2_sub(point, map->centre), map->pixels_per_m);
    return (struct vec2){map->frame.left + map->frame.width / 2 + offset.x,
                         map->frame.top + map->frame.height / 2 - offset.y};
}

static bool boxes_overlap(struct svg_box a, struct svg_box b)
{
    return a.left <= b.left + b.width && b.left <= a.left + a.width && a.top <= b.top + b.height &&
           b.top <= a.top + a.height;
}

static bool shows_any(const struct map *map, const struct vec2 *points, size_t count,
                      double reach_m)
{
    struct chart_box box = MAP_EMPTY_BOX;
    for (size_t index = 0; index < count; index++) {
        map_include(&box, points[index]);
    }
    const struct vec2 corner =
        pixel_of(map, (struct vec2){box.low.x - reach_m, box.high.y + reach_m});
    const struct vec2 far = pixel_of(map, (struct vec2){box.high.x + reach_m, box.low.y - reach_m});
    return count && boxes_overlap(map->frame, (struct svg_box){corner.x, corner.y, far.x - corner.x,
                                                               far.y - corner.y});
}

static bool map_shows(const struct map *map, struct vec2 point)
{
    return shows_any(map, &point, 1, 0);
}

void map_include(struct chart_box *box, struct vec2 point)
{
    box->low = (struct vec2){lesser(point.x, box->low.x), lesser(point.y, box->low.y)};
    box->high = (struct vec2){greater(point.x, box->high.x), greater(point.y, box->high.y)};
}

static struct vec2 size_of(struct chart_box box)
{
    return (struct vec2){greater(box.high.x - box.low.x, SMALLEST_VIEW_M),
                         greater(box.high.y - box.low.y, SMALLEST_VIEW_M)};
}

void map_begin(struct map *map, struct svg *svg, struct svg_box frame, struct chart_box box)
{
    const struct vec2 size = size_of(box);
    *map = (struct map){
        .svg = svg,
        .frame = frame,
        .pixels_per_m = lesser(frame.width / size.x, frame.height / size.y) / VIEW_MARGIN,
    };
    if (box.low.x <= box.high.x) {
        map->centre = vec2_scale(vec2_add(box.low, box.high), 0.5);
    }
    svg_rectangle(svg, frame, WATER);
    svg_clip_begin(svg, frame);
}

static void draw_scale_bar(const struct map *map)
{
    const double length_m = svg_round_step(map->frame.width / 4 / map->pixels_per_m);
    const struct vec2 left = {map->frame.left + 16, map->frame.top + map->frame.height - 16};
    const struct vec2 right = {left.x + length_m * map->pixels_per_m, left.y};
    svg_path_begin(map->svg, "stroke='" SVG_INK "' stroke-width='1.4' fill='none'");
    svg_path_point(map->svg, (struct vec2){left.x, left.y - 5}, false);
    svg_path_point(map->svg, left, true);
    svg_path_point(map->svg, right, true);
    svg_path_point(map->svg, (struct vec2){right.x, right.y - 5}, true);
    svg_path_end(map->svg);
    char text[32];
    text_format(text, sizeof text, length_m < 1000 ? "%g m" : "%g km",
                length_m < 1000 ? length_m : length_m / 1000);
    svg_text(map->svg, (struct vec2){(left.x + right.x) / 2, left.y - 6},
             "text-anchor='middle' " HALO, text);
}

void map_end(struct map *map)
{
    map->ended = true;
    svg_clip_end(map->svg);
    draw_scale_bar(map);
    svg_rectangle(map->svg, map->frame, "fill='none' stroke='#b4c1ca'");
}

bool map_page_open(struct map_page *page, const char *path, const char *title, const char *subtitle,
                   struct chart_box box, double side_width, struct error *error)
{
    return map_page_open_tall(page, path, title, subtitle, box, side_width, 0, error);
}

bool map_page_open_tall(struct map_page *page, const char *path, const char *title,
                        const char *subtitle, struct chart_box box, double side_width,
                        double foot_height, struct error *error)
{
    const struct vec2 size = size_of(box);
    const struct svg_box frame = {
        PAGE_MARGIN, HEADER_HEIGHT,
        round(clamp(MAP_HEIGHT * size.x / size.y, MAP_NARROWEST, MAP_WIDEST)), MAP_HEIGHT};
    page->side =
        (struct svg_box){frame.width + 2 * PAGE_MARGIN, frame.top, side_width, frame.height};
    const double width = page->side.left + (side_width > 0 ? side_width + PAGE_MARGIN : 0);
    page->foot = (struct svg_box){PAGE_MARGIN, HEADER_HEIGHT + MAP_HEIGHT + LEGEND_HEIGHT,
                                  width - 2 * PAGE_MARGIN, foot_height};
    if (!svg_open(&page->svg, path, width, page->foot.top + foot_height, title, error)) {
        return false;
    }
    svg_text(&page->svg, (struct vec2){PAGE_MARGIN, 34}, "font-size='20' font-weight='bold'",
             title);
    svg_text(&page->svg, (struct vec2){PAGE_MARGIN, 57}, "font-size='13' fill='" SVG_FAINT_INK "'",
             subtitle);
    map_begin(&page->map, &page->svg, frame, box);
    return true;
}

static void draw_sample(struct svg *svg, enum map_style style, struct vec2 left)
{
    const struct look *look = &looks[style];
    const struct attributes attributes = attributes_of(style, look->sample != SAMPLE_LINE, 0);
    if (look->sample == SAMPLE_AREA) {
        svg_rectangle(svg, (struct svg_box){left.x, left.y - 6, LEGEND_SAMPLE, 12},
                      attributes.text);
    } else if (look->sample == SAMPLE_LINE) {
        svg_line(svg, left, (struct vec2){left.x + LEGEND_SAMPLE, left.y}, attributes.text);
    } else {
        svg_circle(svg, (struct vec2){left.x + LEGEND_SAMPLE / 2, left.y}, look->dot,
                   attributes.text);
    }
}

void map_legend(const struct map *map, struct vec2 corner, double right)
{
    struct vec2 at = {corner.x, corner.y + LEGEND_ROW};
    for (enum map_style style = 0; style < MAP_STYLE_COUNT; style++) {
        if (!(map->styles_used & 1U << style)) {
            continue;
        }
        const double width = LEGEND_SAMPLE + 3 * LABEL_GAP + svg_text_width(looks[style].name);
        if (at.x + width > right) {
            at = (struct vec2){corner.x, at.y + LEGEND_ROW};
        }
        draw_sample(map->svg, style, at);
        svg_text(map->svg, (struct vec2){at.x + LEGEND_SAMPLE + LABEL_GAP, at.y + 4}, "",
                 looks[style].name);
        at.x += width;
    }
}

bool map_page_close(struct map_page *page, struct error *error)
{
    if (!page->map.ended) {
        map_end(&page->map);
    }
    map_legend(&page->map, (struct vec2){PAGE_MARGIN, HEADER_HEIGHT + MAP_HEIGHT},
               page->side.left + page->side.width);
    return svg_close(&page->svg, error);
}

static void trace_points(const struct map *map, const struct vec2 *points, size_t count)
{
    struct vec2 last = {0};
    for (size_t index = 0; index < count; index++) {
        const struct vec2 pixel = pixel_of(map, points[index]);
        if (index == 0 || index + 1 == count || vec2_distance(pixel, last) >= LEAST_STEP) {
            svg_path_point(map->svg, pixel, index > 0);
            last = pixel;
        }
    }
}

static void draw_shape(struct map *map, enum map_style style, const struct chart_shape *shape)
{
    size_t vertex_count = 0;
    for (size_t ring = 0; ring < shape->ring_count; ring++) {
        vertex_count += shape->ring_sizes[ring];
    }
    if (!shows_any(map, shape->vertices, vertex_count, shape->radius_m)) {
        return;
    }
    const double radius = shape->radius_m * map->pixels_per_m;
    if (shape->form == CHART_CIRCLE) {
        svg_circle(map->svg, pixel_of(map, shape->vertices[0]), greater(radius, SMALLEST_DOT),
                   use_style(map, style, true, 0).text);
        return;
    }
    svg_path_begin(map->svg, use_style(map, style, shape->form == CHART_AREA, 2 * radius).text);
    const struct vec2 *vertices = shape->vertices;
    for (size_t ring = 0; ring < shape->ring_count; vertices += shape->ring_sizes[ring++]) {
        trace_points(map, vertices, shape->ring_sizes[ring]);
        if (shape->form == CHART_AREA) {
            svg_path_close_ring(map->svg);
        }
    }
    svg_path_end(map->svg);
}

void map_chart(struct map *map, const struct chart *chart)
{
    static const enum chart_kind bottom_first[CHART_KIND_COUNT] = {
        CHART_SEPARATION_ZONE, CHART_SHOAL,        CHART_RESTRICTED,     CHART_SLOW,
        CHART_FAIRWAY,         CHART_TRAFFIC_LANE, CHART_LAND,           CHART_BRIDGE,
        CHART_OBSTACLE,        CHART_PORT_MARK,    CHART_STARBOARD_MARK, CHART_COVERAGE,
    };
    for (size_t layer = 0; chart && layer < CHART_KIND_COUNT; layer++) {
        const enum chart_kind kind = bottom_first[layer];
        for (size_t index = 0; index < chart_shape_count(chart); index++) {
            const struct chart_shape shape = chart_shape(chart, index);
            if (shape.kind == kind && chart_shows(chart, &shape)) {
                draw_shape(map, (enum map_style)kind, &shape);
            }
        }
    }
}

void map_fences(struct map *map, const struct fences *fences)
{
    for (size_t index = 0; index < fences->count; index++) {
        uint32_t size = 0;
        const struct chart_shape shape = fences_shape(fences, index, &size);
        draw_shape(map, MAP_FENCE, &shape);
    }
}

void map_line(struct map *map, enum map_style style, const struct vec2 *points, size_t count)
{
    if (count > 1 && shows_any(map, points, count, 0)) {
        svg_path_begin(map->svg, use_style(map, style, false, 0).text);
        trace_points(map, points, count);
        svg_path_end(map->svg);
    }
}

static bool has_room(const struct map *map, struct svg_box box)
{
    for (size_t index = 0; index < map->label_count; index++) {
        if (boxes_overlap(box, map->labels[index])) {
            return false;
        }
    }
    return box.left > map->frame.left && box.left + box.width < map->frame.left + map->frame.width;
}

void map_label(struct map *map, enum map_style style, struct vec2 point, const char *label)
{
    if (!label || map->label_count == MAP_MAX_LABELS || !map_shows(map, point)) {
        return;
    }
    const struct vec2 pixel = pixel_of(map, point);
    struct svg_box box = {pixel.x + LABEL_GAP, pixel.y - LABEL_HEIGHT / 2, svg_text_width(label),
                          LABEL_HEIGHT};
    const bool to_the_right = has_room(map, box);
    if (!to_the_right) {
        box.left = pixel.x - LABEL_GAP - box.width;
    }
    if (has_room(map, box)) {
        map->labels[map->label_count++] = box;
        char attributes[160];
        text_format(attributes, sizeof attributes,
                    "font-size='11' fill='%s' text-anchor='%s' " HALO, looks[style].stroke,
                    to_the_right ? "start" : "end");
        svg_text(map->svg, (struct vec2){box.left + (to_the_right ? 0 : box.width), pixel.y + 4},
                 attributes, label);
    }
}

void map_mark(struct map *map, enum map_style style, struct vec2 point, const char *label)
{
    if (map_shows(map, point)) {
        svg_circle(map->svg, pixel_of(map, point), looks[style].dot,
                   use_style(map, style, true, 0).text);
        map_label(map, style, point, label);
    }
}

static void draw_hull(struct map *map, enum map_style style, bool filled, struct vec2 point,
                      double heading_rad, struct vec2 size_m)
{
    if (!shows_any(map, &point, 1, size_m.y)) {
        return;
    }
    const double shoulder = 0.5 - lesser(BOW_BEAMS * size_m.x / size_m.y, 0.5);
    const struct vec2 outline[] = {
        {0, 0.5}, {0.5, shoulder}, {0.5, -0.5}, {-0.5, -0.5}, {-0.5, shoulder},
    };
    const double scale = greater(1, SMALLEST_HULL / map->pixels_per_m / size_m.y);
    const struct vec2 ahead = vec2_polar(heading_rad, scale * size_m.y);
    const struct vec2 abeam = vec2_starboard(vec2_polar(heading_rad, scale * size_m.x));
    char attributes[96];
    text_format(attributes, sizeof attributes, "stroke='%s' stroke-width='0.9' fill='%s'",
                looks[style].stroke, filled ? looks[style].fill : "none");
    map->styles_used |= 1U << style;
    svg_path_begin(map->svg, attributes);
    for (size_t index = 0; index < COUNT_OF(outline); index++) {
        const struct vec2 corner =
            vec2_along(vec2_along(point, ahead, outline[index].y), abeam, outline[index].x);
        svg_path_point(map->svg, pixel_of(map, corner), index > 0);
    }
    svg_path_close_ring(map->svg);
    svg_path_end(map->svg);
}

void map_hull(struct map *map, enum map_style style, struct vec2 point, double heading_rad,
              double length_m, double beam_m)
{
    draw_hull(map, style, true, point, heading_rad, (struct vec2){beam_m, length_m});
}

void map_ghost(struct map *map, enum map_style style, struct vec2 point, double heading_rad,
               double length_m, double beam_m)
{
    draw_hull(map, style, false, point, heading_rad, (struct vec2){beam_m, length_m});
}
