#include "evolution/train/shoals.h"

#include "planner/policy/orders.h"

#define LEAST_ROOM_M 0.03
#define MOST_ROOM_M 10.0
#define BRIDGE_SHARE 0.25
#define SCATTERED_BARS 4
#define WIDEST_SLANT_RAD (45 * DEGREE_RAD)

#define LOOK_PASSING_DISTANCES 7.0 /* a little short of the rays' reach */
#define MARGIN_CLEARANCES 2.0
#define SEARCH_STEP_RAD (5 * DEGREE_RAD)

struct shoal_placer {
    struct chart_builder *builder;
    const struct params *params;
    struct random random;
};

/* The same odds for each factor of ten, so that many are close calls. */
static void add_shape(struct shoal_placer *survey, struct chart_shape shape, bool passable)
{
    const struct chart_hull hull = chart_hull_of(survey->params);
    const double room_m =
        LEAST_ROOM_M * pow(MOST_ROOM_M / LEAST_ROOM_M, random_uniform(&survey->random, 0, 1));
    shape.value = (shape.kind == CHART_SHOAL ? hull.depth_m : hull.headroom_m) +
                  (passable ? room_m : -room_m);
    chart_add(survey->builder, &shape);
}

static void add_bank(struct shoal_placer *survey, struct vec2 centre, double radius_m,
                     bool passable)
{
    add_shape(
        survey,
        (struct chart_shape){CHART_SHOAL, CHART_CIRCLE, 0, radius_m, 1, &(uint32_t){1}, &centre},
        passable);
}

/* A widened line, roughly across the boat's way. Its sizes are drawn in passing distances. */
static void add_bar(struct shoal_placer *survey, double north_m, bool passable)
{
    struct random *random = &survey->random;
    const double unit_m = survey->params->safety_passing_distance_m;
    const bool bridge = random_uniform(random, 0, 1) < BRIDGE_SHARE;
    const double radius_m = unit_m * random_uniform(random, 0.1, bridge ? 0.4 : 3);
    const double half_m = unit_m * random_uniform(random, 0, 6);
    /* Cubed, so that most lie squarely in the way. */
    const struct vec2 centre = {(half_m + radius_m) * pow(random_uniform(random, -1, 1), 3),
                                north_m};
    const struct vec2 half =
        vec2_polar(M_PI_2 + WIDEST_SLANT_RAD * random_uniform(random, -1, 1), half_m);
    const struct vec2 ends[] = {vec2_sub(centre, half), vec2_add(centre, half)};
    add_shape(survey,
              (struct chart_shape){bridge ? CHART_BRIDGE : CHART_SHOAL, CHART_LINE, 0, radius_m, 1,
                                   &(uint32_t){COUNT_OF(ends)}, ends},
              passable);
}

struct chart *shoals_scatter(const struct scenario *scenario, const struct params *params,
                             struct random random)
{
    struct shoal_placer survey = {chart_builder_create(&scenario->origin), params, random};
    for (size_t index = 0; index < scenario->obstacle_count; index++) {
        const struct obstacle *obstacle = &scenario->obstacles[index];
        if (random_index(&survey.random, 2)) {
            add_bank(&survey, obstacle->centre, obstacle->radius_m, false);
        } else {
            chart_add_obstacle(survey.builder, obstacle->centre, obstacle->radius_m);
        }
        if (random_index(&survey.random, 2)) {
            add_bank(&survey, obstacle->centre,
                     obstacle->radius_m * random_uniform(&survey.random, 1, 2), true);
        }
    }
    for (int bar = 0; bar < SCATTERED_BARS; bar++) {
        add_bar(&survey, scenario->start.y * random_uniform(&survey.random, -1, 1), true);
    }
    return chart_build(survey.builder, params);
}

struct chart *shoals_build_unmarked(struct chart_builder *builder, const struct params *params)
{
    struct params flat = *params;
    flat.vessel_draught_m = flat.vessel_air_draught_m = -INFINITY;
    return chart_build(builder, &flat);
}

struct chart *shoals_bar_passage(const struct scenario *scenario, const struct params *params,
                                 struct random random, bool marked)
{
    struct shoal_placer survey = {chart_builder_create(&scenario->origin), params, random};
    for (int side = -1; side <= 1; side += 2) {
        const double north_m = side * scenario->start.y * random_uniform(&survey.random, 0.3, 0.5);
        add_bar(&survey, north_m, random_index(&survey.random, 2));
    }
    return (marked ? chart_build : shoals_build_unmarked)(survey.builder, params);
}

static bool is_clear(const struct situation *situation, double alteration_rad)
{
    const struct params *params = situation->params;
    const struct vec2 from = situation->own.position;
    const double look_m = lesser(LOOK_PASSING_DISTANCES * params->safety_passing_distance_m,
                                 situation->guidance.remaining_m);
    const struct vec2 run =
        vec2_polar(situation->guidance.wanted.course_rad + alteration_rad, look_m);
    return waters_passable(&situation->waters, from, vec2_add(from, run),
                           MARGIN_CLEARANCES * params->safety_clearance_m);
}

/* 1 for starboard, which wins a tie, and -1 for port. */
static double nearer_end(const struct situation *situation)
{
    for (int step = 1; step * SEARCH_STEP_RAD < ORDER_HARD_RAD; step++) {
        for (int side = 1; side >= -1; side -= 2) {
            if (is_clear(situation, side * step * SEARCH_STEP_RAD)) {
                return side;
            }
        }
    }
    return 1;
}

/* A plan ends before a long detour does, and then the boat's offset tells which side it chose. */
static double chosen_side(const struct situation *situation, double held_rad)
{
    const double offset_m = situation->guidance.place.offset_m;
    if (fabs(offset_m) > situation->params->safety_clearance_m) {
        return copysign(1, offset_m);
    }
    return held_rad == 0 ? nearer_end(situation) : copysign(1, held_rad);
}

/* A learner has only nine rays, so this is kept to what those can tell: the boat keeps to the side
 * that it has chosen, holds a course for as long as it is clear, and turns hard when it is not. */
size_t shoals_detour(const struct situation *truly, const struct options *options)
{
    const struct manoeuvre wanted = truly->guidance.wanted;
    if (is_clear(truly, 0)) {
        return OPTION_ROUTE;
    }
    const bool on_route = options_identity(options, OPTION_HOLD) == OPTION_ROUTE;
    const struct manoeuvre held = options->items[OPTION_HOLD].first;
    const double held_rad =
        on_route || held.speed_mps <= 0 ? 0 : angle_wrap(held.course_rad - wanted.course_rad);
    if (is_clear(truly, held_rad)) {
        return OPTION_HOLD;
    }
    const double side = chosen_side(truly, held_rad);
    const bool plain = fabs(held_rad) < ORDER_PLAIN_RAD && is_clear(truly, side * ORDER_PLAIN_RAD);
    const enum helm_order starboard = plain ? HELM_STARBOARD : HELM_HARD_STARBOARD;
    return orders_decode(options, 1, &(float){(float)(starboard + (side < 0))});
}
