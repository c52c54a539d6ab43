/* Roboteq controllers, in their ASCII protocol.
 *
 * It never sends !MG: that would release an emergency stop that somebody else had set. */
#include "drivers/drive/protocol.h"

#include <string.h>

#include "common/text.h"
#include "drivers/drive/roboteq_codec.h"

#define REQUEST_SIZE 32

static bool take_byte(void *reply, uint8_t byte)
{
    return roboteq_reply_take(reply, byte);
}

static enum drive_exchange ask(struct link *link, const struct drive_device_config *device,
                               const char *request, struct roboteq_reply *reply,
                               struct error *error)
{
    const size_t length = strlen(request);
    const enum drive_exchange result =
        link_ask(link, device, request, length, take_byte, reply, error);
    if (result == EXCHANGE_ANSWERED && reply->refused) {
        error_set(error, ERROR_FAILED, "it refuses '%.*s'; check the channel", (int)length - 1,
                  request);
        return EXCHANGE_REFUSED;
    }
    return result;
}

static enum drive_exchange write_axis(struct link *link, const struct drive_device_config *device,
                                      const struct drive_register *target, double value,
                                      struct error *error)
{
    char request[REQUEST_SIZE];
    text_format(request, sizeof request, "!G %d %d\r", target->channel, (int)value);
    return ask(link, device, request, &(struct roboteq_reply){0}, error);
}

static enum drive_exchange command(struct link *link, const struct drive_device_config *device,
                                   const double values[DRIVE_AXIS_COUNT], struct error *error)
{
    return link_write_axes(link, device, values, write_axis, error);
}

/* A `channel` of 0 is left out. */
static enum drive_exchange query(struct link *link, const struct drive_device_config *device,
                                 const char *name, int channel, double *value, struct error *error)
{
    char request[REQUEST_SIZE];
    text_format(request, sizeof request, "%s", name);
    if (channel) {
        text_append(request, sizeof request, " %d", channel);
    }
    text_append(request, sizeof request, "\r");
    struct roboteq_reply reply = {.name = name + 1};
    const enum drive_exchange result = ask(link, device, request, &reply, error);
    *value = reply.value;
    return result;
}

static enum drive_exchange read_gauge(struct link *link, const struct drive_device_config *device,
                                      enum drive_gauge gauge, double *value, struct error *error)
{
    static const char *const names[DRIVE_GAUGE_COUNT] = {
        [DRIVE_FAULTS] = "?FF",         [DRIVE_THROTTLE_FLAGS] = "?FM",
        [DRIVE_STEERING_FLAGS] = "?FM", [DRIVE_WATCHDOG] = "~RWD",
        [DRIVE_VOLTAGE] = "?V",         [DRIVE_CURRENT] = "?A",
        [DRIVE_SECOND_CURRENT] = "?A",
    };
    return query(link, device, names[gauge], device->gauges[gauge].channel, value, error);
}

static enum drive_exchange write_variable(struct link *link,
                                          const struct drive_device_config *device,
                                          const struct drive_register *target, double value,
                                          struct error *error)
{
    char request[REQUEST_SIZE];
    text_format(request, sizeof request, "!VAR %d %d\r", target->channel, (int)value);
    return ask(link, device, request, &(struct roboteq_reply){0}, error);
}

static enum drive_exchange read_variable(struct link *link,
                                         const struct drive_device_config *device,
                                         const struct drive_register *target, double *value,
                                         struct error *error)
{
    return query(link, device, "?VAR", target->channel, value, error);
}

const struct drive_protocol drive_roboteq = {
    .open = link_open,
    .close = link_close,
    .command = command,
    .read = read_gauge,
    .write = write_variable,
    .read_back = read_variable,
};
