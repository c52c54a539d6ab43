#include "drivers/drive/drive.h"

#include "common/clock.h"
#include "common/memory.h"
#include "common/units.h"
#include "drivers/drive/device.h"
#include "drivers/drive/gearbox.h"
#include "drivers/drive/pump.h"

/* The pilot does not know that an outage took the throttle to zero, so the way back up to its
 * command is limited here: full throttle in 20 commands, or two seconds. */
#define RECOVERY_STEP 0.05

/* After a gap in the commands this long, a drive's watchdog may have stopped the motor. */
#define LONGEST_GAP_S 1.0

/* A fault or a cut of power is repeated in this many reports, so that none of the threads between
 * here and the pilot can lose it. */
#define SIGN_REPORTS 10

struct drive {
    struct drive_config config;
    struct device devices[DRIVE_MAX_DEVICES];
    struct connection connections[DRIVE_MAX_DEVICES];
    double throttle_limit;
    double last_send_s;
    struct drive_report signs; /* the faults and the cut of power for which the motor is held off */
    int reports_owed;
    bool answered; /* the last command, by every device */
    struct gearbox gearbox;
    struct pump pump;
};

struct drive *drive_open(const struct drive_config *config)
{
    struct drive *drive = memory_new(1, sizeof *drive);
    drive->config = *config;
    for (size_t index = 0; index < config->count; index++) {
        const struct drive_device_config *device = &config->devices[index];
        size_t first = 0;
        while (first < index &&
               !endpoint_same(&device->endpoint, &config->devices[first].endpoint)) {
            first++;
        }
        device_begin(&drive->devices[index], device, &drive->connections[first]);
    }
    return drive;
}

void drive_close(struct drive *drive)
{
    for (size_t index = 0; index < drive->config.count; index++) {
        device_stop(&drive->devices[index]);
    }
    for (size_t index = 0; index < drive->config.count; index++) {
        device_disconnect(&drive->devices[index]);
    }
    free(drive);
}

/* Brings every device up that can be, and reads its feedback. False if any was down. */
static bool prepare(struct drive *drive, struct events *events)
{
    const bool lapsed = clock_monotonic_s() - drive->last_send_s > LONGEST_GAP_S;
    bool ready = true;
    for (size_t index = 0; index < drive->config.count; index++) {
        struct device *device = &drive->devices[index];
        device->started &= !lapsed;
        ready &= device->started;
        ready &= device_prepare(device, events);
    }
    return ready;
}

static double demand(double value, double limit)
{
    return isnan(value) ? 0 : clamp(value, -limit, limit);
}

static void take_own_fault(const struct drive *drive, const char *cause, uint32_t bit,
                           struct drive_report *fresh, struct events *events)
{
    if (cause && !(drive->signs.faults & bit)) {
        events_add(events, EVENT_WARNING, "drive", "%s", cause);
    }
    fresh->faults |= cause ? bit : 0;
}

static void gather_signs(struct drive *drive, struct events *events)
{
    struct drive_report fresh = {0};
    for (size_t index = 0; index < drive->config.count; index++) {
        device_take_signs(&drive->devices[index], &fresh, events);
    }
    take_own_fault(drive, gearbox_fault(&drive->gearbox), DRIVE_FAULT_GEARBOX, &fresh, events);
    take_own_fault(drive, pump_fault(&drive->pump), DRIVE_FAULT_RUDDER, &fresh, events);
    if (fresh.faults || fresh.power_cycled) {
        drive->signs.faults |= fresh.faults;
        drive->signs.power_cycled |= fresh.power_cycled;
        drive->reports_owed = SIGN_REPORTS;
    }
}

/* The greatest that any device gives, or NaN. */
static double feedback(const struct drive *drive, enum drive_gauge gauge)
{
    double value = NAN;
    for (const struct device *device = drive->devices;
         device < drive->devices + drive->config.count; device++) {
        value = fmax(value, gauges_quantity(&device->gauges, &device->config, gauge));
    }
    return value;
}

static double sum_of_known(double a, double b)
{
    return isnan(a) ? b : isnan(b) ? a : a + b;
}

/* The faults of all devices, and the lowest voltage and the whole current of the motors. */
static struct drive_report summarise(const struct drive *drive)
{
    struct drive_report report = drive->signs;
    report.voltage_v = report.current_a = NAN;
    report.rudder_rad = feedback(drive, DRIVE_RUDDER) * DEGREE_RAD;
    report.engine_rpm = feedback(drive, DRIVE_ENGINE_SPEED);
    for (size_t index = 0; index < drive->config.count; index++) {
        const struct gauges *gauges = &drive->devices[index].gauges;
        const struct drive_device_config *device = &drive->devices[index].config;
        report.watchdog_off |= gauges_watchdog_unsafe(gauges, device);
        if (drive_device_propels(device)) {
            const double current_a =
                sum_of_known(gauges_quantity(gauges, device, DRIVE_CURRENT),
                             gauges_quantity(gauges, device, DRIVE_SECOND_CURRENT));
            report.current_a = sum_of_known(report.current_a, current_a);
            report.voltage_v =
                fmin(report.voltage_v, gauges_quantity(gauges, device, DRIVE_VOLTAGE));
        }
    }
    return report;
}

/* What the command asks of the propeller that works hardest. It passes 1 if a thruster saturates.
 */
static double effort(const struct drive *drive, const struct drive_command *command)
{
    return fabs(command->throttle) + (drive->config.twin ? fabs(command->steering) : 0);
}

/* Both thrusters of a twin are cut by the same share, so that the boat keeps to its curve. */
static void limit_power(struct drive *drive, struct drive_command *command, bool may_drive)
{
    const double wanted = effort(drive, command);
    drive->throttle_limit = may_drive ? drive->throttle_limit + RECOVERY_STEP : 0;
    if (lesser(wanted, 1) > drive->throttle_limit) {
        command->throttle *= drive->throttle_limit / wanted;
        command->steering *= drive->config.twin ? drive->throttle_limit / wanted : 1;
    } else if (may_drive || !drive_has_gear(&drive->config)) {
        drive->throttle_limit = 1; /* it has caught up with the pilot */
    }
}

static bool work_gear(struct drive *drive, const struct drive_command *command, bool ready)
{
    if (!ready || !command->enabled) {
        gearbox_stop(&drive->gearbox);
        return false;
    }
    return gearbox_shift(&drive->gearbox, &drive->config.gearbox, command->throttle,
                         feedback(drive, DRIVE_ENGINE_SPEED));
}

/* A pump whose last command may have been lost is switched off first, so that its two switches are
 * never on together. */
static double work_pump(struct drive *drive, const struct drive_command *command)
{
    return pump_steer(&drive->pump, &drive->config.rudder,
                      command->enabled && drive->answered ? command->steering : NAN,
                      feedback(drive, DRIVE_RUDDER));
}

static struct demands allot(struct drive *drive, struct drive_command command, bool ready)
{
    const bool geared = drive_has_gear(&drive->config);
    limit_power(drive, &command, geared ? work_gear(drive, &command, ready) : ready);
    const int gear = drive->gearbox.gear;
    const double pump = drive_has_pump(&drive->config) ? work_pump(drive, &command) : 0;
    return (struct demands){
        command.enabled,
        {
            [DRIVE_THROTTLE] = geared ? fabs(command.throttle) : command.throttle,
            [DRIVE_STEERING] = command.steering,
            [DRIVE_PORT] = demand(command.throttle + command.steering, 1),
            [DRIVE_STARBOARD] = demand(command.throttle - command.steering, 1),
            [DRIVE_GEAR] = gear,
            [DRIVE_GEAR_AHEAD] = (gear > 0),
            [DRIVE_GEAR_ASTERN] = (gear < 0),
            [DRIVE_PUMP] = pump,
            [DRIVE_PUMP_PORT] = (pump < 0),
            [DRIVE_PUMP_STARBOARD] = (pump > 0),
        },
    };
}

static struct drive_command bound(const struct drive *drive, const struct drive_command *command,
                                  bool enabled)
{
    return (struct drive_command){
        .enabled = enabled,
        .throttle = enabled ? demand(command->throttle, 1) : 0,
        .steering = enabled || !drive->config.twin ? demand(command->steering, 1) : 0,
    };
}

static bool send_to_all(struct drive *drive, const struct demands *demands, struct events *events)
{
    bool answered = drive->config.count > 0;
    for (size_t index = 0; index < drive->config.count; index++) {
        struct device *device = &drive->devices[index];
        if (!device->started || device->was_away || !device_send(device, demands, events)) {
            device_stop_pump(device);
            answered = false;
        }
    }
    return answered;
}

bool drive_send(struct drive *drive, const struct drive_command *command,
                struct drive_report *report, struct events *events)
{
    const struct drive_command wanted = bound(drive, command, command->enabled);
    if (!wanted.enabled) {
        pump_forgive(&drive->pump);
    }
    if (drive->reports_owed == 0 && effort(drive, &wanted) == 0) {
        drive->signs = (struct drive_report){0};
    }
    const bool ready = prepare(drive, events);
    gather_signs(drive, events);
    const bool held = drive->signs.faults || drive->signs.power_cycled;
    const struct demands demands =
        allot(drive, bound(drive, command, wanted.enabled && !held), ready);
    drive->answered = send_to_all(drive, &demands, events);
    gearbox_note_sent(&drive->gearbox, &drive->config.gearbox, demands.axes[DRIVE_THROTTLE],
                      drive->answered);
    drive->last_send_s = clock_monotonic_s();
    gather_signs(drive, events);
    if (drive->answered) {
        drive->reports_owed -= drive->reports_owed > 0;
        *report = summarise(drive);
    }
    return drive->answered;
}

void drive_status(const struct drive *drive, size_t index, struct device_status *status)
{
    *status = drive->devices[index].health.status;
}
