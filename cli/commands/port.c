/* cox port: whether the vessel file names a serial port. */
#include "cli/commands/commands.h"

#include "common/text.h"

static const char *find_user(const struct config *config, const struct endpoint *port)
{
    for (size_t index = 0; index < config->drive.count; index++) {
        if (endpoint_same(port, &config->drive.devices[index].endpoint)) {
            return config->drive.devices[index].name;
        }
    }
    for (size_t index = 0; index < config->instruments.count; index++) {
        if (endpoint_same(port, &config->instruments.items[index].endpoint)) {
            return config->instruments.items[index].name;
        }
    }
    return NULL;
}

static bool run(const struct invocation *call, struct error *error)
{
    const char *path = call->operands[0];
    struct endpoint port = {.kind = ENDPOINT_SERIAL};
    text_format(port.address, sizeof port.address, "%s", path);
    const char *user = find_user(&call->config, &port);
    if (user) {
        return error_failed(error, "%s is the port of '%s' in %s", path, user, call->config.path);
    }
    printf("%s is free\n", path);
    return true;
}

const struct command command_port = {
    .name = "port",
    .operands = "PATH",
    .summary = "Succeed if the vessel file leaves a serial port free",
    .details = "It follows links, such as those in /dev/serial/by-id. systemd runs it before it\n"
               "offers a new USB adapter to gpsd, which would write probes to a drive.",
    .example = "cox port /dev/ttyUSB0",
    .min_operands = 1,
    .max_operands = 1,
    .shared = CLI_CONFIG,
    .run = run,
};
