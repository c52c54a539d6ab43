#include "drivers/drive/presets.h"

#define TENTHS 10
#define HUNDREDTHS 100
#define THOUSANDTHS 1000

/* A Roboteq has three voltages, and the battery's is the second. */
#define ROBOTEQ_BATTERY 2

/* A Roboteq's other flags for a channel are limits, which it reaches in normal use. */
#define ROBOTEQ_STALL 0x02U
#define ROBOTEQ_LOOP_ERROR 0x04U
#define ROBOTEQ_SAFETY_STOP 0x08U

/* Scripts number their variables from 1, so this one is seldom taken. Any value but 0 will do. */
#define ROBOTEQ_MARKER_VARIABLE 8
#define ROBOTEQ_MARKER_VALUE 0x434F58

const struct drive_register *drive_full_travel(enum drive_protocol_kind protocol,
                                               enum drive_axis axis)
{
    static const struct drive_register roboteq = {.scale = 1000};
    static const struct drive_register duty = {.scale = 100000};
    static const struct drive_register servo = {.scale = 500, .offset = 500};
    return protocol != DRIVE_VESC ? &roboteq : axis == DRIVE_STEERING ? &servo : &duty;
}

static struct drive_register gauge(bool used, int channel, double scale)
{
    return (struct drive_register){
        .used = used, .channel = channel, .bits = 32, .scale = scale, .mask = ALL_BITS};
}

static struct drive_register channel_flags(const struct drive_register *axis)
{
    struct drive_register flags = gauge(axis->used, axis->channel, 1);
    flags.mask = ROBOTEQ_STALL | ROBOTEQ_LOOP_ERROR | ROBOTEQ_SAFETY_STOP;
    flags.optional = true;
    return flags;
}

/* Always two registers with the high word first, at a base plus the channel. */
static void place_roboteq(struct drive_register *target, int function, int base)
{
    target->function = function;
    target->address = base + target->channel;
    target->bits = 32;
    target->is_signed = true;
}

static void map_roboteq(struct drive_device_config *device)
{
    enum {
        GO = 0x0000,
        SET_VARIABLE = 0x00A0,
        AMPS = 0x2000,
        VOLTS = 0x21A0,
        FAULTS = 0x2240,
        CHANNEL_FLAGS = 0x2440
    };
    for (enum drive_axis axis = 0; axis < DRIVE_AXIS_COUNT; axis++) {
        if (device->axes[axis].channel) {
            place_roboteq(&device->axes[axis], WRITE_SEVERAL, GO);
        }
    }
    place_roboteq(&device->gauges[DRIVE_FAULTS], READ_INPUT, FAULTS);
    place_roboteq(&device->gauges[DRIVE_THROTTLE_FLAGS], READ_INPUT, CHANNEL_FLAGS);
    place_roboteq(&device->gauges[DRIVE_STEERING_FLAGS], READ_INPUT, CHANNEL_FLAGS);
    place_roboteq(&device->marker, WRITE_SEVERAL, SET_VARIABLE);
    place_roboteq(&device->gauges[DRIVE_VOLTAGE], READ_INPUT, VOLTS);
    place_roboteq(&device->gauges[DRIVE_CURRENT], READ_INPUT, AMPS);
    place_roboteq(&device->gauges[DRIVE_SECOND_CURRENT], READ_INPUT, AMPS);
    device->gauges[DRIVE_WATCHDOG].used = false; /* a setting, which Modbus cannot reach */
}

static const struct drive_register *either(const struct drive_register *first,
                                           const struct drive_register *second)
{
    return first->used ? first : second;
}

void drive_apply_preset(struct drive_device_config *device)
{
    if (device->protocol == DRIVE_MODBUS) {
        return;
    }
    const struct drive_register *axes = device->axes;
    const struct drive_register *throttle = either(&axes[DRIVE_THROTTLE], &axes[DRIVE_PORT]);
    const struct drive_register *starboard = &axes[DRIVE_STARBOARD];
    const struct drive_register *motor = either(throttle, starboard);
    const bool is_vesc = device->protocol == DRIVE_VESC;
    device->gauges[DRIVE_FAULTS] = gauge(true, 0, 1);
    device->gauges[DRIVE_WATCHDOG] = gauge(drive_device_needs_watchdog(device), 0, THOUSANDTHS);
    device->gauges[DRIVE_VOLTAGE] = gauge(motor->used, ROBOTEQ_BATTERY, TENTHS);
    device->gauges[DRIVE_CURRENT] =
        gauge(motor->used, motor->channel, is_vesc ? HUNDREDTHS : TENTHS);
    if (is_vesc) {
        device->gauges[DRIVE_UPTIME] = gauge(true, 0, 1);
        return;
    }
    device->gauges[DRIVE_THROTTLE_FLAGS] = channel_flags(throttle);
    device->gauges[DRIVE_STEERING_FLAGS] =
        channel_flags(either(starboard, either(&axes[DRIVE_STEERING], &axes[DRIVE_PUMP])));
    device->gauges[DRIVE_SECOND_CURRENT] =
        gauge(throttle->used && starboard->used, starboard->channel, TENTHS);
    device->marker = (struct drive_register){
        .used = true, .channel = ROBOTEQ_MARKER_VARIABLE, .value = ROBOTEQ_MARKER_VALUE};
    if (device->protocol == DRIVE_ROBOTEQ_MODBUS) {
        map_roboteq(device);
    }
}

const char *drive_fault_meaning(enum drive_protocol_kind protocol, uint32_t faults)
{
    if (protocol == DRIVE_MODBUS) {
        return NULL;
    }
    if (protocol == DRIVE_VESC) {
        return faults & VESC_KILL_SWITCH ? "its kill switch" : NULL;
    }
    const uint32_t flags = faults >> THROTTLE_FLAGS_SHIFT | faults >> STEERING_FLAGS_SHIFT;
    return flags & ROBOTEQ_STALL         ? "a stalled motor"
           : flags & ROBOTEQ_LOOP_ERROR  ? "a loop error"
           : flags & ROBOTEQ_SAFETY_STOP ? "a safety stop"
                                         : NULL;
}
