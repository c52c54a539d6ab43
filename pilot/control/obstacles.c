#include "pilot/control/obstacles.h"

/* In clearances: how much of one a route may lose before it is blocked, how much room an obstacle
 * must give up to be worth a new route, and how far off one can be and still bend a route. */
#define TOLERANCE_CLEARANCES 0.1
#define RECESSION_CLEARANCES 0.3
#define INFLUENCE_CLEARANCES 2.0

#define DOUBT_DEVIATIONS 1.0 /* on top of the clearance, which is the real margin */
#define KNOWN_CLEARANCES 0.5 /* the doubt in a position that a nearer look would hardly lessen */

#define SMALL_BOAT_M 4.0
#define LARGE_SHIP_M 200.0
/* In clearances: the room that a guess at a size leaves to the next thing, so that it closes no
 * way, and to the ends of the leg, so that it covers neither. */
#define PASSAGE_CLEARANCES 4.0
#define END_CLEARANCES 2.0

static struct obstacle_shape shape_of(const struct target *target)
{
    if (vec2_equal(target->ahead, (struct vec2){0}) || target->beam_m <= 0) {
        return (struct obstacle_shape){.centre = target->position,
                                       .radius_m = target->length_m / 2};
    }
    return (struct obstacle_shape){target->position, target->ahead, target->length_m / 2,
                                   target->beam_m / 2, 0};
}

/* The radius of a large ship, or its half of the water between it and the next thing. */
static double sea_room_m(const struct situation *situation, const struct target *target)
{
    const double passage_m = PASSAGE_CLEARANCES * situation->params->safety_clearance_m;
    double gap_m = LARGE_SHIP_M + passage_m;
    for (size_t i = 0; i < situation->target_count; i++) {
        const struct target *other = &situation->targets[i];
        const struct vec2 apart = vec2_sub(other->position, target->position);
        if (other->fixed && other != target &&
            vec2_dot(apart, apart) < square(gap_m + other->length_m)) {
            const struct obstacle_shape hull = shape_of(other);
            gap_m = clamp(obstacle_distance_m(&hull, target->position), 0, gap_m);
        }
    }
    const struct waters lasting = {.chart = situation->waters.chart,
                                   .fences = situation->waters.fences};
    return (waters_clearance_m(&lasting, target->position, gap_m) - passage_m) / 2;
}

static struct obstacle_shape guess_shape(const struct situation *situation,
                                         const struct obstacles_leg *leg,
                                         const struct target *target)
{
    if (target->size_known || target->mmsi != 0) {
        return shape_of(target);
    }
    const double to_end_m = lesser(vec2_distance(leg->origin, target->position),
                                   vec2_distance(leg->destination, target->position)) -
                            END_CLEARANCES * situation->params->safety_clearance_m;
    const double guess_m = lesser(sea_room_m(situation, target), to_end_m);
    return (struct obstacle_shape){.centre = target->position,
                                   .radius_m = greater(guess_m, target->length_m / 2)};
}

static bool is_near(const struct obstacles_leg *leg, const struct obstacle_shape *item,
                    struct vec2 position)
{
    return obstacle_distance_m(item, position) < leg->near_m;
}

static void append(struct obstacle_list *list, struct obstacle_shape shape)
{
    if (list->count < OBSTACLE_LIST_MAX) {
        list->items[list->count++] = shape;
    }
}

void obstacles_gather(const struct situation *situation, const struct obstacles_leg *leg,
                      enum obstacles_view view, struct obstacle_list *list)
{
    const struct vec2 position = situation->own.position;
    list->count = 0;
    for (size_t i = 0; i < situation->target_count; i++) {
        const struct target *target = &situation->targets[i];
        if (!target->fixed) {
            continue;
        }
        struct obstacle_shape shape = guess_shape(situation, leg, target);
        if (view == OBSTACLES_WITH_DOUBT) {
            shape.radius_m += DOUBT_DEVIATIONS * target->position_error_m;
        }
        if (view != OBSTACLES_CERTAIN || is_near(leg, &shape, position)) {
            append(list, shape);
        } else if (target->position_error_m <
                   KNOWN_CLEARANCES * situation->params->safety_clearance_m) {
            const struct obstacle_shape least = {.centre = target->position,
                                                 .radius_m = SMALL_BOAT_M / 2};
            append(list, target->size_known ? shape : least);
        }
    }
    for (size_t i = 0; i < leg->remembered.count; i++) {
        if (!is_near(leg, &leg->remembered.items[i], position)) {
            append(list, leg->remembered.items[i]);
        }
    }
}

void obstacles_forget(struct obstacles_leg *leg, const struct obstacle_list *present,
                      struct vec2 position)
{
    struct obstacle_list *remembered = &leg->remembered;
    for (size_t i = remembered->count; i-- > 0;) {
        const struct obstacle_shape *item = &remembered->items[i];
        if (is_near(leg, item, position) &&
            obstacle_list_clearance_m(present, item->centre, 1) > 0) {
            remembered->items[i] = remembered->items[--remembered->count];
        }
    }
}

void obstacles_remember(struct obstacles_leg *leg, const struct obstacle_list *present,
                        struct vec2 position)
{
    static const struct obstacle_list none;
    obstacles_forget(leg, &none, position);
    for (size_t i = 0; i < present->count; i++) {
        if (is_near(leg, &present->items[i], position)) {
            append(&leg->remembered, present->items[i]);
        }
    }
}

/* To the nearest of them, up to limit_m. */
static double leg_room_m(const struct obstacle_list *list, struct vec2 from, struct vec2 to,
                         double limit_m)
{
    const struct chart_box box = edge_box(&(struct edge){from, to, 0}, 0);
    for (size_t i = 0; i < list->count; i++) {
        const struct obstacle_shape *item = &list->items[i];
        if (chart_box_outside_m(box, item->centre) < obstacle_reach_m(item) + greater(limit_m, 0)) {
            limit_m = lesser(obstacle_leg_distance_m(item, from, to), limit_m);
        }
    }
    return limit_m;
}

bool obstacles_clear_of(const struct obstacle_list *list, struct vec2 from, struct vec2 to,
                        double margin_m)
{
    return leg_room_m(list, from, to, margin_m) >= margin_m;
}

bool obstacles_hinder(const struct obstacle_list *list, struct vec2 from, struct vec2 to,
                      double clearance_m)
{
    return !obstacles_clear_of(list, from, to,
                               obstacle_list_clearance_m(list, from, clearance_m) -
                                   TOLERANCE_CLEARANCES * clearance_m);
}

bool obstacles_block(const struct obstacle_list *hulls, const struct obstacle_list *planned,
                     struct obstacles_stretch stretch, double clearance_m)
{
    const struct route_line *line = stretch.line;
    const double tolerance_m = TOLERANCE_CLEARANCES * clearance_m;
    for (size_t i = 1; i < line->route.point_count && line->along_m[i - 1] <= stretch.to_m; i++) {
        if (line->along_m[i] < stretch.from_m) {
            continue;
        }
        const struct vec2 from = line->along_m[i - 1] < stretch.from_m
                                     ? route_line_point(line, stretch.from_m)
                                     : line->route.points[i - 1];
        const struct vec2 to = line->along_m[i] > stretch.to_m
                                   ? route_line_point(line, stretch.to_m)
                                   : line->route.points[i];
        const double room_m = leg_room_m(hulls, from, to, clearance_m) + tolerance_m;
        if (room_m < clearance_m && room_m < leg_room_m(planned, from, to, clearance_m)) {
            return true;
        }
    }
    return false;
}

/* Whether the points of its rim that lie farthest ahead, astern and abeam are all still near one.
 */
static bool is_still_there(const struct obstacle_list *present, const struct obstacle_shape *item,
                           double near_m)
{
    const struct vec2 ahead = item->half_length_m > 0 ? item->ahead : (struct vec2){0, 1};
    const struct vec2 spokes[] = {
        vec2_scale(ahead, item->half_length_m + item->radius_m),
        vec2_scale(vec2_starboard(ahead), item->half_beam_m + item->radius_m),
    };
    for (int i = 0; i < 4; i++) {
        const struct vec2 rim = vec2_along(item->centre, spokes[i / 2], i % 2 ? 1 : -1);
        if (obstacle_list_clearance_m(present, rim, near_m) >= near_m) {
            return false;
        }
    }
    return true;
}

bool obstacles_have_receded(const struct obstacle_list *present,
                            const struct obstacle_list *earlier, struct obstacles_way way,
                            double clearance_m)
{
    for (size_t i = 0; i < earlier->count; i++) {
        const struct obstacle_shape *item = &earlier->items[i];
        const double influence_m = obstacle_reach_m(item) + INFLUENCE_CLEARANCES * clearance_m;
        const double by_it_m =
            vec2_distance(way.from, item->centre) + vec2_distance(item->centre, way.to);
        if (by_it_m - 2 * influence_m < way.length_m &&
            !is_still_there(present, item, RECESSION_CLEARANCES * clearance_m)) {
            return true;
        }
    }
    return false;
}
