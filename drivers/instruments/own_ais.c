#include "drivers/instruments/own_ais.h"

#define NO_MMSI UINT32_MAX /* a real one has 30 bits, and may be 0 */

#define TRAIL_STEP_M 10.0
#define LATEST_ECHO_S 60.0 /* by way of a repeater or a shore station */

/* Two receivers on one boat, of which either may be a second late at full speed. */
#define SAME_PLACE_M 40.0
#define SAME_PLACE_COARSE_M 300.0
#define FASTEST_BOAT_MPS 15.0
#define FIX_INTERVAL_S 1.0

void own_ais_start(struct own_ais *own, uint32_t mmsi)
{
    *own = (struct own_ais){
        .configured_mmsi = mmsi ? mmsi : NO_MMSI,
        .transponder_mmsi = NO_MMSI,
        .shared_mmsi = NO_MMSI,
    };
}

static size_t trail_index(const struct own_ais *own, size_t steps_back)
{
    return (own->trail_count - 1 - steps_back) % OWN_AIS_TRAIL_POINTS;
}

static double distance_m(const struct geo_plane *plane, const struct trail_point *point)
{
    return vec2_length(geo_project(plane, point->position));
}

static void extend_trail(struct own_ais *own, struct geo_point position, double time_s)
{
    const struct geo_plane plane = geo_plane_at(position);
    if (own->trail_count == 0 ||
        !(distance_m(&plane, &own->trail[trail_index(own, 0)]) < TRAIL_STEP_M)) {
        own->trail_count++;
        own->trail[trail_index(own, 0)].position = position;
    }
    own->trail[trail_index(own, 0)].time_s = time_s;
}

void own_ais_take_fix(struct own_ais *own, struct geo_point position, double time_s)
{
    own->trail_count = own->has_fix ? own->trail_count : 0;
    own->has_fix = true;
    extend_trail(own, position, time_s);
}

/* False if the boat's own place is not known. Without fixes the boat may have sailed on. */
static bool is_elsewhere(const struct own_ais *own, const struct report *report)
{
    const struct geo_plane plane = geo_plane_at(report->ais_position.position);
    const double same_m = report->ais_position.coarse ? SAME_PLACE_COARSE_M : SAME_PLACE_M;
    for (size_t back = 0; back < own->trail_count && back < OWN_AIS_TRAIL_POINTS; back++) {
        const struct trail_point *point = &own->trail[trail_index(own, back)];
        const double age_s = report->time_s - point->time_s;
        if (back > 0 && age_s > LATEST_ECHO_S) {
            break;
        }
        const double unseen_s = back == 0 ? greater(age_s - FIX_INTERVAL_S, 0) : 0;
        if (distance_m(&plane, point) < same_m + FASTEST_BOAT_MPS * unseen_s) {
            return false;
        }
    }
    return own->trail_count > 0;
}

bool own_ais_recognise(struct own_ais *own, const struct observation *observation)
{
    const struct report *report = &observation->report;
    const bool placed = report->kind == REPORT_AIS_POSITION;
    const uint32_t mmsi = placed ? report->ais_position.mmsi : report->ais_static.mmsi;
    if (!observation->vdo && mmsi != own->configured_mmsi && mmsi != own->transponder_mmsi) {
        return false;
    }
    if (!placed) {
        return mmsi != own->shared_mmsi;
    }
    if (observation->vdo && !own->has_fix) {
        extend_trail(own, report->ais_position.position, report->time_s);
    }
    if (is_elsewhere(own, report)) {
        own->shared_mmsi = mmsi;
        return false;
    }
    own->transponder_mmsi = observation->vdo ? mmsi : own->transponder_mmsi;
    return true;
}
