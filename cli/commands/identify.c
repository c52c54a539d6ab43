/* cox identify: fits the vessel model to a log. */
#include "cli/commands/commands.h"

#include "common/print/output.h"
#include "common/text.h"
#include "common/units.h"
#include "evolution/identify/identify.h"
#include "evolution/identify/logged.h"
#include "evolution/sets/sets.h"

#define STRETCH_MINUTES 2

struct identify_options {
    struct sets_options sets;
    int run;
    bool propose;
};

static void print_text(const struct params *present, const struct identification *result)
{
    printf("%-44s %8s %8s\n", "", "Present", "Fitted");
    for (size_t index = 0; index < IDENTIFY_UNKNOWNS; index++) {
        printf("%-44s %8.2f %8.2f%s\n", identify_names[index], identify_value(present, index),
               identify_value(&result->model, index),
               result->shown[index] ? "" : "  kept: the log does not show it");
    }
    const struct misfit before = result->before;
    const struct misfit after = result->after;
    printf("\nFitted to %zu stretches of one to two minutes. ", result->fitted_count);
    if (result->held_out_legs > 0) {
        printf("Errors on %zu others, from %zu whole leg%s not used in the fit:\n",
               result->held_out_count, result->held_out_legs, result->held_out_legs > 1 ? "s" : "");
    } else {
        printf("Errors on %zu others, as there are too few legs to test on whole ones:\n",
               result->held_out_count);
    }
    printf("%-44s %8.2f %8.2f\n", "Heading, root mean square, in degrees",
           before.heading_rad / DEGREE_RAD, after.heading_rad / DEGREE_RAD);
    printf("%-44s %8.2f %8.2f\n", "Velocity, root mean square, in m/s", before.velocity_mps,
           after.velocity_mps);
    printf("Position after %d s, 95th percentile, in m   %8.2f %8.2f\n", MISFIT_HORIZON_S,
           before.position_m, after.position_m);
}

static bool report(const struct invocation *call, struct set_store *store,
                   const struct stretches *stretches, struct error *error)
{
    const struct identify_options *options = call->options;
    struct params present;
    if (stretches->count < IDENTIFY_LEAST_STRETCHES) {
        return error_failed(
            error,
            "the log has %zu stretches of one to two minutes under way, with the compass, the "
            "receiver and the drive working; %d are needed, so sail %zu minutes more",
            stretches->count, IDENTIFY_LEAST_STRETCHES,
            (IDENTIFY_LEAST_STRETCHES - stretches->count) * STRETCH_MINUTES);
    }
    if (!sets_read_base(store, &present, error)) {
        return false;
    }
    const struct identification result = identify(&present, stretches);
    uint32_t version = 0;
    const bool done = !options->propose || sets_propose_model(store, &result, &version, error);
    if (call->json) {
        json_t *object = identify_to_json(&result);
        json_object_set_new(object, "version", version ? json_integer(version) : json_null());
        output_json(object);
        return done;
    }
    print_text(&present, &result);
    if (version) {
        printf("\nStored as set %u. To use it: cox params approve %u\n", version, version);
    }
    return done;
}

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
    struct gatherer *gatherer = gatherer_create();
    const bool done = logged_gather_runs(gatherer, store.log, options->run, error) &&
                      report(call, &store, gatherer_finish(gatherer), error);
    gatherer_destroy(gatherer);
    set_store_close(&store);
    return done;
}

const struct command command_identify = {
    .name = "identify",
    .operands = "[DB]",
    .summary = "Fit the vessel model to a trial log, and report its error",
    .details = "Without a file it reads the log of the running coxd. The fit needs sharp turns,\n"
               "changes of speed and courses in several directions; you may steer by hand.",
    .example = "cox identify --propose",
    .max_operands = 1,
    .shared = CLI_JSON,
    .options =
        (const struct field[]){
            {"run", FIELD_OF(struct identify_options, run, FIELD_INTEGER), .min = 1, .max = INT_MAX,
             .unit = "N", .help = "use only this run"},
            {"propose", FIELD_OF(struct identify_options, propose, FIELD_BOOLEAN),
             .help = "store the model as a set, for a person to approve"},
            SETS_OPTION_FIELDS(struct identify_options, sets),
            {0},
        },
    .options_size = sizeof(struct identify_options),
    .run = run,
};
