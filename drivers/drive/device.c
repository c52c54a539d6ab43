#include "drivers/drive/device.h"

#include <math.h>

#include "common/clock.h"
#include "drivers/drive/presets.h"

#define RETRY_S 0.25

/* One lost reply is noise. After this many the device may have restarted or timed out. */
#define MISSES_WHEN_LOST 3

static const struct demands zero = {0};

void device_begin(struct device *device, const struct drive_device_config *config,
                  struct connection *connection)
{
    *device = (struct device){
        .config = *config, .protocol = link_protocol(config), .connection = connection};
    device_health_start(&device->health, "drive", config->name, &config->endpoint,
                        clock_monotonic_s());
    gauges_begin(&device->gauges);
}

void device_disconnect(struct device *device)
{
    if (device->connection->open) {
        device->protocol->close(&device->connection->link);
        device->connection->open = false;
    }
}

static double value_of(const struct drive_device_config *config, enum drive_axis axis,
                       double demand)
{
    const struct drive_register *target = &config->axes[axis];
    const struct gear_values *gears = &config->gear_values;
    if (!target->used || isnan(demand)) {
        return NAN;
    }
    if (axis == DRIVE_GEAR) {
        return round(demand > 0 ? gears->ahead : demand < 0 ? gears->astern : gears->neutral);
    }
    return round(target->offset + target->scale * demand);
}

static enum drive_exchange write_axes(struct device *device, const struct demands *demands,
                                      struct error *error)
{
    double values[DRIVE_AXIS_COUNT];
    for (enum drive_axis axis = 0; axis < DRIVE_AXIS_COUNT; axis++) {
        values[axis] = value_of(&device->config, axis, demands->axes[axis]);
    }
    return device->protocol->command(&device->connection->link, &device->config, values, error);
}

static enum drive_exchange
write_sequence(struct device *device, const struct drive_sequence *sequence, struct error *error)
{
    enum drive_exchange result = EXCHANGE_ANSWERED;
    for (size_t index = 0; index < sequence->count && result == EXCHANGE_ANSWERED; index++) {
        const struct drive_register *step = &sequence->steps[index];
        result = device->protocol->write(&device->connection->link, &device->config, step,
                                         step->value, error);
    }
    return result;
}

static bool record(struct device *device, enum drive_exchange result, const struct error *error,
                   struct events *events)
{
    if (result == EXCHANGE_ANSWERED) {
        return true;
    }
    device->health.status.bad++;
    device->was_away = true;
    if (result == EXCHANGE_GONE) {
        device_disconnect(device);
        device->connection->failure = *error;
        device->started = false;
        device_health_set(&device->health, DEVICE_MISSING, error->message, events);
    } else if (!device->started || ++device->misses >= MISSES_WHEN_LOST) {
        device->started = false;
        device_health_set(&device->health, DEVICE_SILENT, error->message, events);
    }
    return false;
}

static bool connect_device(struct device *device, struct events *events)
{
    struct connection *connection = device->connection;
    if (!connection->open && clock_monotonic_s() >= connection->retry_s) {
        connection->link = (struct link){0};
        connection->open =
            device->protocol->open(&connection->link, &device->config, &connection->failure);
        connection->count += connection->open;
        connection->retry_s = clock_monotonic_s() + RETRY_S;
    }
    /* A device that shares the link may have closed it or opened it again. */
    if (!connection->open || device->health.status.connections != connection->count) {
        device->health.status.connections = connection->count;
        device->started = false;
        device->was_away = true;
    }
    if (!connection->open) {
        device_health_set(&device->health, DEVICE_MISSING, connection->failure.message, events);
    }
    return connection->open;
}

static enum drive_exchange enable(struct device *device, struct error *error)
{
    const enum drive_exchange result = write_sequence(device, &device->config.enable, error);
    if (result != EXCHANGE_ANSWERED) {
        return result;
    }
    return marks_note_enable(&device->marks, &device->connection->link, &device->config, error)
               ? EXCHANGE_ANSWERED
               : EXCHANGE_GONE;
}

static enum drive_exchange disable(struct device *device, struct error *error)
{
    device->marks.enable = NULL;
    return write_sequence(device, &device->config.disable, error);
}

/* It comes before any write that could clear a fault or restore a mark. */
static enum drive_exchange look_for_signs(struct device *device, struct error *error)
{
    struct link *link = &device->connection->link;
    enum drive_exchange result = gauges_read_signs(&device->gauges, link, &device->config, error);
    if (result == EXCHANGE_ANSWERED) {
        result =
            marks_check(&device->marks, link, &device->config, &device->gauges.power_cycled, error);
    }
    device->was_away &= result != EXCHANGE_ANSWERED;
    return result;
}

static enum drive_exchange set_up(struct device *device, struct error *error)
{
    struct link *link = &device->connection->link;
    enum drive_exchange result = disable(device, error);
    if (result == EXCHANGE_ANSWERED) {
        result = write_sequence(device, &device->config.setup, error);
    }
    if (result == EXCHANGE_ANSWERED) {
        result = gauges_read_all(&device->gauges, link, &device->config, error);
    }
    if (result == EXCHANGE_ANSWERED &&
        !marks_note_setup(&device->marks, link, &device->config, error)) {
        result = EXCHANGE_GONE;
    }
    return result;
}

static bool has_gauges(const struct device *device)
{
    bool any = false;
    for (enum drive_gauge gauge = 0; gauge < DRIVE_GAUGE_COUNT; gauge++) {
        any |= device->config.gauges[gauge].used;
    }
    return any;
}

/* Some drives go back to their old speed at the first word that feeds their watchdog, so that word
 * has to be zero. */
static enum drive_exchange start(struct device *device, struct error *error)
{
    enum drive_exchange result = write_axes(device, &zero, error);
    if (result != EXCHANGE_ANSWERED) {
        return result;
    }
    if (!device->was_away) { /* the gap was ours, in which its watchdog may have disabled it */
        device->marks.enable = NULL;
    }
    if (device->health.status.good > 0) {
        result = look_for_signs(device, error);
    }
    if (result == EXCHANGE_ANSWERED) {
        result = set_up(device, error);
    }
    /* Only a gauge that has been read proves that the answers came from a device. */
    const bool unproved =
        result == EXCHANGE_FAILED || (result == EXCHANGE_ANSWERED && !has_gauges(device));
    if (unproved && device->protocol->rule_out_echo) {
        const enum drive_exchange verdict =
            device->protocol->rule_out_echo(&device->connection->link, &device->config, error);
        result = verdict == EXCHANGE_ANSWERED ? result : verdict;
    }
    return result;
}

static void name_what_is_unproved(const struct device *device, struct events *events)
{
    const struct drive_device_config *config = &device->config;
    if (drive_device_needs_watchdog(config) && !config->gauges[DRIVE_WATCHDOG].used) {
        events_add(events, EVENT_WARNING, "drive",
                   "%s has no watchdog register to read: prove on the bench that it stops by "
                   "itself when commands stop",
                   config->name);
    }
    if (drive_device_propels(config) && !config->gauges[DRIVE_UPTIME].used &&
        config->enable.count == 0 && device->marks.count == 0) {
        events_add(events, EVENT_WARNING, "drive",
                   "%s cannot show that its power was cut: wire the kill switch to show as a fault",
                   config->name);
    }
    if (device->gauges.refused[DRIVE_THROTTLE_FLAGS] ||
        device->gauges.refused[DRIVE_STEERING_FLAGS]) {
        events_add(events, EVENT_WARNING, "drive",
                   "%s does not give its motor flags, so a stall or a safety stop will not be seen",
                   config->name);
    }
}

static bool bring_up(struct device *device, struct events *events)
{
    device_health_tick(&device->health, clock_monotonic_s());
    if (!connect_device(device, events)) {
        return false;
    }
    struct error error;
    if (device->started) {
        return !device->was_away || record(device, look_for_signs(device, &error), &error, events);
    }
    if (!record(device, start(device, &error), &error, events)) {
        return false;
    }
    device->started = true;
    device->enabled = device->was_away = false;
    device->misses = 0;
    if (device->health.status.good == 0) {
        name_what_is_unproved(device, events);
    }
    return true;
}

bool device_prepare(struct device *device, struct events *events)
{
    struct error error;
    struct link *link = &device->connection->link;
    const bool up = bring_up(device, events);
    if (!up || !record(device, gauges_read_feedback(&device->gauges, link, &device->config, &error),
                       &error, events)) {
        gauges_forget_feedback(&device->gauges);
    }
    return up && device->started; /* one lost reading is no reason to cut the throttle */
}

/* The motor is switched on before it is given throttle, and off after it has been given zero. */
static enum drive_exchange converse(struct device *device, const struct demands *demands,
                                    struct error *error)
{
    enum drive_exchange result = EXCHANGE_ANSWERED;
    if (demands->enabled && !device->enabled) {
        result = enable(device, error);
    }
    if (result == EXCHANGE_ANSWERED) {
        result = write_axes(device, demands, error);
    }
    if (result == EXCHANGE_ANSWERED && !demands->enabled && device->enabled) {
        result = disable(device, error);
    }
    if (result != EXCHANGE_ANSWERED) {
        /* It may be half way through either sequence, and starting again disables it. */
        device->started &= device->enabled == demands->enabled;
        return result;
    }
    device->enabled = demands->enabled;
    if (device->config.heartbeat.used) {
        result = device->protocol->write(&device->connection->link, &device->config,
                                         &device->config.heartbeat, ++device->heartbeat, error);
    }
    return result == EXCHANGE_ANSWERED
               ? gauges_read_next(&device->gauges, &device->connection->link, &device->config,
                                  error)
               : result;
}

bool device_send(struct device *device, const struct demands *demands, struct events *events)
{
    struct error error;
    if (!device->connection->open ||
        !record(device, converse(device, demands, &error), &error, events)) {
        return false;
    }
    device->misses = 0;
    const double now_s = clock_monotonic_s();
    device_health_count_good(&device->health, now_s);
    device_health_tick(&device->health, now_s);
    device_health_set(&device->health, DEVICE_WORKING, NULL, events);
    return true;
}

void device_stop_pump(struct device *device)
{
    if (device->started && device->connection->open && drive_device_pumps(&device->config)) {
        struct demands pump_off = zero;
        for (enum drive_axis axis = 0; axis < DRIVE_PUMP; axis++) {
            pump_off.axes[axis] = NAN;
        }
        write_axes(device, &pump_off, &(struct error){0});
    }
}

void device_take_signs(struct device *device, struct drive_report *signs, struct events *events)
{
    const struct drive_device_config *config = &device->config;
    struct drive_report own = {0};
    gauges_take_signs(&device->gauges, config, &own);
    if (own.faults & ~device->told_faults) {
        const char *meaning = drive_fault_meaning(config->protocol, own.faults);
        events_add(events, EVENT_WARNING, "drive", "%s reports %s (fault bits 0x%X)", config->name,
                   meaning ? meaning : "a fault", own.faults);
    }
    if (own.power_cycled) {
        events_add(events, EVENT_WARNING, "drive", "%s has been without power", config->name);
    }
    const double watchdog_s = gauges_quantity(&device->gauges, config, DRIVE_WATCHDOG);
    const bool too_long = watchdog_s > GAUGES_LONGEST_WATCHDOG_S;
    if (too_long && !device->told_watchdog) {
        events_add(events, EVENT_WARNING, "drive",
                   "%s would run for %g s without commands; set its time-out to %g s or less",
                   config->name, watchdog_s, GAUGES_LONGEST_WATCHDOG_S);
    }
    device->told_faults = own.faults;
    device->told_watchdog = too_long;
    signs->faults |= own.faults;
    signs->power_cycled |= own.power_cycled;
}

/* A drive that has stopped answering may still obey, so a failure ends nothing. */
void device_stop(struct device *device)
{
    struct error error;
    if (device->connection->open) {
        if (write_axes(device, &zero, &error) == EXCHANGE_FAILED) {
            write_axes(device, &zero, &error);
        }
        write_sequence(device, &device->config.disable, &error);
    }
}
