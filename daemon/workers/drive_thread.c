#include "daemon/workers/drive_thread.h"

#include <string.h>

#include "common/clock.h"
#include "common/memory.h"
#include "common/monitor.h"

struct drive_thread {
    struct drive *drive;
    size_t device_count;
    double stale_s;
    struct journal *journal;
    pthread_t thread;

    struct monitor monitor;
    struct drive_command command;
    double expiry_s;
    bool waiting; /* the command has not been taken */
    bool sending;
    bool answered;
    struct drive_report report;
    struct device_status devices[DRIVE_MAX_DEVICES];
};

/* With the lock held. Waits for a command; or, when one that drives the motor goes stale, makes
 * one that stops it. False on closing. */
static bool take_command(struct drive_thread *drive_thread, struct drive_command *command)
{
    while (!drive_thread->waiting &&
           monitor_wait(&drive_thread->monitor,
                        drive_thread->command.enabled ? drive_thread->expiry_s : INFINITY)) {
    }
    if (drive_thread->command.enabled && !drive_thread->monitor.closing &&
        (!drive_thread->waiting || clock_monotonic_s() > drive_thread->expiry_s)) {
        drive_thread->command = (struct drive_command){.steering = drive_thread->command.steering};
        journal_add(drive_thread->journal, EVENT_ALARM, "drive",
                    "no fresh command for %g s: the motor is stopped", drive_thread->stale_s);
    }
    *command = drive_thread->command;
    drive_thread->waiting = false;
    drive_thread->sending = !drive_thread->monitor.closing;
    return drive_thread->sending;
}

static void note_devices(struct drive_thread *drive_thread)
{
    for (size_t index = 0; index < drive_thread->device_count; index++) {
        drive_status(drive_thread->drive, index, &drive_thread->devices[index]);
    }
}

static void *send_commands(void *argument)
{
    struct drive_thread *drive_thread = argument;
    struct drive_command command;
    monitor_lock(&drive_thread->monitor);
    while (take_command(drive_thread, &command)) {
        monitor_unlock(&drive_thread->monitor);
        struct drive_report report;
        struct events events = {0};
        const bool answered = drive_send(drive_thread->drive, &command, &report, &events);
        journal_add_all(drive_thread->journal, &events);

        monitor_lock(&drive_thread->monitor);
        if (answered) {
            drive_thread->answered = true;
            drive_thread->report = report;
        }
        note_devices(drive_thread);
        drive_thread->sending = false;
        monitor_publish(&drive_thread->monitor);
        monitor_lock(&drive_thread->monitor);
    }
    monitor_unlock(&drive_thread->monitor);
    drive_close(drive_thread->drive);
    return NULL;
}

struct drive_thread *drive_thread_start(const struct drive_config *config, bool real_time,
                                        struct journal *journal)
{
    struct drive_thread *drive_thread = memory_new(1, sizeof *drive_thread);
    drive_thread->drive = drive_open(config);
    drive_thread->device_count = config->count;
    drive_thread->stale_s = real_time ? DRIVE_THREAD_STALE_S : INFINITY;
    drive_thread->journal = journal;
    drive_thread->report = (struct drive_report){
        .voltage_v = NAN, .current_a = NAN, .rudder_rad = NAN, .engine_rpm = NAN};
    note_devices(drive_thread);
    monitor_init(&drive_thread->monitor);
    drive_thread->thread = thread_start("drive", send_commands, drive_thread);
    if (real_time) {
        thread_set_priority(drive_thread->thread, PRIORITY_DRIVE);
    }
    return drive_thread;
}

void drive_thread_stop(struct drive_thread *drive_thread)
{
    monitor_close(&drive_thread->monitor);
    pthread_join(drive_thread->thread, NULL);
}

void drive_thread_destroy(struct drive_thread *drive_thread)
{
    monitor_destroy(&drive_thread->monitor);
    free(drive_thread);
}

void drive_thread_command(struct drive_thread *drive_thread, const struct drive_command *command)
{
    monitor_lock(&drive_thread->monitor);
    drive_thread->command = *command;
    drive_thread->expiry_s = clock_monotonic_s() + drive_thread->stale_s;
    drive_thread->waiting = true;
    monitor_publish(&drive_thread->monitor);
}

bool drive_thread_take_report(struct drive_thread *drive_thread, struct drive_report *report)
{
    monitor_lock(&drive_thread->monitor);
    const bool answered = drive_thread->answered;
    *report = drive_thread->report;
    drive_thread->answered = false;
    monitor_unlock(&drive_thread->monitor);
    return answered;
}

void drive_thread_catch_up(struct drive_thread *drive_thread)
{
    monitor_lock(&drive_thread->monitor);
    while ((drive_thread->waiting || drive_thread->sending) &&
           monitor_wait(&drive_thread->monitor, INFINITY)) {
    }
    monitor_unlock(&drive_thread->monitor);
}

void drive_thread_status(struct drive_thread *drive_thread,
                         struct device_status devices[DRIVE_MAX_DEVICES],
                         struct drive_report *last_report)
{
    monitor_lock(&drive_thread->monitor);
    memcpy(devices, drive_thread->devices, sizeof drive_thread->devices);
    *last_report = drive_thread->report;
    monitor_unlock(&drive_thread->monitor);
}
