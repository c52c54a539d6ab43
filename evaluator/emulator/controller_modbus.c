/* A Modbus RTU slave, with the register map of the example vessel file. */
#include "evaluator/emulator/controller.h"

#include <fcntl.h>
#include <modbus.h>
#include <unistd.h>

#include "common/memory.h"

#define UNIT 1
#define BYTE_TIMEOUT_US 100000

enum {
    REGISTER_THROTTLE,
    REGISTER_STEERING,
    REGISTER_ENABLE,
    REGISTER_FAULTS = 10,
    REGISTER_VOLTAGE,
    REGISTER_CURRENT,
    REGISTER_WATCHDOG_MS,
    REGISTER_COUNT,
};

struct slave {
    modbus_t *bus;
    int nowhere;
};

static void *open_slave(const struct terminal *terminal)
{
    struct slave *slave = memory_new(1, sizeof *slave);
    slave->bus = memory_require(modbus_new_rtu(terminal->link, CONTROLLER_BAUD, 'N', 8, 1));
    slave->nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);
    modbus_set_slave(slave->bus, UNIT);
    modbus_set_indication_timeout(slave->bus, 0, BYTE_TIMEOUT_US);
    modbus_set_byte_timeout(slave->bus, 0, BYTE_TIMEOUT_US);
    return slave;
}

static void close_slave(void *port)
{
    struct slave *slave = port;
    close(slave->nowhere);
    modbus_free(slave->bus);
    free(slave);
}

static void carry_out(struct outboard *outboard, const uint8_t *request, int length)
{
    const struct slave *slave = outboard->port;
    struct drive_command *command = &outboard->command;
    uint16_t registers[REGISTER_COUNT] = {
        [REGISTER_THROTTLE] = (uint16_t)lround(CONTROLLER_FULL_SCALE * command->throttle),
        [REGISTER_STEERING] = (uint16_t)lround(CONTROLLER_FULL_SCALE * command->steering),
        [REGISTER_ENABLE] = command->enabled,
        [REGISTER_FAULTS] = (uint16_t)outboard->report.faults,
        [REGISTER_VOLTAGE] = (uint16_t)lround(CONTROLLER_METER_SCALE * outboard->report.voltage_v),
        [REGISTER_CURRENT] = (uint16_t)lround(CONTROLLER_METER_SCALE * outboard->report.current_a),
        [REGISTER_WATCHDOG_MS] = CONTROLLER_WATCHDOG_MS,
    };
    /* libmodbus carries a request out only in answering it. */
    if (outboard->silent) {
        modbus_set_socket(slave->bus, slave->nowhere);
    }
    modbus_reply(slave->bus, request, length,
                 &(modbus_mapping_t){.nb_registers = REGISTER_COUNT, .tab_registers = registers});
    *command = (struct drive_command){
        .enabled = registers[REGISTER_ENABLE] != 0,
        .throttle = (double)(int16_t)registers[REGISTER_THROTTLE] / CONTROLLER_FULL_SCALE,
        .steering = (double)(int16_t)registers[REGISTER_STEERING] / CONTROLLER_FULL_SCALE,
    };
}

static bool serve(struct outboard *outboard)
{
    const struct slave *slave = outboard->port;
    uint8_t request[MODBUS_RTU_MAX_ADU_LENGTH];
    modbus_set_socket(slave->bus, outboard->terminal.ours);
    const int length = modbus_receive(slave->bus, request);
    if (length <= 0) {
        return false;
    }
    carry_out(outboard, request, length);
    const uint8_t function = request[modbus_get_header_length(slave->bus)];
    return function == MODBUS_FC_WRITE_SINGLE_REGISTER ||
           function == MODBUS_FC_WRITE_MULTIPLE_REGISTERS;
}

static void describe(FILE *stream)
{
    fprintf(stream,
            "  unit: %d\n"
            "  gap_s: 0  # a pseudo-terminal needs no silence between frames\n"
            "  throttle: {address: %d, scale: %d, function: 16}\n"
            "  steering: {address: %d, scale: %d, function: 16}\n"
            "  enable: [{address: %d, value: 1}]\n"
            "  disable: [{address: %d, value: 0}]\n"
            "  faults: {address: %d}\n"
            "  voltage: {address: %d, scale: %d}\n"
            "  current: {address: %d, scale: %d}\n"
            "  watchdog: {address: %d, scale: 1000}\n",
            UNIT, REGISTER_THROTTLE, CONTROLLER_FULL_SCALE, REGISTER_STEERING,
            CONTROLLER_FULL_SCALE, REGISTER_ENABLE, REGISTER_ENABLE, REGISTER_FAULTS,
            REGISTER_VOLTAGE, CONTROLLER_METER_SCALE, REGISTER_CURRENT, CONTROLLER_METER_SCALE,
            REGISTER_WATCHDOG_MS);
}

const struct controller controller_modbus = {open_slave, close_slave, serve, describe};
