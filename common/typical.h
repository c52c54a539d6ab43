/* Values that are typical of a boat, for an owner who knows only its length, its propulsion and its
 * cruising speed. They are a start from which the boat can sail, and then measure itself. */
#pragma once

#include "common/params.h"

/* Sets to NaN each parameter that has a typical value. Then assign those that are known. */
void typical_forget(struct params *params);

/* Gives each that is still NaN the value that suits the known ones. No safety limit is among them.
 * For a 7 m outboard boat at 4.1 m/s, they are params_default. */
void typical_fill(struct params *params);
