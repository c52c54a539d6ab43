/* The numbers here are the ranges from which scenes are drawn. docs/scenes.md lists them. */
#include "evaluator/family/visitors.h"

#include <string.h>

#include "common/text.h"

#define ATTEMPTS 6
#define EDGE_ROOM_M 7.0 /* between a vessel's side and the edge of the fairway */

/* Where and when a visitor would meet the boat. */
struct rendezvous {
    double distance_m; /* along the spine */
    struct polyline_place place;
    double time_s;
};

static struct rendezvous draw_rendezvous(struct harbour_site *site, const struct reach *reach)
{
    const double first_m = polyline_distance_m(&site->spine, reach->first);
    const double last_m = polyline_distance_m(&site->spine, reach->last);
    const double distance_m = first_m + (last_m - first_m) * site_draw(site, 0.15, 0.9);
    return (struct rendezvous){distance_m, polyline_at(&site->spine, distance_m),
                               site_boat_time_s(site, distance_m) + site_draw(site, -15, 25)};
}

static struct traffic_plan vessel(struct harbour_site *site, const char *name, double least_m,
                                  double most_m)
{
    struct traffic_plan plan = {.length_m = site_draw(site, least_m, most_m)};
    text_format(plan.name, sizeof plan.name, "%s %zu", name, site->scenario->traffic_count + 1);
    if (plan.length_m < 20) {
        plan.transponder = site_chance(site, 0.3) ? TRANSPONDER_CLASS_B : TRANSPONDER_NONE;
    } else if (site_chance(site, 0.1)) {
        plan.transponder = TRANSPONDER_NONE;
    }
    return plan;
}

struct traffic_plan visitors_small_craft(struct harbour_site *site)
{
    return vessel(site, "Boat", 6, 14);
}

static struct traffic_plan craft_under_way(struct harbour_site *site)
{
    static const struct {
        const char *name;
        enum traffic_kind kind;
        double least_m, most_m, least_mps, most_mps;
    } crafts[] = {
        {"Launch", TRAFFIC_POWER, 6, 14, 2, 6},
        {"Yacht", TRAFFIC_SAILING, 7, 15, 1.5, 3.5},
        {"Fisher", TRAFFIC_FISHING, 9, 24, 0.8, 2},
    };
    const size_t pick = random_index(site->random, COUNT_OF(crafts));
    struct traffic_plan plan =
        vessel(site, crafts[pick].name, crafts[pick].least_m, crafts[pick].most_m);
    plan.kind = crafts[pick].kind;
    plan.speed_mps = site_draw(site, crafts[pick].least_mps, crafts[pick].most_mps);
    plan.keeps_rules = site_chance(site, 0.4);
    return plan;
}

void visitors_send(struct harbour_site *site, const struct reach *reach, visitor *send, int least,
                   int most)
{
    const int count = least + (int)random_index(site->random, (size_t)(most - least) + 1);
    for (int sent = 0, tried = 0; sent < count && tried < ATTEMPTS * count; tried++) {
        sent += send(site, reach);
    }
}

static struct polyline directed(const struct polyline *line, bool backwards)
{
    return backwards ? polyline_part(line, line->count - 1, 0) : *line;
}

/* `share` is how far out it keeps, from the middle at 0 to the edge at 1. */
static struct polyline on_own_side(const struct harbour_site *site, const struct polyline *line,
                                   const struct traffic_plan *plan, double share)
{
    const double room_m = site->half_width_m - scenario_beam_m(plan) / 2 - EDGE_ROOM_M;
    return polyline_beside(line, share * room_m);
}

static bool send_along_fairway(struct harbour_site *site, const struct reach *reach,
                               const struct traffic_plan *plan, double share)
{
    const struct polyline middle = directed(&site->fairway, site_chance(site, 0.5));
    const struct polyline path = on_own_side(site, &middle, plan, share);
    const struct rendezvous meeting = draw_rendezvous(site, reach);
    return site_send(site, *plan, &path, meeting.place.position, meeting.time_s);
}

bool visitor_ferry(struct harbour_site *site, const struct reach *reach)
{
    const bool fast = site->half_width_m >= 45 && site_chance(site, 0.3);
    const double longest_m = fast ? 45 : lesser(10 + 1.2 * site->half_width_m, 120);
    struct traffic_plan plan = vessel(site, fast ? "Fast ferry" : "Ferry", 22, longest_m);
    plan.speed_mps = fast ? site_draw(site, 9, 13) : site_draw(site, 2.5, 7);
    plan.keeps_rules = site_chance(site, 0.25);
    return send_along_fairway(site, reach, &plan, site_draw(site, 0.15, 0.55));
}

bool visitor_fairway_craft(struct harbour_site *site, const struct reach *reach)
{
    const struct traffic_plan plan = craft_under_way(site);
    return send_along_fairway(site, reach, &plan, site_draw(site, 0.5, 1));
}

bool visitor_round_corner(struct harbour_site *site, const struct reach *reach)
{
    const double far_side = site->inbound ? -1 : 1;
    const struct vec2 corner = {reach->middle.x,
                                reach->middle.y + far_side * site_draw(site, 90, 130)};
    struct polyline middle = {0};
    polyline_add(&middle, vec2_add(corner, (struct vec2){site_either_sign(site) * SITE_FAR_M, 0}));
    polyline_add(&middle, corner);
    const struct polyline onward = directed(&site->fairway, !site->inbound);
    for (size_t index = 0; index < onward.count; index++) {
        if (far_side * (onward.points[index].y - reach->middle.y) < 0) {
            polyline_add(&middle, onward.points[index]);
        }
    }
    struct traffic_plan plan = vessel(site, "Workboat", 8, 28);
    plan.speed_mps = site_draw(site, 2, 4);
    plan.transponder = site_chance(site, 0.7) ? TRANSPONDER_NONE : plan.transponder;
    const struct polyline path = on_own_side(site, &middle, &plan, site_draw(site, 0.1, 0.6));
    const double time_s = site_boat_time_s(site, polyline_nearest_m(&site->spine, reach->middle));
    return site_send(site, plan, &path, reach->middle, time_s + site_draw(site, -20, 40));
}

/* The reach's own part of the spine, which then leads away to one side, clear of the next reach. */
static struct polyline lane_of(struct harbour_site *site, const struct reach *reach, bool backwards)
{
    struct polyline lane = backwards ? polyline_part(&site->spine, reach->last, reach->first)
                                     : polyline_part(&site->spine, reach->first, reach->last);
    polyline_extend(&lane, site_either_sign(site) * M_PI / 2, SITE_FAR_M);
    return polyline_beside(&lane, site_draw(site, 0.1, 0.3) * reach->gap_m);
}

bool visitor_lane_craft(struct harbour_site *site, const struct reach *reach)
{
    struct traffic_plan plan = visitors_small_craft(site);
    plan.speed_mps = site_draw(site, 1.2, 3);
    const struct polyline path = lane_of(site, reach, site_chance(site, 0.5));
    const struct rendezvous meeting = draw_rendezvous(site, reach);
    return site_send(site, plan, &path, meeting.place.position, meeting.time_s);
}

bool visitor_leaving_berth(struct harbour_site *site, const struct reach *reach)
{
    const struct polyline lane = lane_of(site, reach, site_chance(site, 0.5));
    const struct rendezvous meeting = draw_rendezvous(site, reach);
    const double joins_m = polyline_nearest_m(&lane, meeting.place.position);
    const struct polyline_place joins = polyline_at(&lane, joins_m);
    const struct polyline_place abreast = polyline_at(
        &site->spine, polyline_nearest_m(&site->spine, polyline_at(&lane, joins_m - 45).position));
    struct polyline path = {0};
    polyline_add(&path, vec2_along(abreast.position, abreast.starboard,
                                   site_either_sign(site) * (reach->gap_m / 2 + 7)));
    polyline_add(&path, joins.position);
    for (size_t index = joins.leg; index < lane.count; index++) {
        polyline_add(&path, lane.points[index]);
    }
    struct traffic_plan plan = visitors_small_craft(site);
    plan.speed_mps = site_draw(site, 1.2, 2.5);
    return site_send(site, plan, &path, joins.position, meeting.time_s);
}

bool visitor_weighing(struct harbour_site *site, const struct reach *reach)
{
    const struct rendezvous meeting = draw_rendezvous(site, reach);
    struct traffic_plan plan = vessel(site, "Coaster", 25, 90);
    plan.speed_mps = site_draw(site, 2, 4);
    plan.status = site_chance(site, 0.5) ? TRAFFIC_STATUS_AT_ANCHOR : TRAFFIC_STATUS_BY_KIND;
    const double course_rad = site_either_sign(site) * site_draw(site, M_PI / 4, 3 * M_PI / 4);
    struct polyline path = {0};
    polyline_add(&path, vec2_sub(meeting.place.position,
                                 vec2_polar(course_rad, plan.length_m + site_draw(site, 50, 150))));
    polyline_extend(&path, course_rad, SITE_FAR_M);
    return site_send(site, plan, &path, meeting.place.position, meeting.time_s);
}

bool visitor_crossing_craft(struct harbour_site *site, const struct reach *reach)
{
    enum {
        LEGS = 7
    };
    const struct traffic_plan plan = craft_under_way(site);
    const bool beats = plan.kind == TRAFFIC_SAILING;
    const double upwind_rad = site->scenario->weather.wind_from_rad - site->turn_rad;
    double course_rad = site_draw(site, -M_PI, M_PI);
    double tack_rad = site_either_sign(site) * M_PI / 4;
    struct polyline path = {.count = 1};
    for (int leg = 0; leg < LEGS; leg++) {
        tack_rad = -tack_rad;
        course_rad += plan.kind == TRAFFIC_FISHING ? site_draw(site, -0.8, 0.8) : 0;
        polyline_extend(&path, beats ? upwind_rad + tack_rad : course_rad,
                        site_draw(site, 150, 400));
    }
    const struct rendezvous meeting = draw_rendezvous(site, reach);
    const double meets_m = polyline_distance_m(&path, LEGS) * site_draw(site, 0.5, 0.8);
    const struct vec2 shift =
        vec2_sub(meeting.place.position, polyline_at(&path, meets_m).position);
    for (size_t index = 0; index < path.count; index++) {
        path.points[index] = vec2_add(path.points[index], shift);
    }
    return site_send(site, plan, &path, meeting.place.position, meeting.time_s);
}

bool visitor_scheme_ship(struct harbour_site *site, const struct reach *reach)
{
    struct traffic_plan plan = vessel(site, "Ship", 70, 300);
    plan.speed_mps = site_draw(site, 5, 10);
    plan.keeps_rules = site_chance(site, 0.25);
    const double course_rad = reach->bearing_rad + (site_chance(site, 0.6) ? 0 : M_PI);
    const struct vec2 ahead = vec2_polar(course_rad, 1);
    const struct vec2 abreast =
        vec2_along(reach->middle, vec2_starboard(ahead),
                   reach->gap_m / 2 + reach->width_m * site_draw(site, 0.2, 0.8));
    struct polyline path = {0};
    polyline_add(&path, vec2_along(abreast, ahead, -3 * SITE_FAR_M));
    polyline_add(&path, vec2_along(abreast, ahead, SITE_FAR_M));
    struct rendezvous meeting = draw_rendezvous(site, reach);
    if (fabs(ahead.x) > 0.5) { /* it crosses the spine */
        meeting.place.position =
            vec2_along(abreast, ahead, (reach->middle.x - abreast.x) / ahead.x);
        meeting.time_s =
            site_boat_time_s(site, polyline_nearest_m(&site->spine, meeting.place.position)) +
            site_draw(site, -90, 90);
    }
    return site_send(site, plan, &path, meeting.place.position, meeting.time_s);
}
