#include "daemon/server/status.h"

#include "daemon/config/cautions.h"
#include "daemon/control/protocol.h"
#include "planner/avoid/encounter.h"

#define LISTED_EVENTS 20

/* Two commits in a row have failed to come. */
#define LOG_LATE_S 2.0

static json_t *place_to_json(const struct pilot_status *status, struct vec2 position)
{
    const struct geo_point point = geo_unproject(status->plane, position);
    return json_pack("{s:o, s:o}", "lat", json_measure(point.lat_deg), "lon",
                     json_measure(point.lon_deg));
}

static json_t *bearing_to_json(const struct pilot_status *status, double bearing_rad)
{
    const double north_rad =
        status->plane ? geo_true_north_rad(status->plane, status->situation->own.position) : 0;
    return json_measure(angle_compass_deg(bearing_rad - north_rad));
}

static json_t *motion_to_json(const struct pilot_status *status, struct vec2 position,
                              struct vec2 velocity)
{
    json_t *object = place_to_json(status, position);
    json_object_set_new(object, "speed_mps", json_measure(vec2_length(velocity)));
    json_object_set_new(object, "course_deg", bearing_to_json(status, vec2_bearing_rad(velocity)));
    return object;
}

static json_t *own_to_json(const struct pilot_status *status)
{
    const struct own_state *own = &status->situation->own;
    json_t *object = status->position_known ? motion_to_json(status, own->position, own->velocity)
                                            : json_pack("{s:n, s:n, s:n, s:n}", "lat", "lon",
                                                        "speed_mps", "course_deg");
    json_object_set_new(object, "position_error_m",
                        json_measure(status->position_known ? own->position_error_m : NAN));
    json_object_set_new(object, "heading_deg",
                        bearing_to_json(status, status->heading_known ? own->heading_rad : NAN));
    json_object_set_new(
        object, "turn_rate_degps",
        json_measure(status->heading_known ? own->turn_rate_radps / DEGREE_RAD : NAN));
    return object;
}

static json_t *approach_to_json(const struct target *target, const struct own_state *own)
{
    const struct approach closest = encounter_closest_approach(
        vec2_sub(target->position, own->position), vec2_sub(target->velocity, own->velocity));
    return json_pack("{s:o, s:o, s:o}", "closest_m", json_measure(closest.distance_m), "closest_s",
                     json_measure(closest.time_s), "passing_m", json_measure(target->passing_m));
}

static json_t *outline_to_json(const struct target *target)
{
    static const char *const kinds[] = {
        [TARGET_UNKNOWN] = "unknown", [TARGET_POWER] = "power",       [TARGET_SAILING] = "sailing",
        [TARGET_FISHING] = "fishing", [TARGET_HAMPERED] = "hampered", [TARGET_MARK] = "mark",
    };
    return json_pack("{s:s, s:b, s:b, s:o}", "kind", kinds[target->kind], "fixed", target->fixed,
                     "size_known", target->size_known, "beam_m", json_measure(target->beam_m));
}

static json_t *targets_to_json(const struct pilot_status *status)
{
    const struct situation *situation = status->situation;
    json_t *list = json_array();
    for (size_t index = 0; status->plane && index < situation->target_count; index++) {
        const struct target *target = &situation->targets[index];
        json_t *object = motion_to_json(status, target->position, target->velocity);
        json_object_update_new(
            object,
            json_pack("{s:I, s:o, s:o, s:s, s:o, s:o}", "id", (json_int_t)target->id, "mmsi",
                      target->mmsi ? json_integer(target->mmsi) : json_null(), "name",
                      json_plain(target->name), "encounter", encounter_name(target->encounter),
                      "length_m", json_measure(target->length_m), "distance_m",
                      json_measure(vec2_distance(target->position, situation->own.position))));
        json_object_update_new(object, approach_to_json(target, &situation->own));
        json_object_update_new(object, outline_to_json(target));
        json_array_append_new(list, object);
    }
    return list;
}

static json_t *route_to_json(const struct pilot_status *status, bool detail)
{
    if (!status->route || !status->plane) {
        return json_null();
    }
    const struct guidance *guidance = &status->situation->guidance;
    json_t *points = detail ? json_array() : NULL;
    for (size_t index = 0; detail && index < status->route->point_count; index++) {
        json_array_append_new(points, place_to_json(status, status->route->points[index]));
    }
    return json_pack("{s:o, s:o, s:o, s:o*}", "goal", place_to_json(status, guidance->goal),
                     "remaining_m", json_measure(guidance->remaining_m), "cross_track_m",
                     json_measure(guidance->place.offset_m), "points", points);
}

static json_t *mission_to_json(const struct snapshot *snapshot, bool detail)
{
    const struct pilot_status *status = &snapshot->status;
    if (!status->mission) {
        return json_null();
    }
    return json_pack("{s:o, s:i, s:i, s:b, s:b, s:o*}", "name", json_plain(status->mission->name),
                     "waypoints", (int)status->mission->waypoint_count, "reached",
                     (int)status->waypoints_reached, "paused", status->paused, "complete",
                     snapshot->mission_complete, "plan",
                     detail ? protocol_mission_to_json(status->mission) : NULL);
}

static json_t *check_to_json(const struct failed_check *check)
{
    return json_pack("{s:s, s:o, s:o}", "name", check->name, "problem", json_plain(check->problem),
                     "remedy", json_plain(check->remedy));
}

static json_t *checks_to_json(const struct service *service, const struct pilot_status *status)
{
    static const struct failed_check bench = {"bench", REQUEST_BENCH_PROBLEM, REQUEST_BENCH_REMEDY};
    json_t *list = json_array();
    for (size_t index = 0; index < status->failed_check_count; index++) {
        json_array_append_new(list, check_to_json(&status->failed_checks[index]));
    }
    if (service->bench_failed) {
        json_array_append_new(list, check_to_json(&bench));
    }
    return list;
}

static json_t *present_cautions(const struct service *service, const struct params *params,
                                const struct log_thread_status *log)
{
    const struct config *config = service->parts.config;
    return cautions_to_json(&(struct circumstances){
        config, params, service->policy_problem, log->free_bytes < LOG_THREAD_LOW_DISK_BYTES,
        cautions_stamp_files(config) != service->files_stamp});
}

static json_t *failsafes_to_json(uint32_t failsafes)
{
    json_t *list = json_array();
    for (enum failsafe failsafe = 0; failsafe < FAILSAFE_COUNT; failsafe++) {
        if (failsafes >> failsafe & 1) {
            json_array_append_new(list, json_string(pilot_failsafe_name(failsafe)));
        }
    }
    return list;
}

static json_t *devices_to_json(const struct device_status *devices, size_t count)
{
    json_t *list = json_array();
    for (const struct device_status *device = devices; device < devices + count; device++) {
        json_array_append_new(
            list,
            json_pack("{s:o, s:o, s:s, s:o, s:o, s:I, s:I, s:I, s:o}", "name",
                      json_plain(device->name), "address", json_plain(device->address), "state",
                      device_state_name(device->state), "rate_hz", json_measure(device->rate_hz),
                      "age_s", json_measure(device->age_s), "good", (json_int_t)device->good, "bad",
                      (json_int_t)device->bad, "connections", (json_int_t)device->connections,
                      "problem", json_plain(device->problem)));
    }
    return list;
}

static json_t *drive_to_json(const struct loop_parts *parts, const struct drive_command *command)
{
    struct device_status devices[DRIVE_MAX_DEVICES];
    struct drive_report report;
    drive_thread_status(parts->drive_thread, devices, &report);
    return json_pack("{s:b, s:o, s:o, s:I, s:o, s:o, s:o, s:o, s:b, s:o}", "enabled",
                     command->enabled, "throttle", json_measure(command->throttle), "steering",
                     json_measure(command->steering), "faults", (json_int_t)report.faults,
                     "voltage_v", json_measure(report.voltage_v), "current_a",
                     json_measure(report.current_a), "rudder_deg",
                     json_measure(report.rudder_rad / DEGREE_RAD), "engine_rpm",
                     json_measure(report.engine_rpm), "twin", parts->config->drive.twin, "devices",
                     devices_to_json(devices, parts->config->drive.count));
}

static json_t *events_to_json(struct journal *journal, int64_t after)
{
    const uint64_t count = journal_count(journal);
    const uint64_t before_latest = count > LISTED_EVENTS ? count - LISTED_EVENTS : 0;
    struct journal_entry entry = {.number = after < 0 ? before_latest : (uint64_t)after};
    json_t *list = json_array();
    while (entry.number < count && journal_next(journal, entry.number, &entry)) {
        json_array_append_new(list, json_pack("{s:I, s:f, s:s, s:s, s:s}", "number",
                                              (json_int_t)entry.number, "utc_s", entry.utc_s,
                                              "level", event_level_name(entry.level), "topic",
                                              entry.topic, "text", entry.text));
    }
    return list;
}

static json_t *log_to_json(const char *path, const struct log_thread_status *log)
{
    const bool healthy = log->commits > 0 && !log->failing && log->behind_s < LOG_LATE_S;
    return json_pack("{s:o, s:b, s:f, s:o, s:o}", "path", json_plain(path), "healthy", healthy,
                     "behind_s", log->behind_s, "free_mb", json_measure(log->free_bytes / 1e6),
                     "problem", json_plain(log->problem));
}

static json_t *params_versions_to_json(const struct service *service,
                                       const struct snapshot *snapshot)
{
    return json_pack("{s:I, s:I, s:I, s:I}", "version", (json_int_t)snapshot->params_version,
                     "staged", (json_int_t)snapshot->status.staged_version, "current",
                     (json_int_t)service->current_version, "baseline",
                     (json_int_t)service->baseline_version);
}

json_t *status_to_json(struct service *service, bool detail, int64_t events_after)
{
    const struct loop_parts *parts = &service->parts;
    struct snapshot *snapshot = mailbox_snapshot(parts->mailbox);
    const struct pilot_status *status = &snapshot->status;
    const struct log_thread_status log = log_thread_status(parts->log_thread);
    json_t *checks = checks_to_json(service, status);
    const struct {
        const char *name;
        json_t *value;
    } fields[] = {
        {"mode", json_string(pilot_mode_name(status->mode))},
        {"reason", json_plain(status->reason)},
        {"ready", json_boolean(snapshot->steps > 0 && json_array_size(checks) == 0)},
        {"checks", checks},
        {"cautions", present_cautions(service, &snapshot->params, &log)},
        {"failsafes", failsafes_to_json(snapshot->failsafes)},
        {"own", own_to_json(status)},
        {"home", json_pack("{s:o, s:o}", "lat", json_measure(status->home.lat_deg), "lon",
                           json_measure(status->home.lon_deg))},
        {"mission", mission_to_json(snapshot, detail)},
        {"route", route_to_json(status, detail)},
        {"target_count", json_integer((json_int_t)status->situation->target_count)},
        {"targets", detail ? targets_to_json(status) : NULL},
        {"drive", drive_to_json(parts, &snapshot->command)},
        {"sensors", devices_to_json(snapshot->instruments, parts->config->instruments.count)},
        {"link", json_pack("{s:o}", "age_s", json_measure(snapshot->shore_age_s))},
        {"helm", status->mode == MODE_MANUAL ? helm_to_json(&service->helm) : json_null()},
        {"params", params_versions_to_json(service, snapshot)},
        {"log", log_to_json(parts->config->log_path, &log)},
        {"run", json_integer(log.run)},
        {"legs", json_integer(log.legs)},
        {"steps", json_integer((json_int_t)snapshot->steps)},
        {"time_s", json_measure(snapshot->time_s)},
        {"fast_clock", json_boolean(parts->clock_link >= 0)},
        {"events", events_to_json(parts->journal, events_after)},
    };
    json_t *object = json_object();
    for (size_t index = 0; index < COUNT_OF(fields); index++) {
        if (fields[index].value) {
            json_object_set_new(object, fields[index].name, fields[index].value);
        }
    }
    free(snapshot);
    return object;
}
