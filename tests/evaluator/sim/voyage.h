/* Sails a track drawn by hand before the judge. */
#pragma once

#include "tests/support/scene.h"

#include "evaluator/sim/judge.h"

#define VOYAGE_SPEED_MPS 4.0

struct order_at {
    double until_s;
    double heading_deg;
    double faster_mps; /* than VOYAGE_SPEED_MPS */
};

#define UNTIL(time_s, degrees)                        \
    {                                                 \
        .until_s = (time_s), .heading_deg = (degrees) \
    }
#define ORDERS(...) ((const struct order_at[]){__VA_ARGS__, {0, 0, 0}})
#define STRAIGHT ORDERS(UNTIL(300, 0))

/* The boat starts at the origin, and its goal is 1,000 m north. */
struct voyage {
    const struct order_at *orders;
    struct vessel_truth vessels[2]; /* one of no length is not there */
    const struct chart *chart;
    double turn_s; /* when the first vessel turns at once, if not 0 */
    double turn_deg;
};

struct judged {
    struct outcome outcome;
    size_t count;
    struct ruling ruling; /* of the first encounter with the first vessel */
};

static inline struct vessel_truth vessel_at(double east_m, double north_m, double course_deg,
                                            double speed_mps, double length_m)
{
    return (struct vessel_truth){
        .position = {east_m, north_m},
        .velocity = vec2_polar(course_deg * DEGREE_RAD, speed_mps),
        .length_m = length_m,
        .beam_m = length_m / 5,
        .heading_rad = course_deg * DEGREE_RAD,
    };
}

static inline void voyage_step(struct voyage *voyage, struct truth *truth, int step)
{
    struct boat_truth *boat = &truth->boat;
    truth->time_s = step / 10.0;
    boat->heading_rad = voyage->orders->heading_deg * DEGREE_RAD;
    boat->helm = voyage->orders->heading_deg / 90;
    boat->speed_mps = VOYAGE_SPEED_MPS + voyage->orders->faster_mps;
    boat->velocity = vec2_polar(boat->heading_rad, boat->speed_mps);
    boat->position = vec2_along(boat->position, boat->velocity, WORLD_STEP_S);
    struct vessel_truth *vessels = voyage->vessels;
    if (truth->time_s == voyage->turn_s) {
        vessels->giving_way = true;
        vessels->heading_rad += voyage->turn_deg * DEGREE_RAD;
        vessels->velocity = vec2_polar(vessels->heading_rad, vec2_length(vessels->velocity));
    }
    for (size_t index = 0; index < truth->vessel_count; index++) {
        vessels[index].position =
            vec2_along(vessels[index].position, vessels[index].velocity, WORLD_STEP_S);
    }
    voyage->orders += truth->time_s >= voyage->orders->until_s;
}

static inline struct judged voyage_judge(struct voyage voyage)
{
    struct scenario scenario;
    scene_read(&scenario, SCENE_NORTHWARDS);
    struct truth truth = {
        .boat = {.velocity = {0, VOYAGE_SPEED_MPS}, .speed_mps = VOYAGE_SPEED_MPS},
        .vessels = voyage.vessels,
        .vessel_count = (size_t)(voyage.vessels[0].length_m > 0) + (voyage.vessels[1].length_m > 0),
    };
    struct judge *judge = judge_create(&scenario, voyage.chart, &params_default, &truth);
    for (int step = 1; voyage.orders->until_s > 0 && !judge_outcome(judge)->arrived; step++) {
        voyage_step(&voyage, &truth, step);
        judge_step(judge);
    }
    judge_finish(judge);
    struct judged judged = {.outcome = *judge_outcome(judge)};
    const struct ruling *rulings = judge_rulings(judge, &judged.count);
    for (size_t index = judged.count; index-- > 0;) {
        judged.ruling = rulings[index].vessel == 0 ? rulings[index] : judged.ruling;
    }
    judge_destroy(judge);
    scenario_release(&scenario);
    return judged;
}

static inline struct judged voyage_meet(const struct order_at *orders, struct vessel_truth vessel,
                                        const struct chart *chart)
{
    return voyage_judge((struct voyage){.orders = orders, .vessels = {vessel}, .chart = chart});
}

/* Each would meet the boat at (0, 600) after 150 s. */
#define HEAD_ON vessel_at(0, 1200, 180, 4, 20)
#define FROM_STARBOARD vessel_at(600, 600, 270, 4, 20)
#define FROM_PORT vessel_at(-600, 600, 90, 4, 20)
#define SLOW_AHEAD vessel_at(0, 300, 0, 2, 20)
#define NO_VESSEL ((struct vessel_truth){0})

static inline struct chart_builder *voyage_chart(void)
{
    return chart_builder_create(&(struct geo_point){29.8, 122.6});
}

static inline void voyage_add_box(struct chart_builder *builder, enum chart_kind kind, double value,
                                  struct chart_box box)
{
    const struct vec2 corners[] = {
        box.low, {box.high.x, box.low.y}, box.high, {box.low.x, box.high.y}};
    chart_add(builder, &(struct chart_shape){.kind = kind,
                                             .form = CHART_AREA,
                                             .value = value,
                                             .ring_count = 1,
                                             .ring_sizes = (uint32_t[]){COUNT_OF(corners)},
                                             .vertices = corners});
}

#define BOX(west, south, east, north) ((struct chart_box){{west, south}, {east, north}})

/* Banks that run north, along the whole voyage. */
static inline struct chart *voyage_channel(double west_m, double east_m)
{
    struct chart_builder *builder = voyage_chart();
    voyage_add_box(builder, CHART_LAND, 0, BOX(-3000, -3000, west_m, 3000));
    voyage_add_box(builder, CHART_LAND, 0, BOX(east_m, -3000, 3000, 3000));
    return chart_build(builder, &params_default);
}
