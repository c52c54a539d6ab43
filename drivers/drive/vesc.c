/* VESC motor controllers: duty cycle for a motor, and the servo output for steering. */
#include "drivers/drive/protocol.h"

#include <math.h>

#include "drivers/drive/presets.h"
#include "drivers/drive/vesc_codec.h"

static bool take_byte(void *reply, uint8_t byte)
{
    return vesc_reply_take(reply, byte);
}

/* Sends the `size` bytes in `request`, followed by a request for the values. */
static enum drive_exchange ask_values(struct link *link, const struct drive_device_config *device,
                                      uint8_t *request, size_t size, struct error *error)
{
    struct vesc_reply reply = {.command = VESC_GET_VALUES};
    size += vesc_encode(&request[size], device->can_id, reply.command, 0);
    const enum drive_exchange result =
        link_ask(link, device, request, size, take_byte, &reply, error);
    link->gauges_of = result == EXCHANGE_ANSWERED ? device : NULL;
    link->gauges[DRIVE_FAULTS] = reply.fault + (reply.kill_switch ? VESC_KILL_SWITCH : 0);
    link->gauges[DRIVE_UPTIME] = reply.usage;
    link->gauges[DRIVE_VOLTAGE] = reply.voltage_decivolts;
    link->gauges[DRIVE_CURRENT] = reply.current_centiamps;
    return result;
}

/* A VESC does not acknowledge commands, so each goes with a request for its values. */
static enum drive_exchange command(struct link *link, const struct drive_device_config *device,
                                   const double values[DRIVE_AXIS_COUNT], struct error *error)
{
    uint8_t request[(DRIVE_AXIS_COUNT + 1) * VESC_MAX_REQUEST];
    size_t size = 0;
    for (enum drive_axis axis = 0; axis < DRIVE_AXIS_COUNT; axis++) {
        if (!isnan(values[axis])) {
            size += vesc_encode(&request[size], device->can_id,
                                axis == DRIVE_STEERING ? VESC_SET_SERVO : VESC_SET_DUTY,
                                (int32_t)values[axis]);
        }
    }
    return ask_values(link, device, request, size, error);
}

static enum drive_exchange read_gauge(struct link *link, const struct drive_device_config *device,
                                      enum drive_gauge gauge, double *value, struct error *error)
{
    uint8_t request[VESC_MAX_REQUEST];
    if (gauge != DRIVE_WATCHDOG) {
        const enum drive_exchange result = link->gauges_of == device
                                               ? EXCHANGE_ANSWERED
                                               : ask_values(link, device, request, 0, error);
        *value = link->gauges[gauge];
        return result;
    }
    struct vesc_reply reply = {.command = VESC_GET_APPLICATION};
    const size_t size = vesc_encode(request, device->can_id, reply.command, 0);
    const enum drive_exchange result =
        link_ask(link, device, request, size, take_byte, &reply, error);
    link->gauges_of = result == EXCHANGE_ANSWERED ? link->gauges_of : NULL;
    *value = reply.timeout_ms;
    return result;
}

const struct drive_protocol drive_vesc = {
    .open = link_open,
    .close = link_close,
    .command = command,
    .read = read_gauge,
    .signs_come_with_commands = true,
};
