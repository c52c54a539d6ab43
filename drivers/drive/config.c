#include "drivers/drive/config.h"

#include "common/units.h"
#include "drivers/drive/arrangement.h"
#include "drivers/drive/registers.h"

#define DEFAULT_TIMEOUT_S 0.2
#define DEFAULT_BAUD 115200

/* Usual for a small engine's gearbox and for a hydraulic ram. */
static const struct gearbox_config default_gearbox = {.engage_s = 1, .slow_s = 2};
static const struct rudder_config default_rudder = {.dead_band_deg = 1};

/* Modbus RTU ends a frame by 3.5 characters of silence, and by a fixed time above 19200 baud. */
#define RTU_GAP_BITS (3.5 * 11)
#define RTU_SHORTEST_GAP_S 0.00175

static const char *const protocol_names[] = {"modbus", "roboteq-modbus", "roboteq-ascii", "vesc",
                                             NULL};

#define DEVICE(member, kind) FIELD_OF(struct drive_device_config, member, kind)
#define PART(member) FIELD_OF(struct drive_nodes, member, FIELD_NODE)

static const struct field device_fields[] = {
    {"name", DEVICE(name, FIELD_TEXT), .required = true},
    {"protocol", DEVICE(protocol, FIELD_CHOICE), .choices = protocol_names, .required = true},
    {"unit", DEVICE(unit, FIELD_INTEGER), .min = 1, .max = 247},
    {"can_id", DEVICE(can_id, FIELD_INTEGER), .max = 254},
    {"timeout_s", DEVICE(timeout_s, FIELD_NUMBER), .min = 0.01, .max = 1},
    {"gap_s", DEVICE(gap_s, FIELD_NUMBER), .max = 0.05},
    {0},
};

/* Those that any protocol may have. */
static const struct field part_fields[] = {
    {"throttle", PART(axes[DRIVE_THROTTLE])}, {"steering", PART(axes[DRIVE_STEERING])},
    {"port", PART(axes[DRIVE_PORT])},         {"starboard", PART(axes[DRIVE_STARBOARD])},
    {"pump", PART(axes[DRIVE_PUMP])},         {0},
};

static const struct field map_fields[] = {
    {"gear", PART(axes[DRIVE_GEAR])},
    {"gear_ahead", PART(axes[DRIVE_GEAR_AHEAD])},
    {"gear_astern", PART(axes[DRIVE_GEAR_ASTERN])},
    {"gearbox", PART(gearbox)},
    {"pump_port", PART(axes[DRIVE_PUMP_PORT])},
    {"pump_starboard", PART(axes[DRIVE_PUMP_STARBOARD])},
    {"rudder", PART(gauges[DRIVE_RUDDER])},
    {"engine_speed", PART(gauges[DRIVE_ENGINE_SPEED])},
    {"faults", PART(gauges[DRIVE_FAULTS])},
    {"watchdog", PART(gauges[DRIVE_WATCHDOG])},
    {"uptime", PART(gauges[DRIVE_UPTIME])},
    {"voltage", PART(gauges[DRIVE_VOLTAGE])},
    {"current", PART(gauges[DRIVE_CURRENT])},
    {"heartbeat", PART(heartbeat)},
    {"setup", PART(setup)},
    {"enable", PART(enable)},
    {"disable", PART(disable)},
    {0},
};

static bool refuse_map(const struct device_reading *reading, const struct drive_nodes *parts)
{
    for (const struct field *field = map_fields; field->name; field++) {
        const yaml_node_t *node = *(const yaml_node_t *const *)field_value(field, parts);
        if (node) {
            return document_refuse(reading->document, node, reading->error,
                                   "%s: only Modbus has registers", field->name);
        }
    }
    return true;
}

static double standard_gap_s(const struct drive_device_config *device)
{
    return drive_device_is_modbus(device) && device->endpoint.kind == ENDPOINT_SERIAL
               ? greater(RTU_GAP_BITS / device->endpoint.baud, RTU_SHORTEST_GAP_S)
               : 0;
}

/* As far as its gear, on which the range of another device's throttle may depend. */
static bool begin_device(const struct device_reading *reading, const yaml_node_t *node,
                         struct drive_nodes *parts, struct endpoint_keys *keys)
{
    struct drive_device_config *device = reading->device;
    *device = (struct drive_device_config){
        .unit = 1, .can_id = DRIVE_NO_CAN_ID, .timeout_s = DEFAULT_TIMEOUT_S, .gap_s = NAN};
    const struct binding bindings[] = {{device_fields, device},
                                       {endpoint_fields, keys},
                                       {part_fields, parts},
                                       {map_fields, parts}};
    if (!document_read_bindings(reading->document, node, bindings, COUNT_OF(bindings),
                                reading->error)) {
        return false;
    }
    if (device->can_id != DRIVE_NO_CAN_ID && device->protocol != DRIVE_VESC) {
        return document_refuse(reading->document, node, reading->error, "only a VESC has a can_id");
    }
    return drive_device_is_modbus(device) ? registers_read_gear_and_switches(reading, parts)
                                          : refuse_map(reading, parts);
}

static bool finish_device(const struct device_reading *reading, const yaml_node_t *node,
                          const struct drive_nodes *parts, struct endpoint_keys *keys)
{
    struct drive_device_config *device = reading->device;
    for (enum drive_axis axis = 0; axis < DRIVE_AXIS_COUNT; axis++) {
        if (parts->axes[axis] && !device->axes[axis].used &&
            !registers_read_axis(reading, parts->axes[axis], axis)) {
            return false;
        }
    }
    reading->config->rudder.pump_has_speed |= device->axes[DRIVE_PUMP].used;
    drive_apply_preset(device);
    if (!registers_read_map(reading, parts)) {
        return false;
    }
    if (!endpoint_from_keys(&device->endpoint, keys, 1U << ENDPOINT_SERIAL | 1U << ENDPOINT_TCP,
                            DEFAULT_BAUD, reading->error) ||
        !arrangement_check_device(device, reading->error)) {
        document_locate(reading->document, node, reading->error);
        return false;
    }
    device->gap_s = isnan(device->gap_s) ? standard_gap_s(device) : device->gap_s;
    return true;
}

bool drive_config_read(struct drive_config *config, const struct document *document,
                       const yaml_node_t *node, struct error *error)
{
    *config = (struct drive_config){.gearbox = default_gearbox, .rudder = default_rudder};
    struct drive_nodes parts[DRIVE_MAX_DEVICES] = {0};
    struct endpoint_keys keys[DRIVE_MAX_DEVICES] = {0};
    bool read = document_list(document, node, "drive", DRIVE_MAX_DEVICES, &config->count, error);
    for (size_t index = 0; read && index < config->count; index++) {
        read =
            begin_device(&(struct device_reading){config, &config->devices[index], document, error},
                         document_item(document, node, index), &parts[index], &keys[index]);
    }
    for (size_t index = 0; read && index < config->count; index++) {
        read = finish_device(
            &(struct device_reading){config, &config->devices[index], document, error},
            document_item(document, node, index), &parts[index], &keys[index]);
    }
    if (read && !arrangement_check(config, error)) {
        error_context(error, "drive");
        document_locate(document, node, error);
        return false;
    }
    return read;
}

bool drive_config_simulated(const struct drive_config *config, struct error *error)
{
    for (size_t index = 0; index < config->count; index++) {
        const struct drive_device_config *device = &config->devices[index];
        if (!endpoint_simulated(&device->endpoint, device->name, error)) {
            return false;
        }
    }
    return true;
}
