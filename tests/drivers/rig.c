/* Runs the drivers of a vessel file for the tests beside it. Each line on standard input gets one
 * JSON object in answer:
 *     read                          what the instruments have reported, waiting a little for it
 *     send ENABLED THROTTLE STEER   one command to the drive
 * At the end of the input it closes everything.
 *
 * With `patient` after the file, a stall of the machine is not taken for a fault of the drive: its
 * answers are awaited for long, and its clock does not leap.
 *
 * While the file that RIG_SLOW_CHIP names exists, an IIO reading takes as long as an ST LSM6DSx's
 * at its default rate. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/json.h"
#include "daemon/config/config.h"
#include "drivers/drive/drive.h"
#include "drivers/instruments/instruments.h"

#define CAPACITY 256
#define PATIENCE_S 30
#define LONGEST_TICK_S 0.1
#define SLOW_READING_US 240000

static bool patient;

double real_clock_s(void) __asm__("__real_clock_monotonic_s");
double steady_clock_s(void) __asm__("__wrap_clock_monotonic_s");

double steady_clock_s(void)
{
    static double last_s;
    static double steady_s;
    const double real_s = real_clock_s();
    if (!patient) {
        return real_s;
    }
    steady_s += lesser(real_s - last_s, LONGEST_TICK_S);
    last_s = real_s;
    return steady_s;
}

ssize_t real_pread(int descriptor, void *bytes, size_t size, off_t offset) __asm__("__real_pread");
ssize_t slow_pread(int descriptor, void *bytes, size_t size, off_t offset) __asm__("__wrap_pread");

ssize_t slow_pread(int descriptor, void *bytes, size_t size, off_t offset)
{
    const char *flag = getenv("RIG_SLOW_CHIP");
    if (flag && access(flag, F_OK) == 0) {
        usleep(SLOW_READING_US);
    }
    return real_pread(descriptor, bytes, size, offset);
}

static double read_clock_s(void *context)
{
    (void)context;
    return clock_monotonic_s();
}

static json_t *describe_status(const struct device_status *status)
{
    return json_pack("{ss ss sI sI sI so}", "state", device_state_name(status->state), "problem",
                     status->problem, "good", (json_int_t)status->good, "bad",
                     (json_int_t)status->bad, "connections", (json_int_t)status->connections,
                     "rate_hz", json_measure(status->rate_hz));
}

static json_t *describe_report(const struct report *report)
{
    const char *kind = "other";
    double values[2] = {NAN, NAN};
    const bool is_fix = report->kind == REPORT_FIX;
    if (is_fix) {
        kind = "fix";
        values[0] = report->fix.position.lat_deg;
        values[1] = report->fix.position.lon_deg;
    } else if (report->kind == REPORT_HEADING) {
        kind = report->heading.magnetic ? "magnetic" : "heading";
        values[0] = angle_compass_deg(report->heading.heading_rad);
    } else if (report->kind == REPORT_RADAR_TARGET) {
        kind = "radar";
        values[0] = report->radar.range_m;
        values[1] = angle_compass_deg(report->radar.bearing_rad);
    } else if (report->kind == REPORT_ATTITUDE) {
        kind = "attitude";
        values[0] = report->attitude.roll_rad / DEGREE_RAD;
        values[1] = report->attitude.pitch_rad / DEGREE_RAD;
    }
    return json_pack("{ss si s[oo] so so}", "kind", kind, "source", report->source, "values",
                     json_measure(values[0]), json_measure(values[1]), "accuracy_m",
                     json_measure(is_fix ? report->fix.accuracy_m : NAN), "delay_s",
                     json_measure(is_fix ? report->fix.delay_s : NAN));
}

static json_t *read_instruments(struct instruments *instruments, size_t count,
                                struct events *events)
{
    static struct report reports[CAPACITY];
    instruments_wait(instruments, 0.05);
    /* Each gives up after half a second, and returns at once if there is nothing to wait for. */
    for (int tries = 0; tries < 2 * PATIENCE_S; tries++) {
        instruments_settle(instruments);
    }
    json_t *list = json_array();
    const size_t taken = instruments_read(instruments, reports, CAPACITY, events);
    for (size_t index = 0; index < taken; index++) {
        json_array_append_new(list, describe_report(&reports[index]));
    }
    json_t *devices = json_object();
    for (size_t index = 0; index < count; index++) {
        struct device_status status;
        instruments_status(instruments, index, &status);
        json_object_set_new(devices, status.name, describe_status(&status));
    }
    return json_pack("{so so}", "reports", list, "devices", devices);
}

static json_t *if_known(double value)
{
    return isnan(value) ? NULL : json_real(value);
}

static json_t *send_command(struct drive *drive, size_t count, char *words, struct events *events)
{
    struct drive_command command = {.enabled = strtod(words, &words) != 0};
    command.throttle = strtod(words, &words);
    command.steering = strtod(words, &words);
    struct drive_report report;
    json_t *answer = json_null();
    if (drive_send(drive, &command, &report, events)) {
        answer = json_pack("{sI sb sb so so so* so*}", "faults", (json_int_t)report.faults,
                           "watchdog_off", report.watchdog_off, "power_cycled", report.power_cycled,
                           "voltage_v", json_measure(report.voltage_v), "current_a",
                           json_measure(report.current_a), "rudder_deg",
                           if_known(report.rudder_rad / DEGREE_RAD), "engine_rpm",
                           if_known(report.engine_rpm));
    }
    json_t *devices = json_object();
    for (size_t index = 0; index < count; index++) {
        struct device_status status;
        drive_status(drive, index, &status);
        json_object_set_new(devices, status.name, describe_status(&status));
    }
    return json_pack("{so so}", "report", answer, "devices", devices);
}

int main(int argc, char **argv)
{
    static struct config config;
    struct error error = {.message = "usage: rig VESSEL.yaml [patient]"};
    if (argc < 2 || !config_load(&config, argv[1], NULL, 0, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return ERROR_INPUT;
    }
    patient = argc > 2;
    for (size_t index = 0; patient && index < config.drive.count; index++) {
        config.drive.devices[index].timeout_s = PATIENCE_S;
    }
    struct instruments *instruments = instruments_open(
        &(struct instruments_setup){.config = &config.instruments, .clock_s = read_clock_s});
    struct drive *drive = drive_open(&config.drive);
    char line[128];
    while (fgets(line, sizeof line, stdin)) {
        struct events events = {0};
        json_t *answer =
            strncmp(line, "send", strlen("send")) == 0
                ? send_command(drive, config.drive.count, line + strlen("send"), &events)
                : read_instruments(instruments, config.instruments.count, &events);
        json_t *texts = json_array();
        for (size_t index = 0; index < events.count; index++) {
            json_array_append_new(texts, json_string(events.items[index].text));
        }
        json_object_set_new(answer, "events", texts);
        json_dumpf(answer, stdout, JSON_COMPACT);
        json_decref(answer);
        putchar('\n');
        fflush(stdout);
    }
    drive_close(drive);
    instruments_close(instruments);
    return 0;
}
