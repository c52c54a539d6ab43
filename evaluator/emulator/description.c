#include "evaluator/emulator/description.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/document.h"
#include "common/file.h"
#include "common/memory.h"
#include "common/text.h"

/* As seen from the folder of our programs. */
#define SHIM_PATH "../lib/coxswain/libpty_shim.so"
#define SCRIPT_MODE 0700

/* The file need not exist: a policy may be activated later. */
static void write_path(FILE *stream, const char *key, const char *path)
{
    if (!path[0]) {
        return;
    }
    char whole[PATH_MAX];
    text_format(whole, sizeof whole, "%s", path);
    file_make_absolute(whole);
    fprintf(stream, "%s: ", key);
    document_write_text(stream, whole);
    fputc('\n', stream);
}

static void write_vessel(FILE *stream, const struct description *description, const struct rig *rig)
{
    write_path(stream, "chart", description->scenario->chart);
    write_path(stream, "policy", description->policy_path);
    for (const struct field *field = params_fields; field->name; field++) {
        if (params_differ(field, description->params, &params_default)) {
            char value[64];
            field_format(field, description->params, value, sizeof value);
            fprintf(stream, "%s: %s\n", field->name, value);
        }
    }
    fprintf(stream, "log: {path: trials.db}\ncontrol: {socket: control.sock}\n");
    fprintf(stream, "instruments:\n- {name: gps, gpsd: \"127.0.0.1:%d\"}\n", rig->receiver.port);
    for (enum talker talker = TALKER_COMPASS; talker < TALKER_COUNT; talker++) {
        fprintf(stream, "- {name: %s, serial: %s, baud: 115200%s}\n", rig_talker_names[talker],
                rig_talker_names[talker], talker == TALKER_AIS ? ", use: [ais]" : "");
    }
    outboard_describe(&rig->outboard, stream);
}

static void write_mission(FILE *stream, const struct scenario *scenario,
                          const struct params *params)
{
    const struct geo_plane plane = geo_plane_at(scenario->origin);
    fputs("version: 1\nwaypoints:\n", stream);
    for (size_t index = 0; index < scenario->waypoint_count; index++) {
        const struct geo_point point = geo_unproject(&plane, scenario->waypoints[index].position);
        fprintf(stream, "- {lat: %.8f, lon: %.8f, speed_mps: %g, hold_s: %g}\n", point.lat_deg,
                point.lon_deg, scenario_leg_speed_mps(scenario, index, params),
                scenario->waypoints[index].hold_s);
    }
    for (size_t index = 0; index < scenario->obstacle_count; index++) {
        const struct geo_point point = geo_unproject(&plane, scenario->obstacles[index].centre);
        fprintf(stream, "%s- {keep: outside, centre: {lat: %.8f, lon: %.8f}, radius_m: %g}\n",
                index ? "" : "fences:\n", point.lat_deg, point.lon_deg,
                greater(1, scenario->obstacles[index].radius_m));
    }
}

/* A file is made in memory and appears whole, since others wait for it. */
struct memory_file {
    FILE *stream;
    char *text;
    size_t size;
};

static FILE *draft_begin(struct memory_file *draft)
{
    return draft->stream = memory_require(open_memstream(&draft->text, &draft->size));
}

static bool draft_publish(struct memory_file *draft, const char *folder, const char *name,
                          struct error *error)
{
    char path[PATH_MAX];
    text_format(path, sizeof path, "%s/%s", folder, name);
    fclose(draft->stream);
    const bool published = file_replace(path, draft->text, draft->size, error);
    free(draft->text);
    return published;
}

static bool link_program(const char *folder, const char *name, const char *program,
                         struct error *error)
{
    char link[PATH_MAX];
    char target[PATH_MAX];
    text_format(link, sizeof link, "%s/%s", folder, name);
    file_program_path(target, program);
    return symlink(target, link) == 0 || error_failed(error, "%s: %s", link, strerror(errno));
}

/* It works through links in its own folder, since no path with a space can be preloaded. */
static bool write_launcher(const struct description *description, struct error *error)
{
    const char *folder = description->folder;
    struct memory_file draft;
    fprintf(draft_begin(&draft),
            "#!/bin/sh\n"
            "# Starts coxd in this folder. The shim lets libserialport open pseudo-terminals.\n"
            "cd \"$(dirname \"$0\")\" || exit\n"
            "LD_PRELOAD=./.shim.so exec ./.coxd --config vessel.yaml%s \"$@\"\n",
            description->real_time ? "" : " --clock clock");
    char path[PATH_MAX];
    text_format(path, sizeof path, "%s/coxd", folder);
    return draft_publish(&draft, folder, "coxd", error) &&
           (chmod(path, SCRIPT_MODE) == 0 ||
            error_failed(error, "%s: %s", path, strerror(errno))) &&
           link_program(folder, ".coxd", "coxd", error) &&
           link_program(folder, ".shim.so", SHIM_PATH, error);
}

bool description_write(const struct description *description, const struct rig *rig,
                       struct error *error)
{
    const struct scenario *scenario = description->scenario;
    if (scenario->obstacle_count > MISSION_MAX_FENCES) {
        return error_input(error, "%zu obstacles; the emulated boat takes %d, so chart the rest",
                           scenario->obstacle_count, MISSION_MAX_FENCES);
    }
    struct memory_file draft;
    write_mission(draft_begin(&draft), scenario, description->params);
    if (!draft_publish(&draft, description->folder, "mission.yaml", error) ||
        !write_launcher(description, error)) {
        return false;
    }
    write_vessel(draft_begin(&draft), description, rig);
    return draft_publish(&draft, description->folder, "vessel.yaml", error);
}
