/* The protocols that an outboard can speak. They share no code with the drivers that speak to it.
 */
#pragma once

#include "evaluator/emulator/outboard.h"

#define CONTROLLER_BAUD 115200
#define CONTROLLER_FULL_SCALE 1000
#define CONTROLLER_METER_SCALE 10 /* tenths of a volt, and of an amp */
#define CONTROLLER_WATCHDOG_MS ((int)(1000 * OUTBOARD_WATCHDOG_S))

struct controller {
    void *(*open)(const struct terminal *terminal);
    void (*close)(void *port);
    /* Reads the terminal, changes the outboard's command, and answers from its report. True if the
     * watchdog has been fed. */
    bool (*serve)(struct outboard *outboard);
    /* Writes the protocol's own keys of a device in the vessel file. */
    void (*describe)(FILE *stream);
};

extern const struct controller controller_modbus;
extern const struct controller controller_roboteq;
