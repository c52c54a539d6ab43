/* The numbers here are the ranges from which scenes are drawn. docs/scenes.md lists them. */
#include "evaluator/family/reaches.h"

#include "evaluator/family/rounding.h"
#include "evaluator/family/visitors.h"

#define BEND_PIECES 4
#define MARK_SPACING_M 250.0
#define MOLE_THICKNESS_M 16.0
#define SCHEME_LENGTH_M 12000.0

static json_t *of_kind(const char *kind)
{
    return json_pack("{ss}", "kind", kind);
}

/* Vessels that swing lie to the stream, or to the wind where that is slack. */
static double lying_rad(struct harbour_site *site)
{
    const struct weather *weather = &site->scenario->weather;
    const double facing_rad =
        weather->current_mps > 0.2 ? weather->current_to_rad + M_PI : weather->wind_from_rad;
    return facing_rad - site->turn_rad + site_draw(site, -0.2, 0.2);
}

static void join_fairway(struct harbour_site *site, size_t first)
{
    for (size_t index = first + (site->fairway.count > 0); index < site->spine.count; index++) {
        polyline_add(&site->fairway, site->spine.points[index]);
    }
}

/* A bank of land, or a shoal with marks along its edge. */
static void lay_bank(struct harbour_site *site, const struct polyline *middle, double starboard_m,
                     bool marked)
{
    struct polyline bank = polyline_beside(middle, starboard_m);
    const double length_m = polyline_distance_m(&bank, bank.count - 1);
    const int spans = (int)ceil(length_m / MARK_SPACING_M);
    for (int mark = 0; marked && mark <= spans; mark++) {
        /* Marks are named as a vessel that enters the harbour sees them. */
        site_chart_point(site, polyline_at(&bank, length_m * mark / spans).position,
                         json_pack("{ss sf}", "kind",
                                   starboard_m < 0 ? "starboard_mark" : "port_mark", "radius_m",
                                   1.0));
    }
    const double outer_m = copysign(2 * SITE_SIDE_M, starboard_m);
    polyline_add(&bank, (struct vec2){outer_m, polyline_end(&bank).y});
    polyline_add(&bank, (struct vec2){outer_m, bank.points[0].y});
    site_chart_area(site, &bank, marked ? json_pack("{sf}", "depth_m", 0.0) : of_kind("land"));
}

static void lay_moorings(struct harbour_site *site, struct reach *reach)
{
    const double open_m = 90;
    polyline_extend(&site->spine, 0, open_m);
    polyline_extend(&site->spine, site_draw(site, -0.3, 0.3), site_draw(site, 140, 220));
    polyline_extend(&site->spine, site_draw(site, -0.3, 0.3), site_draw(site, 140, 220));
    polyline_extend(&site->spine, 0, open_m);
    reach->gap_m = site_draw(site, 36, 70);
    const double spacing_m = site_draw(site, 30, 45);
    const int rows = 2 + (int)random_index(site->random, 3);
    const double first_m = polyline_distance_m(&site->spine, reach->first + 1);
    const double last_m = polyline_distance_m(&site->spine, reach->first + 3);
    if (site->alone && site_chance(site, 0.7)) { /* a creek, with no way round the moorings */
        const struct polyline middle =
            polyline_part(&site->spine, reach->first + 1, reach->first + 3);
        const double out_m = reach->gap_m / 2 + rows * spacing_m + 10;
        lay_bank(site, &middle, -out_m, false);
        lay_bank(site, &middle, out_m, false);
    }
    for (int rank = 0; first_m + rank * spacing_m < last_m; rank++) {
        for (int row = -rows; row < rows; row++) {
            const struct polyline_place place =
                polyline_at(&site->spine, first_m + rank * spacing_m + site_draw(site, -4, 4));
            const double out_m = reach->gap_m / 2 + 7 + (fabs(row + 0.5) - 0.5) * spacing_m;
            const struct traffic_plan buoy = {.length_m = 1, .beam_m = 1, .kind = TRAFFIC_MARK};
            const double luck = site_draw(site, 0, 1);
            if (luck < 0.8) {
                const struct traffic_plan plan = luck < 0.7 ? visitors_small_craft(site) : buoy;
                site_moor(site, plan,
                          vec2_along(place.position, place.starboard, copysign(out_m, row)),
                          lying_rad(site));
            }
        }
    }
}

static void populate_moorings(struct harbour_site *site, const struct reach *reach)
{
    visitors_send(site, reach, visitor_leaving_berth, 1, 2);
    visitors_send(site, reach, visitor_lane_craft, 0, 2);
}

static void lay_pier(struct harbour_site *site, struct vec2 middle)
{
    const struct polyline pier = site_rectangle(middle, 0, 170, 30);
    site_chart_area(site, &pier, of_kind("land"));
    const struct traffic_plan ship = {
        .name = "Alongside",
        .length_m = site_draw(site, 50, 150),
        .status = TRAFFIC_STATUS_MOORED,
    };
    const double off_m = site->side * (16 + scenario_beam_m(&ship) / 2);
    site_moor(site, ship, vec2_add(middle, (struct vec2){off_m, 0}), 0);
}

static void lay_entrance(struct harbour_site *site, struct reach *reach)
{
    polyline_extend(&site->spine, 0, 200);
    polyline_extend(&site->spine, 0, 250);
    reach->middle = polyline_end(&site->spine);
    polyline_extend(&site->spine, 0, 350);
    join_fairway(site, reach->first + 1);
    for (int side = -1; side <= 1; side += 2) {
        const struct vec2 head = vec2_add(
            reach->middle, (struct vec2){side * site->half_width_m, site_draw(site, -25, 25)});
        const struct polyline mole =
            site_rectangle(vec2_add(head, (struct vec2){side * SITE_SIDE_M, 0}), M_PI / 2,
                           2 * SITE_SIDE_M, MOLE_THICKNESS_M);
        site_chart_area(site, &mole, of_kind("land"));
    }
    const double out_m = site->half_width_m + site_draw(site, 90, 200);
    lay_pier(site, vec2_add(reach->middle, (struct vec2){-site->side * out_m, -320}));
}

static void populate_entrance(struct harbour_site *site, const struct reach *reach)
{
    visitors_send(site, reach, visitor_round_corner, 1, 2);
    visitors_send(site, reach, visitor_ferry, 0, 2);
    visitors_send(site, reach, visitor_fairway_craft, 0, 2);
}

/* Wide enough for the longest ferry that the channel takes. */
static void lay_bend(struct harbour_site *site, double from_rad, double to_rad)
{
    const double radius_m = site_draw(site, 120, 250) + 2.5 * site->half_width_m;
    const double piece_rad = (to_rad - from_rad) / BEND_PIECES;
    for (int piece = 1; piece < BEND_PIECES; piece++) {
        polyline_extend(&site->spine, from_rad + piece * piece_rad, radius_m * fabs(piece_rad));
    }
    polyline_extend(&site->spine, to_rad, site_draw(site, 200, 400));
}

static void lay_channel(struct harbour_site *site, struct reach *reach)
{
    const double first_rad = site_either_sign(site) * site_draw(site, 0.35, 0.9);
    const double second_rad = site_chance(site, 0.4) ? -copysign(0.4, first_rad) : 0;
    polyline_extend(&site->spine, 0, site_draw(site, 200, 350));
    lay_bend(site, 0, first_rad);
    lay_bend(site, first_rad, second_rad);
    if (second_rad != 0) {
        lay_bend(site, second_rad, 0);
    }
    join_fairway(site, reach->first);
    struct polyline middle = polyline_part(&site->spine, reach->first, site->spine.count - 1);
    const bool marked = site_chance(site, 0.6);
    lay_bank(site, &middle, -site->half_width_m, marked);
    lay_bank(site, &middle, site->half_width_m, marked);
    if (marked) {
        struct polyline outline = polyline_beside(&middle, site->half_width_m);
        const struct polyline port = polyline_beside(&middle, -site->half_width_m);
        for (size_t index = port.count; index-- > 0;) {
            polyline_add(&outline, port.points[index]);
        }
        site_chart_area(site, &outline, of_kind("fairway"));
    }
}

static void populate_channel(struct harbour_site *site, const struct reach *reach)
{
    visitors_send(site, reach, visitor_ferry, 2, 4);
    visitors_send(site, reach, visitor_fairway_craft, 0, 3);
}

static void lay_blocked_channel(struct harbour_site *site, struct reach *reach)
{
    lay_channel(site, reach);
    const struct polyline_place place =
        polyline_at(&site->spine, polyline_distance_m(&site->spine, site->spine.count - 1) *
                                      site_draw(site, 0.4, 0.6));
    const struct traffic_plan wreck = {
        .name = "Aground",
        .length_m = 2 * site->half_width_m + 10,
        .kind = TRAFFIC_HAMPERED,
        .status = TRAFFIC_STATUS_AGROUND,
    };
    site_moor(site, wreck, place.position, vec2_bearing_rad(place.starboard));
}

static void populate_nothing(struct harbour_site *site, const struct reach *reach)
{
    (void)site;
    (void)reach;
}

static bool has_swinging_room(const struct harbour_site *site, struct vec2 position,
                              double length_m)
{
    const struct scenario *scenario = site->scenario;
    for (size_t index = 0; index < scenario->traffic_count; index++) {
        const struct traffic_plan *other = &scenario->traffic[index];
        if (vec2_distance(other->position, site_place(site, position)) <
            (other->length_m + length_m) / 2 + 60) {
            return false;
        }
    }
    return true;
}

static void lay_anchorage(struct harbour_site *site, struct reach *reach)
{
    (void)reach;
    const struct vec2 start = polyline_end(&site->spine);
    polyline_extend(&site->spine, 0, 1200);
    const int count = 8 + (int)random_index(site->random, 20);
    for (int index = 0; index < count; index++) {
        const double east_m = site_draw(site, -350, 350);
        const struct vec2 position =
            vec2_add(start, (struct vec2){east_m, site_draw(site, 280, 920)});
        struct traffic_plan plan = visitors_small_craft(site);
        if (site_chance(site, 0.5)) {
            plan = (struct traffic_plan){.length_m = site_draw(site, 30, 200),
                                         .status = TRAFFIC_STATUS_AT_ANCHOR};
            plan.transponder = site_chance(site, 0.15) ? TRANSPONDER_NONE : TRANSPONDER_BY_LENGTH;
        }
        if (has_swinging_room(site, position, plan.length_m)) {
            site_moor(site, plan, position, lying_rad(site));
        }
    }
}

static void populate_anchorage(struct harbour_site *site, const struct reach *reach)
{
    visitors_send(site, reach, visitor_weighing, 0, 1);
    visitors_send(site, reach, visitor_crossing_craft, 1, 3);
}

static void draw_scheme(struct harbour_site *site, struct reach *reach)
{
    reach->width_m = site_draw(site, 450, 800);
    reach->gap_m = site_draw(site, 100, 300);
}

static void chart_scheme(struct harbour_site *site, const struct reach *reach)
{
    const struct polyline zone =
        site_rectangle(reach->middle, reach->bearing_rad, SCHEME_LENGTH_M, reach->gap_m);
    site_chart_area(site, &zone, of_kind("separation_zone"));
    for (int turn = 0; turn < 2; turn++) {
        const double flow_rad = reach->bearing_rad + turn * M_PI;
        const struct vec2 out =
            vec2_polar(flow_rad + M_PI / 2, (reach->gap_m + reach->width_m) / 2);
        const struct polyline lane =
            site_rectangle(vec2_add(reach->middle, out), flow_rad, SCHEME_LENGTH_M, reach->width_m);
        const double flow_deg = hundredths(angle_compass_deg(flow_rad + site->turn_rad));
        site_chart_area(site, &lane,
                        json_pack("{ss sf}", "kind", "traffic_lane", "direction_deg", flow_deg));
    }
}

/* The straight way over is not square to the lanes. */
static void lay_across_scheme(struct harbour_site *site, struct reach *reach)
{
    draw_scheme(site, reach);
    const double skew_rad = site_draw(site, -0.45, 0.45);
    const double half_m = (reach->width_m + reach->gap_m / 2) / cos(skew_rad) + 450;
    reach->bearing_rad = skew_rad + site_either_sign(site) * M_PI / 2;
    reach->middle = vec2_add(polyline_end(&site->spine), (struct vec2){0, half_m});
    polyline_extend(&site->spine, 0, 2 * half_m);
    chart_scheme(site, reach);
}

/* The boat starts and ends in the lane that goes its way. */
static void lay_along_scheme(struct harbour_site *site, struct reach *reach)
{
    draw_scheme(site, reach);
    const double length_m = 2000;
    const double out_m = reach->gap_m / 2 + reach->width_m * site_draw(site, 0.3, 0.8);
    reach->bearing_rad = site->inbound ? M_PI : 0;
    reach->middle = vec2_add(polyline_end(&site->spine),
                             (struct vec2){site->inbound ? out_m : -out_m, length_m / 2});
    polyline_extend(&site->spine, 0, length_m);
    chart_scheme(site, reach);
}

static void populate_scheme(struct harbour_site *site, const struct reach *reach)
{
    visitors_send(site, reach, visitor_scheme_ship, 3, 6);
    visitors_send(site, reach, visitor_crossing_craft, 0, 2);
}

const struct reach_kind reach_moorings = {lay_moorings, populate_moorings};
const struct reach_kind reach_entrance = {lay_entrance, populate_entrance};
const struct reach_kind reach_channel = {lay_channel, populate_channel};
const struct reach_kind reach_blocked_channel = {lay_blocked_channel, populate_nothing};
const struct reach_kind reach_anchorage = {lay_anchorage, populate_anchorage};
const struct reach_kind reach_across_scheme = {lay_across_scheme, populate_scheme};
const struct reach_kind reach_along_scheme = {lay_along_scheme, populate_scheme};
