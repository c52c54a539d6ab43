#include "cli/boat/display.h"

#include <stdbool.h>
#include <time.h>

#include "common/json.h"
#include "common/units.h"

#define SHOWN_EVENTS 5

static bool flag_at(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

static void print_own(const json_t *own)
{
    if (isnan(json_measure_at(own, "lat"))) {
        printf("no position");
    } else {
        printf("%.6f,%.6f  %.1f kn", json_measure_at(own, "lat"), json_measure_at(own, "lon"),
               json_measure_at(own, "speed_mps") / KNOT_MPS);
    }
    if (isnan(json_measure_at(own, "heading_deg"))) {
        printf("  no heading");
    } else {
        printf("  heading %03.0f", json_measure_at(own, "heading_deg"));
    }
}

static void print_home(const json_t *home)
{
    if (!isnan(json_measure_at(home, "lat"))) {
        printf("Home        %.6f,%.6f\n", json_measure_at(home, "lat"),
               json_measure_at(home, "lon"));
    }
}

static void print_mission(const json_t *status)
{
    const json_t *mission = json_object_get(status, "mission");
    const json_t *route = json_object_get(status, "route");
    if (json_is_object(mission)) {
        const char *name = json_text(mission, "name");
        printf("Mission     %s%s%.0f of %.0f waypoints reached%s\n", name, name[0] ? ": " : "",
               json_measure_at(mission, "reached"), json_measure_at(mission, "waypoints"),
               flag_at(mission, "complete") ? ", complete"
               : flag_at(mission, "paused") ? ", paused"
                                            : "");
    } else {
        printf("Mission     none\n");
    }
    if (json_is_object(route)) {
        printf("Route       %.0f m to go, %.0f m off it\n", json_measure_at(route, "remaining_m"),
               fabs(json_measure_at(route, "cross_track_m")));
    }
}

static void print_drive(const json_t *drive)
{
    printf("Drive       %s, throttle %+.2f, steering %+.2f",
           flag_at(drive, "enabled") ? "on" : "off", json_measure_at(drive, "throttle"),
           json_measure_at(drive, "steering"));
    if (!isnan(json_measure_at(drive, "rudder_deg"))) {
        printf(", rudder %+.1f deg", json_measure_at(drive, "rudder_deg"));
    }
    if (!isnan(json_measure_at(drive, "engine_rpm"))) {
        printf(", %.0f rpm", json_measure_at(drive, "engine_rpm"));
    }
    if (!isnan(json_measure_at(drive, "voltage_v"))) {
        printf(", %.1f V", json_measure_at(drive, "voltage_v"));
    }
    if (json_measure_at(drive, "faults") > 0) {
        printf(", FAULTS 0x%llx", json_integer_value(json_object_get(drive, "faults")));
    }
    putchar('\n');
}

static void print_link(const json_t *link)
{
    const double age_s = json_measure_at(link, "age_s");
    if (isnan(age_s)) {
        puts("Shore link  never heard, so the boat will not miss it");
    } else {
        printf("Shore link  last heard %.0f s ago\n", age_s);
    }
}

static void print_records(const json_t *status)
{
    const json_t *params = json_object_get(status, "params");
    const json_t *log = json_object_get(status, "log");
    printf("Parameters  set %.0f; the baseline is %.0f", json_measure_at(params, "version"),
           json_measure_at(params, "baseline"));
    if (json_measure_at(params, "staged") > 0) {
        printf("; %.0f waits for the next leg", json_measure_at(params, "staged"));
    }
    printf("\nLog         run %.0f of %s", json_measure_at(status, "run"), json_text(log, "path"));
    if (!flag_at(log, "healthy")) {
        printf(", %.0f s BEHIND %s", json_measure_at(log, "behind_s"), json_text(log, "problem"));
    }
    putchar('\n');
}

/* Prints a line only if the list has any. */
static void print_names(const char *label, const json_t *list)
{
    for (size_t index = 0; index < json_array_size(list); index++) {
        const json_t *item = json_array_get(list, index);
        printf("%s%s%s", index ? ", " : label,
               json_is_string(item) ? json_string_value(item) : json_text(item, "name"),
               index + 1 == json_array_size(list) ? "\n" : "");
    }
}

static void print_event(const json_t *event)
{
    const time_t utc = (time_t)json_number_value(json_object_get(event, "utc_s"));
    struct tm parts;
    char clock[16];
    strftime(clock, sizeof clock, "%H:%M:%SZ", gmtime_r(&utc, &parts));
    printf("%s %-7s %s: %s\n", clock, json_text(event, "level"), json_text(event, "topic"),
           json_text(event, "text"));
}

void display_status(const json_t *status)
{
    printf("Mode        %s", json_text(status, "mode"));
    if (strcmp(json_text(status, "mode"), json_text(status, "reason")) != 0) {
        printf(": %s", json_text(status, "reason"));
    }
    putchar('\n');
    print_names("Failsafes   ", json_object_get(status, "failsafes"));
    print_names("Not ready   ", json_object_get(status, "checks"));
    printf("Boat        ");
    print_own(json_object_get(status, "own"));
    putchar('\n');
    print_home(json_object_get(status, "home"));
    print_mission(status);
    printf("Traffic     %.0f tracked\n", json_measure_at(status, "target_count"));
    print_drive(json_object_get(status, "drive"));
    print_link(json_object_get(status, "link"));
    print_records(status);

    const json_t *events = json_object_get(status, "events");
    const size_t count = json_array_size(events);
    putchar('\n');
    for (size_t index = count > SHOWN_EVENTS ? count - SHOWN_EVENTS : 0; index < count; index++) {
        print_event(json_array_get(events, index));
    }
}

static void print_devices(const json_t *devices)
{
    for (size_t index = 0; index < json_array_size(devices); index++) {
        const json_t *device = json_array_get(devices, index);
        printf("%-12s %-8s %6.1f Hz ", json_text(device, "name"), json_text(device, "state"),
               json_measure_at(device, "rate_hz"));
        if (isnan(json_measure_at(device, "age_s"))) {
            printf("%9s", "never");
        } else {
            printf("%7.1f s", json_measure_at(device, "age_s"));
        }
        printf(" %7.0f  %s\n", json_measure_at(device, "bad"), json_text(device, "address"));
        if (json_text(device, "problem")[0]) {
            printf("%13s%s\n", "", json_text(device, "problem"));
        }
    }
}

static void print_findings(const char *label, const json_t *list)
{
    for (size_t index = 0; index < json_array_size(list); index++) {
        const json_t *finding = json_array_get(list, index);
        printf("%s %-9s %s: %s\n", label, json_text(finding, "name"), json_text(finding, "problem"),
               json_text(finding, "remedy"));
    }
}

void display_findings(const json_t *findings, const char *all_clear)
{
    putchar('\n');
    print_findings("Caution", json_object_get(findings, "cautions"));
    print_findings("FAILED", json_object_get(findings, "checks"));
    if (flag_at(findings, "ready")) {
        puts(all_clear);
    }
}

void display_checks(const json_t *findings)
{
    printf("%-12s %-8s %9s %9s %7s  %s\n", "Device", "State", "Rate", "Age", "Errors", "Address");
    print_devices(json_object_get(findings, "sensors"));
    print_devices(json_object_get(findings, "drives"));
    display_findings(findings, "Every pre-arm check passes.");
}

void display_progress(const json_t *status, json_int_t *last_event)
{
    const json_t *events = json_object_get(status, "events");
    for (size_t index = 0; index < json_array_size(events); index++) {
        const json_t *event = json_array_get(events, index);
        const json_int_t number = json_integer_value(json_object_get(event, "number"));
        if (number > *last_event) {
            print_event(event);
            *last_event = number;
        }
    }
    printf("%-8s ", json_text(status, "mode"));
    print_own(json_object_get(status, "own"));
    printf("  %.0f tracked  %s\n", json_measure_at(status, "target_count"),
           json_text(status, "reason"));
}
