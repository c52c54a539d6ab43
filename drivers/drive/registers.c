#include "drivers/drive/registers.h"

#include "common/units.h"
#include "drivers/drive/presets.h"

#define REGISTER(member, kind) FIELD_OF(struct drive_register, member, kind)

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
static const struct field switch_fields[] = {
    {"on_value", REGISTER(scale, FIELD_NUMBER), .min = 1, .max = ALL_BITS}, {0}};
static const struct field no_fields[] = {{0}};

#define GEAR_VALUE(member)                                                  \
    FIELD_OF(struct drive_device_config, gear_values.member, FIELD_NUMBER), \
        .min = -ALL_BITS, .max = ALL_BITS, .required = true
#define SETTING(member) FIELD_OF(struct drive_config, member, FIELD_NUMBER)

static const struct field gear_fields[] = {{"ahead", GEAR_VALUE(ahead)},
                                           {"neutral", GEAR_VALUE(neutral)},
                                           {"astern", GEAR_VALUE(astern)},
                                           {0}};
static const struct field gearbox_fields[] = {
    {"engage_s", SETTING(gearbox.engage_s), .min = 0.1, .max = 6},
    {"slow_s", SETTING(gearbox.slow_s), .min = 0.1, .max = 10},
    {"shift_below_rpm", SETTING(gearbox.shift_below_rpm), .min = 100, .max = 5000},
    {0},
};
static const struct field rudder_fields[] = {
    {"hard_over_deg", SETTING(rudder.hard_over_deg), .min = 10, .max = 90},
    {"dead_band_deg", SETTING(rudder.dead_band_deg), .min = 0.1, .max = 5},
    {0},
};

static bool read_keys(const struct device_reading *reading, const yaml_node_t *node,
                      const struct field *first, const struct field *second,
                      struct drive_register *target)
{
    struct drive_device_config *device = reading->device;
    const struct binding bindings[] = {
        {first, target},
        {second, second == gear_fields ? (void *)device : target},
        {target == &device->gauges[DRIVE_RUDDER] ? rudder_fields : no_fields, reading->config}};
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
    const bool may_be_coil = more == value_fields || more == switch_fields;
    const bool one_word = function == WRITE_ONE || (function == WRITE_COIL && may_be_coil);
    const char *problem = NULL;
    if (target->bits != 16 && target->bits != 32) {
        problem = "bits: use 16 or 32";
    } else if (target->scale == 0) {
        problem = "scale: cannot be 0";
    } else if (!written && function != READ_HOLDING && function != READ_INPUT) {
        problem = "function: read with 3 or 4";
    } else if (written && function != WRITE_SEVERAL && !(one_word && target->bits == 16)) {
        problem = "function: write 16 bits with 6 or 16, 32 bits with 16, an on/off coil with 5";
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

static bool read_gear(const struct device_reading *reading, const yaml_node_t *node)
{
    struct drive_register *target = &reading->device->axes[DRIVE_GEAR];
    const struct gear_values *values = &reading->device->gear_values;
    if (!read_register(reading, node, gear_fields, true, true, target)) {
        return false;
    }
    const double ahead = round(values->ahead);
    const double neutral = round(values->neutral);
    const double astern = round(values->astern);
    if (ahead == neutral || astern == neutral || ahead == astern) {
        return document_refuse(reading->document, node, reading->error,
                               "gear: ahead, neutral and astern need three different values");
    }
    return check_fit(reading, node, target, lesser(neutral, lesser(ahead, astern)),
                     greater(neutral, greater(ahead, astern)));
}

bool registers_read_gear_and_switches(const struct device_reading *reading,
                                      const struct drive_nodes *parts)
{
    static const enum drive_axis switches[] = {DRIVE_GEAR_AHEAD, DRIVE_GEAR_ASTERN, DRIVE_PUMP_PORT,
                                               DRIVE_PUMP_STARBOARD};
    for (size_t index = 0; index < COUNT_OF(switches); index++) {
        const yaml_node_t *node = parts->axes[switches[index]];
        struct drive_register *target = &reading->device->axes[switches[index]];
        if (node && !(read_register(reading, node, switch_fields, true, false, target) &&
                      check_fit(reading, node, target, 0, target->scale))) {
            return false;
        }
    }
    if (parts->gearbox && !parts->axes[DRIVE_GEAR] && !parts->axes[DRIVE_GEAR_AHEAD]) {
        return document_refuse(reading->document, parts->gearbox, reading->error,
                               "gearbox: give it beside 'gear' or 'gear_ahead'");
    }
    return (!parts->gearbox || document_read(reading->document, parts->gearbox, gearbox_fields,
                                             reading->config, reading->error)) &&
           (!parts->axes[DRIVE_GEAR] || read_gear(reading, parts->axes[DRIVE_GEAR]));
}

bool registers_read_axis(const struct device_reading *reading, const yaml_node_t *node,
                         enum drive_axis axis)
{
    struct drive_register *target = &reading->device->axes[axis];
    if (reading->device->protocol == DRIVE_MODBUS) {
        if (!read_register(reading, node, scale_fields, true, true, target)) {
            return false;
        }
        const bool only_size = axis == DRIVE_THROTTLE && drive_has_gear(reading->config);
        const double least = target->offset - (only_size ? 0 : target->scale);
        const double most = target->offset + target->scale;
        return check_fit(reading, node, target, lesser(least, most), greater(least, most));
    }
    const bool is_vesc = reading->device->protocol == DRIVE_VESC;
    const struct drive_register *full = drive_full_travel(reading->device->protocol, axis);
    *target = *full;
    if (!read_keys(reading, node, preset_fields, is_vesc ? no_fields : channel_fields, target)) {
        return false;
    }
    if (target->scale == 0 || (axis != DRIVE_STEERING && target->offset != 0)) {
        return document_refuse(reading->document, node, reading->error,
                               "the scale cannot be 0, nor this motor have an offset");
    }
    return check_range(reading, node, target->offset - fabs(target->scale),
                       target->offset + fabs(target->scale), full->offset - full->scale,
                       full->offset + full->scale);
}

bool registers_read_map(const struct device_reading *reading, const struct drive_nodes *parts)
{
    static const struct field *const gauge_fields[DRIVE_GAUGE_COUNT] = {
        [DRIVE_FAULTS] = mask_fields,        [DRIVE_UPTIME] = no_fields,
        [DRIVE_WATCHDOG] = watchdog_fields,  [DRIVE_VOLTAGE] = scale_fields,
        [DRIVE_CURRENT] = scale_fields,      [DRIVE_RUDDER] = scale_fields,
        [DRIVE_ENGINE_SPEED] = scale_fields,
    };
    struct drive_device_config *device = reading->device;
    for (enum drive_gauge gauge = 0; gauge < DRIVE_GAUGE_COUNT; gauge++) {
        if (!read_register(reading, parts->gauges[gauge], gauge_fields[gauge], false,
                           gauge >= DRIVE_CURRENT, &device->gauges[gauge])) {
            return false;
        }
    }
    device->gauges[DRIVE_SECOND_CURRENT].used &= !parts->gauges[DRIVE_CURRENT];
    return read_register(reading, parts->heartbeat, no_fields, true, false, &device->heartbeat) &&
           read_sequence(reading, parts->setup, "setup", &device->setup) &&
           read_sequence(reading, parts->enable, "enable", &device->enable) &&
           read_sequence(reading, parts->disable, "disable", &device->disable);
}
