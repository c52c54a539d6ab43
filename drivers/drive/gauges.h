/* What a device says of itself, and what that means. Private to this folder. */
#pragma once

#include "common/report.h"
#include "drivers/drive/protocol.h"

/* For longer than this, a dead computer would leave the boat under power. */
#define GAUGES_LONGEST_WATCHDOG_S 2.0

struct gauges {
    double values[DRIVE_GAUGE_COUNT]; /* the device's own numbers; NaN until read */
    bool refused[DRIVE_GAUGE_COUNT];  /* optional, and this device lacks it */
    enum drive_gauge next;
    uint32_t faults; /* these two gather until gauges_take_signs */
    bool power_cycled;
};

void gauges_begin(struct gauges *gauges);

enum drive_exchange gauges_read_all(struct gauges *gauges, struct link *link,
                                    const struct drive_device_config *device, struct error *error);

/* Those that show a fault or a cut of power. */
enum drive_exchange gauges_read_signs(struct gauges *gauges, struct link *link,
                                      const struct drive_device_config *device,
                                      struct error *error);

/* The rudder's angle and the engine's speed. */
enum drive_exchange gauges_read_feedback(struct gauges *gauges, struct link *link,
                                         const struct drive_device_config *device,
                                         struct error *error);
void gauges_forget_feedback(struct gauges *gauges);

/* After a command. It asks for one gauge at most, which keeps a slow bus within the control
 * period. */
enum drive_exchange gauges_read_next(struct gauges *gauges, struct link *link,
                                     const struct drive_device_config *device, struct error *error);

/* Adds to `signs` the present faults, and every fault and cut of power since the last call. */
void gauges_take_signs(struct gauges *gauges, const struct drive_device_config *device,
                       struct drive_report *signs);

/* In volts, amps, seconds, degrees or rpm. NaN if the device has none, and 0 for a time-out in an
 * unknown unit. */
double gauges_quantity(const struct gauges *gauges, const struct drive_device_config *device,
                       enum drive_gauge gauge);

bool gauges_watchdog_unsafe(const struct gauges *gauges, const struct drive_device_config *device);
