/* One device of the drive: the order in which things are said to it, whatever its protocol.
 * Private to this folder. */
#pragma once

#include "drivers/drive/gauges.h"
#include "drivers/drive/marks.h"
#include "drivers/transport/device_health.h"

/* What every axis of the drive is asked for: from -1 to 1, and 0 or 1 for a switch. */
struct demands {
    bool enabled;
    double axes[DRIVE_AXIS_COUNT];
};

/* A link, and its comings and goings. */
struct connection {
    struct link link;
    bool open;
    uint64_t count; /* of openings */
    double retry_s;
    struct error failure; /* why it is not open */
};

struct device {
    struct drive_device_config config;
    const struct drive_protocol *protocol;
    struct connection *connection;
    struct device_health health;
    bool started; /* since it last answered a zero, it has not been lost */
    bool enabled;
    bool was_away; /* it has missed a reply, and has not been asked since what became of it */
    int misses;    /* in a row */
    uint16_t heartbeat;
    struct gauges gauges;
    struct marks marks;
    uint32_t told_faults; /* these two have been put in events */
    bool told_watchdog;
};

void device_begin(struct device *device, const struct drive_device_config *config,
                  struct connection *connection);

/* Connects if need be, and starts a device that is new or was lost: zero first. One that has missed
 * a reply is asked for its faults and signs of a power cut. Then its feedback is read, which is
 * otherwise NaN. False if it is out. */
bool device_prepare(struct device *device, struct events *events);

/* For a device that is ready. True if it answered. */
bool device_send(struct device *device, const struct demands *demands, struct events *events);

/* For a device that is not. Its other axes can wait for a few commands, but a pump cannot. */
void device_stop_pump(struct device *device);

/* Adds to `signs` its present faults, and every fault and cut of power since the last call. */
void device_take_signs(struct device *device, struct drive_report *signs, struct events *events);

/* The last word to a device: zero, and the disable sequence. */
void device_stop(struct device *device);
void device_disconnect(struct device *device);
