/* The simulated world: a hull in a seaway, other vessels, and the instruments that see them. It
 * knows nothing of the pilot: it takes a drive command and gives sensor reports.
 *
 * Every source of chance has its own stream, so one seed gives the same weather and the same noise
 * however the boat is steered. A step allocates nothing. */
#pragma once

#include "common/command.h"
#include "evaluator/scenario/scenario.h"

#define WORLD_STEP_S 0.1

struct boat_truth {
    struct vec2 position;
    struct vec2 velocity; /* over the ground, with the waves */
    double heading_rad;
    double turn_rate_radps; /* with the waves */
    double swing_radps;     /* the hull's own share of the turn rate */
    double speed_mps;       /* ahead, through the water */
    double sideways_mps2;   /* what a load aboard would feel, without the waves */
    double helm;            /* from -1 to 1 */
    int gear;               /* as selected in a gearbox: -1, 0 or 1; always 0 without one */
    struct attitude_report attitude;
};

struct vessel_truth {
    struct vec2 position;
    struct vec2 velocity;
    double length_m;
    double beam_m;
    double heading_rad;
    enum traffic_kind kind;
    bool giving_way; /* it has altered course or slowed for the boat */
};

/* What is really so, in the scenario's plane. Only judges and pictures may look. */
struct truth {
    double time_s;
    struct boat_truth boat;
    const struct vessel_truth *vessels; /* in the scenario's order */
    size_t vessel_count;
};

/* What the instruments gave during one step. Their clock counts from the start of the lead-in. */
struct sensed {
    double time_s;
    const struct report *reports;
    size_t count;
};

struct world;

/* The hull is the one that the vessel.* parameters describe, with the scenario's overrides. The
 * scenario is borrowed for the world's life.
 *
 * The clock starts at -lead_in_s. Until it reaches 0 everything is carried along a straight line to
 * where the scenario starts it, whatever the command, while the instruments work as usual. */
struct world *world_create(const struct scenario *scenario, const struct params *params,
                           uint64_t seed, double lead_in_s);
void world_destroy(struct world *world);

/* The command that holds the boat as the scenario starts it. */
struct drive_command world_steady_command(const struct world *world);

struct chart;

/* Lays the land, which traffic that keeps the rules avoids, and which may hide it from the radar.
 * The chart is borrowed for the world's life, and may be NULL. Call this once at most. */
void world_set_chart(struct world *world, const struct chart *chart);

/* The instruments that the boat does not carry. */
struct unfitted {
    bool radar;
    bool ais;
};

/* Takes them off the boat, which starts with every instrument. */
void world_unfit(struct world *world, struct unfitted unfitted);

/* Advances by WORLD_STEP_S. The reports hold until the next step. */
struct sensed world_step(struct world *world, const struct drive_command *command);

/* The pointer holds for the world's life, and each step updates what it points to. */
const struct truth *world_truth(const struct world *world);
