#include "tests/pilot/draw.h"

#include <string.h>

#define REACH_M 600.0
#define MOST_CORNERS 8

bool draw_chance(struct draw *draw, double probability)
{
    return random_uniform(&draw->random, 0, 1) < probability;
}

/* The limits themselves are likely, and so is each order of magnitude between them. */
static double draw_number(struct draw *draw, double low, double high)
{
    if (draw_chance(draw, 0.2)) {
        return draw_chance(draw, 0.5) ? low : high;
    }
    return low > 0 ? exp(random_uniform(&draw->random, log(low), log(high)))
                   : random_uniform(&draw->random, low, high);
}

static double draw_reading(struct draw *draw, double low, double high)
{
    return draw_chance(draw, 0.15) ? NAN : draw_number(draw, low, high);
}

struct vec2 draw_point(struct draw *draw)
{
    const double bearing_rad = random_uniform(&draw->random, -M_PI, M_PI);
    return vec2_polar(bearing_rad, draw_number(draw, 0, REACH_M));
}

static struct geo_point draw_place(struct draw *draw)
{
    if (draw_chance(draw, 0.03)) {
        const double lat_deg = draw_number(draw, -90, 90);
        return (struct geo_point){lat_deg, draw_number(draw, -180, 180)};
    }
    return geo_unproject(&draw->plane, draw_point(draw));
}

static void draw_param(struct draw *draw, const struct field *field, void *value)
{
    if (field->type == FIELD_NUMBER) {
        *(double *)value = draw_number(draw, field->min, field->max);
    } else if (field->type == FIELD_INTEGER) {
        *(int *)value = (int)draw_number(draw, field->min, field->max);
    } else if (field->type == FIELD_BOOLEAN) {
        *(bool *)value = draw_chance(draw, 0.5);
    } else {
        size_t count = 0;
        while (field->choices[count]) {
            count++;
        }
        *(const char **)value = field->choices[random_index(&draw->random, count)];
    }
}

struct params draw_params(struct draw *draw)
{
    const double share = draw_number(draw, 0.05, 1);
    struct params params;
    struct error error;
    do {
        params = params_default;
        for (const struct field *field = params_fields; field->name; field++) {
            if (draw_chance(draw, share)) {
                draw_param(draw, field, field_member(field, &params));
            }
        }
    } while (!params_check(&params, &error));
    params.guard_enabled = true;
    return params;
}

/* Corners in order round a centre, so the outline does not cross itself. */
static uint32_t draw_outline(struct draw *draw, double size_m, struct vec2 corners[MOST_CORNERS])
{
    const uint32_t count = 3 + (uint32_t)random_index(&draw->random, MOST_CORNERS - 2);
    const struct vec2 centre = draw_point(draw);
    for (uint32_t index = 0; index < count; index++) {
        const double range_m = size_m * draw_number(draw, 0.3, 1);
        corners[index] = vec2_add(centre, vec2_polar(2 * M_PI * index / count, range_m));
    }
    return count;
}

struct chart *draw_chart(struct draw *draw, const struct params *params)
{
    const struct geo_point origin = geo_unproject(&draw->plane, (struct vec2){0});
    struct chart_builder *builder = chart_builder_create(&origin);
    for (size_t left = random_index(&draw->random, 8); left > 0; left--) {
        struct vec2 corners[MOST_CORNERS];
        struct chart_shape shape = {.ring_count = 1, .vertices = corners};
        shape.kind = (enum chart_kind)random_index(&draw->random, CHART_KIND_COUNT);
        const bool covers = shape.kind == CHART_COVERAGE;
        shape.form =
            covers ? CHART_AREA : (enum chart_form)random_index(&draw->random, CHART_FORM_COUNT);
        shape.value = draw_number(draw, 0.01, 10);
        shape.radius_m = shape.form == CHART_AREA ? 0 : draw_number(draw, 0, 100);
        const uint32_t count =
            draw_outline(draw, covers ? 3000 : draw_number(draw, 1, 400), corners);
        shape.ring_sizes = &(uint32_t){shape.form == CHART_CIRCLE ? 1 : count};
        chart_add(builder, &shape);
    }
    return chart_build(builder, params);
}

static void draw_fence(struct draw *draw, struct mission *mission)
{
    struct vec2 corners[MOST_CORNERS] = {0};
    struct mission_fence *fence = &mission->fences[mission->fence_count++];
    fence->inclusion = draw_chance(draw, 0.4);
    const double size_m =
        draw_number(draw, fence->inclusion ? 100 : 0.01, fence->inclusion ? 1e4 : 500);
    const uint32_t count = draw_outline(draw, size_m, corners);
    fence->first_vertex = mission->vertex_count;
    fence->vertex_count = draw_chance(draw, 0.5) ? 1 : count;
    fence->radius_m = fence->vertex_count == 1 ? size_m : 0;
    for (size_t index = 0; index < fence->vertex_count; index++) {
        mission->vertices[mission->vertex_count++] = geo_unproject(&draw->plane, corners[index]);
    }
}

void draw_mission(struct draw *draw, struct mission *mission)
{
    memset(mission, 0, sizeof *mission);
    mission->return_home = draw_chance(draw, 0.5);
    mission->return_speed_mps = draw_reading(draw, 0.01, 30);
    mission->waypoint_count = 1 + random_index(&draw->random, 5);
    for (size_t index = 0; index < mission->waypoint_count; index++) {
        struct waypoint *waypoint = &mission->waypoints[index];
        waypoint->position =
            index > 0 && draw_chance(draw, 0.2) ? waypoint[-1].position : draw_place(draw);
        waypoint->speed_mps = draw_reading(draw, 0.01, 30);
        waypoint->hold_s = draw_chance(draw, 0.3) ? draw_number(draw, 0.01, 100) : 0;
    }
    for (size_t left = random_index(&draw->random, 4); left > 0; left--) {
        draw_fence(draw, mission);
    }
}

struct order draw_order(struct draw *draw)
{
    /* With all kinds alike, the boat would seldom be under way. */
    static const enum order_kind onward[] = {ORDER_RELEASE, ORDER_ARM, ORDER_RESUME, ORDER_RETURN};
    struct order order = {.position = draw_place(draw)};
    order.kind = draw_chance(draw, 0.5)
                     ? onward[random_index(&draw->random, COUNT_OF(onward))]
                     : (enum order_kind)random_index(&draw->random, ORDER_KIND_COUNT);
    order.throttle = draw_chance(draw, 0.3) ? 0 : draw_number(draw, -1, 1);
    order.steering = draw_number(draw, -1, 1);
    order.progress.reached = (uint32_t)random_index(&draw->random, 7);
    order.progress.begun = draw_chance(draw, 0.5);
    order.progress.complete = draw_chance(draw, 0.3);
    return order;
}

static void draw_vessel(struct draw *draw, struct report *report)
{
    const uint32_t number = (uint32_t)random_index(&draw->random, 6);
    const struct geo_point position = draw_place(draw);
    const double speed_mps = draw_reading(draw, 0, 52);
    const double course_rad = draw_reading(draw, 0, 2 * M_PI);
    const double angle_rad = draw_reading(draw, 0, 2 * M_PI);
    const double size_m = draw_reading(draw, 0, 1022);
    const bool rare = draw_chance(draw, 0.1);
    if (report->kind == REPORT_AIS_POSITION) {
        report->ais_position =
            (struct ais_position_report){number,
                                         rare,
                                         position,
                                         speed_mps,
                                         course_rad,
                                         angle_rad,
                                         (enum ais_status)(number % AIS_STATUS_COUNT),
                                         (enum ais_sender)(number % (AIS_AID + 1))};
    } else if (report->kind == REPORT_AIS_STATIC) {
        report->ais_static = (struct ais_static_report){.mmsi = number,
                                                        .name = "%s%n",
                                                        .length_m = size_m,
                                                        .beam_m = size_m / 8,
                                                        .antenna_forward_m = size_m / 2};
    } else if (draw_chance(draw, 0.5)) {
        report->radar =
            (struct radar_report){number, rare, NAN, NAN, position, speed_mps, course_rad};
    } else {
        report->radar = (struct radar_report){number,     rare,      size_m,    angle_rad,
                                              {NAN, NAN}, speed_mps, course_rad};
    }
}

struct report draw_report(struct draw *draw, double time_s)
{
    struct report report = {.time_s = time_s};
    report.kind = (enum report_kind)random_index(&draw->random, REPORT_KIND_COUNT);
    report.source = (uint8_t)random_index(&draw->random, 3);
    const double angle_rad = draw_reading(draw, 0, 2 * M_PI);
    const double size = draw_reading(draw, 0, 60);
    const bool rare = draw_chance(draw, 0.02);
    switch (report.kind) {
    case REPORT_FIX:
        report.fix = (struct fix_report){draw_place(draw), size, angle_rad, NAN, size, size / 10};
        break;
    case REPORT_HEADING:
        report.heading = (struct heading_report){angle_rad, rare};
        break;
    case REPORT_TURN_RATE:
        report.turn_rate_radps = angle_rad - M_PI;
        break;
    case REPORT_ATTITUDE:
        report.attitude = (struct attitude_report){angle_rad - M_PI, angle_rad / 4, size};
        break;
    case REPORT_WIND:
        report.wind = (struct wind_report){size, angle_rad, rare};
        break;
    case REPORT_DEPTH:
        report.depth_m = size;
        break;
    case REPORT_DRIVE:
        report.drive = (struct drive_report){.faults = rare, .voltage_v = size, .current_a = size};
        report.drive.power_cycled = draw_chance(draw, 0.02);
        report.drive.watchdog_off = draw_chance(draw, 0.02);
        break;
    case REPORT_RADAR_TARGET:
    case REPORT_AIS_POSITION:
    case REPORT_AIS_STATIC:
        draw_vessel(draw, &report);
        break;
    default:
        break;
    }
    return report;
}

void draw_route(struct draw *draw, struct route *route)
{
    if (route->result != ROUTE_FOUND || draw_chance(draw, 0.5)) {
        route->result =
            (enum route_result)(1 + random_index(&draw->random, ROUTE_RESULT_COUNT - 1));
        route->point_count = 0;
        return;
    }
    const struct vec2 end = route->points[route->point_count - 1];
    route->point_count = 2 + random_index(&draw->random, MOST_CORNERS);
    for (size_t index = 1; index < route->point_count; index++) {
        route->points[index] = draw_chance(draw, 0.3) ? route->points[index - 1] : draw_point(draw);
    }
    route->points[route->point_count - 1] = end;
}
