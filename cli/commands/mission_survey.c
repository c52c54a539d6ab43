/* cox mission survey: a pattern of lines over a polygon. */
#include "cli/commands/commands.h"

#include "planner/mission/formats/read.h"
#include "planner/mission/formats/write.h"
#include "planner/mission/survey.h"

struct survey_options {
    double spacing_m;
    double bearing_deg;
    double speed_mps;
    char chart[PATH_MAX];
    struct mission_options area;
    struct mission_destination destination;
};

static const struct survey_options defaults = {
    .bearing_deg = NAN,
    .speed_mps = NAN,
    .area = {.polygons = POLYGONS_KEEP_INSIDE, .fences_suffice = true},
};

static const struct field fields[] = {
    {"spacing", FIELD_OF(struct survey_options, spacing_m, FIELD_NUMBER), .required = true,
     .min = 0.5, .max = 10000, .unit = "METRES", .help = "between lines"},
    {"bearing", FIELD_OF(struct survey_options, bearing_deg, FIELD_NUMBER), .min = 0, .max = 360,
     .unit = "DEGREES", .help = "of the lines (default: the one that needs fewest)"},
    {"speed", FIELD_OF(struct survey_options, speed_mps, FIELD_NUMBER), .min = 0.1, .max = 30,
     .unit = "M/S", .help = "default: the cruising speed"},
    {"chart", FIELD_OF(struct survey_options, chart, FIELD_PATH), .unit = "FILE",
     .help = "end the lines before its hazards (default: the vessel's)"},
    {"route", FIELD_OF(struct survey_options, area.route, FIELD_TEXT), .unit = "NAME",
     .help = "which of the file's routes outlines the area"},
    MISSION_DESTINATION_FIELDS(struct survey_options, destination),
    {0},
};

static bool run(const struct invocation *call, struct error *error)
{
    const struct survey_options *options = call->options;
    const struct params *params = &call->config.params;
    const struct survey survey = {options->spacing_m, options->bearing_deg * DEGREE_RAD,
                                  options->speed_mps,
                                  options->chart[0] ? options->chart : call->config.chart};
    struct mission mission;
    struct survey_summary summary;
    if (!mission_read(call->operands[0], &options->area, &mission, error)) {
        return false;
    }
    if (!survey_plan(&mission, &survey, params, &summary, error)) {
        return error_context(error, "%s", call->operands[0]);
    }
    fprintf(stderr, "%zu lines on %03.0f degrees, %.0f m in all\n", summary.line_count,
            fmod(round(angle_compass_deg(summary.bearing_rad)), 180), summary.length_m);
    if (summary.left_out_m >= 1) {
        fprintf(stderr,
                "left out %.0f m that is near a hazard or fence, out of reach or too short\n",
                summary.left_out_m);
    }
    if (survey.spacing_m < 2 * params->vessel_turning_radius_m) {
        fprintf(stderr,
                "the boat needs %g m to turn round, so it will miss the start of each line\n",
                2 * params->vessel_turning_radius_m);
    }
    return mission_write(&mission, &options->destination, error);
}

const struct command command_mission_survey = {
    .name = "mission survey",
    CLI_ONE_OPERAND("AREA"),
    .summary = "Make a mission that covers a polygon with parallel lines",
    .details = "AREA is any mission file. Its polygons are the area, or if it has none its "
               "waypoints are the\n"
               "corners. Holes and keep-outside fences are kept, and the lines end before them.",
    .example = "cox mission survey bay.kml --spacing 50 --out survey.yaml",
    .shared = CLI_CONFIG,
    .options = fields,
    .defaults = &defaults,
    .options_size = sizeof(struct survey_options),
    .run = run,
};
