#include "drivers/drive/gauges.h"

#include <math.h>

#include "drivers/drive/presets.h"

/* A count that falls from this share of its top to this share of its bottom has only wrapped. */
#define WRAP_SHARE (1.0 / 64)

void gauges_begin(struct gauges *gauges)
{
    *gauges = (struct gauges){0};
    for (enum drive_gauge gauge = 0; gauge < DRIVE_GAUGE_COUNT; gauge++) {
        gauges->values[gauge] = NAN;
    }
}

static uint32_t bits_of(const struct gauges *gauges, const struct drive_device_config *device,
                        enum drive_gauge gauge)
{
    const double value = gauges->values[gauge];
    return isnan(value) ? 0 : (uint32_t)(int64_t)value & (uint32_t)device->gauges[gauge].mask;
}

static uint32_t present_faults(const struct gauges *gauges,
                               const struct drive_device_config *device)
{
    return bits_of(gauges, device, DRIVE_FAULTS) |
           bits_of(gauges, device, DRIVE_THROTTLE_FLAGS) << THROTTLE_FLAGS_SHIFT |
           bits_of(gauges, device, DRIVE_STEERING_FLAGS) << STEERING_FLAGS_SHIFT;
}

static bool began_again(const struct drive_register *counter, double before, double now)
{
    const double span = ldexp(1, counter->bits);
    return now < before && !(before > span * (1 - WRAP_SHARE) && now < span * WRAP_SHARE);
}

static enum drive_exchange read_gauge(struct gauges *gauges, struct link *link,
                                      const struct drive_device_config *device,
                                      enum drive_gauge gauge, struct error *error)
{
    const struct drive_register *source = &device->gauges[gauge];
    if (!source->used || gauges->refused[gauge]) {
        return EXCHANGE_ANSWERED;
    }
    double value = 0;
    const enum drive_exchange result =
        link_protocol(device)->read(link, device, gauge, &value, error);
    if (result == EXCHANGE_REFUSED && source->optional && isnan(gauges->values[gauge])) {
        gauges->refused[gauge] = true;
        return EXCHANGE_ANSWERED;
    }
    if (result == EXCHANGE_ANSWERED) {
        gauges->power_cycled |=
            gauge == DRIVE_UPTIME && began_again(source, gauges->values[gauge], value);
        gauges->values[gauge] = value;
        gauges->faults |= present_faults(gauges, device);
    }
    return result;
}

static enum drive_exchange read_up_to(struct gauges *gauges, struct link *link,
                                      const struct drive_device_config *device,
                                      enum drive_gauge end, struct error *error)
{
    enum drive_exchange result = EXCHANGE_ANSWERED;
    for (enum drive_gauge gauge = 0; gauge < end && result == EXCHANGE_ANSWERED; gauge++) {
        result = read_gauge(gauges, link, device, gauge, error);
    }
    return result;
}

enum drive_exchange gauges_read_all(struct gauges *gauges, struct link *link,
                                    const struct drive_device_config *device, struct error *error)
{
    for (enum drive_gauge gauge = 0; gauge < DRIVE_GAUGE_COUNT; gauge++) {
        gauges->refused[gauge] = false;
    }
    return read_up_to(gauges, link, device, DRIVE_GAUGE_COUNT, error);
}

enum drive_exchange gauges_read_signs(struct gauges *gauges, struct link *link,
                                      const struct drive_device_config *device, struct error *error)
{
    return read_up_to(gauges, link, device, DRIVE_SIGN_COUNT, error);
}

enum drive_exchange gauges_read_feedback(struct gauges *gauges, struct link *link,
                                         const struct drive_device_config *device,
                                         struct error *error)
{
    const enum drive_exchange result = read_gauge(gauges, link, device, DRIVE_RUDDER, error);
    return result == EXCHANGE_ANSWERED ? read_gauge(gauges, link, device, DRIVE_ENGINE_SPEED, error)
                                       : result;
}

void gauges_forget_feedback(struct gauges *gauges)
{
    gauges->values[DRIVE_RUDDER] = gauges->values[DRIVE_ENGINE_SPEED] = NAN;
}

enum drive_exchange gauges_read_next(struct gauges *gauges, struct link *link,
                                     const struct drive_device_config *device, struct error *error)
{
    const enum drive_exchange result = link_protocol(device)->signs_come_with_commands
                                           ? gauges_read_signs(gauges, link, device, error)
                                           : EXCHANGE_ANSWERED;
    for (int tries = 0; tries < DRIVE_ROUTINE_COUNT && result == EXCHANGE_ANSWERED; tries++) {
        const enum drive_gauge gauge = gauges->next;
        gauges->next = (gauge + 1) % DRIVE_ROUTINE_COUNT;
        if (device->gauges[gauge].used && !gauges->refused[gauge]) {
            return read_gauge(gauges, link, device, gauge, error);
        }
    }
    return result;
}

void gauges_take_signs(struct gauges *gauges, const struct drive_device_config *device,
                       struct drive_report *signs)
{
    signs->faults |= gauges->faults | present_faults(gauges, device);
    signs->power_cycled |= gauges->power_cycled;
    gauges->faults = 0;
    gauges->power_cycled = false;
}

double gauges_quantity(const struct gauges *gauges, const struct drive_device_config *device,
                       enum drive_gauge gauge)
{
    return (gauges->values[gauge] - device->gauges[gauge].offset) / device->gauges[gauge].scale;
}

bool gauges_watchdog_unsafe(const struct gauges *gauges, const struct drive_device_config *device)
{
    return gauges->values[DRIVE_WATCHDOG] == 0 ||
           gauges_quantity(gauges, device, DRIVE_WATCHDOG) > GAUGES_LONGEST_WATCHDOG_S;
}
