/* cox commission: the boat sails its own manoeuvres, and proposes its model. */
#include "cli/commands/commands.h"

#include "evolution/commission/commission.h"

#define MINUTE_S 60
#define LARGEST_RADIUS_M 5000

struct commission_options {
    struct sets_options sets;
    double radius_m;
    double minutes;
    bool arm;
    char svg[PATH_MAX];
};

static volatile sig_atomic_t interrupted;

static void interrupt(int number)
{
    (void)number;
    interrupted = true;
}

static bool run(const struct invocation *call, struct error *error)
{
    const struct commission_options *options = call->options;
    struct commission_job job = {
        .area.radius_m = options->radius_m,
        .duration_s = options->minutes * MINUTE_S,
        .arm = options->arm,
        .report = {.propose = true, .json = call->json, .svg_path = options->svg},
        .interrupted = &interrupted,
    };
    if (boat_remote(&options->sets.address)) {
        return error_input(error, "run it aboard, without COX_REMOTE: it reads the boat's own log");
    }
    struct set_store store;
    if (!geo_point_parse(call->operands[0], &job.area.centre, error) ||
        !sets_open(&store, &options->sets, LOG_WRITE, error)) {
        return false;
    }
    /* A terminal that is lost must not leave the boat without its own mission either. */
    const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (size_t index = 0; index < COUNT_OF(endings); index++) {
        sigaction(endings[index],
                  &(struct sigaction){.sa_handler = interrupt, .sa_flags = SA_RESTART}, NULL);
    }
    const bool done = commission_run(&store, &job, error);
    set_store_close(&store);
    return done;
}

const struct command command_commission = {
    .name = "commission",
    .operands = "LAT,LON",
    .summary = "Sail test manoeuvres inside a circle, and propose the vessel model",
    .details =
        "The circle must be open water, with the boat inside it and keeping station. The guard\n"
        "stays on. At the end, or after Ctrl-C, the boat keeps station and has your own mission\n"
        "again. The model is stored as a set, for a person to approve.",
    .example = "cox commission 50.7912,-1.1180 --radius 300 --arm",
    .min_operands = 1,
    .max_operands = 1,
    .shared = CLI_JSON,
    .options =
        (const struct field[]){
            {"radius", FIELD_OF(struct commission_options, radius_m, FIELD_NUMBER),
             .required = true, .min = 1, .max = LARGEST_RADIUS_M, .unit = "METRES",
             .help = "of the circle"},
            {"minutes", FIELD_OF(struct commission_options, minutes, FIELD_NUMBER), .min = 6,
             .max = 10, .unit = "N", .help = "the longest that it sails (default 10)"},
            {"arm", FIELD_OF(struct commission_options, arm, FIELD_BOOLEAN),
             .help = "arm the boat, if it is disarmed"},
            {"svg", FIELD_OF(struct commission_options, svg, FIELD_PATH), .unit = "FILE.svg",
             .help = "where to draw the fit (default commission.svg)"},
            BOAT_LOCAL_FIELDS(struct commission_options, sets.address),
            {0},
        },
    .defaults = &(const struct commission_options){.minutes = 10, .svg = "commission.svg"},
    .options_size = sizeof(struct commission_options),
    .run = run,
};
