/* Plays the boat for a real coxd, and judges the voyage on its own truth. */
#pragma once

#include "cli/parser/cli.h"
#include "evaluator/emulator/outboard.h"

/* The options of `cox boat`. */
struct emulation_options {
    char folder[PATH_MAX];
    char svg[PATH_MAX];
    enum outboard_protocol drive;
    bool real_time;
    bool stay;
    double speed; /* times real time; 0 if not given */
};

bool emulation_run(const struct invocation *call, struct error *error);
