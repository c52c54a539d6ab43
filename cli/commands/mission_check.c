/* cox mission check: plans every leg against the chart and the fences. */
#include "cli/commands/commands.h"

#include "common/print/output.h"
#include "common/text.h"
#include "evaluator/picture/route_map.h"
#include "planner/mission/formats/read.h"

struct legs_options {
    char chart[PATH_MAX];
    char from[64];
    char svg[PATH_MAX];
    struct mission_options mission;
};

static const struct field fields[] = {
    {"chart", FIELD_OF(struct legs_options, chart, FIELD_PATH), .unit = "FILE",
     .help = "default: the vessel's"},
    {"from", FIELD_OF(struct legs_options, from, FIELD_TEXT), .unit = "LAT,LON",
     .help = "where the boat starts, and its home"},
    {"svg", FIELD_OF(struct legs_options, svg, FIELD_PATH), .unit = "FILE",
     .help = "draw the result"},
    MISSION_OPTION_FIELDS(struct legs_options, mission),
    {0},
};

static void print_row(const struct checked_leg *leg)
{
    char goal[32] = "home";
    if (leg->waypoint) {
        text_format(goal, sizeof goal, "%zu", leg->waypoint);
    }
    if (leg->problem[0]) {
        printf("%5s %10.0f  NO ROUTE: %s\n", goal, leg->straight_m, leg->problem);
    } else {
        printf("%5s %10.0f %9.0f %7.0f %11.0f%s%s\n", goal, leg->straight_m, leg->length_m,
               leg->time_s, leg->clearance_m, leg->caution[0] ? "  " : "", leg->caution);
    }
}

static bool report(const struct invocation *call, const char *name,
                   const struct mission_check *check, const struct site *site, struct error *error)
{
    const struct legs_options *options = call->options;
    double length_m = 0;
    double time_s = 0;
    if (!call->json) {
        printf("%5s %10s %9s %7s %11s\n", "to", "straight_m", "length_m", "time_s", "clearance_m");
    }
    for (const struct checked_leg *leg = check->legs; leg < check->legs + check->leg_count; leg++) {
        length_m += leg->length_m;
        time_s += leg->time_s;
        if (call->json) {
            output_json(check_leg_to_json(leg, &site->plane));
        } else {
            print_row(leg);
        }
    }
    char verdict[CHECK_TEXT_SIZE];
    if (check->problem_count) {
        text_format(verdict, sizeof verdict, "%zu of %zu legs cannot be sailed",
                    check->problem_count, check->leg_count);
    } else {
        text_format(
            verdict, sizeof verdict, "every leg has a route%s: %.2f km in about %.0f minutes",
            site->chart ? "" : ", but no chart was given", length_m / 1000, ceil(time_s / 60));
        fflush(stdout);
        fprintf(stderr, "%s\n", verdict);
    }
    return (!options->svg[0] ||
            route_map_draw_mission(check, site, name, verdict, options->svg, error)) &&
           (!check->problem_count || error_failed(error, "%s", verdict));
}

static bool run(const struct invocation *call, struct error *error)
{
    const struct legs_options *options = call->options;
    struct geo_point from;
    const struct geo_point *home = options->from[0] ? &from : NULL;
    if (home && !geo_point_parse(options->from, &from, error)) {
        return error_context(error, "--from");
    }
    struct mission mission;
    struct site site;
    if (!mission_read(call->operands[0], &options->mission, &mission, error) ||
        !site_open(&site, options->chart[0] ? options->chart : call->config.chart, &mission,
                   &call->config.params, error)) {
        return false;
    }
    if (home && !site_reaches(&site, *home, error)) {
        site_close(&site);
        return error_context(error, "--from");
    }
    if (!home) {
        fprintf(stderr, "the way to the first waypoint%s is checked only with --from\n",
                mission.return_home ? ", like the way home," : "");
    }
    struct mission_check check =
        check_mission(&mission, &site, home, &call->config.params, call->seed, CHECK_IN_PROCESS);
    const bool sound = report(call, mission.name, &check, &site, error);
    check_release(&check);
    site_close(&site);
    return sound;
}

const struct command command_mission_check = {
    .name = "mission check",
    CLI_ONE_OPERAND("FILE"),
    .summary = "Plan every leg of a mission against the chart and the fences",
    .details = "Exits with 1 if a leg cannot be sailed.",
    .example =
        "cox mission check survey.plan --chart US5WA22M.000 --from 47.28,-122.44 --svg survey.svg",
    .shared = CLI_JSON | CLI_CONFIG | CLI_SEED,
    .options = fields,
    .options_size = sizeof(struct legs_options),
    .run = run,
};
