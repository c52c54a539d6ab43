/* Works out what a planner may count on, from the model and the safety limits on the drive. */
#pragma once

#include "planner/vessel/vessel.h"

/* Reads every member of the vessel but its limits. */
struct vessel_limits limits_find(const struct vessel *vessel, const struct params *params);
