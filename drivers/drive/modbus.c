/* Modbus RTU and TCP by register map, through libmodbus. */
#include "drivers/drive/protocol.h"

#include <errno.h>
#include <math.h>
#include <string.h>

#include "common/memory.h"
#include "drivers/drive/presets.h"

#define DATA_BITS 8
#define WORD_BITS 16
#define MAX_WORDS 4

/* Ends a reply that is still arriving: more than a frame's gap at any baud rate, and than the
 * latency of a USB adapter. */
#define SILENCE_S 0.03

/* No drive keeps more requests than this in hand. */
#define LONGEST_BACKLOG 16

static bool open_rtu(struct link *link, const struct endpoint *endpoint, struct error *error)
{
    char path[PATH_MAX];
    if (!port_find_serial(endpoint, path, error)) {
        return false;
    }
    link->modbus = memory_require(modbus_new_rtu(path, endpoint->baud, "NEO"[endpoint->parity],
                                                 DATA_BITS, endpoint -> stop_bits));
    if (modbus_connect(link->modbus) != 0) {
        error_set(error, ERROR_FAILED, "cannot open the port: %s", modbus_strerror(errno));
    } else if (port_claim_serial(modbus_get_socket(link->modbus), error)) {
        link->port = (struct port){ENDPOINT_SERIAL, modbus_get_socket(link->modbus), NULL};
        return true;
    }
    modbus_close(link->modbus);
    modbus_free(link->modbus);
    return false;
}

static bool open_modbus(struct link *link, const struct drive_device_config *device,
                        struct error *error)
{
    if (device->endpoint.kind == ENDPOINT_SERIAL) {
        return open_rtu(link, &device->endpoint, error);
    }
    /* Our own socket, for its bounded connection and its probes of a dead peer. */
    if (!link_open(link, device, error)) {
        return false;
    }
    link->modbus = memory_require(modbus_new_tcp(NULL, 0));
    modbus_set_socket(link->modbus, link->port.descriptor);
    return true;
}

static void close_modbus(struct link *link)
{
    modbus_close(link->modbus);
    modbus_free(link->modbus);
}

/* libmodbus takes whatever comes next as the answer, so anything that is waiting has to go. It
 * leaves the silence between frames to us. */
static bool begin(struct link *link, const struct drive_device_config *device, struct error *error)
{
    const uint32_t timeout_us = (uint32_t)(device->timeout_s * 1e6);
    modbus_set_slave(link->modbus, device->unit);
    modbus_set_response_timeout(link->modbus, timeout_us / 1000000, timeout_us % 1000000);
    modbus_set_byte_timeout(link->modbus, 0, 0); /* or each byte would get its own time */
    return port_drain(&link->port, device->gap_s, error) >= 0;
}

/* A reply names no register, so a late one passes for the answer to the next request, and all that
 * follow are one behind. After a failure, an answer counts only once no other has followed it. */
static enum drive_exchange confirm(struct link *link, const struct drive_device_config *device,
                                   struct error *error)
{
    const ssize_t surplus = link->in_doubt ? port_drain(&link->port, device->timeout_s, error) : 0;
    if (surplus > 0) {
        error_set(error, ERROR_FAILED, "it answers late; raise its timeout_s");
        return EXCHANGE_FAILED;
    }
    link->in_doubt = false;
    return surplus < 0 ? EXCHANGE_GONE : EXCHANGE_ANSWERED;
}

/* Judges the result of a libmodbus call, with its errno. */
static enum drive_exchange finish(struct link *link, const struct drive_device_config *device,
                                  const struct drive_register *target, int result,
                                  struct error *error)
{
    if (result >= 0) {
        return confirm(link, device, error);
    }
    const int cause = errno;
    const bool refused = cause == EMBXILFUN || cause == EMBXILADD || cause == EMBXILVAL;
    const bool damaged = cause == EMBBADCRC || cause == EMBBADDATA;
    error_set(error, ERROR_FAILED, "function %d at address %d: %s; check %s", target->function,
              target->address, modbus_strerror(cause),
              damaged ? "baud and parity, and that the adapter does not echo" : "the register map");
    if (refused) {
        const enum drive_exchange confirmed = confirm(link, device, error);
        return confirmed == EXCHANGE_ANSWERED ? EXCHANGE_REFUSED : confirmed;
    }
    link->in_doubt = true;
    if (port_drain(&link->port, SILENCE_S, error) < 0) {
        return EXCHANGE_GONE;
    }
    if (cause == ETIMEDOUT) {
        return link_unanswered(device, error);
    }
    return cause < MODBUS_ENOBASE ? EXCHANGE_GONE : EXCHANGE_FAILED;
}

/* The reply to a failed read may come however late, and would give another gauge its value. But
 * replies keep their order. So it is out of the way once more requests of other kinds have been
 * answered than could have been waiting before it. */
static enum drive_exchange count_other(struct link *link, enum drive_exchange result)
{
    if (result == EXCHANGE_FAILED) {
        link->unanswered += link->unanswered < LONGEST_BACKLOG;
    } else {
        link->answers_owed -= link->answers_owed > 0;
    }
    return result;
}

static enum drive_exchange count_read(struct link *link, enum drive_exchange result)
{
    if (result != EXCHANGE_FAILED) {
        link->unanswered = 0;
    } else if (link->port.kind == ENDPOINT_SERIAL) { /* over TCP, replies are numbered */
        link->answers_owed = link->unanswered + 1;
    }
    return result;
}

/* Asks for a discrete input, which nothing else here does. An exception is as good as an answer. */
static enum drive_exchange
outlast_old_reads(struct link *link, const struct drive_device_config *device, struct error *error)
{
    static const struct drive_register input = {.function = MODBUS_FC_READ_DISCRETE_INPUTS};
    enum drive_exchange result = EXCHANGE_ANSWERED;
    while (link->answers_owed > 0 && result == EXCHANGE_ANSWERED) {
        if (!begin(link, device, error)) {
            return EXCHANGE_GONE;
        }
        const int count = modbus_read_input_bits(link->modbus, input.address, 1, &(uint8_t){0});
        const bool excepted = count < 0 && errno >= EMBXILFUN && errno <= EMBXGTAR;
        result = count_other(link, finish(link, device, &input, excepted ? 0 : count, error));
    }
    return result;
}

static int word_count(const struct drive_register *target)
{
    return target->bits / WORD_BITS;
}

static void encode(const struct drive_register *target, double value, uint16_t *words)
{
    const uint32_t bits = (uint32_t)(int64_t)value;
    const int low = word_count(target) == 2 && !target->low_word_first;
    words[low] = (uint16_t)bits;
    if (word_count(target) == 2) {
        words[!low] = (uint16_t)(bits >> WORD_BITS);
    }
}

static double decode(const struct drive_register *target, const uint16_t *words)
{
    const int low = word_count(target) == 2 && !target->low_word_first;
    const double value = words[low] + (word_count(target) == 2 ? ldexp(words[!low], WORD_BITS) : 0);
    const double span = ldexp(1, target->bits);
    return target->is_signed && value >= span / 2 ? value - span : value;
}

static enum drive_exchange write_words(struct link *link, const struct drive_device_config *device,
                                       const struct drive_register *first, const uint16_t *words,
                                       int count, struct error *error)
{
    if (!begin(link, device, error)) {
        return EXCHANGE_GONE;
    }
    int result = 0;
    if (first->function == MODBUS_FC_WRITE_SINGLE_COIL) {
        result = modbus_write_bit(link->modbus, first->address, words[0] != 0);
    } else if (first->function == MODBUS_FC_WRITE_SINGLE_REGISTER) {
        result = modbus_write_register(link->modbus, first->address, words[0]);
    } else {
        result = modbus_write_registers(link->modbus, first->address, count, words);
    }
    return count_other(link, finish(link, device, first, result, error));
}

static enum drive_exchange write_register(struct link *link,
                                          const struct drive_device_config *device,
                                          const struct drive_register *target, double value,
                                          struct error *error)
{
    uint16_t words[MAX_WORDS] = {0};
    encode(target, value, words);
    return write_words(link, device, target, words, word_count(target), error);
}

static bool follows(const struct drive_register *first, const struct drive_register *second)
{
    return first->used && second->used && first->function == MODBUS_FC_WRITE_MULTIPLE_REGISTERS &&
           second->function == first->function &&
           second->address == first->address + word_count(first);
}

static enum drive_exchange command(struct link *link, const struct drive_device_config *device,
                                   const double values[DRIVE_AXIS_COUNT], struct error *error)
{
    const enum drive_axis axis = device->axes[DRIVE_PORT].used ? DRIVE_PORT : DRIVE_THROTTLE;
    const struct drive_register *first = &device->axes[axis];
    const struct drive_register *second = &device->axes[axis + 1];
    /* One request is quicker than two. A Roboteq's addresses count quantities, not words. */
    if (device->protocol != DRIVE_MODBUS || !follows(first, second) || isnan(values[axis])) {
        return link_write_axes(link, device, values, write_register, error);
    }
    uint16_t words[MAX_WORDS] = {0};
    encode(first, values[axis], words);
    encode(second, values[axis + 1], &words[word_count(first)]);
    const enum drive_exchange result =
        write_words(link, device, first, words, word_count(first) + word_count(second), error);
    double rest[DRIVE_AXIS_COUNT];
    memcpy(rest, values, sizeof rest);
    rest[axis] = rest[axis + 1] = NAN;
    const enum drive_exchange later =
        result == EXCHANGE_GONE ? result
                                : link_write_axes(link, device, rest, write_register, error);
    return later == EXCHANGE_ANSWERED ? result : later;
}

static enum drive_exchange read_register(struct link *link,
                                         const struct drive_device_config *device,
                                         const struct drive_register *source, double *value,
                                         struct error *error)
{
    const enum drive_exchange cleared = outlast_old_reads(link, device, error);
    if (cleared != EXCHANGE_ANSWERED) {
        return cleared;
    }
    if (!begin(link, device, error)) {
        return EXCHANGE_GONE;
    }
    uint16_t words[MAX_WORDS] = {0};
    int result = 0;
    if (source->function == MODBUS_FC_READ_COILS) {
        uint8_t coil = 0;
        result = modbus_read_bits(link->modbus, source->address, 1, &coil);
        words[0] = coil;
    } else if (source->function == MODBUS_FC_READ_INPUT_REGISTERS) {
        result =
            modbus_read_input_registers(link->modbus, source->address, word_count(source), words);
    } else {
        result = modbus_read_registers(link->modbus, source->address, word_count(source), words);
    }
    const enum drive_exchange exchange =
        count_read(link, finish(link, device, source, result, error));
    *value = decode(source, words);
    return exchange;
}

static enum drive_exchange read_gauge(struct link *link, const struct drive_device_config *device,
                                      enum drive_gauge gauge, double *value, struct error *error)
{
    return read_register(link, device, &device->gauges[gauge], value, error);
}

static enum drive_exchange read_back(struct link *link, const struct drive_device_config *device,
                                     const struct drive_register *target, double *value,
                                     struct error *error)
{
    struct drive_register source = *target;
    const bool is_coil = target->function == MODBUS_FC_WRITE_SINGLE_COIL;
    source.function = is_coil ? MODBUS_FC_READ_COILS : MODBUS_FC_READ_HOLDING_REGISTERS;
    if (target == &device->marker) {
        source.function = MODBUS_FC_READ_INPUT_REGISTERS;
        source.address = ROBOTEQ_READ_VARIABLE + target->channel;
    }
    const enum drive_exchange result = read_register(link, device, &source, value, error);
    *value = is_coil && *value != 0 && target->value != 0 ? target->value : *value;
    return result;
}

/* The answer to a write of one register is a copy of the request, which is also what some RS-485
 * adapters give back with nothing on the bus. The answer to a read is never a copy. */
static enum drive_exchange
rule_out_echo(struct link *link, const struct drive_device_config *device, struct error *error)
{
    if (device->endpoint.kind != ENDPOINT_SERIAL) {
        return EXCHANGE_ANSWERED;
    }
    const uint8_t request[] = {(uint8_t)device->unit, MODBUS_FC_READ_HOLDING_REGISTERS, 0, 0, 0, 1};
    if (!begin(link, device, error) ||
        modbus_send_raw_request(link->modbus, request, sizeof request) < 0) {
        error_set(error, ERROR_FAILED, "the port was lost");
        return EXCHANGE_GONE;
    }
    uint8_t heard[sizeof request];
    size_t size = 0;
    ssize_t count = 0;
    do {
        count = port_read(&link->port, &heard[size], sizeof heard - size, device->timeout_s, error);
        size += count > 0 ? (size_t)count : 0;
    } while (count > 0 && size < sizeof heard && memcmp(heard, request, size) == 0);
    link->in_doubt |= size == 0;
    if (count < 0 || port_drain(&link->port, SILENCE_S, error) < 0) {
        return EXCHANGE_GONE;
    }
    if (size == sizeof heard && memcmp(heard, request, size) == 0) {
        error_set(error, ERROR_FAILED,
                  "the adapter echoes what is sent; turn its echo off, or use another adapter");
        return EXCHANGE_FAILED;
    }
    return EXCHANGE_ANSWERED;
}

const struct drive_protocol drive_modbus = {
    .open = open_modbus,
    .close = close_modbus,
    .command = command,
    .read = read_gauge,
    .write = write_register,
    .read_back = read_back,
    .rule_out_echo = rule_out_echo,
};
