/* The motor and its steering, on one device or two.
 *
 * Calls wait on the devices, for a few of their `timeout_s` at worst, so give the drive a thread of
 * its own and use it from that thread alone. Nothing is sent between calls: when they stop, the
 * drive's own watchdog stops the motor. Its times are real, whatever clock the daemon runs on. */
#pragma once

#include "common/command.h"
#include "common/report.h"
#include "drivers/drive/config.h"

struct drive;

/* Copies the configuration, and opens nothing yet. */
struct drive *drive_open(const struct drive_config *config);

/* Sends zero throttle and the disable sequence to every device that is connected. */
void drive_close(struct drive *drive);

/* Sends one fresh command, and reads back part of the devices' state. Call it once for each command
 * of the control step, disarmed ones too, and never to repeat an old one.
 *
 * A device that is missing is retried here. One that has just been connected, or has been silent,
 * is sent zero first, and the throttle is zero while either device is out.
 *
 * After a fault or a cut of power the motor is held disabled at zero, and the report goes on saying
 * so, for ten reports at least and then until a command asks for no throttle.
 *
 * True, with `report` filled, if every device answered. Changes of state are added to `events`. */
bool drive_send(struct drive *drive, const struct drive_command *command,
                struct drive_report *report, struct events *events);

/* The state of the device with this index in the configuration. */
void drive_status(const struct drive *drive, size_t index, struct device_status *status);
