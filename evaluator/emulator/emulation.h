/* Plays the boat for a real coxd, and judges the voyage on its own truth. */
#pragma once

#include "evaluator/emulator/outboard.h"
#include "evaluator/world/fleet.h"
#include "evaluator/world/world.h"

/* The options of `cox boat`. */
struct emulation_options {
    const char *scenario_path;
    struct unfitted unfitted;
    const char *policy_path;
    uint64_t seed;
    bool json;
    char folder[PATH_MAX];
    char svg[PATH_MAX];
    enum outboard_protocol drive;
    struct fleet_options fleet;
    bool real_time;
    bool stay;
    double speed; /* times real time; 0 if not given */
};

bool emulation_run(const struct emulation_options *options, const struct params *params,
                   struct error *error);
