/* cox log, cox log events and cox log export: what a trial log holds. */
#include "cli/commands/commands.h"

#include "common/file.h"
#include "common/print/output.h"
#include "log/export/export.h"
#include "log/reader.h"

#define FORMAT_BY_NAME (-1)

struct log_options {
    int run;    /* 0 for the last */
    int format; /* FORMAT_BY_NAME if not given */
    char out[PATH_MAX];
    bool fixes;
};

static void print_json(void *context, json_t *row)
{
    (void)context;
    output_json(json_incref(row));
}

static void print_run(void *context, json_t *row)
{
    (void)context;
    printf("%4.0f  %-20s %9.0f %5.0f %6.0f %6.0f %4.0f  %-6s %s: %s\n", json_measure_at(row, "run"),
           json_text(row, "started"), json_number_value(json_object_get(row, "duration_s")),
           json_measure_at(row, "legs"), json_measure_at(row, "refits"),
           json_measure_at(row, "alarms"), json_measure_at(row, "gaps"), json_text(row, "host"),
           json_text(row, "name"),
           json_text(row, "ending")[0] ? json_text(row, "ending") : "running, or interrupted");
}

static bool list_runs(struct log *log, const struct invocation *call, struct error *error)
{
    if (!call->json) {
        puts(" Run  Started                Seconds  Legs Refits Alarms Gaps  Host   Name: ending");
    }
    return log_query_each(log, "SELECT * FROM run_list", NULL, call->json ? print_json : print_run,
                          NULL, error);
}

/* The run that the options ask for, as the arguments of a query; or NULL. */
static json_t *choose_run(struct log *log, const struct invocation *call, struct error *error)
{
    const struct log_options *options = call->options;
    json_t *rows = log_query(log, "SELECT max(run) AS run FROM runs WHERE ?1 IN (0, run)",
                             json_pack("[i]", options->run), error);
    json_t *run = json_object_get(json_array_get(rows, 0), "run");
    json_t *arguments = json_is_integer(run) ? json_pack("[O]", run) : NULL;
    if (rows && !arguments) {
        error_set(error, ERROR_INPUT, "%s has no such run; `cox log` lists them",
                  call->operands[0]);
    }
    json_decref(rows);
    return arguments;
}

static void print_event(void *context, json_t *row)
{
    (void)context;
    printf("%8.1f  %-7s %s: %s\n", json_number_value(json_object_get(row, "t_s")),
           json_text(row, "level"), json_text(row, "topic"), json_text(row, "text"));
}

static bool list_events(struct log *log, const struct invocation *call, struct error *error)
{
    json_t *run = choose_run(log, call, error);
    return run && log_query_each(log, "SELECT * FROM event_list WHERE run = ?", run,
                                 call->json ? print_json : print_event, NULL, error);
}

static bool choose_format(const struct log_options *options, enum track_format *format,
                          struct error *error)
{
    static const struct field ending = {"its ending", .type = FIELD_CHOICE,
                                        .choices = track_format_names};
    if (options->format != FORMAT_BY_NAME || !options->out[0]) {
        *format =
            options->format == FORMAT_BY_NAME ? TRACK_CSV : (enum track_format)options->format;
        return true;
    }
    const char *dot = strrchr(options->out, '.');
    return field_parse(&ending, dot ? dot + 1 : "", format, error) ||
           error_context(error, "%s", options->out);
}

static bool write_track(struct log *log, int64_t run, const struct log_options *options,
                        struct error *error)
{
    enum track_format format = TRACK_CSV;
    if (!choose_format(options, &format, error)) {
        return false;
    }
    FILE *stream = options->out[0] ? file_create(options->out, error) : stdout;
    const bool written =
        stream && log_export_track(stream, format, log, run, options->fixes, error);
    return (!stream || stream == stdout || file_finish(stream, options->out, error)) && written;
}

static bool export_track(struct log *log, const struct invocation *call, struct error *error)
{
    json_t *run = choose_run(log, call, error);
    const bool written =
        run && write_track(log, json_integer_value(json_array_get(run, 0)), call->options, error);
    json_decref(run);
    return written;
}

typedef bool log_job(struct log *log, const struct invocation *call, struct error *error);

static bool with_log(const struct invocation *call, log_job *job, struct error *error)
{
    struct log *log = log_open(call->operands[0], LOG_READ, error);
    const bool done = log && job(log, call, error);
    log_close(log);
    return done;
}

static bool run_list(const struct invocation *call, struct error *error)
{
    return with_log(call, list_runs, error);
}

static bool run_events(const struct invocation *call, struct error *error)
{
    return with_log(call, list_events, error);
}

static bool run_export(const struct invocation *call, struct error *error)
{
    return with_log(call, export_track, error);
}

#define RUN_FIELD                                                                         \
    {                                                                                     \
        "run", FIELD_OF(struct log_options, run, FIELD_INTEGER),                          \
            .min = 1, .max = INT_MAX, .unit = "N", .help = "which run (default the last)" \
    }

const struct command command_log = {
    .name = "log",
    .summary = "List the runs of a trial log",
    .details = "`cox log events` and `cox log export` show one run. The log may be in use.",
    .example = "cox log /var/lib/coxswain/trials.db",
    CLI_ONE_OPERAND("DB"),
    .shared = CLI_JSON,
    .run = run_list,
};

const struct command command_log_events = {
    .name = "log events",
    .summary = "List the events of a run",
    .example = "cox log events trials.db --run 3",
    CLI_ONE_OPERAND("DB"),
    .shared = CLI_JSON,
    .options = (const struct field[]){RUN_FIELD, {0}},
    .options_size = sizeof(struct log_options),
    .run = run_events,
};

const struct command command_log_export = {
    .name = "log export",
    .summary = "Print the track of a run as CSV, GPX or GeoJSON",
    .example = "cox log export trials.db --run 3 --out run3.gpx",
    CLI_ONE_OPERAND("DB"),
    .options =
        (const struct field[]){
            RUN_FIELD,
            {"out", FIELD_OF(struct log_options, out, FIELD_PATH), .unit = "FILE",
             .help = "write here, in the format that its name ends with"},
            {"format", FIELD_OF(struct log_options, format, FIELD_CHOICE),
             .choices = track_format_names, .unit = "NAME",
             .help = "csv (the default), gpx or geojson"},
            {"fixes", FIELD_OF(struct log_options, fixes, FIELD_BOOLEAN),
             .help = "the fixes as received, in place of the pilot's estimate"},
            {0},
        },
    .defaults = &(const struct log_options){.format = FORMAT_BY_NAME},
    .options_size = sizeof(struct log_options),
    .run = run_export,
};
