/* What does not stop a boat from arming, and its operator should know first. */
#pragma once

#include <stdint.h>

#include "daemon/config/config.h"

struct circumstances {
    const struct config *config;
    const struct params *params; /* those in effect */
    const char *policy_problem;  /* why it cannot be used, or NULL */
    bool disk_low;
    bool files_changed; /* since they were read */
};

/* A list of {name, problem, remedy}, for the caller to release. */
json_t *cautions_to_json(const struct circumstances *circumstances);

/* A number that changes when the vessel file, the chart or the policy is written. */
uint64_t cautions_stamp_files(const struct config *config);
