#include "console/server/present.h"

#include "console/review/run.h"
#include "log/sets.h"
#include "planner/chart/load.h"

static bool read_last_run(struct exchange *exchange, struct chart **chart, struct params *params,
                          struct error *error)
{
    struct log *log = exchange_log(exchange, error);
    json_t *rows = log ? log_query(log,
                                   "SELECT run, coalesce((SELECT params_version FROM estimates "
                                   "WHERE run = runs.run ORDER BY step DESC LIMIT 1), "
                                   "params_version) AS version FROM runs ORDER BY run DESC LIMIT 1",
                                   NULL, error)
                       : NULL;
    const json_t *row = json_array_get(rows, 0);
    const json_int_t run = json_integer_at(row, "run");
    const uint32_t version = (uint32_t)json_integer_at(row, "version");
    json_decref(rows);
    return rows && (!run || (log_sets_read(log, version, params, error) &&
                             run_chart(log, run, chart, error)));
}

static bool has_no_chart(const json_t *status)
{
    const json_t *cautions = json_object_get(status, "cautions");
    for (size_t index = 0; index < json_array_size(cautions); index++) {
        if (strcmp(json_text(json_array_get(cautions, index), "name"), "chart") == 0) {
            return true;
        }
    }
    return false;
}

/* coxd may be sailing without its log, whose last run is then an older one on another chart. */
static bool read_aboard(struct exchange *exchange, const json_t *status, struct chart **chart,
                        struct params *params, struct error *error)
{
    const struct console *console = exchange->console;
    struct client *client = boat_connect(&console->boat, error);
    json_t *set = client ? client_request(client, "params.get", NULL, error) : NULL;
    const bool known = set && params_from_json(params, json_object_get(set, "values"), error);
    json_decref(set);
    client_close(client);
    if (!known || has_no_chart(status)) {
        return known;
    }
    const json_int_t run = json_integer_at(status, "run");
    struct log *log = run ? exchange_log(exchange, error) : NULL;
    if (log && run_chart(log, run, chart, error)) {
        return true;
    }
    if (!console->config.chart[0]) {
        return error_failed(error, "the boat's chart is not in the trial log, and the console's "
                                   "vessel file names none");
    }
    *chart = chart_load(console->config.chart, params, error);
    return *chart != NULL;
}

bool present_read(struct exchange *exchange, struct chart **chart, struct params *params,
                  struct error *error)
{
    *chart = NULL;
    *params = exchange->console->config.params;
    json_t *status = feed_fresh(exchange->console->feed);
    const bool read = json_is_true(json_object_get(status, "connected"))
                          ? read_aboard(exchange, status, chart, params, error)
                          : read_last_run(exchange, chart, params, error);
    json_decref(status);
    if (!read) {
        error->kind = ERROR_FAILED; /* whatever is damaged, it is not the request */
    }
    return read;
}
