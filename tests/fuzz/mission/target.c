/* Any bytes as a mission file: the first picks the format and the second the options. Whatever is
 * read must be a mission that coxd accepts. Links: control mission */
#include "tests/fuzz/fuzz.h"

#include <unistd.h>

#include "common/file.h"
#include "common/text.h"
#include "daemon/control/protocol.h"
#include "planner/mission/formats/read.h"

static void ignore_note(void *context, const char *text)
{
    (void)context, (void)text;
}

static void require_accepted(const struct mission *mission)
{
    static struct mission copy;
    struct order order = {.kind = ORDER_MISSION};
    struct error error;
    json_t *request = protocol_order_to_json(&order, mission);
    const bool accepted = protocol_order_from_json(request, &order, &copy, &error);
    json_decref(request);
    if (!accepted) {
        fprintf(stderr, "%s\n", error.message);
        abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const extensions[] = {"yaml", "gpx",       "kml", "kmz",
                                             "plan", "waypoints", "csv", "geojson"};
    static struct mission mission;
    if (size < 2) {
        return 0;
    }
    char path[PATH_MAX];
    text_format(path, sizeof path, "/dev/shm/coxswain-fuzz-%d.%s", getpid(),
                extensions[(size_t)data[0] % COUNT_OF(extensions)]);
    struct error error;
    const bool saved = file_replace(path, data + 2, size - 2, &error);
    assert(saved);
    const struct mission_options options = {
        .route = {data[1] & 1 ? '2' : '\0'},
        .simplify_m = data[1] & 2 ? 5 : 0,
        .polygons = (enum mission_polygons)(data[1] / 4 % 3),
        .note = ignore_note,
    };
    if (mission_read(path, &options, &mission, &error)) {
        require_accepted(&mission);
    }
    unlink(path);
    return 0;
}
