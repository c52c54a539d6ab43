#include "daemon/state/saved.h"

#include <sodium.h>

#include "common/file.h"
#include "common/text.h"
#include "daemon/control/protocol.h"

#define FORMAT "coxswain-state"
#define FORMAT_VERSION 1
#define SIZE_LIMIT (4 * MEBIBYTE)

void saved_clear(struct saved *saved)
{
    memset(saved, 0, sizeof *saved);
    saved->standing.home = (struct geo_point){NAN, NAN};
}

static json_t *approval_to_json(const struct approval *approval)
{
    return approval->version
               ? json_pack("{s:I, s:I, s:o, s:o}", "set", (json_int_t)approval->version, "entry",
                           (json_int_t)approval->entry, "values", params_to_json(&approval->params),
                           "vessel_file", params_to_json(&approval->file))
               : NULL;
}

static json_t *saved_pilot_to_json(const struct saved_pilot *standing)
{
    const struct mission_progress *progress = &standing->progress;
    return json_pack("{s:s, s:I, s:b, s:b, s:[o, o], s:b, s:i}", "mode",
                     pilot_mode_name(standing->mode), "reached", (json_int_t)progress->reached,
                     "begun", progress->begun, "complete", progress->complete, "home",
                     json_measure(standing->home.lat_deg), json_measure(standing->home.lon_deg),
                     "link_heard", standing->link_heard, "recoveries", standing->recoveries);
}

/* A failing disk can change a digit of a waypoint or a limit, and leave valid JSON. */
static json_t *checksum_of(const json_t *object)
{
    json_t *parts = json_pack("[O?, O?, O?, O?]", json_object_get(object, "bench_failed"),
                              json_object_get(object, "boat"), json_object_get(object, "approved"),
                              json_object_get(object, "mission"));
    char *text = memory_require(json_dumps(parts, JSON_COMPACT | JSON_SORT_KEYS));
    unsigned char digest[crypto_hash_sha256_BYTES];
    char digits[2 * sizeof digest + 1];
    crypto_hash_sha256(digest, (const unsigned char *)text, strlen(text));
    free(text);
    json_decref(parts);
    return json_string(sodium_bin2hex(digits, sizeof digits, digest, sizeof digest));
}

char *saved_format(const struct saved *saved, const char *path)
{
    json_t *object = json_pack(
        "{s:s, s:i, s:o, s:I, s:s, s:f, s:b, s:b, s:o, s:o*, s:o*}", "format", FORMAT, "version",
        FORMAT_VERSION, "path", json_plain(path), "sequence", (json_int_t)saved->sequence, "boot",
        saved->boot, "alive_s", saved->alive_s, "ended", saved->ended, "bench_failed",
        saved->bench_failed, "boat", saved_pilot_to_json(&saved->standing), "approved",
        approval_to_json(&saved->approval), "mission",
        saved->mission.waypoint_count ? protocol_mission_to_json(&saved->mission) : NULL);
    json_object_set_new(object, "sha256", checksum_of(object));
    char *text = memory_require(json_dumps(object, JSON_INDENT(1)));
    json_decref(object);
    return text;
}

static bool read_approval(json_t *object, struct approval *approval, struct error *error)
{
    const json_int_t version = json_integer_at(object, "set");
    approval->version = (uint32_t)version;
    approval->entry = json_integer_at(object, "entry");
    return (approval->version || error_input(error, "the approved set has no number")) &&
           params_from_stored(&approval->params, json_object_get(object, "values"), error) &&
           params_from_stored(&approval->file, json_object_get(object, "vessel_file"), error);
}

static bool read_standing(json_t *object, size_t waypoints, struct saved_pilot *standing,
                          struct error *error)
{
    const char *mode = NULL;
    json_int_t reached = 0;
    int begun = false;
    int complete = false;
    int link_heard = false;
    json_t *home[2] = {0};
    json_error_t fault;
    if (json_unpack_ex(object, &fault, 0, "{s:s, s:I, s:b, s:b, s:[o, o], s:b, s:i}", "mode", &mode,
                       "reached", &reached, "begun", &begun, "complete", &complete, "home",
                       &home[0], &home[1], "link_heard", &link_heard, "recoveries",
                       &standing->recoveries)) {
        return error_input(error, "%s", fault.text);
    }
    if (reached < 0 || (size_t)reached > waypoints || standing->recoveries < 0) {
        return error_input(error, "reached or recoveries is out of range");
    }
    standing->progress = (struct mission_progress){(uint32_t)reached, begun, complete};
    standing->link_heard = link_heard;
    standing->home = (struct geo_point){json_measure_value(home[0]), json_measure_value(home[1])};
    for (standing->mode = MODE_DISARMED; standing->mode <= MODE_STOPPED; standing->mode++) {
        if (strcmp(pilot_mode_name(standing->mode), mode) == 0) {
            return true;
        }
    }
    return error_input(error, "unknown mode");
}

static bool read_object(json_t *object, struct saved *saved, struct error *error)
{
    if (strcmp(json_text(object, "format"), FORMAT) != 0 ||
        json_integer_at(object, "version") != FORMAT_VERSION) {
        return error_input(error, "not a state file of version %d", FORMAT_VERSION);
    }
    json_t *checksum = checksum_of(object);
    const bool whole = json_equal(checksum, json_object_get(object, "sha256"));
    json_decref(checksum);
    if (!whole) {
        return error_input(error, "the checksum is wrong");
    }
    json_int_t sequence = 0;
    const char *boot = NULL;
    int ended = false;
    int bench_failed = false;
    json_t *boat = NULL;
    json_t *approved = NULL;
    json_t *mission = NULL;
    json_error_t fault;
    if (json_unpack_ex(object, &fault, 0, "{s:I, s:s, s:F, s:b, s:b, s:o, s?o, s?o}", "sequence",
                       &sequence, "boot", &boot, "alive_s", &saved->alive_s, "ended", &ended,
                       "bench_failed", &bench_failed, "boat", &boat, "approved", &approved,
                       "mission", &mission)) {
        return error_input(error, "%s", fault.text);
    }
    saved->sequence = sequence;
    saved->ended = ended;
    saved->bench_failed = bench_failed;
    text_format(saved->boot, sizeof saved->boot, "%s", boot);
    return (!approved || read_approval(approved, &saved->approval, error)) &&
           (!mission || protocol_mission_from_json(mission, &saved->mission, error)) &&
           read_standing(boat, saved->mission.waypoint_count, &saved->standing, error);
}

bool saved_read(const char *path, struct saved *saved, char owner[PATH_MAX], struct error *error)
{
    size_t size = 0;
    saved_clear(saved);
    char *text = file_read(path, SIZE_LIMIT, &size, error);
    if (!text) {
        return false;
    }
    json_error_t fault;
    json_t *object = json_loadb(text, size, JSON_REJECT_DUPLICATES, &fault);
    const bool read = object ? read_object(object, saved, error)
                             : error_input(error, "line %d: %s", fault.line, fault.text);
    text_format(owner, PATH_MAX, "%s", json_text(object, "path"));
    json_decref(object);
    free(text);
    if (!read) {
        saved_clear(saved);
    }
    return read || error_context(error, "%s", path);
}
