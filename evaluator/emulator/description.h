/* The files in a rig's folder with which a user sails it. */
#pragma once

#include "evaluator/emulator/rig.h"

struct description {
    const char *folder;
    const struct scenario *scenario; /* its obstacles become the mission's fences */
    const struct params *params;
    const char *policy_path;
    bool real_time;
};

/* Writes mission.yaml; the script `coxd`, which starts the daemon on this rig; and last of all
 * vessel.yaml. */
bool description_write(const struct description *description, const struct rig *rig,
                       struct error *error);
