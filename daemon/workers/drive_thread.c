#include "daemon/workers/drive_thread.h"

#include <string.h>

#include "common/clock.h"
#include "common/memory.h"
#include "daemon/workers/monitor.h"

struct motor {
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
static bool take_command(struct motor *motor, struct drive_command *command)
{
    while (!motor->waiting &&
           monitor_wait(&motor->monitor, motor->command.enabled ? motor->expiry_s : INFINITY)) {
    }
    if (motor->command.enabled && !motor->monitor.closing &&
        (!motor->waiting || clock_monotonic_s() > motor->expiry_s)) {
        motor->command = (struct drive_command){.steering = motor->command.steering};
        journal_add(motor->journal, EVENT_ALARM, "drive",
                    "no fresh command for %g s: the motor is stopped", motor->stale_s);
    }
    *command = motor->command;
    motor->waiting = false;
    motor->sending = !motor->monitor.closing;
    return motor->sending;
}

static void note_devices(struct motor *motor)
{
    for (size_t index = 0; index < motor->device_count; index++) {
        drive_status(motor->drive, index, &motor->devices[index]);
    }
}

static void *send_commands(void *argument)
{
    struct motor *motor = argument;
    struct drive_command command;
    monitor_lock(&motor->monitor);
    while (take_command(motor, &command)) {
        monitor_unlock(&motor->monitor);
        struct drive_report report;
        struct events events = {0};
        const bool answered = drive_send(motor->drive, &command, &report, &events);
        journal_add_all(motor->journal, &events);

        monitor_lock(&motor->monitor);
        if (answered) {
            motor->answered = true;
            motor->report = report;
        }
        note_devices(motor);
        motor->sending = false;
        monitor_publish(&motor->monitor);
        monitor_lock(&motor->monitor);
    }
    monitor_unlock(&motor->monitor);
    drive_close(motor->drive);
    return NULL;
}

struct motor *motor_start(const struct drive_config *config, bool real_time,
                          struct journal *journal)
{
    struct motor *motor = memory_new(1, sizeof *motor);
    motor->drive = drive_open(config);
    motor->device_count = config->count;
    motor->stale_s = real_time ? MOTOR_STALE_S : INFINITY;
    motor->journal = journal;
    motor->report = (struct drive_report){.voltage_v = NAN, .current_a = NAN};
    note_devices(motor);
    monitor_init(&motor->monitor);
    motor->thread = thread_start("drive", send_commands, motor);
    if (real_time) {
        thread_set_priority(motor->thread, PRIORITY_DRIVE);
    }
    return motor;
}

void motor_stop(struct motor *motor)
{
    monitor_close(&motor->monitor);
    pthread_join(motor->thread, NULL);
}

void motor_destroy(struct motor *motor)
{
    monitor_destroy(&motor->monitor);
    free(motor);
}

void motor_command(struct motor *motor, const struct drive_command *command)
{
    monitor_lock(&motor->monitor);
    motor->command = *command;
    motor->expiry_s = clock_monotonic_s() + motor->stale_s;
    motor->waiting = true;
    monitor_publish(&motor->monitor);
}

bool motor_take_report(struct motor *motor, struct drive_report *report)
{
    monitor_lock(&motor->monitor);
    const bool answered = motor->answered;
    *report = motor->report;
    motor->answered = false;
    monitor_unlock(&motor->monitor);
    return answered;
}

void motor_catch_up(struct motor *motor)
{
    monitor_lock(&motor->monitor);
    while ((motor->waiting || motor->sending) && monitor_wait(&motor->monitor, INFINITY)) {
    }
    monitor_unlock(&motor->monitor);
}

void motor_status(struct motor *motor, struct device_status devices[DRIVE_MAX_DEVICES],
                  struct drive_report *last_report)
{
    monitor_lock(&motor->monitor);
    memcpy(devices, motor->devices, sizeof motor->devices);
    *last_report = motor->report;
    monitor_unlock(&motor->monitor);
}
