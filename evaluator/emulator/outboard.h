/* An outboard's controller on a serial cable. It stops by itself when commands cease. */
#pragma once

#include <stdio.h>

#include "common/command.h"
#include "common/report.h"
#include "evaluator/emulator/terminal.h"

#define OUTBOARD_WATCHDOG_S 1.0

enum outboard_protocol {
    OUTBOARD_MODBUS,
    OUTBOARD_ROBOTEQ_ASCII,
};

/* As a vessel file names them, ending with NULL. */
extern const char *const outboard_protocol_names[];

/* A zeroed one is closed. */
struct outboard {
    struct terminal terminal; /* call outboard_serve when its end is readable */
    enum outboard_protocol protocol;
    void *port; /* the protocol's own state */
    struct drive_command command;
    double commanded_s;
    struct drive_report report;
    bool silent;
    double variable; /* a Roboteq's user variable, which needs power */
};

bool outboard_open(struct outboard *outboard, enum outboard_protocol protocol, const char *folder,
                   struct error *error);
void outboard_close(struct outboard *outboard);

/* Answers what has come. Times are the simulation's. */
void outboard_serve(struct outboard *outboard, double time_s);

/* What it now tells the motor to do. */
struct drive_command outboard_command(struct outboard *outboard, double time_s);

/* Sets what it will say of itself. With NULL it obeys requests, but answers none. A
 * report of a cut of power makes it forget what it was told. */
void outboard_show(struct outboard *outboard, const struct drive_report *report);

/* Writes the `drive` section of a vessel file in the same folder. */
void outboard_describe(const struct outboard *outboard, FILE *stream);
