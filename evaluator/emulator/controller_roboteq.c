/* As much of a Roboteq's ASCII protocol as a boat needs: it echoes each line, and then answers it.
 */
#include "evaluator/emulator/controller.h"

#include <string.h>
#include <unistd.h>

#include "common/memory.h"
#include "common/text.h"

#define LINE_SIZE 64
#define GO_THROTTLE "!G 1 "
#define GO_STEERING "!G 2 "
#define SET_VARIABLE "!VAR 8 "

struct command_line {
    char text[LINE_SIZE];
    size_t length;
};

static void *open_line(const struct terminal *terminal)
{
    (void)terminal;
    return memory_new(1, sizeof(struct command_line));
}

static bool take_go(const char *request, const char *start, double *axis)
{
    double value = 0;
    if (strncmp(request, start, strlen(start)) != 0 ||
        !text_to_number(request + strlen(start), &value) || fabs(value) > CONTROLLER_FULL_SCALE) {
        return false;
    }
    *axis = value / CONTROLLER_FULL_SCALE;
    return true;
}

static bool take_variable(const char *request, double *variable)
{
    return strncmp(request, SET_VARIABLE, strlen(SET_VARIABLE)) == 0 &&
           text_to_number(request + strlen(SET_VARIABLE), variable);
}

/* It has no switch, so it counts as enabled while either channel is off zero. */
static bool obey(struct drive_command *command, const char *request)
{
    const bool taken = take_go(request, GO_THROTTLE, &command->throttle) ||
                       take_go(request, GO_STEERING, &command->steering);
    command->enabled = command->throttle != 0 || command->steering != 0;
    return taken;
}

static void answer(const struct outboard *outboard, const char *request, bool obeyed)
{
    const struct drive_report *report = &outboard->report;
    const struct {
        const char *request;
        const char *name;
        double value;
    } queries[] = {
        {"?FF", "FF", report->faults},
        {"?FM 1", "FM", 0},
        {"?FM 2", "FM", 0},
        {"?VAR 8", "VAR", outboard->variable},
        {"?V 2", "V", CONTROLLER_METER_SCALE * report->voltage_v},
        {"?A 1", "A", CONTROLLER_METER_SCALE * report->current_a},
        {"~RWD", "RWD", CONTROLLER_WATCHDOG_MS},
    };
    char reply[LINE_SIZE];
    text_format(reply, sizeof reply, "%s", obeyed ? "+" : "-");
    for (size_t index = 0; index < COUNT_OF(queries); index++) {
        if (strcmp(request, queries[index].request) == 0) {
            text_format(reply, sizeof reply, "%s=%.0f", queries[index].name, queries[index].value);
        }
    }
    dprintf(outboard->terminal.ours, "%s\r%s\r", request, reply);
}

static bool serve(struct outboard *outboard)
{
    struct command_line *line = outboard->port;
    char bytes[LINE_SIZE];
    const ssize_t count = read(outboard->terminal.ours, bytes, sizeof bytes);
    bool fed = false;
    for (ssize_t index = 0; index < count; index++) {
        if (bytes[index] == '\r') {
            const bool obeyed = obey(&outboard->command, line->text) ||
                                take_variable(line->text, &outboard->variable);
            if (!outboard->silent) {
                answer(outboard, line->text, obeyed);
            }
            fed |= obeyed;
            *line = (struct command_line){0};
        } else if (line->length + 1 < LINE_SIZE) {
            line->text[line->length++] = bytes[index];
        }
    }
    return fed;
}

static void describe(FILE *stream)
{
    fputs("  throttle: {channel: 1}\n  steering: {channel: 2}\n", stream);
}

const struct controller controller_roboteq = {open_line, free, serve, describe};
