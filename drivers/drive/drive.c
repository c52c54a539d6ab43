#include "drivers/drive/drive.h"

#include "common/clock.h"
#include "common/memory.h"
#include "common/units.h"
#include "drivers/drive/device.h"

/* The pilot does not know that an outage took the throttle to zero, so the way back up to its
 * command is limited here: full throttle in 20 commands, or two seconds. */
#define RECOVERY_STEP 0.05

/* After a gap in the commands this long, a drive's watchdog may have stopped the motor. */
#define LONGEST_GAP_S 1.0

/* A fault or a cut of power is repeated in this many reports, so that none of the threads between
 * here and the pilot can lose it. */
#define SIGN_REPORTS 10

struct drive {
    size_t count;
    struct device devices[DRIVE_MAX_DEVICES];
    struct connection connections[DRIVE_MAX_DEVICES];
    double throttle_limit;
    double last_send_s;
    struct drive_report signs; /* the faults and the cut of power for which the motor is held off */
    int reports_owed;
};

struct drive *drive_open(const struct drive_config *config)
{
    struct drive *drive = memory_new(1, sizeof *drive);
    drive->count = config->count;
    for (size_t index = 0; index < config->count; index++) {
        const struct drive_device_config *device = &config->devices[index];
        const bool shared = endpoint_same(&device->endpoint, &config->devices[0].endpoint);
        device_begin(&drive->devices[index], device, &drive->connections[shared ? 0 : index]);
    }
    return drive;
}

void drive_close(struct drive *drive)
{
    for (size_t index = 0; index < drive->count; index++) {
        device_stop(&drive->devices[index]);
    }
    for (size_t index = 0; index < drive->count; index++) {
        device_disconnect(&drive->devices[index]);
    }
    free(drive);
}

/* Brings every device up that can be, and takes the throttle's limit to zero if any was down. */
static void prepare(struct drive *drive, struct events *events)
{
    const bool lapsed = clock_monotonic_s() - drive->last_send_s > LONGEST_GAP_S;
    bool ready = true;
    for (size_t index = 0; index < drive->count; index++) {
        struct device *device = &drive->devices[index];
        device->started &= !lapsed;
        ready &= device->started;
        ready &= device_prepare(device, events);
    }
    drive->throttle_limit = ready ? drive->throttle_limit + RECOVERY_STEP : 0;
}

static double demand(double value, double limit)
{
    return isnan(value) ? 0 : clamp(value, -limit, limit);
}

static void gather_signs(struct drive *drive, struct events *events)
{
    struct drive_report fresh = {0};
    for (size_t index = 0; index < drive->count; index++) {
        device_take_signs(&drive->devices[index], &fresh, events);
    }
    if (fresh.faults || fresh.power_cycled) {
        drive->signs.faults |= fresh.faults;
        drive->signs.power_cycled |= fresh.power_cycled;
        drive->reports_owed = SIGN_REPORTS;
    }
}

/* The motor's voltage and current, and the faults of both devices. */
static struct drive_report summarise(const struct drive *drive)
{
    struct drive_report report = drive->signs;
    report.voltage_v = report.current_a = NAN;
    for (size_t index = 0; index < drive->count; index++) {
        const struct device *device = &drive->devices[index];
        report.watchdog_off |= gauges_watchdog_unsafe(&device->gauges, &device->config);
        if (device->config.axes[DRIVE_THROTTLE].used) {
            report.voltage_v = gauges_quantity(&device->gauges, &device->config, DRIVE_VOLTAGE);
            report.current_a = gauges_quantity(&device->gauges, &device->config, DRIVE_CURRENT);
        }
    }
    return report;
}

bool drive_send(struct drive *drive, const struct drive_command *command,
                struct drive_report *report, struct events *events)
{
    const double wanted = command->enabled ? demand(command->throttle, 1) : 0;
    if (drive->reports_owed == 0 && wanted == 0) {
        drive->signs = (struct drive_report){0};
    }
    prepare(drive, events);
    gather_signs(drive, events);
    const bool held = drive->signs.faults || drive->signs.power_cycled;
    const double throttle = held ? 0 : wanted;
    const struct drive_command limited = {
        .enabled = command->enabled && !held,
        .throttle = demand(throttle, drive->throttle_limit),
        .steering = demand(command->steering, 1),
    };
    if (fabs(throttle) <= drive->throttle_limit) {
        drive->throttle_limit = 1; /* it has caught up with the pilot */
    }
    bool answered = drive->count > 0;
    for (size_t index = 0; index < drive->count; index++) {
        struct device *device = &drive->devices[index];
        answered &= device->started && !device->was_away && device_send(device, &limited, events);
    }
    drive->last_send_s = clock_monotonic_s();
    gather_signs(drive, events);
    if (answered) {
        drive->reports_owed -= drive->reports_owed > 0;
        *report = summarise(drive);
    }
    return answered;
}

void drive_status(const struct drive *drive, size_t index, struct device_status *status)
{
    *status = drive->devices[index].health.status;
}
