/* cox mission show: a mission file, as the boat would take it. */
#include "cli/commands/commands.h"

#include "common/print/output.h"
#include "daemon/control/protocol.h"
#include "planner/mission/formats/read.h"

struct show_options {
    struct mission_options mission;
};

static const struct field fields[] = {MISSION_OPTION_FIELDS(struct show_options, mission), {0}};

static void keep_note(void *notes, const char *text)
{
    fprintf(stderr, "%s\n", text);
    json_array_append_new(notes, json_string(text));
}

static double leg_m(const struct mission *mission, size_t index)
{
    return geo_distance_m(mission->waypoints[index ? index - 1 : 0].position,
                          mission->waypoints[index].position);
}

static void print_mission(const struct mission *mission, double length_m)
{
    printf("%s: %zu waypoints, %.0f m in straight lines%s\n", mission->name,
           mission->waypoint_count, length_m, mission->return_home ? ", and then home" : "");
    if (mission->waypoint_count) {
        printf("%5s %12s %13s %9s %10s %7s\n", "", "lat", "lon", "leg_m", "speed_mps", "hold_s");
    }
    for (size_t index = 0; index < mission->waypoint_count; index++) {
        const struct waypoint *waypoint = &mission->waypoints[index];
        printf("%5zu %12.7f %13.7f %9.0f ", index + 1, waypoint->position.lat_deg,
               waypoint->position.lon_deg, leg_m(mission, index));
        if (isnan(waypoint->speed_mps)) {
            printf("%10s %7g\n", "cruise", waypoint->hold_s);
        } else {
            printf("%10.2f %7g\n", waypoint->speed_mps, waypoint->hold_s);
        }
    }
    if (mission->return_home && mission->return_speed_mps > 0) {
        printf("%5s %47.2f\n", "home", mission->return_speed_mps);
    }
    for (size_t index = 0; index < mission->fence_count; index++) {
        const struct mission_fence *fence = &mission->fences[index];
        const struct geo_point first = mission->vertices[fence->first_vertex];
        printf("fence %zu: keep %s ", index + 1, fence->inclusion ? "inside" : "outside");
        if (fence->vertex_count == 1) {
            printf("%.0f m of", fence->radius_m);
        } else {
            printf("a polygon of %zu corners from", fence->vertex_count);
        }
        printf(" %.7f, %.7f\n", first.lat_deg, first.lon_deg);
    }
}

static bool run(const struct invocation *call, struct error *error)
{
    struct show_options *options = call->options;
    json_t *notes = json_array();
    options->mission.fences_suffice = true;
    options->mission.note = keep_note;
    options->mission.context = notes;
    struct mission mission;
    if (!mission_read(call->operands[0], &options->mission, &mission, error)) {
        json_decref(notes);
        return false;
    }
    double length_m = 0;
    for (size_t index = 0; index < mission.waypoint_count; index++) {
        length_m += leg_m(&mission, index);
    }
    if (call->json) {
        json_t *result = protocol_mission_to_json(&mission);
        json_object_set_new(result, "length_m", json_measure(length_m));
        json_object_set(result, "notes", notes);
        output_json(result);
    } else {
        print_mission(&mission, length_m);
    }
    json_decref(notes);
    return true;
}

const struct command command_mission_show = {
    .name = "mission show",
    CLI_ONE_OPERAND("FILE"),
    .summary = "List a mission file's waypoints and fences",
    .details =
        "Reads YAML, GPX, KML, KMZ, GeoJSON, CSV, .plan and .waypoints files. Items that a boat "
        "has\n"
        "no use for are named on standard error; those that would change the path are refused.",
    .example = "cox mission show harbour.gpx --route outbound",
    .shared = CLI_JSON,
    .options = fields,
    .options_size = sizeof(struct show_options),
    .run = run,
};
