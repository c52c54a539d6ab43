/* Random valid charts, fences, obstacles and requests for every planner. Routes are judged by brute
 * force on the shapes as they were drawn, and refusals by a flood of a raster, so the judge shares
 * no index or search with the planners. COX_FIRST_SCENE and COX_SCENES choose the scenes. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/memory.h"
#include "planner/route/router.h"
#include "tests/planner/chart/scenery.h"
#include "tests/support/testing.h"

#define REQUESTS_PER_SCENE 10
#define MAX_RING 12
#define MAX_FENCES 8
#define MAX_OBSTACLES 40
#define MAX_SHAPES 64
#define RASTER 48
/* A gap is promised to be used if it is 15 cm wider than twice the clearance. */
#define SURE_M 0.075
#define HAIR_M 1e-6

/* An outline to stay on one side of. */
struct limit {
    struct chart_shape shape;
    bool keep_inside;
    uint32_t size;          /* of a fence's or an obstacle's ring */
    struct vec2 corners[4]; /* of an obstacle */
};

struct scene {
    uint64_t seed;
    int request_index;
    struct random random;
    struct chart *chart;
    struct route_request request;
    struct route route;
    struct limit limits[MAX_SHAPES]; /* the chart's, then the fences, then the obstacles */
    size_t chart_limit_count;
    size_t lasting_limit_count;
    size_t limit_count;
};

static const char *const algorithms[] = {"rrt-star", "astar", "dstar", "rrt"};

#define require(scene, condition)                                                         \
    do {                                                                                  \
        if (!(condition)) {                                                               \
            fail_msg("scene %llu, request %d, %s: %s", (unsigned long long)(scene)->seed, \
                     (scene)->request_index, (scene)->request.params.planner_algorithm,   \
                     #condition);                                                         \
        }                                                                                 \
    } while (0)

static bool chance(struct scene *scene, double share)
{
    return random_uniform(&scene->random, 0, 1) < share;
}

/* Each order of magnitude is as likely as another. */
static double any_size(struct scene *scene, double least, double most)
{
    return exp(random_uniform(&scene->random, log(least), log(most)));
}

/* Now and then on a lattice, so that edges and corners coincide. */
static struct vec2 any_point(struct scene *scene)
{
    const struct vec2 point = scenery_random_point(&scene->random);
    return chance(scene, 0.2)
               ? (struct vec2){100 * round(point.x / 100), 100 * round(point.y / 100)}
               : point;
}

/* A box, or a stretched star. Neither crosses itself. */
static size_t draw_ring(struct scene *scene, struct vec2 centre, double radius_m, struct vec2 *ring)
{
    const struct vec2 half = {radius_m, radius_m * any_size(scene, 0.05, 2)};
    if (chance(scene, 0.4)) {
        const double x_m = radius_m > 50 ? 50 * round(half.x / 50) : half.x;
        for (int i = 0; i < 4; i++) {
            ring[i] = vec2_add(centre, (struct vec2){i % 3 ? x_m : -x_m, i < 2 ? -half.y : half.y});
        }
        return 4;
    }
    const size_t size = 3 + random_index(&scene->random, MAX_RING - 2);
    const double first_rad = random_uniform(&scene->random, 0, 2 * M_PI);
    const double step_rad = (chance(scene, 0.5) ? 2 : -2) * M_PI / (double)size;
    for (size_t i = 0; i < size; i++) {
        const struct vec2 spoke =
            vec2_polar(first_rad + (double)i * step_rad, random_uniform(&scene->random, 0.4, 1));
        ring[i] = vec2_add(centre, (struct vec2){spoke.x * half.x, spoke.y * half.y});
    }
    return size;
}

static void draw_hazard(struct scene *scene, struct chart_builder *builder)
{
    struct vec2 vertices[2 * MAX_RING] = {any_point(scene)};
    const struct vec2 centre = vertices[0];
    uint32_t sizes[2] = {1};
    struct chart_shape shape = {CHART_LAND, CHART_AREA, NAN, 0, 1, sizes, vertices};
    if (chance(scene, 0.25)) {
        shape.form = CHART_CIRCLE;
        shape.radius_m = chance(scene, 0.3) ? 0 : any_size(scene, 0.1, 200);
    } else if (chance(scene, 0.3)) {
        shape.form = CHART_LINE;
        shape.radius_m = chance(scene, 0.5) ? 0 : any_size(scene, 0.1, 20);
        for (; sizes[0] < 2 || (sizes[0] < 4 && chance(scene, 0.5)); sizes[0]++) {
            vertices[sizes[0]] = any_point(scene);
        }
    } else {
        sizes[0] = (uint32_t)draw_ring(scene, centre, any_size(scene, 2, 500), vertices);
        /* A lake is the same ring, smaller. A triangle need not hold its centre. */
        shape.ring_count += sizes[0] > 3 && chance(scene, 0.3);
        sizes[1] = sizes[0];
        for (size_t i = 0; i < sizes[0]; i++) {
            vertices[sizes[0] + i] = vec2_along(centre, vec2_sub(vertices[i], centre), 0.7);
        }
    }
    chart_add(builder, &shape);
}

static void draw_chart(struct scene *scene)
{
    struct chart_builder *builder = scenery_builder();
    if (chance(scene, 0.5)) {
        const double half_m = any_size(scene, 500, 2000);
        scenery_add_box(builder, CHART_COVERAGE, NAN, chart_box_around((struct vec2){0}, half_m));
    }
    for (size_t left = random_index(&scene->random, 10); left > 0; left--) {
        draw_hazard(scene, builder);
    }
    scene->chart = chart_build(builder, &params_default);
    for (size_t i = 0; i < chart_shape_count(scene->chart); i++) {
        const struct chart_shape shape = chart_shape(scene->chart, i);
        scene->limits[scene->chart_limit_count++] =
            (struct limit){.shape = shape, .keep_inside = shape.kind == CHART_COVERAGE};
    }
}

static void draw_fence(struct scene *scene)
{
    struct fences *fences = &scene->request.fences;
    struct mission_fence fence = {chance(scene, 0.25), fences->count * MAX_RING, 1, 0};
    const bool extreme = chance(scene, 0.15);
    const double radius_m = extreme           ? any_size(scene, 0.1, 2e5)
                            : fence.inclusion ? any_size(scene, 300, 3000)
                                              : any_size(scene, 3, 700);
    const double reach = extreme ? any_size(scene, 1, 400) : fence.inclusion ? 0.5 : 1;
    struct vec2 *ring = &fences->vertices[fence.first_vertex];
    ring[0] = vec2_scale(any_point(scene), reach);
    if (chance(scene, 0.4)) {
        fence.radius_m = radius_m;
    } else {
        fence.vertex_count = draw_ring(scene, ring[0], radius_m, ring);
    }
    fences->items[fences->count++] = fence;
}

/* Some lie at an end of the route, and some beside the last, as moorings do. */
static void draw_obstacle(struct scene *scene)
{
    struct route_request *request = &scene->request;
    struct obstacle_list *list = &request->obstacles;
    const struct vec2 near = list->count && chance(scene, 0.5) ? list->items[list->count - 1].centre
                             : chance(scene, 0.8)              ? any_point(scene)
                             : chance(scene, 0.5)              ? request->from
                                                               : request->to;
    const double bearing_rad = random_uniform(&scene->random, -M_PI, M_PI);
    struct obstacle_shape item = {
        .centre = vec2_add(near, vec2_polar(bearing_rad, any_size(scene, 1, 200))),
        .radius_m = chance(scene, 0.2) ? 0 : any_size(scene, 0.1, 100),
    };
    if (chance(scene, 0.6)) {
        item.ahead = vec2_polar(chance(scene, 0.3) ? 0 : random_uniform(&scene->random, 0, 7), 1);
        item.half_length_m = any_size(scene, 1, 200);
        item.half_beam_m = item.half_length_m * any_size(scene, 0.1, 0.5);
    }
    list->items[list->count++] = item;
}

static void outline_obstacle(struct limit *limit, const struct obstacle_shape *item)
{
    const bool circle = item->half_length_m == 0;
    *limit = (struct limit){.shape = {CHART_OBSTACLE, circle ? CHART_CIRCLE : CHART_AREA, NAN,
                                      item->radius_m, 1, &limit->size, limit->corners},
                            .size = circle ? 1 : 4};
    for (int i = 0; i < 4; i++) {
        const struct vec2 end =
            vec2_along(item->centre, item->ahead, (i < 2 ? 1 : -1) * item->half_length_m);
        limit->corners[i] =
            vec2_along(end, vec2_starboard(item->ahead), (i % 3 ? 1 : -1) * item->half_beam_m);
    }
}

static void draw_obstacles(struct scene *scene)
{
    struct obstacle_list *list = &scene->request.obstacles;
    if (chance(scene, 0.4)) {
        const size_t count = chance(scene, 0.4) ? 0 : (size_t)any_size(scene, 1, MAX_OBSTACLES);
        for (list->count = 0; list->count < count;) {
            draw_obstacle(scene);
        }
    }
    scene->lasting_limit_count = scene->limit_count;
    for (size_t i = 0; i < list->count; i++) {
        outline_obstacle(&scene->limits[scene->limit_count++], &list->items[i]);
    }
}

static void draw_params(struct scene *scene)
{
    struct params *params = &scene->request.params;
    const bool extreme = chance(scene, 0.1);
    params->safety_clearance_m = chance(scene, 0.3) ? 15 : any_size(scene, 1, extreme ? 1000 : 40);
    params->vessel_turning_radius_m = any_size(scene, 1, extreme ? 300 : 50);
    params->vessel_beam_m = any_size(scene, 0.2, lesser(params->safety_clearance_m, 15));
    params->planner_smoothing = chance(scene, 0.5) ? 1 : any_size(scene, 1, 10);
    params->planner_step_m = any_size(scene, extreme ? 5 : 50, 2000);
    params->planner_goal_bias = random_uniform(&scene->random, 0, 0.9);
    params->planner_runs = 1 + chance(scene, 0.2);
}

/* Most of a request is like the last, as aboard, so that what a router remembers is put to use. */
static void draw_request(struct scene *scene)
{
    struct route_request *request = &scene->request;
    const bool first = scene->request_index == 0;
    request->id++;
    request->seed = random_bits(&scene->random);
    if (first || chance(scene, 0.15)) {
        draw_params(scene);
    }
    if (first || chance(scene, 0.3)) {
        request->params.planner_algorithm = algorithms[random_index(&scene->random, 4)];
    }
    if (chance(scene, 0.2)) {
        request->fences.count = random_index(&scene->random, request->fences.count + 1);
    }
    while (request->fences.count < MAX_FENCES && chance(scene, first ? 0.6 : 0.25)) {
        draw_fence(scene);
    }
    request->from = any_point(scene);
    if (first || chance(scene, 0.4)) {
        request->to = chance(scene, 0.03) ? request->from : any_point(scene);
    }
    request->heading_rad = chance(scene, 0.5) ? NAN : random_uniform(&scene->random, -M_PI, M_PI);
    request->nearest = chance(scene, 0.4);

    scene->limit_count = scene->chart_limit_count;
    for (size_t i = 0; i < request->fences.count; i++) {
        struct limit *limit = &scene->limits[scene->limit_count++];
        limit->shape = fences_shape(&request->fences, i, &limit->size);
        limit->keep_inside = request->fences.items[i].inclusion;
    }
    draw_obstacles(scene);
}

static double segments_apart_m(struct vec2 a, struct vec2 b, struct vec2 c, struct vec2 d)
{
    const struct vec2 ab = vec2_sub(b, a);
    const struct vec2 cd = vec2_sub(d, c);
    if (vec2_cross(ab, vec2_sub(c, a)) * vec2_cross(ab, vec2_sub(d, a)) < 0 &&
        vec2_cross(cd, vec2_sub(a, c)) * vec2_cross(cd, vec2_sub(b, c)) < 0) {
        return 0;
    }
    return lesser(lesser(vec2_segment_distance(a, c, d), vec2_segment_distance(b, c, d)),
                  lesser(vec2_segment_distance(c, a, b), vec2_segment_distance(d, a, b)));
}

/* The least room that a leg has from one limit; not positive if it touches the wrong side. */
static double limit_room_m(const struct limit *limit, struct vec2 a, struct vec2 b)
{
    const struct chart_shape *shape = &limit->shape;
    const struct vec2 *ring = shape->vertices;
    if (shape->form == CHART_CIRCLE && limit->keep_inside) {
        return shape->radius_m - greater(vec2_distance(a, ring[0]), vec2_distance(b, ring[0]));
    }
    const bool is_point = vec2_equal(a, b);
    double apart_m = INFINITY;
    bool inside = false;
    for (size_t r = 0; r < shape->ring_count; ring += shape->ring_sizes[r++]) {
        const size_t size = shape->ring_sizes[r];
        for (size_t i = 0; i < size - (shape->form == CHART_LINE); i++) {
            const struct vec2 c = ring[i];
            const struct vec2 d = ring[(i + 1) % size];
            apart_m = lesser(
                is_point ? vec2_segment_distance(a, c, d) : segments_apart_m(a, b, c, d), apart_m);
            inside ^= shape->form == CHART_AREA && (c.y > a.y) != (d.y > a.y) &&
                      a.x < c.x + (a.y - c.y) / (d.y - c.y) * (d.x - c.x);
        }
    }
    return inside == limit->keep_inside ? apart_m - shape->radius_m : -apart_m;
}

static double room_m(const struct scene *scene, size_t count, struct vec2 a, struct vec2 b)
{
    double least_m = INFINITY;
    for (size_t i = 0; i < count; i++) {
        least_m = lesser(limit_room_m(&scene->limits[i], a, b), least_m);
    }
    return least_m;
}

static double room_at_m(const struct scene *scene, struct vec2 point)
{
    return room_m(scene, scene->limit_count, point, point);
}

static double obstacle_room_m(const struct scene *scene, struct vec2 point)
{
    double least_m = INFINITY;
    for (size_t i = scene->lasting_limit_count; i < scene->limit_count; i++) {
        least_m = lesser(limit_room_m(&scene->limits[i], point, point), least_m);
    }
    return least_m;
}

/* How near to the goal the boat can surely get among the first limits, by legs between the points
 * of a raster. */
static double flood_towards_goal_m(const struct scene *scene, size_t limit_count,
                                   double clearance_m)
{
    const struct route_request *request = &scene->request;
    const double cell_m = 4 * SCENERY_HALF_SIDE_M / RASTER;
    bool reached[RASTER][RASTER] = {0};
    struct cell {
        int x, y;
    } cells[RASTER * RASTER] = {{RASTER / 2, RASTER / 2}};
    reached[RASTER / 2][RASTER / 2] = true;
    const struct vec2 corner = vec2_along(request->from, (struct vec2){1, 1}, -cell_m * RASTER / 2);
    double nearest_m = INFINITY;
    for (size_t done = 0, count = 1; done < count; done++) {
        const struct cell cell = cells[done];
        const struct vec2 here = vec2_along(corner, (struct vec2){cell.x, cell.y}, cell_m);
        const double left_m = vec2_distance(here, request->to);
        if (left_m < 2 * cell_m && room_m(scene, limit_count, here, request->to) > clearance_m) {
            return 0;
        }
        nearest_m = lesser(left_m, nearest_m);
        const bool roomy = room_m(scene, limit_count, here, here) > clearance_m + cell_m;
        for (int side = 0; side < 4; side++) {
            const struct cell next = {cell.x + (side == 0) - (side == 1),
                                      cell.y + (side == 2) - (side == 3)};
            const struct vec2 there = vec2_along(corner, (struct vec2){next.x, next.y}, cell_m);
            if (next.x >= 0 && next.x < RASTER && next.y >= 0 && next.y < RASTER &&
                !reached[next.x][next.y] &&
                (roomy || room_m(scene, limit_count, here, there) > clearance_m)) {
                reached[next.x][next.y] = true;
                cells[count++] = next;
            }
        }
    }
    return nearest_m;
}

/* The points of a route from the first that has some room to the last. */
struct span {
    size_t first;
    size_t last;
};

static struct span span_with_room(const struct scene *scene, double wanted_m)
{
    struct span span = {scene->route.point_count, 0};
    for (size_t i = 0; i < scene->route.point_count; i++) {
        if (room_at_m(scene, scene->route.points[i]) > wanted_m) {
            span = (struct span){i < span.first ? i : span.first, i};
        }
    }
    return span;
}

/* The clearance may be lacking only on the way out from a tight start, and in to a tight end. Even
 * there no limit is crossed that the boat began on the right side of, unless it began aground. */
static void judge_legs(const struct scene *scene)
{
    const struct route *route = &scene->route;
    const struct params *params = &scene->request.params;
    const struct vec2 from = scene->request.from;
    const struct vec2 end = route->points[route->point_count - 1];
    const double clearance_m = params->safety_clearance_m;
    const double way_out_m = 30 * greater(clearance_m, 2) + 2 * params->vessel_turning_radius_m;
    const struct span clear = span_with_room(scene, clearance_m + SURE_M);
    /* A way out goes in steps, and may pass a patch of clear water that is smaller than one. */
    const struct span roomy = span_with_room(scene, 1.25 * greater(clearance_m, 2));
    const bool aground = room_m(scene, scene->chart_limit_count, from, from) <= HAIR_M;
    for (size_t i = 1; i < route->point_count; i++) {
        const struct vec2 a = route->points[i - 1];
        const struct vec2 b = route->points[i];
        const bool leaving =
            clear.first > 0 && i <= roomy.first && vec2_distance(a, from) < way_out_m;
        const bool arriving = clear.last + 1 < route->point_count && i > roomy.last &&
                              vec2_distance(b, end) < way_out_m;
        for (size_t index = 0; index < scene->limit_count; index++) {
            const struct limit *limit = &scene->limits[index];
            const bool coming_back = index >= scene->chart_limit_count && i <= clear.first &&
                                     limit_room_m(limit, from, from) <= HAIR_M;
            const double leg_room_m = limit_room_m(limit, a, b);
            require(scene,
                    leg_room_m > 0 || coming_back || (aground && leaving && i <= clear.first));
            require(scene, leg_room_m >= clearance_m || coming_back || leaving || arriving);
        }
    }
}

static void judge_refusal(const struct scene *scene, double sure_m)
{
    const struct route_request *request = &scene->request;
    const size_t lasting = scene->lasting_limit_count;
    require(scene, scene->route.point_count == 0);
    if (scene->route.result == ROUTE_GOAL_BLOCKED) {
        require(scene,
                !request->nearest && room_m(scene, lasting, request->to, request->to) <= HAIR_M);
    } else if (scene->route.result == ROUTE_START_BLOCKED) {
        require(scene,
                room_m(scene, scene->chart_limit_count, request->from, request->from) <= HAIR_M);
    } else {
        require(scene, scene->route.result == ROUTE_NO_PASSAGE);
        require(scene, room_at_m(scene, request->from) <= sure_m ||
                           (!request->nearest && flood_towards_goal_m(scene, lasting, sure_m) > 0));
    }
}

/* The obstacles are blamed only if there is a route without them, and surely none with them. */
static void judge_standoff(const struct scene *scene, double sure_m)
{
    static struct route_request unobstructed;
    static struct route way;
    const struct route_request *request = &scene->request;
    const struct vec2 end = scene->route.points[scene->route.point_count - 1];
    unobstructed = *request;
    unobstructed.obstacles.count = 0;
    unobstructed.params.planner_algorithm = "rrt-star";
    struct router *router = router_create(scene->chart);
    router_plan(router, &unobstructed, &way);
    router_destroy(router);
    const bool free_start = room_at_m(scene, request->from) > sure_m;
    const double best_m =
        free_start ? flood_towards_goal_m(scene, scene->limit_count, sure_m) : INFINITY;
    require(scene, best_m > 0 && (way.result == ROUTE_FOUND || !free_start));
    if (scene->route.result == ROUTE_GOAL_COVERED && free_start) {
        const struct vec2 goal = way.points[way.point_count - 1];
        require(scene, obstacle_room_m(scene, goal) < sure_m);
        require(scene, vec2_distance(end, goal) <=
                           1.02 * (best_m + vec2_distance(goal, request->to)) + 2 * sure_m);
    }
}

static void judge(const struct scene *scene)
{
    const struct route_request *request = &scene->request;
    const struct route *route = &scene->route;
    const double clearance_m = request->params.safety_clearance_m;
    const double sure_m = clearance_m + SURE_M;
    require(scene, route->id == request->id);
    if (!route_result_has_points(route->result)) {
        judge_refusal(scene, sure_m);
        return;
    }
    require(scene, route->point_count >= 2 && isfinite(route_length_m(route)));
    require(scene, vec2_equal(route->points[0], request->from));
    const struct vec2 end = route->points[route->point_count - 1];
    const bool stays = route->result == ROUTE_CLOSED && route_length_m(route) == 0;
    if (!stays) {
        judge_legs(scene);
        require(scene, room_at_m(scene, end) > -HAIR_M);
        require(scene, obstacle_room_m(scene, end) >= clearance_m);
    }
    if (route->result != ROUTE_FOUND) {
        judge_standoff(scene, sure_m);
    } else if (!vec2_equal(end, request->to)) {
        require(scene, request->nearest && room_at_m(scene, end) >= clearance_m);
        const double best_m = room_at_m(scene, request->from) > sure_m
                                  ? flood_towards_goal_m(scene, scene->lasting_limit_count, sure_m)
                                  : INFINITY;
        require(scene, best_m > 0);
        require(scene, vec2_distance(end, request->to) <= 1.02 * best_m + clearance_m);
    }
}

static uint64_t number_from(const char *variable, uint64_t otherwise)
{
    const char *text = getenv(variable);
    return text ? strtoull(text, NULL, 10) : otherwise;
}

TEST(every_answer_to_a_random_request_is_right)
{
    const uint64_t first = number_from("COX_FIRST_SCENE", 0);
    const uint64_t count = number_from("COX_SCENES", 500);
    struct scene *scene = memory_new(1, sizeof *scene);
    size_t results[ROUTE_RESULT_COUNT] = {0};
    for (uint64_t seed = first; seed < first + count; seed++) {
        memset(scene, 0, sizeof *scene);
        scene->seed = seed;
        scene->random = random_stream(seed, "random routes");
        scene->request.params = params_default;
        if (chance(scene, 0.8)) {
            draw_chart(scene);
        }
        struct router *router = router_create(scene->chart);
        for (; scene->request_index < REQUESTS_PER_SCENE; scene->request_index++) {
            draw_request(scene);
            router_plan(router, &scene->request, &scene->route);
            judge(scene);
            results[scene->route.result]++;
        }
        router_destroy(router);
        chart_destroy(scene->chart);
    }
    for (enum route_result result = 0; result < ROUTE_RESULT_COUNT; result++) {
        print_message("%8zu: %s\n", results[result], route_result_text(result));
    }
    free(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_answer_to_a_random_request_is_right),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
