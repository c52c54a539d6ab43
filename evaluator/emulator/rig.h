/* The emulated boat's equipment, wired into one folder: what coxd finds in place of hardware. */
#pragma once

#include "evaluator/emulator/outboard.h"
#include "evaluator/emulator/receiver.h"
#include "evaluator/emulator/sentences.h"
#include "evaluator/world/world.h"

/* The names of the terminals in the folder. */
extern const char *const rig_talker_names[TALKER_COUNT];

/* It starts zeroed, and may be closed whether or not it opened. */
struct rig {
    struct receiver receiver;
    struct terminal terminals[TALKER_COUNT]; /* the receiver's is unused */
    struct outboard outboard;
    double start_utc_s;
};

bool rig_open(struct rig *rig, enum outboard_protocol protocol, const char *folder,
              struct error *error);
void rig_close(struct rig *rig);

/* Sends a step's reports as their instruments would, `time_s` after the rig was opened. Returns the
 * UTC of the fix among them, or NaN. */
double rig_send(struct rig *rig, struct sensed sensed, double time_s);
