/* cox identify: fits the vessel model to a log. */
#include "cli/commands/commands.h"

#include "common/text.h"
#include "evolution/identify/logged.h"
#include "evolution/sets/model_report.h"

struct identify_options {
    struct sets_options sets;
    int run;
    bool propose;
    char svg[PATH_MAX];
};

static bool run(const struct invocation *call, struct error *error)
{
    struct identify_options *options = call->options;
    if (call->operand_count > 0) {
        text_format(options->sets.db, sizeof options->sets.db, "%s", call->operands[0]);
    }
    struct set_store store;
    if (!sets_open(&store, &options->sets, options->propose ? LOG_WRITE : LOG_READ, error)) {
        return false;
    }
    const struct model_report_options report = {options->propose, call->json, options->svg};
    struct gatherer *gatherer = gatherer_create();
    const bool done = logged_gather_runs(gatherer, store.log, options->run, error) &&
                      model_report(&store, gatherer_finish(gatherer), report, error);
    gatherer_destroy(gatherer);
    set_store_close(&store);
    return done;
}

const struct command command_identify = {
    .name = "identify",
    .operands = "[DB]",
    .summary = "Fit the vessel model to a trial log, and report its error",
    .details = "Without a file it reads the log of the running coxd. The fit needs firm turns,\n"
               "changes of speed and courses in several directions; by hand will do.",
    .example = "cox identify --propose",
    .max_operands = 1,
    .shared = CLI_JSON,
    .options =
        (const struct field[]){
            {"run", FIELD_OF(struct identify_options, run, FIELD_INTEGER), .min = 1, .max = INT_MAX,
             .unit = "N", .help = "use only this run"},
            {"propose", FIELD_OF(struct identify_options, propose, FIELD_BOOLEAN),
             .help = "store the model as a set, for a person to approve"},
            {"svg", FIELD_OF(struct identify_options, svg, FIELD_PATH), .unit = "FILE.svg",
             .help = "draw the fit"},
            SETS_OPTION_FIELDS(struct identify_options, sets),
            {0},
        },
    .options_size = sizeof(struct identify_options),
    .run = run,
};
