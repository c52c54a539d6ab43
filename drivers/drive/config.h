/* The vessel file's `drive:` list: the devices that move the boat, and what each is sent and asked.
 * docs/drives.md describes the keys. */
#pragma once

#include "common/params.h"
#include "drivers/transport/endpoint.h"

#define DRIVE_MAX_DEVICES 4
#define DRIVE_MAX_SEQUENCE 8
#define DRIVE_NO_CAN_ID (-1)

/* The drive counts its waits in commands, which come this far apart. So they hold on the fast
 * clock, and a slow bus only lengthens them. */
#define DRIVE_COMMAND_S 0.1

enum drive_protocol_kind {
    DRIVE_MODBUS,
    DRIVE_ROBOTEQ_MODBUS,
    DRIVE_ROBOTEQ_ASCII,
    DRIVE_VESC,
};

/* What is written, in this order: a throttle closes before its gear goes out. */
enum drive_axis {
    DRIVE_THROTTLE,
    DRIVE_STEERING,
    DRIVE_PORT,
    DRIVE_STARBOARD,
    DRIVE_GEAR,
    DRIVE_GEAR_AHEAD, /* this and the next are on or off */
    DRIVE_GEAR_ASTERN,
    DRIVE_PUMP,
    DRIVE_PUMP_PORT, /* likewise */
    DRIVE_PUMP_STARBOARD,
    DRIVE_AXIS_COUNT,
};

/* What is read back. The signs of a fault or a cut of power come first. */
enum drive_gauge {
    DRIVE_FAULTS,
    DRIVE_THROTTLE_FLAGS, /* faults of one channel: the throttle or the port thruster */
    DRIVE_STEERING_FLAGS, /* the steering, the pump or the starboard thruster */
    DRIVE_UPTIME, /* any count that falls only when the device starts again, or when it wraps */
    DRIVE_SIGN_COUNT,
    DRIVE_WATCHDOG = DRIVE_SIGN_COUNT, /* 0 if it is off; the scale is infinite if not known */
    DRIVE_VOLTAGE,
    DRIVE_CURRENT,
    DRIVE_SECOND_CURRENT, /* of the starboard thruster, where one device has both */
    DRIVE_ROUTINE_COUNT,
    DRIVE_RUDDER = DRIVE_ROUTINE_COUNT, /* these two are feedback, read before every command */
    DRIVE_ENGINE_SPEED,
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

struct gear_values {
    double astern;
    double neutral;
    double ahead;
};

struct gearbox_config {
    double engage_s;
    double slow_s;          /* from full speed to idle */
    double shift_below_rpm; /* 0 if the engine's speed is not read */
};

struct rudder_config {
    double hard_over_deg; /* at full steering; 0 if not given */
    double dead_band_deg;
    bool pump_has_speed; /* rather than only on and off */
};

struct drive_device_config {
    char name[DEVICE_NAME_SIZE];
    enum drive_protocol_kind protocol;
    struct endpoint endpoint;
    int unit;   /* the Modbus slave's address */
    int can_id; /* of a VESC behind the one on the port, or DRIVE_NO_CAN_ID */
    double timeout_s;
    double gap_s; /* of silence before each Modbus request */
    struct drive_register axes[DRIVE_AXIS_COUNT];
    struct gear_values gear_values;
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
    struct gearbox_config gearbox;
    struct rudder_config rudder;
    bool twin; /* so that the steering turns propellers too */
};

/* A NULL node is an empty list. Otherwise the devices must make one whole drive. */
bool drive_config_read(struct drive_config *config, const struct document *document,
                       const yaml_node_t *node, struct error *error);

/* Once the parameters are known: sets `twin`, and refuses a drive that is for another kind of boat.
 */
bool drive_config_fit(struct drive_config *config, const struct params *params,
                      struct error *error);

bool drive_has_gear(const struct drive_config *config);
bool drive_has_pump(const struct drive_config *config);

/* Whether it has the throttle or a thruster; the pump; and anything that would run on by itself. */
bool drive_device_propels(const struct drive_device_config *device);
bool drive_device_pumps(const struct drive_device_config *device);
bool drive_device_needs_watchdog(const struct drive_device_config *device);

/* True if every device is on a pseudo-terminal or loopback. The error names one that is not. */
bool drive_config_simulated(const struct drive_config *config, struct error *error);
