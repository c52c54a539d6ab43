/* cox boat: the simulator as hardware, for a real coxd to sail. */
#include "cli/commands/commands.h"

#include "cli/boat/unfitted.h"
#include "evaluator/emulator/emulation.h"

static const struct field options[] = {
    {"folder", FIELD_OF(struct emulation_options, folder, FIELD_PATH), .required = true,
     .unit = "DIR", .help = "a new folder, for its ports and files"},
    {"stay", FIELD_OF(struct emulation_options, stay, FIELD_BOOLEAN),
     .help = "run until stopped, past the goal and through restarts of coxd"},
    {"drive", FIELD_OF(struct emulation_options, drive, FIELD_CHOICE),
     .choices = outboard_protocol_names, .unit = "PROTOCOL",
     .help = "modbus (the default) or roboteq-ascii"},
    FLEET_FIELDS(struct emulation_options, fleet),
    {"real-time", FIELD_OF(struct emulation_options, real_time, FIELD_BOOLEAN),
     .help = "keep real time, in place of the fast clock"},
    {"speed", FIELD_OF(struct emulation_options, speed, FIELD_NUMBER), .min = 0.1, .max = 1e6,
     .unit = "N", .help = "limit the fast clock to N times real time (10 with --stay)"},
    {"svg", FIELD_OF(struct emulation_options, svg, FIELD_PATH), .unit = "FILE.svg",
     .help = "draw the run"},
    {0},
};

static bool run(const struct invocation *call, struct error *error)
{
    struct emulation_options *emulation = call->options;
    emulation->scenario_path = call->operands[0];
    emulation->policy_path = call->config.policy;
    emulation->unfitted = unfitted_from_config(&call->config);
    emulation->seed = call->seed;
    emulation->json = call->json;
    return emulation_run(emulation, &call->config.params, error);
}

const struct command command_boat = {
    .name = "boat",
    CLI_ONE_OPERAND("SCENARIO"),
    .summary = "Emulate a scenario's boat, with gpsd and serial ports, for coxd to sail",
    .details =
        "It is ready once DIR/vessel.yaml exists, and DIR/coxd then starts the daemon on it.\n"
        "The scenario starts, from rest, when the drive is first enabled.",
    .example = "cox boat config/scenarios/demo.yaml --folder rig --stay &\n  rig/coxd",
    CLI_KNOWN_AS("sitl", "emulate"),
    .shared = CLI_JSON | CLI_CONFIG | CLI_SEED,
    .options = options,
    .defaults = &(const struct emulation_options){.fleet = FLEET_OPTIONS_DEFAULT},
    .options_size = sizeof(struct emulation_options),
    .run = run,
};
