/* The motor and its steering, on one device or several.
 *
 * Calls wait on the devices, for a few of their `timeout_s` at worst, so give the drive a thread of
 * its own and use it from that thread alone. Nothing is sent between calls: when they stop, the
 * drive's own watchdog stops the motor. Its times are real, whatever clock the daemon runs on. */
#pragma once

#include "common/command.h"
#include "common/report.h"
#include "drivers/drive/config.h"

/* Among a report's faults: those that the drive finds itself. An event gives the cause. */
#define DRIVE_FAULT_GEARBOX 0x40000000U
#define DRIVE_FAULT_RUDDER 0x80000000U

struct drive;

/* Copies the configuration, and opens nothing yet. */
struct drive *drive_open(const struct drive_config *config);

/* Sends zero throttle and the disable sequence to every device that is connected. */
void drive_close(struct drive *drive);

/* Sends one fresh command, and reads back part of the devices' state. Call it once for each command
 * of the control step, disarmed ones too, and never to repeat an old one.
 *
 * A device that is missing is retried here. One that has just been connected, or has been silent,
 * is sent zero first, and the throttle is zero while any device is out. On a twin, all that is said
 * of the throttle holds for both thrusters. A gear goes to neutral whenever the throttle is cut.
 *
 * After a fault or a cut of power the motor is held disabled at zero, and the report goes on saying
 * so, for ten reports at least and then until a command asks for no throttle.
 *
 * True, with `report` filled, if every device answered. Changes of state are added to `events`. */
bool drive_send(struct drive *drive, const struct drive_command *command,
                struct drive_report *report, struct events *events);

/* The state of the device with this index in the configuration. */
void drive_status(const struct drive *drive, size_t index, struct device_status *status);
