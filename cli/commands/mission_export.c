/* cox mission export: a mission in another format. */
#include "cli/commands/commands.h"

#include "planner/mission/formats/read.h"
#include "planner/mission/formats/write.h"

struct export_options {
    struct mission_destination destination;
    struct mission_options mission;
};

static const struct field fields[] = {
    MISSION_DESTINATION_FIELDS(struct export_options, destination),
    MISSION_OPTION_FIELDS(struct export_options, mission),
    {0},
};

static bool run(const struct invocation *call, struct error *error)
{
    struct export_options *options = call->options;
    options->mission.fences_suffice = true;
    struct mission mission;
    return mission_read(call->operands[0], &options->mission, &mission, error) &&
           mission_write(&mission, &options->destination, error);
}

const struct command command_mission_export = {
    .name = "mission export",
    CLI_ONE_OPERAND("FILE"),
    .summary = "Convert a mission to YAML, GPX or GeoJSON",
    .example = "cox mission export survey.plan --out survey.gpx",
    .options = fields,
    .options_size = sizeof(struct export_options),
    .run = run,
};
