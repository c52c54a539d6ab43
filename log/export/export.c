#include "log/export/export.h"

#include "common/text.h"
#include "log/reader.h"

struct points {
    struct track_point *items;
    size_t count;
    size_t capacity;
};

static void add_point(void *context, json_t *row)
{
    struct points *points = context;
    points->items =
        memory_grow(points->items, &points->capacity, points->count + 1, sizeof *points->items);
    points->items[points->count++] = (struct track_point){
        .position = {json_measure_at(row, "lat"), json_measure_at(row, "lon")},
        .utc_s = json_measure_at(row, "utc_s"),
        .heading_rad = json_measure_at(row, "heading_rad"),
        .speed_mps = json_measure_at(row, "speed_mps"),
    };
}

bool log_export_track(FILE *stream, enum track_format format, struct log *log, int64_t run,
                      bool as_received, struct error *error)
{
    static const char estimates[] =
        "SELECT lat, lon, heading_rad, speed_mps, coalesce(gps_utc_s, (SELECT utc_s FROM frames "
        "WHERE run = ?1 AND step = estimates.step)) AS utc_s FROM estimates WHERE run = ?1 "
        "ORDER BY step";
    static const char fixes[] = "SELECT lat, lon, speed_mps, gps_utc_s AS utc_s FROM fixes "
                                "WHERE run = ? ORDER BY step, report";
    char name[32];
    text_format(name, sizeof name, "run %lld", (long long)run);
    struct points points = {0};
    const bool read =
        log_query_each(log, as_received ? fixes : estimates, json_pack("[I]", (json_int_t)run),
                       add_point, &points, error) &&
        (points.count > 0 || error_failed(error, "%s has no positions", name));
    if (read) {
        track_file_write(stream, format, name, points.items, points.count);
    }
    free(points.items);
    return read;
}
