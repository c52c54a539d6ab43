/* Routes in channels, judged by the middle line from which each channel was drawn. COX_SCENES asks
 * for more random ones. */
#include <stdlib.h>

#include "planner/route/router.h"
#include "tests/planner/chart/scenery.h"
#include "tests/support/testing.h"

#define SPINE_POINTS 101
#define SPINE_STEP_M 25.0
#define PER_MARK 5 /* points of the spine */
#define FAR_M 5000.0

enum sides {
    SIDES_LAND,
    SIDES_FAIRWAY,
    SIDES_MARKS,
    SIDES_COUNT,
};

struct channel {
    struct vec2 spine[SPINE_POINTS];
    struct vec2 starboard[SPINE_POINTS];
    double width_m;
    struct chart *chart;
};

static struct route_request request;
static struct route route;

static void ask(struct vec2 from, struct vec2 to)
{
    request = (struct route_request){
        .seed = 1, .from = from, .to = to, .heading_rad = NAN, .params = params_default};
}

/* As the pilot asks. */
static void leave_room_for_steering(void)
{
    request.spare_m = (ROUTE_ROOMY_CLEARANCE - 1) * request.params.safety_clearance_m;
    request.params.safety_clearance_m += request.spare_m;
}

static void plan(const struct chart *chart)
{
    struct router *router = router_create(chart);
    router_plan(router, &request, &route);
    router_destroy(router);
    assert_int_equal(route.result, ROUTE_FOUND);
    assert_true(vec2_equal(route.points[0], request.from));
    assert_true(vec2_equal(route.points[route.point_count - 1], request.to));
}

static struct vec2 beside(const struct channel *channel, size_t index, double offset_m)
{
    return vec2_along(channel->spine[index], channel->starboard[index], offset_m);
}

/* It heads north on the whole, so that it never meets itself. */
static void draw_spine(struct channel *channel, struct random *random)
{
    double course_rad = 0;
    double wanted_rad = 0;
    const double most_turn_rad =
        SPINE_STEP_M / (channel->width_m + random_uniform(random, 50, 400));
    channel->spine[0] = (struct vec2){0};
    for (size_t i = 0; i < SPINE_POINTS; i++) {
        wanted_rad = i % 20 == 10 ? random_uniform(random, -1.1, 1.1) : wanted_rad;
        const double next_rad = slew(course_rad, wanted_rad, most_turn_rad);
        channel->starboard[i] = vec2_polar((course_rad + next_rad) / 2 + M_PI_2, 1);
        course_rad = next_rad;
        if (i + 1 < SPINE_POINTS) {
            channel->spine[i + 1] = vec2_add(channel->spine[i], vec2_polar(next_rad, SPINE_STEP_M));
        }
    }
}

static void add_shape(struct chart_builder *builder, enum chart_kind kind,
                      const struct vec2 *vertices, uint32_t count)
{
    chart_add(builder, &(struct chart_shape){kind, count > 1 ? CHART_AREA : CHART_CIRCLE, NAN, 0, 1,
                                             &count, vertices});
}

/* A ragged bank, which lies back from its line by up to a tenth of the width. */
static void add_bank(struct chart_builder *builder, const struct channel *channel, double side,
                     struct random *random)
{
    struct vec2 ring[SPINE_POINTS + 2];
    const double ragged = random_uniform(random, 0, 0.1);
    for (size_t i = 0; i < SPINE_POINTS; i++) {
        ring[i] =
            beside(channel, i, side * channel->width_m * (0.5 + random_uniform(random, 0, ragged)));
    }
    ring[SPINE_POINTS] = (struct vec2){side * FAR_M, ring[SPINE_POINTS - 1].y};
    ring[SPINE_POINTS + 1] = (struct vec2){side * FAR_M, ring[0].y};
    add_shape(builder, CHART_LAND, ring, COUNT_OF(ring));
}

/* They stand in open water, since with shoals just beyond them they would prove nothing. */
static void add_marks(struct chart_builder *builder, const struct channel *channel, bool inbound)
{
    for (size_t i = 0; i < SPINE_POINTS; i += PER_MARK) {
        for (int side = -1; side <= 1; side += 2) {
            const struct vec2 mark = beside(channel, i, side * channel->width_m / 2);
            add_shape(builder, (side > 0) == inbound ? CHART_STARBOARD_MARK : CHART_PORT_MARK,
                      &mark, 1);
        }
    }
}

static void draw_channel(struct channel *channel, enum sides sides, struct random *random)
{
    channel->width_m = exp(random_uniform(random, log(50), log(350)));
    draw_spine(channel, random);
    const double half_m = channel->width_m / 2;
    struct chart_builder *builder = scenery_builder();
    if (sides == SIDES_LAND) {
        add_bank(builder, channel, -1, random);
        add_bank(builder, channel, 1, random);
    } else if (sides == SIDES_MARKS) {
        add_marks(builder, channel, random_index(random, 2));
    }
    for (size_t i = 1; sides == SIDES_FAIRWAY && i < SPINE_POINTS; i++) {
        const struct vec2 piece[] = {beside(channel, i - 1, -half_m), beside(channel, i, -half_m),
                                     beside(channel, i, half_m), beside(channel, i - 1, half_m)};
        add_shape(builder, CHART_FAIRWAY, piece, COUNT_OF(piece));
    }
    channel->chart = chart_build(builder, &params_default);
}

/* To starboard of the middle. */
static double offset_m(const struct channel *channel, struct vec2 point)
{
    double nearest_m = INFINITY;
    for (size_t i = 1; i < SPINE_POINTS; i++) {
        const struct vec2 from = channel->spine[i - 1];
        const double distance_m = vec2_segment_distance(point, from, channel->spine[i]);
        if (distance_m < fabs(nearest_m)) {
            nearest_m =
                copysign(distance_m, vec2_dot(vec2_sub(point, from), channel->starboard[i]));
        }
    }
    return nearest_m;
}

struct measures {
    double inside_m;    /* of the route, in the channel */
    double port_m;      /* and of that, on its port side */
    double clearance_m; /* the least */
    double turn_rad;    /* the sharpest */
    bool turns_back;
};

static struct measures measure(const struct channel *channel)
{
    const struct waters waters = {channel->chart, &request.fences, &request.obstacles};
    struct measures measures = {.clearance_m = FAR_M};
    for (size_t i = 1; i < route.point_count; i++) {
        const struct vec2 leg = vec2_sub(route.points[i], route.points[i - 1]);
        const int steps = (int)ceil(vec2_length(leg) / 2);
        measures.turns_back |= fabs(vec2_bearing_rad(leg)) > 130 * DEGREE_RAD;
        for (int step = 0; step < steps; step++) {
            const struct vec2 point = vec2_along(route.points[i - 1], leg, (double)step / steps);
            const double aside_m = offset_m(channel, point);
            const double inside_m =
                fabs(aside_m) < channel->width_m / 2 ? vec2_length(leg) / steps : 0;
            measures.inside_m += inside_m;
            measures.port_m += aside_m < 0 ? inside_m : 0;
            measures.clearance_m = waters_clearance_m(&waters, point, measures.clearance_m);
        }
        if (i + 1 < route.point_count) {
            const struct vec2 next = vec2_sub(route.points[i + 1], route.points[i]);
            measures.turn_rad = greater(fabs(vec2_angle_rad(leg, next)), measures.turn_rad);
        }
    }
    return measures;
}

static void moor(struct vec2 position, double radius_m)
{
    request.obstacles.items[request.obstacles.count++] =
        (struct obstacle_shape){.centre = position, .radius_m = radius_m};
}

static uint64_t scene_count(void)
{
    const char *wanted = getenv("COX_SCENES");
    return wanted ? strtoull(wanted, NULL, 10) : 30;
}

static struct measures sail_random_channel(uint64_t seed, enum sides sides)
{
    struct random random = random_stream(seed, "channel");
    struct channel channel;
    draw_channel(&channel, sides, &random);
    const double room_m = channel.width_m / 2 - 17;
    const double start_m = random_uniform(&random, 0, room_m);
    ask(beside(&channel, 1, start_m),
        beside(&channel, SPINE_POINTS - 2, random_uniform(&random, 0, room_m)));
    if (random_index(&random, 2)) {
        leave_room_for_steering();
    }
    /* Buoys, which leave a way on the starboard side. */
    for (size_t i = 25; channel.width_m > 120 && i < 80; i += 25) {
        moor(beside(&channel, i, random_uniform(&random, -room_m, room_m)), 1);
    }
    plan(channel.chart);
    const struct measures measures = measure(&channel);
    chart_destroy(channel.chart);
    return measures;
}

/* A route between banks is judged alone. The others are judged together, since marks only hint at a
 * bend between them, and a fairway's sides stop facing each other near its end. */
TEST(routes_keep_to_starboard_in_random_channels)
{
    for (enum sides sides = 0; sides < SIDES_COUNT; sides++) {
        double inside_m = 0;
        double port_m = 0;
        for (uint64_t seed = 0; seed < scene_count(); seed++) {
            const struct measures route_has = sail_random_channel(seed, sides);
            inside_m += route_has.inside_m;
            port_m += route_has.port_m;
            if ((sides == SIDES_LAND && route_has.port_m > 0.05 * route_has.inside_m) ||
                route_has.clearance_m < 15 || route_has.turn_rad > 11 * DEGREE_RAD ||
                route_has.turns_back) {
                fail_msg("sides %d, scene %d: %.0f m to port, clearance %.2f m, turn %.0f degrees",
                         sides, (int)seed, route_has.port_m, route_has.clearance_m,
                         route_has.turn_rad / DEGREE_RAD);
            }
        }
        print_message("sides %d: %.2f%% to port\n", sides, 100 * port_m / inside_m);
        assert_between(port_m / inside_m, 0, 0.01);
        /* A line that leaves a fairway only on its starboard side stays as drawn. */
        assert_between(inside_m / (double)scene_count(), 0.75 * SPINE_STEP_M * SPINE_POINTS, FAR_M);
    }
}

/* It runs north and south through the origin. */
static struct chart *straight_channel(double width_m, double length_m)
{
    struct chart_builder *builder = scenery_builder();
    for (int side = -1; side <= 1; side += 2) {
        const double middle_m = side * (width_m / 2 + 100);
        scenery_add_box(
            builder, CHART_LAND, NAN,
            (struct chart_box){{middle_m - 100, -length_m / 2}, {middle_m + 100, length_m / 2}});
    }
    return chart_build(builder, &params_default);
}

/* Where the route crosses a line that runs east and west. */
static double east_at_m(double north_m)
{
    for (size_t i = 1; i < route.point_count; i++) {
        const double east_m =
            edge_crossing_x(&(struct edge){route.points[i - 1], route.points[i], 0}, north_m);
        if (!isnan(east_m)) {
            return east_m;
        }
    }
    return NAN;
}

TEST(the_place_follows_the_width_and_is_the_same_for_the_pilot)
{
    static const double places_m[][2] = {{36, 1}, {50, 8}, {160, 40}, {400, 100}, {600, 0}};
    for (size_t i = 0; i < COUNT_OF(places_m); i++) {
        struct chart *chart = straight_channel(places_m[i][0], 4000);
        for (int way = -1; way <= 1; way += 2) {
            ask((struct vec2){0, -way * 1000}, (struct vec2){0, way * 1000});
            plan(chart);
            assert_near(east_at_m(0), way * places_m[i][1], places_m[i][0] < 40 ? 1.1 : 0.6);
            if (places_m[i][0] > 2 * ROUTE_ROOMY_CLEARANCE * 15) {
                leave_room_for_steering();
                plan(chart);
                assert_near(east_at_m(0), way * places_m[i][1], 0.6);
            }
        }
        chart_destroy(chart);
    }
}

static bool stays(const struct chart *chart, struct vec2 from, struct vec2 to)
{
    ask(from, to);
    plan(chart);
    return route.point_count == 2;
}

TEST(some_lines_stay_as_drawn)
{
    struct chart *chart = straight_channel(160, 4000);
    assert_true(stays(chart, (struct vec2){15, -900}, (struct vec2){60, 900}));
    assert_true(stays(chart, (struct vec2){60, -60}, (struct vec2){-60, 80}));
    assert_false(stays(chart, (struct vec2){-40, -900}, (struct vec2){-40, 900}));
    request.as_drawn = true;
    plan(chart);
    assert_int_equal(route.point_count, 2);
    request.as_drawn = request.params.planner_keep_lanes = false;
    plan(chart);
    assert_int_equal(route.point_count, 2);
    chart_destroy(chart);
}

TEST(a_gap_a_row_of_rocks_and_the_edge_of_the_chart_are_no_channel)
{
    struct chart *gap = straight_channel(100, 20);
    assert_true(stays(gap, (struct vec2){-10, -900}, (struct vec2){-10, 900}));
    chart_destroy(gap);

    struct chart_builder *builder = scenery_builder();
    scenery_add_box(builder, CHART_COVERAGE, NAN, (struct chart_box){{-150, -2000}, {400, 2000}});
    scenery_add_box(builder, CHART_LAND, NAN, (struct chart_box){{150, -2000}, {400, 2000}});
    for (int i = -50; i < 50; i++) {
        chart_add_obstacle(builder, (struct vec2){-80, i * 30}, 10);
    }
    struct chart *open = chart_build(builder, &params_default);
    assert_true(stays(open, (struct vec2){-10, -900}, (struct vec2){-10, 900}));
    chart_destroy(open);
}

TEST(the_route_leaves_its_side_only_near_what_blocks_it)
{
    struct chart *chart = straight_channel(160, 4000);
    ask((struct vec2){0, -1500}, (struct vec2){0, 1500});
    moor((struct vec2){45, -500}, 35);
    request.fences = (struct fences){1, {{.vertex_count = 1, .radius_m = 50}}, {{60, 500}}};
    plan(chart);
    assert_between(east_at_m(-500), -10, -5);
    assert_between(east_at_m(500), -10, -5);
    assert_near(east_at_m(0), 44, 5);
    chart_destroy(chart);
}

/* Northbound to the east of a zone 200 m wide, and southbound to the west, all turned by an angle.
 */
#define LANE_M 600.0
#define ZONE_HALF_M 100.0
#define SCHEME_HALF_LENGTH_M 4000.0

static struct vec2 turned(struct vec2 point, double turn_rad)
{
    return vec2_polar(vec2_bearing_rad(point) + turn_rad, vec2_length(point));
}

static struct chart *draw_scheme(double turn_rad)
{
    const double edges_m[] = {-ZONE_HALF_M - LANE_M, -ZONE_HALF_M, ZONE_HALF_M,
                              ZONE_HALF_M + LANE_M};
    struct chart_builder *builder = scenery_builder();
    for (int strip = 0; strip < 3; strip++) {
        struct vec2 ring[4];
        for (int i = 0; i < 4; i++) {
            ring[i] = turned((struct vec2){edges_m[strip + (i % 3 > 0)],
                                           (i < 2 ? -1 : 1) * SCHEME_HALF_LENGTH_M},
                             turn_rad);
        }
        chart_add(builder, &(struct chart_shape){
                               strip == 1 ? CHART_SEPARATION_ZONE : CHART_TRAFFIC_LANE, CHART_AREA,
                               turn_rad + (strip == 0) * M_PI, 0, 1, &(uint32_t){4}, ring});
    }
    return chart_build(builder, &params_default);
}

/* How much of the route is in the scheme, and neither follows its lane nor crosses square. */
static double breach_m(double turn_rad)
{
    double sum_m = 0;
    for (size_t i = 1; i < route.point_count; i++) {
        const struct vec2 from = turned(route.points[i - 1], -turn_rad);
        const struct vec2 leg = vec2_sub(turned(route.points[i], -turn_rad), from);
        const double course_deg = fabs(vec2_bearing_rad(leg)) / DEGREE_RAD;
        const int steps = (int)ceil(vec2_length(leg) / 5);
        for (int step = 0; step < steps; step++) {
            const struct vec2 point = vec2_along(from, leg, (double)step / steps);
            const bool inside =
                fabs(point.x) < ZONE_HALF_M + LANE_M && fabs(point.y) < SCHEME_HALF_LENGTH_M;
            const bool following = (point.x > ZONE_HALF_M && course_deg < 25) ||
                                   (point.x < -ZONE_HALF_M && course_deg > 155);
            sum_m +=
                inside && !following && fabs(course_deg - 90) > 10 ? vec2_length(leg) / steps : 0;
        }
    }
    return sum_m;
}

TEST(routes_between_any_two_places_keep_rule_10)
{
    int failures = 0;
    for (uint64_t seed = 0; seed < 3 * scene_count(); seed++) {
        struct random random = random_stream(seed, "scheme");
        const double turn_rad = random_uniform(&random, -M_PI, M_PI);
        struct vec2 ends[2];
        for (int end = 0; end < 2; end++) {
            ends[end].x = random_uniform(&random, -1500, 1500);
            ends[end].y = random_uniform(&random, -5500, 5500);
        }
        struct chart *chart = draw_scheme(turn_rad);
        ask(turned(ends[0], turn_rad), turned(ends[1], turn_rad));
        plan(chart);
        /* Some is spent in the turns into a lane and out of it. */
        const double longest_m = vec2_distance(ends[0], ends[1]) + 4 * LANE_M;
        if (breach_m(turn_rad) > 80 || route_length_m(&route) > longest_m) {
            print_error("scene %d, (%.0f, %.0f) to (%.0f, %.0f): %.0f of %.0f m are wrong\n",
                        (int)seed, ends[0].x, ends[0].y, ends[1].x, ends[1].y, breach_m(turn_rad),
                        route_length_m(&route));
            failures++;
        }
        chart_destroy(chart);
    }
    assert_int_equal(failures, 0);
}

TEST(a_route_along_a_scheme_takes_the_lane_that_goes_its_way)
{
    struct chart *chart = draw_scheme(0);
    assert_true(stays(chart, (struct vec2){300, -5000}, (struct vec2){500, 5000}));
    assert_false(stays(chart, (struct vec2){-400, -6000}, (struct vec2){-400, 6000}));
    assert_between(east_at_m(0), ZONE_HALF_M, ZONE_HALF_M + LANE_M);
    assert_false(stays(chart, (struct vec2){0, 6000}, (struct vec2){0, -6000}));
    assert_between(-east_at_m(0), ZONE_HALF_M, ZONE_HALF_M + LANE_M);
    chart_destroy(chart);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(routes_keep_to_starboard_in_random_channels),
        cmocka_unit_test(the_place_follows_the_width_and_is_the_same_for_the_pilot),
        cmocka_unit_test(some_lines_stay_as_drawn),
        cmocka_unit_test(a_gap_a_row_of_rocks_and_the_edge_of_the_chart_are_no_channel),
        cmocka_unit_test(the_route_leaves_its_side_only_near_what_blocks_it),
        cmocka_unit_test(routes_between_any_two_places_keep_rule_10),
        cmocka_unit_test(a_route_along_a_scheme_takes_the_lane_that_goes_its_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
