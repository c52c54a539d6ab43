#include "drivers/drive/marks.h"

#include <math.h>

/* Leaves NaN if it cannot be read. It asks twice, so that noise does not cost a mark. */
static bool try_read(struct link *link, const struct drive_device_config *device,
                     const struct drive_register *target, double *value, struct error *error)
{
    const struct drive_protocol *protocol = link_protocol(device);
    enum drive_exchange result = protocol->read_back(link, device, target, value, error);
    if (result == EXCHANGE_FAILED) {
        result = protocol->read_back(link, device, target, value, error);
    }
    *value = result == EXCHANGE_ANSWERED ? *value : NAN;
    return result != EXCHANGE_GONE;
}

static bool is_written_by(const struct drive_sequence *sequence,
                          const struct drive_register *target)
{
    for (size_t index = 0; index < sequence->count; index++) {
        if (sequence->steps[index].address == target->address) {
            return true;
        }
    }
    return false;
}

static bool changes_in_use(const struct drive_device_config *device,
                           const struct drive_register *target)
{
    bool changes = device->heartbeat.used && device->heartbeat.address == target->address;
    for (enum drive_axis axis = 0; axis < DRIVE_AXIS_COUNT; axis++) {
        changes |= device->axes[axis].used && device->axes[axis].address == target->address;
    }
    return changes;
}

/* A variable that holds anything else belongs to the owner's script, and is left alone. */
static bool place_marker(struct marks *marks, struct link *link,
                         const struct drive_device_config *device, struct error *error)
{
    const struct drive_register *marker = &device->marker;
    double value = NAN;
    if (!try_read(link, device, marker, &value, error)) {
        return false;
    }
    if (value == 0 && (link_protocol(device)->write(link, device, marker, marker->value, error) ==
                           EXCHANGE_GONE ||
                       !try_read(link, device, marker, &value, error))) {
        return false;
    }
    if (value == marker->value) {
        marks->settings[marks->count++] = marker;
    }
    return true;
}

bool marks_note_setup(struct marks *marks, struct link *link,
                      const struct drive_device_config *device, struct error *error)
{
    marks->count = 0;
    for (size_t index = 0; index < device->setup.count; index++) {
        const struct drive_register *step = &device->setup.steps[index];
        if (changes_in_use(device, step) || is_written_by(&device->enable, step) ||
            is_written_by(&device->disable, step)) {
            continue;
        }
        double value = NAN;
        if (!try_read(link, device, step, &value, error)) {
            return false;
        }
        if (value == step->value) {
            marks->settings[marks->count++] = step;
        }
    }
    return !device->marker.used || place_marker(marks, link, device, error);
}

/* Some drives clear their enable register when their watchdog expires, so it counts only where
 * there is no uptime to ask. */
bool marks_note_enable(struct marks *marks, struct link *link,
                       const struct drive_device_config *device, struct error *error)
{
    if (device->gauges[DRIVE_UPTIME].used) {
        return true;
    }
    for (size_t index = device->enable.count; index > 0 && !marks->enable; index--) {
        const struct drive_register *step = &device->enable.steps[index - 1];
        double value = NAN;
        if (!changes_in_use(device, step) && !try_read(link, device, step, &value, error)) {
            return false;
        }
        marks->enable = value == step->value && value != 0 ? step : NULL;
    }
    return true;
}

static enum drive_exchange check_mark(const struct drive_register *mark, struct link *link,
                                      const struct drive_device_config *device, bool *lost,
                                      struct error *error)
{
    double value = NAN;
    const enum drive_exchange result =
        link_protocol(device)->read_back(link, device, mark, &value, error);
    if (result == EXCHANGE_FAILED || result == EXCHANGE_GONE) {
        return result;
    }
    *lost |= result == EXCHANGE_REFUSED || value != mark->value;
    return EXCHANGE_ANSWERED;
}

enum drive_exchange marks_check(struct marks *marks, struct link *link,
                                const struct drive_device_config *device, bool *lost,
                                struct error *error)
{
    enum drive_exchange result =
        marks->enable ? check_mark(marks->enable, link, device, lost, error) : EXCHANGE_ANSWERED;
    for (size_t index = 0; index < marks->count && result == EXCHANGE_ANSWERED; index++) {
        result = check_mark(marks->settings[index], link, device, lost, error);
    }
    if (*lost) {
        *marks = (struct marks){0};
    }
    return result;
}
