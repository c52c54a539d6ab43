#include "log/reader.h"

#include "common/json.h"
#include "common/memory.h"
#include "log/codec.h"
#include "log/database.h"

static int bind_argument(sqlite3_stmt *statement, int place, const json_t *value)
{
    if (json_is_integer(value)) {
        return sqlite3_bind_int64(statement, place, json_integer_value(value));
    }
    if (json_is_string(value)) {
        return sqlite3_bind_text(statement, place, json_string_value(value), -1, SQLITE_STATIC);
    }
    return sqlite3_bind_double(statement, place, json_measure_value(value));
}

static json_t *column_to_json(sqlite3_stmt *row, int column)
{
    switch (sqlite3_column_type(row, column)) {
    case SQLITE_INTEGER:
        return json_integer(sqlite3_column_int64(row, column));
    case SQLITE_FLOAT:
        return json_measure(sqlite3_column_double(row, column));
    case SQLITE_TEXT:
        return json_plain((const char *)sqlite3_column_text(row, column));
    default:
        return json_null();
    }
}

bool log_query_each(struct log *log, const char *sql, json_t *arguments, log_row_visitor *visit,
                    void *context, struct error *error)
{
    sqlite3_stmt *statement = NULL;
    int result = sqlite3_prepare_v2(log->connection, sql, -1, &statement, NULL);
    for (size_t index = 0; result == SQLITE_OK && index < json_array_size(arguments); index++) {
        result = bind_argument(statement, (int)index + 1, json_array_get(arguments, index));
    }
    while ((result == SQLITE_OK || result == SQLITE_ROW) &&
           (result = sqlite3_step(statement)) == SQLITE_ROW) {
        json_t *row = json_object();
        for (int column = 0; column < sqlite3_column_count(statement); column++) {
            json_object_set_new(row, sqlite3_column_name(statement, column),
                                column_to_json(statement, column));
        }
        visit(context, row);
        json_decref(row);
    }
    const bool done = result == SQLITE_DONE || database_fail(log, error);
    sqlite3_finalize(statement);
    json_decref(arguments);
    return done;
}

static void collect_row(void *rows, json_t *row)
{
    json_array_append(rows, row);
}

json_t *log_query(struct log *log, const char *sql, json_t *arguments, struct error *error)
{
    json_t *rows = json_array();
    if (!log_query_each(log, sql, arguments, collect_row, rows, error)) {
        json_decref(rows);
        return NULL;
    }
    return rows;
}

static uint32_t read_integer(sqlite3_stmt *row, int column)
{
    return (uint32_t)sqlite3_column_int64(row, column);
}

static struct logged_leg read_leg(sqlite3_stmt *row)
{
    struct logged_leg logged = {.id = sqlite3_column_int64(row, 0),
                                .run = sqlite3_column_int64(row, 1),
                                .simulated = sqlite3_column_int(row, 2),
                                .score = database_real(row, 3)};
    int column = 4;
#define read_real database_real
#define COLUMN(name, member, type) logged.leg.member = read_##type(row, column++);
#include "log/leg_columns.def"
#undef COLUMN
    return logged;
}

struct logged_leg *log_read_legs(struct log *log, int64_t after, size_t *count, struct error *error)
{
    static const char sql[] = "SELECT id, run, simulated, score"
#define COLUMN(name, member, type) ", legs." #name
#include "log/leg_columns.def"
#undef COLUMN
                              " FROM legs JOIN leg_scores USING (id) JOIN runs USING (run)"
                              " WHERE id > ? ORDER BY id";
    sqlite3_stmt *row = database_prepare(log, sql, CELLS(cell_integer(after)), error);
    if (!row) {
        return NULL;
    }
    size_t capacity = 1;
    struct logged_leg *legs = memory_new(capacity, sizeof *legs);
    for (*count = 0; sqlite3_step(row) == SQLITE_ROW; ++*count) {
        legs = memory_grow(legs, &capacity, *count + 1, sizeof *legs);
        legs[*count] = read_leg(row);
    }
    if (sqlite3_reset(row) != SQLITE_OK) {
        database_fail(log, error);
        free(legs);
        return NULL;
    }
    return legs;
}

void log_allow_stand_ins(struct log *log, json_t *notes)
{
    log->stand_ins = notes;
}

static struct log_file copy_file(sqlite3_stmt *row, int column)
{
    const void *bytes = sqlite3_column_blob(row, column);
    const size_t size = (size_t)sqlite3_column_bytes(row, column);
    return (struct log_file){size ? memcpy(memory_new(size, 1), bytes, size) : NULL, size};
}

bool log_read_start(struct log *log, int64_t run, struct logged_start *start, struct error *error)
{
    *start = (struct logged_start){0};
    sqlite3_stmt *row =
        database_prepare(log,
                         "SELECT parameters, params_version, seed, "
                         "(SELECT bytes FROM files WHERE sha256 = chart), "
                         "(SELECT bytes FROM files WHERE sha256 = policy) FROM runs WHERE run = ?",
                         CELLS(cell_integer(run)), error);
    if (!row) {
        return false;
    }
    bool read =
        sqlite3_step(row) == SQLITE_ROW ||
        error_input(error, "%s has no run %lld; `cox log` lists them", log->path, (long long)run);
    if (read) {
        start->setup.params_version = read_integer(row, 1);
        start->setup.seed = (uint64_t)sqlite3_column_int64(row, 2);
        start->chart = copy_file(row, 3);
        start->policy = copy_file(row, 4);
        read = database_params(log, (const char *)sqlite3_column_text(row, 0), &start->setup.params,
                               error) ||
               error_context(error, "%s: run %lld", log->path, (long long)run);
    }
    return sqlite3_reset(row) == SQLITE_OK ? read : database_fail(log, error);
}

void log_release_start(struct logged_start *start)
{
    free((void *)start->chart.bytes);
    free((void *)start->policy.bytes);
}

struct frame_room {
    struct codec_room codec;
    struct params params;
};

static bool read_frame(struct log *log, sqlite3_stmt *row, struct frame_room *room,
                       struct logged_frame *frame, struct error *error)
{
    *frame = (struct logged_frame){
        .step = sqlite3_column_int64(row, 0),
        .input = {.time_s = database_real(row, 1), .params_version = read_integer(row, 7)},
        .mode = (enum mode)read_integer(row, 2),
        .failsafes = read_integer(row, 3),
        .command = {sqlite3_column_int(row, 4), database_real(row, 5), database_real(row, 6)},
    };
    const char *staged = (const char *)sqlite3_column_text(row, 8);
    frame->input.params = staged ? &room->params : NULL;
    const void *bytes = sqlite3_column_blob(row, 9);
    if (frame->mode > MODE_STOPPED) {
        return error_input(error, "its mode is damaged");
    }
    return (!staged || database_params(log, staged, &room->params, error)) &&
           (codec_decode(bytes, (size_t)sqlite3_column_bytes(row, 9), &room->codec,
                         &frame->input) ||
            error_input(error, "its input is damaged"));
}

bool log_read_frames(struct log *log, int64_t run, log_frame_visitor *visit, void *context,
                     struct error *error)
{
    return log_read_steps(log, run, 0, INT64_MAX, visit, context, error);
}

bool log_read_steps(struct log *log, int64_t run, int64_t first, int64_t last,
                    log_frame_visitor *visit, void *context, struct error *error)
{
    sqlite3_stmt *row = database_prepare(
        log,
        "SELECT step, time_s, mode, failsafes, enabled, throttle, steering, staged_version, "
        "staged_parameters, input FROM frames WHERE run = ? AND step BETWEEN ? AND ? ORDER BY step",
        CELLS(cell_integer(run), cell_integer(first), cell_integer(last)), error);
    if (!row) {
        return false;
    }
    struct frame_room *room = memory_new(1, sizeof *room);
    bool read = true;
    while (read && sqlite3_step(row) == SQLITE_ROW) {
        struct logged_frame frame;
        read = (read_frame(log, row, room, &frame, error) ||
                error_context(error, "%s: run %lld, step %lld", log->path, (long long)run,
                              (long long)frame.step)) &&
               visit(context, &frame, error);
    }
    free(room);
    return sqlite3_reset(row) == SQLITE_OK ? read : database_fail(log, error);
}

bool log_read_decision(struct log *log, int64_t run, int64_t step, struct decision *decision,
                       bool *found, struct error *error)
{
    sqlite3_stmt *row =
        database_prepare(log,
                         "SELECT proposed_course_rad, proposed_speed_mps, course_rad, speed_mps, "
                         "overridden, fallback FROM decisions WHERE run = ? AND step = ?",
                         CELLS(cell_integer(run), cell_integer(step)), error);
    if (!row) {
        return false;
    }
    *found = sqlite3_step(row) == SQLITE_ROW;
    if (*found) {
        *decision = (struct decision){.proposed = {database_real(row, 0), database_real(row, 1)},
                                      .steered = {database_real(row, 2), database_real(row, 3)},
                                      .overridden = sqlite3_column_int(row, 4),
                                      .fallback = sqlite3_column_int(row, 5)};
    }
    return sqlite3_reset(row) == SQLITE_OK || database_fail(log, error);
}
