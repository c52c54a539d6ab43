#include "console/review/report.h"

#include "common/text.h"
#include "evolution/sets/sets.h"

/* A longer campaign lists every run, and has a section for its latest. */
#define DETAILED_RUNS 20
#define LISTED_ROWS 500

static double sum_of(const json_t *rows, const char *key)
{
    double sum = 0;
    for (size_t index = 0; index < json_array_size(rows); index++) {
        sum += json_number_value(json_object_get(json_array_get(rows, index), key));
    }
    return sum;
}

static void print_runs(FILE *page, const json_t *runs)
{
    static const struct page_value figures[] = {
        {"Runs", "runs", PAGE_NUMBER, 0, 0},
        {"Time logged", "duration_s", PAGE_DURATION, 0, 0},
        {"Legs", "legs", PAGE_NUMBER, 0, 0},
        {"Alarms", "alarms", PAGE_NUMBER, 0, 0},
        {0},
    };
    static const struct page_value columns[] = {
        {"Run", "run", PAGE_NUMBER, 0, 0},
        {"Name", "name", PAGE_TEXT, 0, 0},
        {"Started, UTC", "started", PAGE_DATE, 0, 0},
        {"Simulated", "simulated", PAGE_YES_NO, 0, 0},
        {"Length", "duration_s", PAGE_DURATION, 0, 0},
        {"Legs", "legs", PAGE_NUMBER, 0, 0},
        {"Score", "score", PAGE_NUMBER, 1, 0},
        {"Alarms", "alarms", PAGE_NUMBER, 0, 0},
        {"Ending", "ending", PAGE_TEXT, 0, 0},
        {0},
    };
    json_t *totals = json_pack("{s:I, s:f, s:f, s:f}", "runs", (json_int_t)json_array_size(runs),
                               "duration_s", sum_of(runs, "duration_s"), "legs",
                               sum_of(runs, "legs"), "alarms", sum_of(runs, "alarms"));
    page_figures(page, figures, totals);
    for (size_t index = 0; index < json_array_size(runs); index++) {
        const json_t *run = json_array_get(runs, index);
        if (json_text(run, "warning")[0]) {
            page_element(page, "strong", "Run %.0f. %s", json_measure_at(run, "run"),
                         json_text(run, "warning"));
        }
    }
    page_table(page, "Runs", columns, runs, SIZE_MAX);
    json_decref(totals);
}

static bool print_scores(struct svg *svg, struct log *log, struct error *error)
{
    json_t *legs = run_scores(log, error);
    const size_t count = json_array_size(legs);
    struct vec2 *points = memory_new(count, sizeof *points);
    for (size_t index = 0; index < count; index++) {
        const json_t *leg = json_array_get(legs, index);
        points[index] = (struct vec2){json_measure_at(leg, "id"), json_measure_at(leg, "score")};
    }
    if (count > 1) {
        page_element(svg->stream, "h3", "Scores");
        page_graph(svg, &(struct page_plot){"Each leg, out of 100", "", 10, INFINITY, NAN}, points,
                   count);
    }
    free(points);
    json_decref(legs);
    return legs != NULL;
}

static json_t *describe_changes(const struct params *from, const struct params *to)
{
    char text[2048] = "";
    for (struct param_change change = {0}; params_next_change(from, to, &change);) {
        text_append(text, sizeof text, "%s%s %s to %s", text[0] ? "; " : "", change.field->name,
                    change.before, change.after);
    }
    return json_plain(text[0] ? text : "nothing");
}

/* Each approved set is told by how it differs from the baseline before it. */
static bool print_approvals(FILE *page, struct log *log, struct error *error)
{
    static const struct page_value columns[] = {
        {"Set", "version", PAGE_NUMBER, 0, 0}, {"When, UTC", "utc", PAGE_DATE, 0, 0},
        {"By", "author", PAGE_TEXT, 0, 0},     {"What changed", "changes", PAGE_TEXT, 0, 0},
        {"Note", "note", PAGE_TEXT, 0, 0},     {0},
    };
    json_t *rows = log_query(log,
                             "SELECT version, author, note, datetime(utc_s, 'unixepoch') AS utc "
                             "FROM parameter_history WHERE state = 'approved' ORDER BY id",
                             NULL, error);
    struct params before = params_default;
    bool read = rows != NULL;
    for (size_t index = 0; read && index < json_array_size(rows); index++) {
        json_t *row = json_array_get(rows, index);
        struct params after = before;
        read = log_sets_read(log, (uint32_t)json_integer_at(row, "version"), &after, error);
        json_object_set_new(row, "changes", describe_changes(&before, &after));
        before = after;
    }
    page_table(page, "Approved parameters, starting from the defaults", columns, rows, LISTED_ROWS);
    json_decref(rows);
    return read;
}

static bool print_sets(FILE *page, struct log *log, struct error *error)
{
    static const struct page_value columns[] = {
        {"Set", "version", PAGE_NUMBER, 0, 0},
        {"Origin", "origin", PAGE_TEXT, 0, 0},
        {"Author", "author", PAGE_TEXT, 0, 0},
        {"State", "state", PAGE_TEXT, 0, 0},
        {"Legs", "legs", PAGE_NUMBER, 0, 0},
        {"Mean score", "mean_score", PAGE_NUMBER, 1, 0},
        {0},
    };
    json_t *sets = sets_list(&(struct set_store){.log = log}, 0, error);
    if (json_array_size(sets) > 1) {
        page_table(page, "Parameter sets", columns, sets, LISTED_ROWS);
    }
    json_decref(sets);
    return sets && print_approvals(page, log, error);
}

static bool print_campaign(struct svg *svg, struct log *log, const json_t *runs, bool whole,
                           struct error *error)
{
    const size_t count = json_array_size(runs);
    bool written = true;
    if (whole) {
        fputs("<section>\n", svg->stream);
        print_runs(svg->stream, runs);
        written = print_scores(svg, log, error) && print_sets(svg->stream, log, error);
        if (count > DETAILED_RUNS) {
            page_element(svg->stream, "p", "The last %d runs follow in detail.", DETAILED_RUNS);
        }
        fputs("</section>\n", svg->stream);
    }
    for (size_t index = count > DETAILED_RUNS ? count - DETAILED_RUNS : 0; written && index < count;
         index++) {
        const json_t *run = json_object_get(json_array_get(runs, index), "run");
        written = report_run(svg, log, json_integer_value(run), error);
    }
    return written;
}

static void describe_period(const json_t *runs, char *text, size_t size)
{
    const size_t count = json_array_size(runs);
    const char *first = json_text(json_array_get(runs, 0), "started");
    const char *last = json_text(json_array_get(runs, count - 1), "started");
    const int date = (int)strcspn(first, "T");
    const double simulated = sum_of(runs, "simulated");
    text_format(text, size, "%.*s", date, first);
    if (strncmp(first, last, (size_t)date) != 0) {
        text_append(text, size, " to %.*s", date, last);
    }
    text_append(text, size, "%s",
                count == 0                   ? "The log has no runs."
                : simulated == (double)count ? ". Simulated throughout: no boat was on the water."
                : simulated > 0              ? ". Some of these runs were simulated."
                                             : ".");
}

char *report_write(struct log *log, int64_t run, const char *title, struct error *error)
{
    json_t *runs = run_list(log, run, error);
    if (!runs) {
        return NULL;
    }
    char *page = NULL;
    size_t size = 0;
    struct svg svg = {.stream = memory_require(open_memstream(&page, &size))};
    char period[160];
    describe_period(runs, period, sizeof period);
    page_begin(svg.stream, title[0] ? title : "Trial report", period);
    const bool written = print_campaign(&svg, log, runs, run == 0, error);
    page_end(svg.stream);
    fclose(svg.stream);
    json_decref(runs);
    if (!written) {
        free(page);
        return NULL;
    }
    return page;
}
