/* cox chart import: hands over to cox-import, which has GDAL. */
#include "cli/commands/commands.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "common/file.h"
#include "common/text.h"
#include "planner/chart/import/options.h"

#define MAX_OPTIONS 16
#define ASSIGNMENT_SIZE (PATH_MAX + 32)

static bool run(const struct invocation *call, struct error *error)
{
    char program[PATH_MAX];
    file_program_path(program, "cox-import");
    char assignments[MAX_OPTIONS][ASSIGNMENT_SIZE];
    char *arguments[MAX_OPTIONS + 4] = {program, "chart", call->operands[0]};
    size_t count = 0;
    for (const struct field *field = import_fields; field->name; field++) {
        if (memcmp(field_value(field, call->options), field_value(field, &import_defaults),
                   field->size) != 0) {
            char value[PATH_MAX];
            field_format(field, call->options, value, sizeof value);
            text_format(assignments[count], ASSIGNMENT_SIZE, "%s=%s", field->name, value);
            arguments[3 + count] = assignments[count];
            count++;
        }
    }
    execv(program, arguments);
    return error_failed(error, "cannot run %s: %s", program, strerror(errno));
}

const struct command command_chart_import = {
    .name = "chart import",
    CLI_ONE_OPERAND("FILE"),
    .summary = "Convert a chart or a georeferenced image to GeoJSON",
    .details =
        "Every command that takes a chart reads these files as they are. Convert one to load it\n"
        "faster, to edit it, or to use the options. FILE may be a folder or a zip archive.",
    .example = "cox chart import bay.tif --preview bay.png --out bay.geojson",
    .options = import_fields,
    .defaults = &import_defaults,
    .options_size = sizeof(struct import_options),
    .run = run,
};
