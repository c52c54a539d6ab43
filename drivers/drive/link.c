#include "drivers/drive/protocol.h"

#include <math.h>

#include "common/clock.h"

bool link_open(struct link *link, const struct drive_device_config *device, struct error *error)
{
    return port_open(&link->port, &device->endpoint, device->timeout_s, error);
}

void link_close(struct link *link)
{
    port_close(&link->port);
}

enum drive_exchange link_write_axes(struct link *link, const struct drive_device_config *device,
                                    const double values[DRIVE_AXIS_COUNT], link_writer *write,
                                    struct error *error)
{
    enum drive_exchange result = EXCHANGE_ANSWERED;
    for (enum drive_axis axis = 0; axis < DRIVE_AXIS_COUNT && result != EXCHANGE_GONE; axis++) {
        if (isnan(values[axis])) {
            continue;
        }
        struct error own_error;
        const enum drive_exchange own =
            write(link, device, &device->axes[axis], values[axis], &own_error);
        if (own == EXCHANGE_GONE || (own != EXCHANGE_ANSWERED && result == EXCHANGE_ANSWERED)) {
            result = own;
            *error = own_error;
        }
    }
    return result;
}

enum drive_exchange link_unanswered(const struct drive_device_config *device, struct error *error)
{
    error_set(error, ERROR_FAILED, "no answer within %.0f ms; check its power, wiring and settings",
              device->timeout_s * 1000);
    return EXCHANGE_FAILED;
}

enum drive_exchange link_ask(struct link *link, const struct drive_device_config *device,
                             const void *request, size_t size, link_reader *reader, void *context,
                             struct error *error)
{
    if (port_drain(&link->port, 0, error) < 0 || !port_write(&link->port, request, size, error)) {
        return EXCHANGE_GONE;
    }
    const double deadline_s = clock_monotonic_s() + device->timeout_s;
    double left_s = device->timeout_s;
    while (left_s > 0) {
        uint8_t bytes[1024];
        const ssize_t count = port_read(&link->port, bytes, sizeof bytes, left_s, error);
        if (count < 0) {
            return EXCHANGE_GONE;
        }
        for (ssize_t index = 0; index < count; index++) {
            if (reader(context, bytes[index])) {
                return EXCHANGE_ANSWERED;
            }
        }
        left_s = deadline_s - clock_monotonic_s();
    }
    return link_unanswered(device, error);
}
