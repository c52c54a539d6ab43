/* cox report: a run or a campaign as one HTML file. */
#include "cli/commands/commands.h"

#include "common/file.h"
#include "common/print/output.h"
#include "console/review/report.h"

struct report_options {
    char out[PATH_MAX];
    int run;
    char title[160];
};

static bool run(const struct invocation *call, struct error *error)
{
    const struct report_options *options = call->options;
    struct log *log = log_open(call->operands[0], LOG_READ, error);
    char *page = log ? report_write(log, options->run, options->title, error) : NULL;
    FILE *stream = page ? file_create(options->out, error) : NULL;
    if (stream) {
        fputs(page, stream);
    }
    free(page);
    log_close(log);
    const bool written = stream && file_finish(stream, options->out, error);
    if (written && call->json) {
        output_json(json_pack("{s:o}", "report", json_plain(options->out)));
    }
    return written;
}

const struct command command_report = {
    .name = "report",
    CLI_ONE_OPERAND("DB"),
    .summary = "Write a report of a trial log, as one HTML file that can be printed",
    .example = "cox report trials.db --out trials.html --title 'Harbour trials, May'",
    .shared = CLI_JSON,
    .options =
        (const struct field[]){
            {"out", FIELD_OF(struct report_options, out, FIELD_PATH), .required = true,
             .unit = "FILE.html", .help = "where to write it"},
            {"run", FIELD_OF(struct report_options, run, FIELD_INTEGER), .min = 1, .max = INT_MAX,
             .unit = "N", .help = "one run (default the whole campaign)"},
            {"title", FIELD_OF(struct report_options, title, FIELD_TEXT), .unit = "TEXT",
             .help = "its heading"},
            {0},
        },
    .options_size = sizeof(struct report_options),
    .run = run,
};
