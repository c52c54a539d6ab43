/* The path is chosen again among its own corners and some places on lines across the scheme: the
 * middle of each lane, and the rims, just outside. A leg costs its length and its breaches. */
#include "planner/route/scheme.h"

#include "common/memory.h"
#include "common/sort.h"

#define NEAR_M 10000.0 /* from the path's box: the far lane of the widest schemes */
#define STANDOFF_M 100.0
#define FOLLOWING_RAD (15 * DEGREE_RAD) /* the "small angle" at which a lane is joined and left */
#define BREACH_PER_RAD 12.0 /* metres of detour that are worth a metre sailed a radian wrong */
#define RIM_COST 1.0        /* for each metre along the outside, so that the lane is preferred */
#define CORNER_COST_M 20.0
#define MOST_PLACES 600 /* besides the path's corners; it bounds the time */

struct scheme_area {
    struct chart_shape shape;
    struct vec2 flow; /* unit; a zone has that of the nearest lane */
};

static size_t vertex_count(const struct chart_shape *shape)
{
    size_t count = 0;
    for (size_t ring = 0; ring < shape->ring_count; ring++) {
        count += shape->ring_sizes[ring];
    }
    return count;
}

static struct chart_box box_of(const struct vec2 *points, size_t count, double reach_m)
{
    struct chart_box box = CHART_BOX_EMPTY;
    for (size_t i = 0; i < count; i++) {
        box = chart_box_union(box, chart_box_around(points[i], reach_m));
    }
    return box;
}

static bool is_lane(const struct scheme_area *area)
{
    return area->shape.kind == CHART_TRAFFIC_LANE;
}

/* Zero if there is no lane. */
static struct vec2 flow_beside(const struct scheme *scheme, const struct chart_shape *zone)
{
    const struct chart_box box = box_of(zone->vertices, zone->ring_sizes[0], 0);
    const struct vec2 middle = vec2_scale(vec2_add(box.low, box.high), 0.5);
    struct vec2 flow = {0};
    double nearest_m = INFINITY;
    for (const struct scheme_area *area = scheme->areas; area < &scheme->areas[scheme->count];
         area++) {
        const double distance_m = chart_shape_distance_m(&area->shape, middle);
        if (is_lane(area) && distance_m < nearest_m) {
            nearest_m = distance_m;
            flow = area->flow;
        }
    }
    return flow;
}

/* A separation line needs no cost of its own, since there is a lane on each side of it. */
struct scheme scheme_around(const struct route_problem *problem, const struct path *path)
{
    const struct chart *chart = problem->waters.chart;
    const struct chart_box near = box_of(path->points, path->count, NEAR_M);
    struct scheme scheme = {.standoff_m =
                                STANDOFF_M + 2 * problem->params->vessel_turning_radius_m};
    size_t capacity = 0;
    for (size_t i = 0; i < chart_shape_count(chart); i++) {
        const struct chart_shape shape = chart_shape(chart, i);
        if ((shape.kind == CHART_TRAFFIC_LANE || shape.kind == CHART_SEPARATION_ZONE) &&
            shape.form == CHART_AREA &&
            chart_boxes_meet(near, box_of(shape.vertices, shape.ring_sizes[0], 0))) {
            scheme.areas =
                memory_grow(scheme.areas, &capacity, scheme.count + 1, sizeof *scheme.areas);
            scheme.areas[scheme.count++] = (struct scheme_area){shape, vec2_polar(shape.value, 1)};
        }
    }
    for (size_t i = 0; i < scheme.count; i++) {
        if (!is_lane(&scheme.areas[i])) {
            scheme.areas[i].flow = flow_beside(&scheme, &scheme.areas[i].shape);
        }
    }
    return scheme;
}

bool scheme_holds(const struct scheme *scheme, struct vec2 point)
{
    for (size_t i = 0; i < scheme->count; i++) {
        /* A rim is at the standoff, give or take the rounding. */
        if (chart_shape_distance_m(&scheme->areas[i].shape, point) < scheme->standoff_m + 1) {
            return true;
        }
    }
    return false;
}

struct scheme_place {
    struct vec2 point;
    struct vec2 rim; /* the direction of the scheme's edge, for a place on a rim; otherwise zero */
    double cost_m;   /* of the cheapest way here so far */
    size_t previous;
    bool settled;
};

struct scheme_detour {
    const struct scheme *scheme;
    const struct route_problem *problem;
    struct scheme_place *places; /* the path's corners come first */
    size_t corner_count;
    size_t count;
    double *crossings; /* from cross_area */
    size_t capacity;
};

/* Where an endless line enters and leaves an area, in order, as distances along a unit direction.
 * Returns how many there are, which is even. */
static size_t cross_area(struct scheme_detour *detour, const struct chart_shape *area,
                         struct vec2 origin, struct vec2 direction)
{
    detour->crossings = memory_grow(detour->crossings, &detour->capacity, vertex_count(area),
                                    sizeof *detour->crossings);
    size_t count = 0;
    const struct vec2 *ring = area->vertices;
    for (size_t r = 0; r < area->ring_count; ring += area->ring_sizes[r++]) {
        struct edge seen = {0};
        for (size_t i = 0; i <= area->ring_sizes[r]; i++) {
            const struct vec2 offset = vec2_sub(ring[i < area->ring_sizes[r] ? i : 0], origin);
            seen = (struct edge){
                seen.b, {vec2_dot(direction, offset), vec2_cross(direction, offset)}, 0};
            const double at_m = edge_crossing_x(&seen, 0);
            if (i > 0 && !isnan(at_m)) {
                detour->crossings[count++] = at_m;
            }
        }
    }
    sort_ascending(detour->crossings, count);
    return count;
}

/* How far a direction is from any that the rule allows in the area. */
static double wrong_rad(const struct scheme_area *area, struct vec2 direction)
{
    if (vec2_length(area->flow) == 0) {
        return 0;
    }
    const double off_rad = fabs(vec2_angle_rad(area->flow, direction));
    const double unsquare_rad = fabs(off_rad - M_PI_2);
    return is_lane(area) ? clamp(off_rad - FOLLOWING_RAD, 0, unsquare_rad) : unsquare_rad;
}

struct breach {
    double cost_m;
    double first_m; /* along the leg, where it begins and ends */
    double last_m;
};

static struct breach breach_of(struct scheme_detour *detour, struct vec2 from, struct vec2 to)
{
    struct breach breach = {.first_m = INFINITY};
    const double length_m = vec2_distance(from, to);
    const struct vec2 direction = vec2_unit(vec2_sub(to, from));
    for (size_t a = 0; length_m > 0 && a < detour->scheme->count; a++) {
        const struct scheme_area *area = &detour->scheme->areas[a];
        const size_t count = cross_area(detour, &area->shape, from, direction);
        for (size_t i = 0; i < count; i += 2) {
            const double in_m = greater(detour->crossings[i], 0);
            const double out_m = lesser(detour->crossings[i + 1], length_m);
            if (in_m < out_m) {
                breach.cost_m += (out_m - in_m) * BREACH_PER_RAD * wrong_rad(area, direction);
                breach.first_m = lesser(in_m, breach.first_m);
                breach.last_m = greater(out_m, breach.last_m);
            }
        }
    }
    return breach;
}

static void add_place(struct scheme_detour *detour, struct vec2 point, struct vec2 rim)
{
    for (size_t i = 0; i < detour->count; i++) {
        if (vec2_distance(detour->places[i].point, point) < 1) {
            return;
        }
    }
    if (detour->count < detour->corner_count + MOST_PLACES &&
        route_problem_has_margin(detour->problem, point)) {
        detour->places[detour->count++] = (struct scheme_place){point, rim, .cost_m = INFINITY};
    }
}

/* How far from a point in the scheme its rim is, along a unit direction. */
static double rim_m(struct scheme_detour *detour, struct vec2 point, struct vec2 direction)
{
    const double standoff_m = detour->scheme->standoff_m;
    double edge_m = 0;
    for (bool grown = true; grown;) {
        grown = false;
        for (size_t a = 0; a < detour->scheme->count; a++) {
            const size_t count =
                cross_area(detour, &detour->scheme->areas[a].shape, point, direction);
            for (size_t i = 0; i < count; i += 2) {
                if (detour->crossings[i] < edge_m + 2 * standoff_m &&
                    detour->crossings[i + 1] > edge_m) {
                    edge_m = detour->crossings[i + 1];
                    grown = true;
                }
            }
        }
    }
    return edge_m + standoff_m;
}

/* The places on the line that goes square across a lane through a point, moved along the flow. */
static void add_section(struct scheme_detour *detour, const struct scheme_area *lane,
                        struct vec2 point, double moved_m)
{
    const struct vec2 across = vec2_starboard(lane->flow);
    if (cross_area(detour, &lane->shape, point, across) == 0) {
        return;
    }
    const struct vec2 middle =
        vec2_along(point, across, (detour->crossings[0] + detour->crossings[1]) / 2);
    const struct vec2 moved = vec2_along(middle, lane->flow, moved_m);
    add_place(detour, moved, (struct vec2){0});
    for (int side = -1; side <= 1; side += 2) {
        const struct vec2 outward = vec2_scale(across, side);
        add_place(detour, vec2_along(moved, outward, rim_m(detour, middle, outward)), lane->flow);
    }
}

static void add_sections_through(struct scheme_detour *detour, struct vec2 point)
{
    for (size_t a = 0; a < detour->scheme->count; a++) {
        if (is_lane(&detour->scheme->areas[a])) {
            add_section(detour, &detour->scheme->areas[a], point, 0);
        }
    }
}

/* Each end has a section just within it, which joins the next part of a lane that bends, and one
 * beyond it. */
static void add_lane_ends(struct scheme_detour *detour, const struct scheme_area *lane)
{
    const struct vec2 *vertices = lane->shape.vertices;
    double first_m = INFINITY;
    double last_m = -INFINITY;
    for (size_t i = 0; i < lane->shape.ring_sizes[0]; i++) {
        const double along_m = vec2_dot(vec2_sub(vertices[i], vertices[0]), lane->flow);
        first_m = lesser(along_m, first_m);
        last_m = greater(along_m, last_m);
    }
    /* An end is often cut on a slant, where the lane has not its whole width. */
    const double within_m = (last_m - first_m) / 8;
    const double beyond_m = within_m + detour->scheme->standoff_m;
    const struct vec2 entry = vec2_along(vertices[0], lane->flow, first_m + within_m);
    const struct vec2 exit = vec2_along(vertices[0], lane->flow, last_m - within_m);
    add_section(detour, lane, entry, 0);
    add_section(detour, lane, entry, -beyond_m);
    add_section(detour, lane, exit, 0);
    add_section(detour, lane, exit, beyond_m);
}

/* Returns the cost of the path's breaches. */
static double add_sections_at_breaches(struct scheme_detour *detour, const struct path *path)
{
    double cost_m = 0;
    for (size_t i = 1; i < path->count; i++) {
        const struct vec2 from = path->points[i - 1];
        const struct vec2 direction = vec2_unit(vec2_sub(path->points[i], from));
        const struct breach breach = breach_of(detour, from, path->points[i]);
        cost_m += breach.cost_m;
        for (int half = 0; breach.cost_m > 0 && half <= 2; half++) {
            const double at_m = breach.first_m + (breach.last_m - breach.first_m) * half / 2;
            add_sections_through(detour, vec2_along(from, direction, at_m));
        }
    }
    return cost_m;
}

static void try_leg(struct scheme_detour *detour, size_t start, size_t end)
{
    const struct scheme_place *from = &detour->places[start];
    struct scheme_place *to = &detour->places[end];
    const struct vec2 leg = vec2_sub(to->point, from->point);
    double cost_m = from->cost_m + vec2_length(leg) + CORNER_COST_M +
                    RIM_COST * fabs(vec2_dot(leg, from->rim)) * vec2_length(to->rim);
    if (cost_m >= to->cost_m) {
        return;
    }
    cost_m += breach_of(detour, from->point, to->point).cost_m;
    const bool of_path = end == start + 1 && end < detour->corner_count;
    if (cost_m < to->cost_m &&
        (of_path || route_problem_is_clear(detour->problem, from->point, to->point))) {
        to->cost_m = cost_m;
        to->previous = start;
    }
}

/* A*. It comes to the goal, since the path's own legs do. */
static void search(struct scheme_detour *detour)
{
    struct scheme_place *places = detour->places;
    const size_t goal = detour->corner_count - 1;
    places[0].cost_m = 0;
    for (size_t best = 0; best != goal;) {
        const size_t from = best;
        places[from].settled = true;
        best = goal;
        double best_m = INFINITY;
        for (size_t i = 0; i < detour->count; i++) {
            if (places[i].settled) {
                continue;
            }
            try_leg(detour, from, i);
            const double whole_m =
                places[i].cost_m + vec2_distance(places[i].point, places[goal].point);
            if (whole_m < best_m) {
                best_m = whole_m;
                best = i;
            }
        }
    }
}

bool scheme_keep(const struct scheme *scheme, const struct route_problem *problem,
                 struct path *path)
{
    if (scheme->count == 0) {
        return false;
    }
    struct scheme_detour detour = {scheme, problem,
                                   memory_new(path->count + MOST_PLACES, sizeof *detour.places),
                                   .corner_count = path->count, .count = path->count};
    for (size_t i = 0; i < path->count; i++) {
        detour.places[i] = (struct scheme_place){.point = path->points[i], .cost_m = INFINITY};
    }
    const bool broken = add_sections_at_breaches(&detour, path) > CORNER_COST_M;
    if (broken) {
        add_sections_through(&detour, path->points[0]);
        add_sections_through(&detour, path->points[path->count - 1]);
        for (size_t a = 0; a < scheme->count; a++) {
            if (is_lane(&scheme->areas[a])) {
                add_lane_ends(&detour, &scheme->areas[a]);
            }
        }
        search(&detour);
        path->count = 0;
        for (size_t i = detour.corner_count - 1; i != 0; i = detour.places[i].previous) {
            path_add(path, detour.places[i].point);
        }
        path_add(path, detour.places[0].point);
        path_reverse(path);
    }
    free(detour.places);
    free(detour.crossings);
    return broken;
}
