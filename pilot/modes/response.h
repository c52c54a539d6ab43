/* Does what the failsafes call for: halts, keeps station or returns, and ends a halt. */
#pragma once

#include "pilot/state.h"

void response_step(struct pilot *pilot, double step_s, struct pilot_output *output);
