#include "evaluator/emulator/outboard.h"

#include "evaluator/emulator/controller.h"

#define PORT_NAME "drive"

const char *const outboard_protocol_names[] = {
    [OUTBOARD_MODBUS] = "modbus", [OUTBOARD_ROBOTEQ_ASCII] = "roboteq-ascii", NULL};

static const struct controller *const controllers[] = {
    [OUTBOARD_MODBUS] = &controller_modbus,
    [OUTBOARD_ROBOTEQ_ASCII] = &controller_roboteq,
};

bool outboard_open(struct outboard *outboard, enum outboard_protocol protocol, const char *folder,
                   struct error *error)
{
    if (!terminal_open(&outboard->terminal, folder, PORT_NAME, error)) {
        return false;
    }
    outboard->protocol = protocol;
    outboard->port = controllers[protocol]->open(&outboard->terminal);
    return true;
}

void outboard_close(struct outboard *outboard)
{
    if (outboard->port) {
        controllers[outboard->protocol]->close(outboard->port);
        terminal_close(&outboard->terminal);
        outboard->port = NULL;
    }
}

void outboard_serve(struct outboard *outboard, double time_s)
{
    if (controllers[outboard->protocol]->serve(outboard)) {
        outboard->commanded_s = time_s;
    }
}

struct drive_command outboard_command(struct outboard *outboard, double time_s)
{
    if (time_s - outboard->commanded_s > OUTBOARD_WATCHDOG_S) {
        outboard->command.throttle = 0;
    }
    struct drive_command command = outboard->command;
    command.throttle = command.enabled ? command.throttle : 0;
    return command;
}

void outboard_show(struct outboard *outboard, const struct drive_report *report)
{
    outboard->silent = !report;
    if (report) {
        outboard->report = *report;
    }
    if (report && report->power_cycled) {
        outboard->command = (struct drive_command){0};
        outboard->variable = 0;
    }
}

void outboard_describe(const struct outboard *outboard, FILE *stream)
{
    fprintf(stream,
            "drive:\n"
            "- name: outboard\n"
            "  protocol: %s\n"
            "  serial: " PORT_NAME "\n"
            "  baud: %d\n"
            "  timeout_s: 1\n",
            outboard_protocol_names[outboard->protocol], CONTROLLER_BAUD);
    controllers[outboard->protocol]->describe(stream);
}
