/* The drive's thread. It sends each command of the control step once, and stops the motor when they
 * cease. Only drive_thread_catch_up and drive_thread_stop wait on a device. */
#pragma once

#include "daemon/workers/journal.h"
#include "drivers/drive/drive.h"

/* A command that is older than this is not obeyed any more. */
#define DRIVE_THREAD_STALE_S 1.0

struct drive_thread;

/* On the fast clock time may stand still, so commands never go stale. */
struct drive_thread *drive_thread_start(const struct drive_config *config, bool real_time,
                                        struct journal *journal);

/* Stops the motor, and closes the drive. It comes before destroying. */
void drive_thread_stop(struct drive_thread *drive_thread);
void drive_thread_destroy(struct drive_thread *drive_thread);

/* Replaces a command that has not gone out yet. */
void drive_thread_command(struct drive_thread *drive_thread, const struct drive_command *command);

/* True if the drive has answered since the last call. */
bool drive_thread_take_report(struct drive_thread *drive_thread, struct drive_report *report);

/* Waits until the last command has been dealt with. */
void drive_thread_catch_up(struct drive_thread *drive_thread);

void drive_thread_status(struct drive_thread *drive_thread,
                         struct device_status devices[DRIVE_MAX_DEVICES],
                         struct drive_report *last_report);
