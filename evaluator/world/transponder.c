#include "evaluator/world/transponder.h"

#include <string.h>

#define CARRIED_FROM_M 20.0
#define FIRST_MMSI 412000001U
#define RANGE_M (12 * NAUTICAL_MILE_M)
#define DELAY_S 1.0
#define DROPOUT 0.05
#define POSITION_NOISE_M 2.0
#define VELOCITY_NOISE_MPS 0.05
#define STATIC_INTERVAL_S 360.0
#define RESTING_INTERVAL_S 180.0
#define FIRST_STATIC_WITHIN_S 10.0

/* What a vessel of each kind says of itself, unless the scenario gives a status. */
static const struct {
    enum ais_status status;
    uint8_t ship_type;
} by_kind[] = {
    [TRAFFIC_POWER] = {AIS_UNDER_ENGINE, 90}, /* "other" */
    [TRAFFIC_SAILING] = {AIS_SAILING, 36},     [TRAFFIC_FISHING] = {AIS_FISHING, 30},
    [TRAFFIC_HAMPERED] = {AIS_RESTRICTED, 33}, /* a dredger */
    [TRAFFIC_MARK] = {AIS_STATUS_UNKNOWN, 0},
};

static double interval_s(enum transponder kind, const struct skipper *skipper)
{
    const double speed_kn = skipper->speed_mps / KNOT_MPS;
    if (kind == TRANSPONDER_CLASS_B) {
        return speed_kn > 2 ? 30 : RESTING_INTERVAL_S;
    }
    if (speed_kn == 0) {
        return RESTING_INTERVAL_S;
    }
    if (speed_kn <= 14) {
        return skipper->turning ? 10.0 / 3 : 10;
    }
    return speed_kn <= 23 && !skipper->turning ? 6 : 2;
}

void transponder_start(struct transponder_state *state, const struct skipper *skipper, size_t index,
                       uint64_t seed, double time_s)
{
    const struct traffic_plan *plan = skipper->plan;
    *state = (struct transponder_state){
        .random = random_stream(seed + index, "ais"),
        .kind = plan->transponder,
        .mmsi = FIRST_MMSI + (uint32_t)index,
    };
    if (state->kind == TRANSPONDER_BY_LENGTH) {
        state->kind = plan->length_m >= CARRIED_FROM_M ? TRANSPONDER_CLASS_A : TRANSPONDER_NONE;
    }
    state->next_position_s =
        time_s + random_uniform(&state->random, 0, interval_s(state->kind, skipper));
    state->next_static_s = time_s + random_uniform(&state->random, 0, FIRST_STATIC_WITHIN_S);
}

static void send_position(struct transponder_state *state, struct sensing *sensing,
                          const struct skipper *skipper, const struct vessel_truth *vessel)
{
    const struct vec2 position =
        sensing_blur(sensing, &state->random,
                     vec2_along(vessel->position, vessel->velocity, -DELAY_S), POSITION_NOISE_M);
    const struct vec2 velocity =
        sensing_blur(sensing, &state->random, vessel->velocity, VELOCITY_NOISE_MPS);
    if (sensing_chance(&state->random, DROPOUT) ||
        vec2_distance(position, sensing->truth->boat.position) > RANGE_M) {
        return;
    }
    /* North is not quite the same way where the vessel is. */
    const double skew_rad = sensing->true_north_rad - geo_true_north_rad(&sensing->plane, position);
    const struct traffic_plan *plan = skipper->plan;
    const enum ais_sender sender = plan->kind == TRAFFIC_MARK           ? AIS_AID
                                   : state->kind == TRANSPONDER_CLASS_A ? AIS_CLASS_A
                                                                        : AIS_CLASS_B;
    const enum ais_status status =
        plan->status ? (enum ais_status)plan->status : by_kind[plan->kind].status;
    sensing_report(sensing, REPORT_AIS_POSITION)->ais_position = (struct ais_position_report){
        .mmsi = state->mmsi,
        .position = geo_unproject(&sensing->plane, position),
        .speed_mps = vec2_length(velocity),
        .course_rad = sensing_true_rad(sensing, vec2_bearing_rad(velocity) + skew_rad),
        .heading_rad =
            sender == AIS_CLASS_A ? sensing_true_rad(sensing, skipper->course_rad + skew_rad) : NAN,
        .status = sender == AIS_CLASS_A ? status : AIS_STATUS_UNKNOWN,
        .sender = sender,
    };
}

static void send_static(const struct transponder_state *state, struct sensing *sensing,
                        const struct traffic_plan *plan)
{
    struct ais_static_report *report = &sensing_report(sensing, REPORT_AIS_STATIC)->ais_static;
    *report = (struct ais_static_report){
        .mmsi = state->mmsi,
        .length_m = plan->length_m,
        .beam_m = scenario_beam_m(plan),
        .ship_type = by_kind[plan->kind].ship_type,
    };
    memcpy(report->name, plan->name, sizeof report->name);
}

void transponder_sense(struct transponder_state *state, struct sensing *sensing,
                       const struct skipper *skipper, const struct vessel_truth *vessel)
{
    const double time_s = sensing->truth->time_s;
    if (state->kind == TRANSPONDER_NONE) {
        return;
    }
    const double period_s = interval_s(state->kind, skipper);
    state->next_position_s = lesser(state->next_position_s, time_s + period_s);
    if (time_s >= state->next_position_s) {
        state->next_position_s += period_s;
        send_position(state, sensing, skipper, vessel);
    }
    if (time_s >= state->next_static_s) {
        state->next_static_s += STATIC_INTERVAL_S;
        send_static(state, sensing, skipper->plan);
    }
}
