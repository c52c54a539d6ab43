/* cox chart preview: a chart as the planner sees it for this hull. */
#include "cli/commands/commands.h"

#include <string.h>

#include "common/print/output.h"
#include "common/text.h"
#include "evaluator/picture/map.h"
#include "planner/chart/load.h"

struct preview_options {
    char svg[PATH_MAX];
};

static const struct field fields[] = {
    {"svg", FIELD_OF(struct preview_options, svg, FIELD_PATH), .required = true, .unit = "FILE",
     .help = "where to draw it"},
    {0},
};

static void print_counts(const struct chart *chart, bool as_json)
{
    size_t counts[CHART_KIND_COUNT] = {0};
    size_t blocking[CHART_KIND_COUNT] = {0};
    for (size_t index = 0; index < chart_shape_count(chart); index++) {
        const struct chart_shape shape = chart_shape(chart, index);
        counts[shape.kind]++;
        blocking[shape.kind] += chart_blocks(chart, &shape);
    }
    if (!as_json) {
        printf("%-15s %7s %12s\n", "kind", "shapes", "bar the way");
    }
    for (enum chart_kind kind = 0; kind < CHART_KIND_COUNT; kind++) {
        if (as_json) {
            output_json(json_pack("{s:s, s:I, s:I}", "kind", chart_kind_name(kind), "shapes",
                                  (json_int_t)counts[kind], "blocking",
                                  (json_int_t)blocking[kind]));
        } else {
            printf("%-15s %7zu %12zu\n", chart_kind_name(kind), counts[kind], blocking[kind]);
        }
    }
}

static bool run(const struct invocation *call, struct error *error)
{
    const struct preview_options *options = call->options;
    const struct params *params = &call->config.params;
    struct chart *chart = chart_load(call->operands[0], params, error);
    if (!chart) {
        return false;
    }
    print_counts(chart, call->json);
    char hull[128];
    text_format(hull, sizeof hull,
                "for a draught of %g m with %g m under the keel, and an air draught of %g m",
                params->vessel_draught_m, params->safety_under_keel_m,
                params->vessel_air_draught_m);
    struct map_page page;
    const bool opened = map_page_open(&page, options->svg, basename(call->operands[0]), hull,
                                      chart_bounds(chart), 0, error);
    if (opened) {
        map_chart(&page.map, chart);
    }
    chart_destroy(chart);
    return opened && map_page_close(&page, error);
}

const struct command command_chart_preview = {
    .name = "chart preview",
    CLI_ONE_OPERAND("FILE"),
    .summary = "Draw what a chart leaves open to this hull",
    .example = "cox chart preview US5WA22M.000 --set vessel.draught_m=2 --svg tacoma.svg",
    .shared = CLI_JSON | CLI_CONFIG,
    .options = fields,
    .options_size = sizeof(struct preview_options),
    .run = run,
};
