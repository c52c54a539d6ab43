/* What is known of each maker's controllers, so that a vessel file need not say it. Private to this
 * folder. */
#pragma once

#include "drivers/drive/config.h"

#define ALL_BITS ((double)UINT32_MAX)

/* Where the faults of a channel stand among a drive's fault bits. */
#define THROTTLE_FLAGS_SHIFT 16
#define STEERING_FLAGS_SHIFT 24

/* Above a VESC's own fault code. */
#define VESC_KILL_SWITCH 0x100

/* A Roboteq reads its variables at other Modbus addresses than it writes them. */
#define ROBOTEQ_READ_VARIABLE 0x20C0

/* Modbus function codes. */
enum {
    READ_HOLDING = 3,
    READ_INPUT = 4,
    WRITE_COIL = 5,
    WRITE_ONE = 6,
    WRITE_SEVERAL = 16
};

/* The scale and offset that span all of an axis, for any protocol but plain Modbus. */
const struct drive_register *drive_full_travel(enum drive_protocol_kind protocol,
                                               enum drive_axis axis);

/* Fills in the addresses and gauges of a device whose axes have been read. */
void drive_apply_preset(struct drive_device_config *device);

/* Words for the first of these fault bits that the preset gives a meaning; or NULL. */
const char *drive_fault_meaning(enum drive_protocol_kind protocol, uint32_t faults);
