#include "daemon/config/config.h"

#include <unistd.h>

#include "common/document.h"
#include "common/file.h"
#include "common/text.h"
#include "common/typical.h"
#include "common/units.h"

static const struct field config_fields[] = {
    {"chart", FIELD_OF(struct config, chart, FIELD_PATH)},
    {"policy", FIELD_OF(struct config, policy, FIELD_PATH)},
    {"log.path", FIELD_OF(struct config, log_path, FIELD_PATH)},
    {"log.keep_mb", FIELD_OF(struct config, log_keep_mb, FIELD_NUMBER), .min = 1, .max = 1e8},
    {"restart.state", FIELD_OF(struct config, state_path, FIELD_PATH)},
    {"restart.keep_station", FIELD_OF(struct config, restart_keep_station, FIELD_BOOLEAN)},
    {"control.socket", FIELD_OF(struct config, control_socket, FIELD_PATH)},
    {"console.listen", FIELD_OF(struct config, console.listen, FIELD_TEXT)},
    {"console.nmea_tcp", FIELD_OF(struct config, console.nmea_tcp, FIELD_TEXT)},
    {"console.nmea_udp", FIELD_OF(struct config, console.nmea_udp, FIELD_TEXT)},
    {0},
};

struct sections {
    const yaml_node_t *instruments;
    const yaml_node_t *drive;
    const yaml_node_t *evolution; /* `cox evolve` reads it for itself */
};

static const struct field section_fields[] = {
    {"instruments", FIELD_OF(struct sections, instruments, FIELD_NODE)},
    {"drive", FIELD_OF(struct sections, drive, FIELD_NODE)},
    {"evolution", FIELD_OF(struct sections, evolution, FIELD_NODE)},
    {0},
};

/* An instrument on the drive's port would take its replies. */
static bool check_ports(const struct config *config, const struct document *document,
                        const yaml_node_t *node, struct error *error)
{
    for (size_t device = 0; device < config->drive.count; device++) {
        const struct drive_device_config *drive = &config->drive.devices[device];
        for (size_t index = 0; index < config->instruments.count; index++) {
            const struct instrument_config *instrument = &config->instruments.items[index];
            if (endpoint_same(&drive->endpoint, &instrument->endpoint)) {
                return document_refuse(document, document_item(document, node, device), error,
                                       "%s is on the same port as the instrument %s", drive->name,
                                       instrument->name);
            }
        }
    }
    return true;
}

/* A file that names the propulsion gets what is typical of its boat for the values that it leaves
 * out. Any other gets the defaults, whatever the length. */
static bool read_keys(struct config *config, const struct document *document,
                      struct sections *sections, struct error *error)
{
    struct params *params = &config->params;
    const struct binding bindings[] = {
        {config_fields, config}, {params_fields, params}, {section_fields, sections}};
    const yaml_node_t *root = document_root(document);
    params->vessel_propulsion = NULL;
    if (!document_read_bindings(document, root, bindings, COUNT_OF(bindings), error)) {
        return false;
    }
    if (!params->vessel_propulsion) {
        params->vessel_propulsion = params_default.vessel_propulsion;
        return true;
    }
    typical_forget(params);
    const bool read = document_read_bindings(document, root, bindings, COUNT_OF(bindings), error);
    typical_fill(params);
    return read;
}

static bool read_file(struct config *config, struct error *error)
{
    struct document document;
    if (!document_open(&document, config->path, error)) {
        return false;
    }
    struct sections sections = {0};
    const bool read =
        read_keys(config, &document, &sections, error) &&
        instruments_config_read(&config->instruments, &document, sections.instruments, error) &&
        drive_config_read(&config->drive, &document, sections.drive, error) &&
        check_ports(config, &document, sections.drive, error);
    document_close(&document);
    return read;
}

bool config_read(struct config *config, const char *path, struct error *error)
{
    *config = (struct config){.params = params_default,
                              .log_path = CONFIG_DEFAULT_LOG,
                              .restart_keep_station = true,
                              .control_socket = CONFIG_DEFAULT_SOCKET};
    file_shipped_path(config->policy, CONFIG_SHIPPED_POLICY);
    if (path || access(CONFIG_SYSTEM_PATH, F_OK) == 0) {
        text_format(config->path, sizeof config->path, "%s", path ? path : CONFIG_SYSTEM_PATH);
    } else {
        file_shipped_path(config->path, "vessel.yaml");
    }
    return read_file(config, error);
}

bool config_amend(struct config *config, const char *const *assignments, size_t assignment_count,
                  struct error *error)
{
    for (size_t index = 0; index < assignment_count; index++) {
        if (!params_assign(&config->params, assignments[index], error)) {
            return error_context(error, "--set");
        }
    }
    return (params_check(&config->params, error) &&
            drive_config_fit(&config->drive, &config->params, error)) ||
           error_context(error, "%s", config->path);
}

bool config_load(struct config *config, const char *path, const char *const *assignments,
                 size_t assignment_count, struct error *error)
{
    return config_read(config, path, error) &&
           config_amend(config, assignments, assignment_count, error);
}

bool config_fit_for_sea(const struct params *params, struct error *error)
{
    return params->guard_enabled
               ? params_check(params, error)
               : error_input(error, "guard.enabled: only the simulator accepts false");
}
