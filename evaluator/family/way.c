#include "evaluator/family/way.h"

#include <string.h>

#include "common/memory.h"
#include "evaluator/world/traffic.h"

#define STATION_M 8.0 /* between rows of the lattice */
#define LANE_M 3.0    /* between the places in a row, which are the bits of a word */
#define LANES 64
#define MARGIN_M 5.0
#define SPEED_SHARE 0.75 /* the rest pays for edging sideways, and for the outside of a bend */
#define TIME_SHARE 0.8
#define LONGEST_MOVE_S 1.0

struct way_lattice {
    size_t count;
    struct polyline_place *stations;
    uint64_t *open;    /* of hazards */
    uint64_t *reached; /* by now */
    uint64_t *swept;   /* by a vessel during this step */
    double reach_m;    /* from the boat's middle */
};

static double lane_offset_m(int lane)
{
    return (lane - LANES / 2.0) * LANE_M;
}

static struct vec2 place_of(const struct polyline_place *station, int lane)
{
    return vec2_along(station->position, station->starboard, lane_offset_m(lane));
}

/* The lanes on either side of one at this distance from something, that must be clear of it too. */
static int lanes_within(double spare_m)
{
    return (int)(spare_m / (2 * LANE_M)); /* a mitre stretches a row, but never to double */
}

static uint64_t open_lanes(const struct way_lattice *lattice, const struct chart *chart,
                           size_t station)
{
    uint64_t open = 0;
    for (int lane = 0; lane < LANES; lane++) {
        const struct vec2 place = place_of(&lattice->stations[station], lane);
        const double spare_m =
            chart_hazard_distance_m(chart, place, LANES * LANE_M / 2) - lattice->reach_m;
        if (spare_m >= 0) {
            const int more = lanes_within(spare_m);
            open |= ((UINT64_C(2) << more) - 1) << lane;
            lane += more;
        }
    }
    return open;
}

/* Marks the places near a vessel's keel. */
static void sweep(struct way_lattice *lattice, const struct vessel_truth *vessel, double run_m,
                  uint64_t *marks)
{
    const struct vec2 half = vec2_polar(vessel->heading_rad, (vessel->length_m + run_m) / 2);
    const struct vec2 bow = vec2_add(vessel->position, half);
    const struct vec2 stern = vec2_sub(vessel->position, half);
    const double reach_m = lattice->reach_m + vessel->beam_m / 2;
    for (size_t index = 0; index < lattice->count; index++) {
        const struct polyline_place *station = &lattice->stations[index];
        const double beyond_m = vec2_segment_distance(station->position, stern, bow) - reach_m -
                                vec2_length(station->starboard) * LANES * LANE_M / 2;
        if (beyond_m > 0) {
            index += (size_t)(beyond_m / (2 * STATION_M));
            continue;
        }
        for (int lane = 0; lane < LANES; lane++) {
            const double spare_m =
                vec2_segment_distance(place_of(station, lane), stern, bow) - reach_m;
            if (spare_m < 0) {
                marks[index] |= UINT64_C(1) << lane;
            } else {
                lane += lanes_within(spare_m);
            }
        }
    }
}

static void advance(struct way_lattice *lattice)
{
    for (size_t index = lattice->count; index-- > 0;) {
        const uint64_t behind = index ? lattice->reached[index - 1] : 0;
        lattice->reached[index] |= behind | behind << 1 | behind >> 1;
        lattice->reached[index] &= lattice->open[index] & ~lattice->swept[index];
    }
}

struct mover {
    struct skipper skipper;
    struct vessel_truth vessel;
};

/* Vessels that never move close their places for good. Returns the number of the others. */
static size_t start_traffic(struct way_lattice *lattice, const struct scenario *scenario,
                            struct mover *movers)
{
    size_t count = 0;
    for (size_t index = 0; index < scenario->traffic_count; index++) {
        const struct traffic_plan *plan = &scenario->traffic[index];
        traffic_start(&movers[count].skipper, &movers[count].vessel, plan, 0);
        if (plan->speed_mps > 0) {
            count++;
        } else {
            sweep(lattice, &movers[count].vessel, 0, lattice->swept);
        }
    }
    for (size_t index = 0; index < lattice->count; index++) {
        lattice->open[index] &= ~lattice->swept[index];
    }
    return count;
}

static bool search(struct way_lattice *lattice, const struct scenario *scenario, uint64_t end_lane)
{
    struct mover *movers = memory_new(scenario->traffic_count, sizeof *movers);
    const size_t mover_count = start_traffic(lattice, scenario, movers);
    const double step_s =
        STATION_M / (SPEED_SHARE * (scenario->speed_mps - scenario->weather.current_mps));
    const int moves = (int)ceil(step_s / LONGEST_MOVE_S);
    const uint64_t *last = &lattice->reached[lattice->count - 1];
    lattice->reached[0] = end_lane;
    for (int step = 0; step * step_s < TIME_SHARE * scenario->time_limit_s && !(*last & end_lane);
         step++) {
        memset(lattice->swept, 0, lattice->count * sizeof *lattice->swept);
        for (struct mover *mover = movers; mover < movers + mover_count; mover++) {
            for (int move = 0; move < moves; move++) {
                traffic_navigate(&mover->skipper, &mover->vessel,
                                 (step + 1.0 * move / moves) * step_s);
                traffic_move(&mover->skipper, &mover->vessel, step_s / moves);
            }
            /* The boat holds a place from half a step before until half a step after. */
            sweep(lattice, &mover->vessel, mover->skipper.speed_mps * step_s, lattice->swept);
        }
        advance(lattice);
    }
    free(movers);
    return *last & end_lane;
}

bool way_exists(const struct scenario *scenario, const struct chart *chart,
                const struct polyline *line, double starboard_m, double beam_m)
{
    const size_t count = (size_t)(polyline_distance_m(line, line->count - 1) / STATION_M) + 1;
    struct way_lattice lattice = {
        .count = count,
        .stations = memory_new(count, sizeof *lattice.stations),
        .open = memory_new(count, sizeof *lattice.open),
        .reached = memory_new(count, sizeof *lattice.reached),
        .swept = memory_new(count, sizeof *lattice.swept),
        .reach_m = MARGIN_M + beam_m / 2,
    };
    for (size_t index = 0; index < count; index++) {
        lattice.stations[index] = polyline_at(line, STATION_M * (double)index);
        lattice.open[index] = open_lanes(&lattice, chart, index);
    }
    const long lane = lround(clamp(starboard_m / LANE_M + LANES / 2.0, 0, LANES - 1));
    const bool found = search(&lattice, scenario, UINT64_C(1) << lane);
    free(lattice.stations);
    free(lattice.open);
    free(lattice.reached);
    free(lattice.swept);
    return found;
}
