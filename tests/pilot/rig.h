/* The pilot in the simulator's closed loop, with a hand on its orders and its sensors. */
#pragma once

#include "evaluator/sim/simulation.h"

#define RIG_MAX_REPORTS 512

/* A scenario's first lines: a 2 km leg to the north, in a slight sea. */
#define RIG_ORIGIN \
    "name: rig\norigin: {lat: 29.8, lon: 122.6}\ntime_limit_s: 1500\nspeed_mps: 4.1\n"
#define RIG_START "start: {east_m: 0, north_m: 0, heading_deg: 0, speed_mps: 4.1}\n"
#define RIG_SEA \
    "sea: {state: 2, wind_mps: 4, wind_from_deg: 70, current_mps: 0.2, current_to_deg: 100}\n"
#define RIG_LEG RIG_ORIGIN RIG_START RIG_SEA "goal: {east_m: 0, north_m: 2000}\n"

struct rig {
    struct params params; /* set these before rig_launch */
    const struct policy *policy;
    uint64_t seed;
    /* Sees each report on its way to the pilot, and may change it or add others. False drops it. */
    bool (*tamper)(struct rig *rig, struct report *report);
    bool planner_fails;

    struct route failed_route;
    struct scenario scenario;
    struct geo_plane plane;
    struct chart *chart;
    struct simulation *simulation;
    const struct truth *truth;
    const struct pilot_output *output;
    const struct outcome *outcome;
    struct leg legs[16];
    size_t leg_count;
    char journal[1 << 16]; /* the events so far, a line each */
    struct report reports[RIG_MAX_REPORTS];
    size_t report_count;
};

/* cmocka fixtures. The rig starts with default parameters and `rollout` at the helm. */
int rig_create(void **state);
int rig_destroy(void **state);
#define RIG_TEST(name) cmocka_unit_test_setup_teardown(name, rig_create, rig_destroy)

/* Arms the boat on the scenario, in place of any earlier one. The voyage has no end. */
void rig_launch(struct rig *rig, const char *scenario);

void rig_sail(struct rig *rig, double duration_s);

/* Sails until the mission is complete, and fails if that takes past the scenario's time limit. */
void rig_sail_mission(struct rig *rig);

/* Gives an order with the next step. */
struct order_reply rig_order(struct rig *rig, struct order order);

/* From `tamper`. */
void rig_add_report(struct rig *rig, struct report report);

struct geo_point rig_place(const struct rig *rig, double east_m, double north_m);
double rig_distance_m(const struct rig *rig, double east_m, double north_m);
struct pilot_status rig_status(const struct rig *rig);
