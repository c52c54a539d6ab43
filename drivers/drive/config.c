#include "drivers/drive/config.h"

#include "common/units.h"
#include "drivers/drive/presets.h"

#define DEFAULT_TIMEOUT_S 0.2
#define DEFAULT_BAUD 115200

/* Modbus RTU ends a frame by 3.5 characters of silence, and by a fixed time above 19200 baud. */
#define RTU_GAP_BITS (3.5 * 11)
#define RTU_SHORTEST_GAP_S 0.00175

/* The parts of a device that are read after its protocol is known. */
struct drive_nodes {
    const yaml_node_t *axes[DRIVE_AXIS_COUNT];
    const yaml_node_t *gauges[DRIVE_GAUGE_COUNT];
    const yaml_node_t *heartbeat;
    const yaml_node_t *setup;
    const yaml_node_t *enable;
    const yaml_node_t *disable;
};

/* One device being read. */
struct device_reading {
    struct drive_device_config *device;
    const struct document *document;
    struct error *error;
};

static const char *const protocol_names[] = {"modbus", "roboteq-modbus", "roboteq-ascii", "vesc",
                                             NULL};

#define DEVICE(member, kind) FIELD_OF(struct drive_device_config, member, kind)
#define PART(member) FIELD_OF(struct drive_nodes, member, FIELD_NODE)
#define REGISTER(member, kind) FIELD_OF(struct drive_register, member, kind)

static const struct field device_fields[] = {
    {"name", DEVICE(name, FIELD_TEXT), .required = true},
    {"protocol", DEVICE(protocol, FIELD_CHOICE), .choices = protocol_names, .required = true},
    {"unit", DEVICE(unit, FIELD_INTEGER), .min = 1, .max = 247},
    {"timeout_s", DEVICE(timeout_s, FIELD_NUMBER), .min = 0.01, .max = 1},
    {"gap_s", DEVICE(gap_s, FIELD_NUMBER), .max = 0.05},
    {0},
};

/* The axes come first, in their order. */
static const struct field part_fields[] = {
    {"throttle", PART(axes[DRIVE_THROTTLE])},
    {"steering", PART(axes[DRIVE_STEERING])},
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

static const struct field address_fields[] = {
    {"address", REGISTER(address, FIELD_INTEGER), .max = 65535, .required = true},
    {"function", REGISTER(function, FIELD_INTEGER), .min = READ_HOLDING, .max = WRITE_SEVERAL},
    {"bits", REGISTER(bits, FIELD_INTEGER), .min = 16, .max = 32},
    {"low_word_first", REGISTER(low_word_first, FIELD_BOOLEAN)},
    {"signed", REGISTER(is_signed, FIELD_BOOLEAN)},
    {0},
};

#define SCALE REGISTER(scale, FIELD_NUMBER), .min = -ALL_BITS, .max = ALL_BITS
#define OFFSET REGISTER(offset, FIELD_NUMBER), .min = -ALL_BITS, .max = ALL_BITS

/* No scale is right for every Modbus drive, so a map has to give its own. */
static const struct field scale_fields[] = {
    {"scale", SCALE, .required = true}, {"offset", OFFSET}, {0}};
static const struct field preset_fields[] = {{"scale", SCALE}, {"offset", OFFSET}, {0}};
static const struct field channel_fields[] = {
    {"channel", REGISTER(channel, FIELD_INTEGER), .min = 1, .max = 3, .required = true}, {0}};
static const struct field mask_fields[] = {
    {"mask", REGISTER(mask, FIELD_NUMBER), .min = 1, .max = ALL_BITS}, {0}};
static const struct field value_fields[] = {
    {"value", REGISTER(value, FIELD_NUMBER), .min = -ALL_BITS, .max = ALL_BITS, .required = true},
    {0}};
static const struct field watchdog_fields[] = {
    {"scale", REGISTER(scale, FIELD_NUMBER), .min = 1e-3, .max = 1e9}, {0}};
static const struct field no_fields[] = {{0}};

static bool read_keys(const struct device_reading *reading, const yaml_node_t *node,
                      const struct field *first, const struct field *second,
                      struct drive_register *target)
{
    const struct binding bindings[] = {{first, target}, {second, target}};
    target->used = true;
    return document_read_bindings(reading->document, node, bindings, COUNT_OF(bindings),
                                  reading->error);
}

static bool check_range(const struct device_reading *reading, const yaml_node_t *node, double low,
                        double high, double least, double most)
{
    return (low >= least && high <= most) ||
           document_refuse(reading->document, node, reading->error,
                           "it would be sent %.10g to %.10g, but holds only %.10g to %.10g", low,
                           high, least, most);
}

static bool check_fit(const struct device_reading *reading, const yaml_node_t *node,
                      const struct drive_register *target, double low, double high)
{
    const double span = ldexp(1, target->bits);
    const double least = target->is_signed ? -span / 2 : 0;
    return check_range(reading, node, low, high, least, least + span - 1);
}

/* Reads a Modbus register, if the file has it. */
static bool read_register(const struct device_reading *reading, const yaml_node_t *node,
                          const struct field *more, bool written, bool is_signed,
                          struct drive_register *target)
{
    if (!node) {
        return true;
    }
    *target = (struct drive_register){.bits = 16,
                                      .is_signed = is_signed,
                                      .scale = more == watchdog_fields ? INFINITY : 1,
                                      .mask = ALL_BITS};
    if (!read_keys(reading, node, address_fields, more, target)) {
        return false;
    }
    if (!target->function) {
        target->function = !written ? READ_HOLDING : target->bits == 16 ? WRITE_ONE : WRITE_SEVERAL;
    }
    const int function = target->function;
    const bool one_word = function == WRITE_ONE || (function == WRITE_COIL && more == value_fields);
    const char *problem = NULL;
    if (target->bits != 16 && target->bits != 32) {
        problem = "bits: use 16 or 32";
    } else if (target->scale == 0) {
        problem = "scale: cannot be 0";
    } else if (!written && function != READ_HOLDING && function != READ_INPUT) {
        problem = "function: read with 3 or 4";
    } else if (written && function != WRITE_SEVERAL && !(one_word && target->bits == 16)) {
        problem = "function: write 16 bits with 6 or 16, 32 bits with 16, a sequence's coil with 5";
    }
    return !problem || document_refuse(reading->document, node, reading->error, "%s", problem);
}

static bool read_sequence(const struct device_reading *reading, const yaml_node_t *node,
                          const char *name, struct drive_sequence *sequence)
{
    if (!document_list(reading->document, node, name, DRIVE_MAX_SEQUENCE, &sequence->count,
                       reading->error)) {
        return false;
    }
    for (size_t index = 0; index < sequence->count; index++) {
        const yaml_node_t *item = document_item(reading->document, node, index);
        struct drive_register *step = &sequence->steps[index];
        if (!read_register(reading, item, value_fields, true, false, step) ||
            !check_fit(reading, item, step, step->value, step->value)) {
            return false;
        }
    }
    return true;
}

static bool read_axis(const struct device_reading *reading, const yaml_node_t *node,
                      enum drive_axis axis)
{
    struct drive_register *target = &reading->device->axes[axis];
    if (reading->device->protocol == DRIVE_MODBUS) {
        return read_register(reading, node, scale_fields, true, true, target) &&
               check_fit(reading, node, target, target->offset - fabs(target->scale),
                         target->offset + fabs(target->scale));
    }
    const bool is_vesc = reading->device->protocol == DRIVE_VESC;
    const struct drive_register *full = drive_full_travel(reading->device->protocol, axis);
    *target = *full;
    if (!read_keys(reading, node, preset_fields, is_vesc ? no_fields : channel_fields, target)) {
        return false;
    }
    if (target->scale == 0 || (axis == DRIVE_THROTTLE && target->offset != 0)) {
        return document_refuse(reading->document, node, reading->error,
                               "the scale cannot be 0, nor this throttle have an offset");
    }
    return check_range(reading, node, target->offset - fabs(target->scale),
                       target->offset + fabs(target->scale), full->offset - full->scale,
                       full->offset + full->scale);
}

static bool read_map(const struct device_reading *reading, const struct drive_nodes *parts)
{
    static const struct field *const gauge_fields[DRIVE_GAUGE_COUNT] = {
        [DRIVE_FAULTS] = mask_fields,       [DRIVE_UPTIME] = no_fields,
        [DRIVE_WATCHDOG] = watchdog_fields, [DRIVE_VOLTAGE] = scale_fields,
        [DRIVE_CURRENT] = scale_fields,
    };
    struct drive_device_config *device = reading->device;
    for (enum drive_gauge gauge = 0; gauge < DRIVE_GAUGE_COUNT; gauge++) {
        if (!read_register(reading, parts->gauges[gauge], gauge_fields[gauge], false,
                           gauge == DRIVE_CURRENT, &device->gauges[gauge])) {
            return false;
        }
    }
    return read_register(reading, parts->heartbeat, no_fields, true, false, &device->heartbeat) &&
           read_sequence(reading, parts->setup, "setup", &device->setup) &&
           read_sequence(reading, parts->enable, "enable", &device->enable) &&
           read_sequence(reading, parts->disable, "disable", &device->disable);
}

static bool refuse_map(const struct device_reading *reading, const struct drive_nodes *parts)
{
    for (const struct field *field = &part_fields[DRIVE_AXIS_COUNT]; field->name; field++) {
        const yaml_node_t *node = *(const yaml_node_t *const *)field_value(field, parts);
        if (node) {
            return document_refuse(reading->document, node, reading->error,
                                   "%s: only Modbus has registers", field->name);
        }
    }
    return true;
}

static bool check_axes(const struct drive_device_config *device, struct error *error)
{
    const struct drive_register *throttle = &device->axes[DRIVE_THROTTLE];
    const struct drive_register *steering = &device->axes[DRIVE_STEERING];
    if (!throttle->used && !steering->used) {
        return error_input(error, "%s has neither 'throttle' nor 'steering'", device->name);
    }
    const bool overlap = device->protocol == DRIVE_MODBUS
                             ? throttle->address < steering->address + steering->bits / 16 &&
                                   steering->address < throttle->address + throttle->bits / 16
                             : throttle->channel && throttle->channel == steering->channel;
    return !(throttle->used && steering->used && overlap) ||
           error_input(error, "%s has throttle and steering in the same place", device->name);
}

static bool is_modbus(const struct drive_device_config *device)
{
    return device->protocol == DRIVE_MODBUS || device->protocol == DRIVE_ROBOTEQ_MODBUS;
}

static double standard_gap_s(const struct drive_device_config *device)
{
    return is_modbus(device) && device->endpoint.kind == ENDPOINT_SERIAL
               ? greater(RTU_GAP_BITS / device->endpoint.baud, RTU_SHORTEST_GAP_S)
               : 0;
}

static bool read_device(const struct device_reading *reading, const yaml_node_t *node)
{
    struct drive_device_config *device = reading->device;
    *device = (struct drive_device_config){.unit = 1, .timeout_s = DEFAULT_TIMEOUT_S, .gap_s = NAN};
    struct endpoint_keys keys = {0};
    struct drive_nodes parts = {0};
    const struct binding bindings[] = {
        {device_fields, device}, {endpoint_fields, &keys}, {part_fields, &parts}};
    if (!document_read_bindings(reading->document, node, bindings, COUNT_OF(bindings),
                                reading->error)) {
        return false;
    }
    for (enum drive_axis axis = 0; axis < DRIVE_AXIS_COUNT; axis++) {
        if (parts.axes[axis] && !read_axis(reading, parts.axes[axis], axis)) {
            return false;
        }
    }
    if (!endpoint_from_keys(&device->endpoint, &keys, 1U << ENDPOINT_SERIAL | 1U << ENDPOINT_TCP,
                            DEFAULT_BAUD, reading->error) ||
        !check_axes(device, reading->error)) {
        document_locate(reading->document, node, reading->error);
        return false;
    }
    device->gap_s = isnan(device->gap_s) ? standard_gap_s(device) : device->gap_s;
    drive_apply_preset(device);
    return is_modbus(device) ? read_map(reading, &parts) : refuse_map(reading, &parts);
}

static bool can_coexist(const struct drive_device_config *a, const struct drive_device_config *b)
{
    return !endpoint_same(&a->endpoint, &b->endpoint) ||
           (is_modbus(a) && is_modbus(b) && a->unit != b->unit &&
            endpoint_settings_agree(&a->endpoint, &b->endpoint));
}

bool drive_config_read(struct drive_config *config, const struct document *document,
                       const yaml_node_t *node, struct error *error)
{
    if (!document_list(document, node, "drive", DRIVE_MAX_DEVICES, &config->count, error)) {
        return false;
    }
    int owners[DRIVE_AXIS_COUNT] = {0};
    for (size_t index = 0; index < config->count; index++) {
        const struct device_reading reading = {&config->devices[index], document, error};
        if (!read_device(&reading, document_item(document, node, index))) {
            return false;
        }
        for (enum drive_axis axis = 0; axis < DRIVE_AXIS_COUNT; axis++) {
            owners[axis] += reading.device->axes[axis].used;
        }
    }
    for (enum drive_axis axis = 0; config->count && axis < DRIVE_AXIS_COUNT; axis++) {
        if (owners[axis] != 1) {
            return document_refuse(document, node, error, "drive: exactly one device needs '%s'",
                                   part_fields[axis].name);
        }
    }
    return config->count < 2 || can_coexist(&config->devices[0], &config->devices[1]) ||
           document_refuse(document, node, error,
                           "drive: only Modbus devices can share a port, with the same baud and "
                           "parity and each its own unit");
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
