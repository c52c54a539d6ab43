/* Adds a recording's vessels to a scenario's traffic. */
#include "evaluator/scenario/formats.h"

#include <string.h>

#include "common/memory.h"

/* A scene is slowed for a slow boat, and its time limit grows, but the recording keeps its pace. */
#define SPAN_TIME_LIMITS 3
#define SPAN_WITHOUT_LIMIT_S 14400.0
#define CLASS_A_FROM_M 20.0

static struct recording_area area_of(const struct scenario *scenario)
{
    struct recording_area area = {scenario->origin, scenario->start, scenario->start};
    for (size_t index = 0; index < scenario->waypoint_count; index++) {
        const struct vec2 place = scenario->waypoints[index].position;
        area.low = (struct vec2){lesser(area.low.x, place.x), lesser(area.low.y, place.y)};
        area.high = (struct vec2){greater(area.high.x, place.x), greater(area.high.y, place.y)};
    }
    return area;
}

static enum traffic_kind kind_of(const struct recorded_track *track)
{
    switch (track->status) {
    case AIS_SAILING:
        return TRAFFIC_SAILING;
    case AIS_FISHING:
        return TRAFFIC_FISHING;
    case AIS_NOT_UNDER_COMMAND:
    case AIS_RESTRICTED:
    case AIS_CONSTRAINED:
        return TRAFFIC_HAMPERED;
    default:
        return track->sender == AIS_AID ? TRAFFIC_MARK : TRAFFIC_POWER;
    }
}

static enum transponder transponder_of(const struct recorded_track *track, double length_m)
{
    const bool small = track->sender == AIS_SENDER_UNKNOWN && length_m < CLASS_A_FROM_M;
    return track->sender == AIS_CLASS_B || small ? TRANSPONDER_CLASS_B : TRANSPONDER_CLASS_A;
}

static struct traffic_plan plan_of(const struct scenario *scenario,
                                   const struct recorded_track *track)
{
    const struct scenario_recording *recording = &scenario->recording;
    const bool sized = track->length_m > 0 && track->length_m <= TRAFFIC_MAX_LENGTH_M;
    const double usual_m = track->sender == AIS_AID ? 2 : recording->length_m;
    struct traffic_plan plan = {
        .fixes = &scenario->fixes[track->first_fix],
        .fix_count = track->fix_count,
        .position = scenario->fixes[track->first_fix].position,
        .length_m = sized ? track->length_m : usual_m,
        .beam_m = sized && track->beam_m <= TRAFFIC_MAX_BEAM_M ? track->beam_m : 0,
        .kind = kind_of(track),
        .status = track->status <= AIS_SAILING ? (enum traffic_status)track->status
                                               : TRAFFIC_STATUS_BY_KIND,
        .no_echo = recording->seen_by == SEEN_BY_AIS,
    };
    plan.transponder = track->has_ais && recording->seen_by != SEEN_BY_RADAR
                           ? transponder_of(track, plan.length_m)
                           : TRANSPONDER_NONE;
    memcpy(plan.name, track->name, sizeof plan.name);
    return plan;
}

bool scenario_add_recorded(struct scenario *scenario, struct error *error)
{
    struct recording_choice *choice = &scenario->recording.choice;
    if (isnan(choice->for_s)) {
        choice->for_s =
            isnan(scenario->time_limit_s)
                ? SPAN_WITHOUT_LIMIT_S
                : lesser(SPAN_TIME_LIMITS * scenario->time_limit_s, SCENARIO_MAX_TIME_S);
    }
    const struct recording_area area = area_of(scenario);
    struct recording recording;
    const bool read =
        recording_read(&recording, choice, &area, error) &&
        (scenario->traffic_count + recording.track_count <= SCENARIO_MAX_TRAFFIC ||
         error_input(error,
                     "%s: %zu tracks, and the limit is %d vessels; lower `within_m` or `for_s`",
                     choice->file, recording.track_count, SCENARIO_MAX_TRAFFIC));
    if (read) {
        scenario->fixes = recording.fixes;
        scenario->fix_count = recording.fix_count;
        recording.fixes = NULL;
        scenario->traffic = memory_require(
            reallocarray(scenario->traffic, scenario->traffic_count + recording.track_count,
                         sizeof *scenario->traffic));
        for (size_t index = 0; index < recording.track_count; index++) {
            scenario->traffic[scenario->traffic_count++] =
                plan_of(scenario, &recording.tracks[index]);
        }
    }
    recording_release(&recording);
    return read;
}
