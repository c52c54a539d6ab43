#include "cli/boat/inspection.h"

#include <unistd.h>

#include "cli/boat/display.h"
#include "common/json.h"
#include "common/units.h"
#include "daemon/config/cautions.h"
#include "evolution/engine/settings.h"
#include "planner/chart/load.h"
#include "planner/policy/trained.h"

static bool check_chart(const struct config *config, struct error *error)
{
    struct chart *chart =
        config->chart[0] ? chart_load(config->chart, &config->params, error) : NULL;
    const bool loaded = chart || !config->chart[0];
    chart_destroy(chart);
    return loaded;
}

static bool check_evolution(const struct config *config, struct error *error)
{
    struct evolution_settings settings;
    return evolution_settings_read(&settings, config->path, &config->params, error);
}

/* NULL if there is none. */
static const char *find_policy_problem(const struct config *config, struct error *error)
{
    struct policy *policy = policy_load(config->policy, error);
    const char *problem = policy ? NULL : error->message;
    policy_free(policy);
    return problem;
}

static bool has_instrument_for(const struct config *config, enum quantity quantity)
{
    unsigned quantities = 0;
    for (size_t index = 0; index < config->instruments.count; index++) {
        quantities |= config->instruments.items[index].quantities;
    }
    return quantities >> quantity & 1;
}

static void add_failure(json_t *checks, const char *name, const char *problem, const char *remedy)
{
    json_array_append_new(
        checks, json_pack("{s:s, s:s, s:s}", "name", name, "problem", problem, "remedy", remedy));
}

/* The pre-arm checks that would fail whatever was plugged in. */
static json_t *checks_to_json(const struct config *config)
{
    static const enum quantity needs[] = {QUANTITY_POSITION, QUANTITY_HEADING, QUANTITY_RADAR};
    json_t *checks = json_array();
    for (size_t index = 0; index < COUNT_OF(needs); index++) {
        const bool needed =
            needs[index] != QUANTITY_RADAR || config->params.failsafe_radar_required;
        if (needed && !has_instrument_for(config, needs[index])) {
            add_failure(checks, quantity_names[needs[index]], "no instrument is used for it",
                        "add one under `instruments:`");
        }
    }
    if (config->drive.count == 0) {
        add_failure(checks, "drive", "there is none", "add it under `drive:`");
    }
    return checks;
}

/* The file may be checked ashore, so a port that is absent is no failure. */
static json_t *device_to_json(const char *name, const struct endpoint *endpoint)
{
    const bool serial = endpoint->kind == ENDPOINT_SERIAL;
    return json_pack("{s:o, s:o, s:o, s:o}", "name", json_plain(name), "address",
                     json_plain(endpoint->address), "baud",
                     serial ? json_integer(endpoint->baud) : json_null(), "present",
                     serial ? json_boolean(access(endpoint->address, F_OK) == 0) : json_null());
}

static json_t *findings_to_json(const struct config *config)
{
    json_t *sensors = json_array();
    for (size_t index = 0; index < config->instruments.count; index++) {
        const struct instrument_config *instrument = &config->instruments.items[index];
        json_array_append_new(sensors, device_to_json(instrument->name, &instrument->endpoint));
    }
    json_t *drives = json_array();
    for (size_t index = 0; index < config->drive.count; index++) {
        const struct drive_device_config *device = &config->drive.devices[index];
        json_array_append_new(drives, device_to_json(device->name, &device->endpoint));
    }
    json_t *checks = checks_to_json(config);
    struct error policy_error;
    json_t *cautions = cautions_to_json(&(struct circumstances){
        config, &config->params, .policy_problem = find_policy_problem(config, &policy_error)});
    return json_pack("{s:b, s:o, s:o, s:o, s:o, s:o}", "ready", json_array_size(checks) == 0,
                     "checks", checks, "cautions", cautions, "sensors", sensors, "drives", drives,
                     "parameters", params_to_json(&config->params));
}

json_t *inspection_run(const char *vessel_path, struct error *error)
{
    struct config *config = memory_new(1, sizeof *config);
    const bool sound =
        config_load(config, vessel_path, NULL, 0, error) &&
        (config_fit_for_sea(&config->params, error) || error_context(error, "%s", vessel_path)) &&
        check_evolution(config, error) && check_chart(config, error);
    json_t *findings = sound ? findings_to_json(config) : NULL;
    free(config);
    return findings;
}

static void print_devices(const json_t *devices)
{
    for (size_t index = 0; index < json_array_size(devices); index++) {
        const json_t *device = json_array_get(devices, index);
        printf("%-12s %s", json_text(device, "name"), json_text(device, "address"));
        if (json_integer_at(device, "baud")) {
            printf(", %.0f baud", json_measure_at(device, "baud"));
        }
        puts(json_is_false(json_object_get(device, "present")) ? ", not plugged in here" : "");
    }
}

/* Speeds are given back in knots, which shows up any that were written in knots. */
void inspection_print(const json_t *findings)
{
    const json_t *params = json_object_get(findings, "parameters");
    printf("A boat of %g by %g m that draws %g m, cruises at %.1f kn of %.1f and turns in a radius "
           "of %g m.\nIt keeps %g m from hazards and %g m from vessels.\n\n",
           json_measure_at(params, "vessel.length_m"), json_measure_at(params, "vessel.beam_m"),
           json_measure_at(params, "vessel.draught_m"),
           json_measure_at(params, "vessel.cruise_speed_mps") / KNOT_MPS,
           json_measure_at(params, "vessel.max_speed_mps") / KNOT_MPS,
           json_measure_at(params, "vessel.turning_radius_m"),
           json_measure_at(params, "safety.clearance_m"),
           json_measure_at(params, "safety.passing_distance_m"));
    print_devices(json_object_get(findings, "sensors"));
    print_devices(json_object_get(findings, "drives"));
    display_findings(findings, "The file is in order. Aboard, `cox check` tries the devices.");
}
