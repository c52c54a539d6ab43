/* The vessel file's `drive:` list: one device that takes both throttle and steering, or one for
 * each. docs/drives.md describes the keys. */
#pragma once

#include "drivers/transport/endpoint.h"

#define DRIVE_MAX_DEVICES 2
#define DRIVE_MAX_SEQUENCE 8

enum drive_protocol_kind {
    DRIVE_MODBUS,
    DRIVE_ROBOTEQ_MODBUS,
    DRIVE_ROBOTEQ_ASCII,
    DRIVE_VESC,
};

enum drive_axis {
    DRIVE_THROTTLE,
    DRIVE_STEERING,
    DRIVE_AXIS_COUNT,
};

/* What is read back. The signs of a fault or a cut of power come first. */
enum drive_gauge {
    DRIVE_FAULTS,
    DRIVE_THROTTLE_FLAGS, /* faults of one channel */
    DRIVE_STEERING_FLAGS,
    DRIVE_UPTIME, /* any count that falls only when the device starts again, or when it wraps */
    DRIVE_SIGN_COUNT,
    DRIVE_WATCHDOG = DRIVE_SIGN_COUNT, /* 0 if it is off; the scale is infinite if not known */
    DRIVE_VOLTAGE,
    DRIVE_CURRENT,
    DRIVE_GAUGE_COUNT,
};

/* A quantity on a device, where it is the whole number `offset + scale * quantity`. Protocols other
 * than Modbus use only `used`, `channel`, `scale` and `offset`. */
struct drive_register {
    bool used;
    bool optional; /* of a gauge: some firmware refuses it */
    int channel;
    int function; /* the Modbus function code */
    int address;  /* as on the wire, from 0 */
    int bits;     /* 16 or 32 */
    bool low_word_first;
    bool is_signed;
    double scale;
    double offset;
    double mask;  /* of the faults: the bits that count */
    double value; /* of a step in a sequence: what is written */
};

struct drive_sequence {
    size_t count;
    struct drive_register steps[DRIVE_MAX_SEQUENCE];
};

struct drive_device_config {
    char name[DEVICE_NAME_SIZE];
    enum drive_protocol_kind protocol;
    struct endpoint endpoint;
    int unit; /* the Modbus slave's address */
    double timeout_s;
    double gap_s; /* of silence before each Modbus request */
    struct drive_register axes[DRIVE_AXIS_COUNT];
    struct drive_register gauges[DRIVE_GAUGE_COUNT];
    struct drive_register heartbeat; /* a count that is written with every command */
    struct drive_register marker;    /* a variable that a cut of power clears */
    struct drive_sequence setup;     /* after every connection, once the throttle is zero */
    struct drive_sequence enable;    /* on arming */
    struct drive_sequence disable;   /* on connecting, disarming and closing */
};

struct drive_config {
    size_t count; /* 0 if the file has no drive */
    struct drive_device_config devices[DRIVE_MAX_DEVICES];
};

/* A NULL node is an empty list. Otherwise each axis must be on exactly one device. */
bool drive_config_read(struct drive_config *config, const struct document *document,
                       const yaml_node_t *node, struct error *error);

/* True if every device is on a pseudo-terminal or loopback. The error names one that is not. */
bool drive_config_simulated(const struct drive_config *config, struct error *error);
