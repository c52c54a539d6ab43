/* Whether the devices of a drive make one whole, and whether that suits the boat. */
#include "drivers/drive/arrangement.h"

#include <string.h>

#define AXIS(name) (1U << DRIVE_##name)
#define THRUSTERS (AXIS(PORT) | AXIS(STARBOARD))
#define GEAR_SWITCHES (AXIS(GEAR_AHEAD) | AXIS(GEAR_ASTERN))
#define PUMP_SWITCHES (AXIS(PUMP_PORT) | AXIS(PUMP_STARBOARD))

const char *const drive_axis_names[] = {"throttle",  "steering",      "port",        "starboard",
                                        "gear",      "gear_ahead",    "gear_astern", "pump",
                                        "pump_port", "pump_starboard"};

static unsigned axes_of(const struct drive_device_config *device)
{
    unsigned axes = 0;
    for (enum drive_axis axis = 0; axis < DRIVE_AXIS_COUNT; axis++) {
        axes |= (unsigned)device->axes[axis].used << axis;
    }
    return axes;
}

static unsigned all_axes(const struct drive_config *config)
{
    unsigned axes = 0;
    for (size_t index = 0; index < config->count; index++) {
        axes |= axes_of(&config->devices[index]);
    }
    return axes;
}

bool drive_device_propels(const struct drive_device_config *device)
{
    return axes_of(device) & (AXIS(THROTTLE) | THRUSTERS);
}

bool drive_device_pumps(const struct drive_device_config *device)
{
    return axes_of(device) & (AXIS(PUMP) | PUMP_SWITCHES);
}

bool drive_device_needs_watchdog(const struct drive_device_config *device)
{
    return axes_of(device) & ~AXIS(STEERING);
}

bool drive_has_gear(const struct drive_config *config)
{
    return all_axes(config) & (AXIS(GEAR) | GEAR_SWITCHES);
}

bool drive_has_pump(const struct drive_config *config)
{
    return all_axes(config) & (AXIS(PUMP) | PUMP_SWITCHES);
}

bool drive_device_is_modbus(const struct drive_device_config *device)
{
    return device->protocol == DRIVE_MODBUS || device->protocol == DRIVE_ROBOTEQ_MODBUS;
}

static bool same_place(const struct drive_device_config *device, enum drive_axis first,
                       enum drive_axis second)
{
    const struct drive_register *a = &device->axes[first];
    const struct drive_register *b = &device->axes[second];
    if (device->protocol == DRIVE_VESC) {
        return first != DRIVE_STEERING && second != DRIVE_STEERING;
    }
    if (a->channel || b->channel) {
        return a->channel == b->channel;
    }
    return (a->function == WRITE_COIL) == (b->function == WRITE_COIL) &&
           a->address < b->address + b->bits / 16 && b->address < a->address + a->bits / 16;
}

bool arrangement_check_device(const struct drive_device_config *device, struct error *error)
{
    if (!axes_of(device) && !device->gauges[DRIVE_RUDDER].used &&
        !device->gauges[DRIVE_ENGINE_SPEED].used) {
        return error_input(error, "%s has no axis, such as 'throttle' or 'steering'", device->name);
    }
    for (enum drive_axis second = 0; second < DRIVE_AXIS_COUNT; second++) {
        for (enum drive_axis first = 0; first < second; first++) {
            if (device->axes[first].used && device->axes[second].used &&
                same_place(device, first, second)) {
                return error_input(error, "%s has %s and %s in the same place%s", device->name,
                                   drive_axis_names[first], drive_axis_names[second],
                                   device->protocol == DRIVE_VESC
                                       ? "; list the second motor as a device with its can_id"
                                       : "");
            }
        }
    }
    return true;
}

static bool can_coexist(const struct drive_device_config *a, const struct drive_device_config *b)
{
    const bool distinct =
        (drive_device_is_modbus(a) && drive_device_is_modbus(b) && a->unit != b->unit) ||
        (a->protocol == DRIVE_VESC && b->protocol == DRIVE_VESC && a->can_id != b->can_id);
    return !endpoint_same(&a->endpoint, &b->endpoint) ||
           (distinct && endpoint_settings_agree(&a->endpoint, &b->endpoint));
}

static bool check_pair(const struct drive_device_config *a, const struct drive_device_config *b,
                       struct error *error)
{
    const unsigned shared = axes_of(a) & axes_of(b);
    if (shared) {
        return error_input(error, "exactly one device needs '%s'",
                           drive_axis_names[__builtin_ctz(shared)]);
    }
    if (a->gauges[DRIVE_RUDDER].used && b->gauges[DRIVE_RUDDER].used) {
        return error_input(error, "only one device may have 'rudder'");
    }
    return can_coexist(a, b) ||
           error_input(error,
                       "only Modbus devices can share a port, each with its own unit, or "
                       "VESCs, each with its own can_id; give them the same baud and parity");
}

static bool has_gauge(const struct drive_config *config, enum drive_gauge gauge)
{
    bool any = false;
    for (size_t index = 0; index < config->count; index++) {
        any |= config->devices[index].gauges[gauge].used;
    }
    return any;
}

static const char *find_problem(const struct drive_config *config)
{
    const unsigned axes = all_axes(config);
    if (axes & THRUSTERS) {
        return axes == THRUSTERS ? NULL : "'port' and 'starboard' go together, with no other axis";
    }
    const unsigned helm = axes & (AXIS(STEERING) | AXIS(PUMP) | PUMP_SWITCHES);
    const unsigned gear = axes & (AXIS(GEAR) | GEAR_SWITCHES);
    if (!(axes & AXIS(THROTTLE))) {
        return "exactly one device needs 'throttle'";
    }
    if (helm != AXIS(STEERING) && helm != AXIS(PUMP) && helm != PUMP_SWITCHES) {
        return "exactly one device needs 'steering'; or else give 'pump', or both 'pump_port' and "
               "'pump_starboard'";
    }
    if (gear && gear != AXIS(GEAR) && gear != GEAR_SWITCHES) {
        return "give either 'gear', or both 'gear_ahead' and 'gear_astern'";
    }
    if (drive_has_pump(config) && !(config->rudder.hard_over_deg > 0)) {
        return "a pump cannot steer without feedback: give 'rudder', with its hard_over_deg";
    }
    if (gear && has_gauge(config, DRIVE_ENGINE_SPEED) != (config->gearbox.shift_below_rpm > 0)) {
        return "with a gear, 'engine_speed' and the gearbox's shift_below_rpm go together";
    }
    return NULL;
}

bool arrangement_check(const struct drive_config *config, struct error *error)
{
    for (size_t second = 0; second < config->count; second++) {
        for (size_t first = 0; first < second; first++) {
            if (!check_pair(&config->devices[first], &config->devices[second], error)) {
                return false;
            }
        }
    }
    const char *problem = config->count ? find_problem(config) : NULL;
    return !problem || error_input(error, "%s", problem);
}

bool drive_config_fit(struct drive_config *config, const struct params *params, struct error *error)
{
    config->twin = strcmp(params->vessel_propulsion, "twin") == 0;
    if (!config->twin && all_axes(config) & THRUSTERS) {
        return error_input(error, "drive: 'port' and 'starboard' need vessel.propulsion: twin");
    }
    if (config->twin && (drive_has_gear(config) || drive_has_pump(config))) {
        return error_input(error, "drive: with vessel.propulsion: twin there is no gear or pump");
    }
    /* That parameter is how the pilot knows of a gearbox, and so not to reverse it at speed. */
    return !drive_has_gear(config) || params->vessel_idle_speed_mps > 0 ||
           error_input(error, "drive: a gear needs vessel.idle_speed_mps, the speed in gear at "
                              "idle; an estimate will do");
}
