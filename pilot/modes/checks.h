/* What must be in order before the boat takes on a task. */
#pragma once

#include "pilot/modes/failsafe.h"

enum check_purpose {
    CHECK_BY_HAND = 1,
    CHECK_TO_SET_OUT = 2,
    CHECK_TO_SHELTER = 4, /* a boat that is already out keeps station or goes home */
};

/* Lists every check that fails, and returns how many there are. */
size_t checks_run(const struct evidence *evidence, enum check_purpose purpose,
                  struct failed_check failed[PILOT_MAX_CHECKS]);
