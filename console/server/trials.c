/* What the trial log holds. */
#include "console/server/api.h"

#include "console/review/report.h"
#include "console/server/present.h"
#include "console/server/shapes.h"
#include "log/copy.h"
#include "log/export/export.h"
#include "planner/chart/chart.h"

#define LATEST_S 1e10

struct question {
    struct log *log;
    int run;
    double from_s;
    double to_s;
    double at_s;
    int format;
};

#define TIME(member) FIELD_OF(struct question, member, FIELD_NUMBER), .max = LATEST_S

static bool read_question(struct exchange *exchange, bool needs_run, struct question *question,
                          struct error *error)
{
    const struct field fields[] = {
        {"run", FIELD_OF(struct question, run, FIELD_INTEGER), .required = needs_run, .min = 1,
         .max = INT_MAX},
        {"from_s", TIME(from_s)},
        {"to_s", TIME(to_s)},
        {"at_s", TIME(at_s)},
        {"format", FIELD_OF(struct question, format, FIELD_CHOICE), .choices = track_format_names},
        {0},
    };
    *question = (struct question){.log = exchange_log(exchange, error), .format = TRACK_CSV};
    return question->log && exchange_arguments(exchange, fields, question, error);
}

bool trials_list(struct exchange *exchange, struct error *error)
{
    struct question asked;
    return read_question(exchange, false, &asked, error) &&
           exchange_send_json(exchange, run_list(asked.log, asked.run, error));
}

bool trials_run(struct exchange *exchange, struct error *error)
{
    struct question asked;
    return read_question(exchange, true, &asked, error) &&
           exchange_send_json(exchange, run_describe(asked.log, asked.run, error));
}

bool trials_series(struct exchange *exchange, struct error *error)
{
    struct question asked;
    return read_question(exchange, true, &asked, error) &&
           exchange_send_json(exchange,
                              run_series(asked.log, asked.run, asked.from_s, asked.to_s, error));
}

bool trials_moment(struct exchange *exchange, struct error *error)
{
    struct question asked;
    return read_question(exchange, true, &asked, error) &&
           exchange_send_json(exchange, run_moment(asked.log, asked.run, asked.at_s, error));
}

/* It destroys the chart. */
static bool send_chart(struct exchange *exchange, struct chart *chart)
{
    char *text = shapes_to_json_text(chart);
    chart_destroy(chart);
    exchange_send(exchange, EXCHANGE_JSON_TYPE, text, strlen(text));
    free(text);
    return true;
}

bool trials_chart(struct exchange *exchange, struct error *error)
{
    struct question asked;
    struct chart *chart = NULL;
    return read_question(exchange, true, &asked, error) &&
           run_chart(asked.log, asked.run, &chart, error) && send_chart(exchange, chart);
}

bool trials_present_chart(struct exchange *exchange, struct error *error)
{
    struct chart *chart = NULL;
    struct params params;
    return present_read(exchange, &chart, &params, error) && send_chart(exchange, chart);
}

bool trials_track(struct exchange *exchange, struct error *error)
{
    struct question asked;
    if (!read_question(exchange, true, &asked, error)) {
        return false;
    }
    char *text = NULL;
    size_t size = 0;
    FILE *stream = memory_require(open_memstream(&text, &size));
    const bool written = log_export_track(stream, (enum track_format)asked.format, asked.log,
                                          asked.run, false, error);
    fclose(stream);
    if (!written) {
        free(text);
        return false;
    }
    return exchange_send_download(exchange, text, size);
}

bool trials_report(struct exchange *exchange, struct error *error)
{
    struct question asked;
    char *page = read_question(exchange, false, &asked, error)
                     ? report_write(asked.log, asked.run, "", error)
                     : NULL;
    return page && exchange_send_download(exchange, page, strlen(page));
}

bool trials_piece(struct exchange *exchange, struct error *error)
{
    struct copy_cursor cursor = {.size = 1};
    struct log *log = exchange_arguments(exchange, copy_cursor_fields, &cursor, error)
                          ? exchange_log(exchange, error)
                          : NULL;
    size_t size = 0;
    void *piece = log ? copy_cut_piece(log, &cursor, &size, error) : NULL;
    return exchange_send_download(exchange, piece, size);
}
