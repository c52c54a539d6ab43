/* The drive's thread. It sends each command of the control step once, and stops the motor when they
 * cease. Only motor_catch_up and motor_stop wait on a device. */
#pragma once

#include "daemon/workers/journal.h"
#include "drivers/drive/drive.h"

/* A command that is older than this is not obeyed any more. */
#define MOTOR_STALE_S 1.0

struct motor;

/* On the fast clock time may stand still, so commands never go stale. */
struct motor *motor_start(const struct drive_config *config, bool real_time,
                          struct journal *journal);

/* Stops the motor, and closes the drive. It comes before destroying. */
void motor_stop(struct motor *motor);
void motor_destroy(struct motor *motor);

/* Replaces a command that has not gone out yet. */
void motor_command(struct motor *motor, const struct drive_command *command);

/* True if the drive has answered since the last call. */
bool motor_take_report(struct motor *motor, struct drive_report *report);

/* Waits until the last command has been dealt with. */
void motor_catch_up(struct motor *motor);

void motor_status(struct motor *motor, struct device_status devices[DRIVE_MAX_DEVICES],
                  struct drive_report *last_report);
