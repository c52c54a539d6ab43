/* Writes a scenario file, leaving out the keys that have their default values. */
#include "evaluator/scenario/scenario.h"

#include <stdlib.h>
#include <string.h>

#include "common/document.h"
#include "common/file.h"
#include "common/text.h"
#include "evaluator/scenario/schema.h"

static void write_value(FILE *stream, const struct field *field, const void *item)
{
    if (field->type == FIELD_NUMBER) {
        const double value = *(const double *)field_value(field, item);
        fprintf(stream, "%.12g", schema_is_angle(field) ? angle_compass_deg(value) : value);
        return;
    }
    char text[PATH_MAX];
    field_format(field, item, text, sizeof text);
    char whole[PATH_MAX];
    if (field->type == FIELD_PATH &&
        realpath(text, whole)) { /* the file may be read from anywhere */
        document_write_text(stream, whole);
    } else if (field->type == FIELD_TEXT || field->type == FIELD_PATH) {
        document_write_text(stream, text);
    } else {
        fputs(text, stream);
    }
}

static void write_pairs(FILE *stream, const struct schema *schema, const void *item,
                        const char *separator)
{
    const char *before = "";
    for (const struct field *field = schema->fields; field->name; field++) {
        if (field->required ||
            memcmp(field_value(field, item), field_value(field, schema->blank), field->size) != 0) {
            fprintf(stream, "%s%s: ", before, field->name);
            write_value(stream, field, item);
            before = separator;
        }
    }
}

static void write_mapping(FILE *stream, const char *before, const struct schema *schema,
                          const void *item)
{
    fprintf(stream, "%s{", before);
    write_pairs(stream, schema, item, ", ");
    fputc('}', stream);
}

static void write_list(FILE *stream, const char *key, const struct schema *schema,
                       const void *items, size_t count)
{
    if (count) {
        fprintf(stream, "\n%s:", key);
    }
    for (size_t index = 0; index < count; index++) {
        write_mapping(stream, "\n- ", schema, (const char *)items + index * schema->size);
    }
}

static void write_inner_list(FILE *stream, const char *key, const struct schema *schema,
                             const void *items, size_t count)
{
    if (count) {
        fprintf(stream, ",\n   %s: [", key);
        for (size_t index = 0; index < count; index++) {
            write_mapping(stream, index ? ", " : "", schema,
                          (const char *)items + index * schema->size);
        }
        fputc(']', stream);
    }
}

static void write_traffic(FILE *stream, const struct scenario *scenario)
{
    for (size_t index = 0; index < scenario->traffic_count && !scenario->traffic[index].fixes;
         index++) {
        const struct traffic_plan *plan = &scenario->traffic[index];
        fputs(index ? "\n- {" : "\ntraffic:\n- {", stream);
        write_pairs(stream, &schema_traffic, plan, ", ");
        write_inner_list(stream, "waypoints", &schema_waypoint, plan->waypoints,
                         plan->waypoint_count);
        write_inner_list(stream, "turns", &schema_turn, plan->turns, plan->turn_count);
        fputc('}', stream);
    }
}

void scenario_write(const struct scenario *scenario, FILE *stream)
{
    const size_t last = scenario->waypoint_count - 1;
    write_pairs(stream, &schema_heading, scenario, "\n");
    write_mapping(stream, "\norigin: ", &schema_origin, &scenario->origin);
    write_mapping(stream, "\nsea: ", &schema_weather, &scenario->weather);
    write_list(stream, "sea_changes", &schema_sea_change, scenario->sea_changes,
               scenario->sea_change_count);
    write_mapping(stream, "\nhull: ", &schema_hull, &scenario->hull);
    write_mapping(stream, "\nstart: ", &schema_start, scenario);
    write_list(stream, "waypoints", &schema_waypoint, scenario->waypoints, last);
    write_mapping(stream, "\ngoal: ", &schema_waypoint, &scenario->waypoints[last]);
    write_list(stream, "obstacles", &schema_obstacle, scenario->obstacles,
               scenario->obstacle_count);
    write_traffic(stream, scenario);
    if (scenario->recording.choice.file[0]) {
        write_mapping(stream, "\nrecording: ", &schema_recording, &scenario->recording);
    }
    write_list(stream, "faults", &schema_fault, scenario->faults, scenario->fault_count);
    fputc('\n', stream);
}

static bool save_chart(const json_t *chart, const char *path, struct error *error)
{
    FILE *stream = file_create(path, error);
    if (stream) {
        json_dumpf(chart, stream, JSON_COMPACT | JSON_REAL_PRECISION(12));
    }
    return stream && file_finish(stream, path, error);
}

bool scenario_save(const struct scenario *scenario, const char *path, struct error *error)
{
    char chart_path[PATH_MAX];
    text_format(chart_path, sizeof chart_path, "%s.geojson", path);
    if (scenario->drawn_chart && !save_chart(scenario->drawn_chart, chart_path, error)) {
        return false;
    }
    FILE *stream = file_create(path, error);
    if (!stream) {
        return false;
    }
    scenario_write(scenario, stream);
    if (scenario->drawn_chart) { /* by its name alone, so that the two files can move together */
        fputs("chart: ", stream);
        document_write_text(stream, basename(chart_path));
        fputc('\n', stream);
    }
    return file_finish(stream, path, error);
}
