/* A parameter set as a JSON file, which carries it between a boat and the shore. */
#pragma once

#include <stdint.h>

#include "common/params.h"

/* For the caller to release. */
json_t *params_file_to_json(const struct params *params, uint32_t version);

/* The file's values go over those in `params`. */
bool params_file_read(const char *path, struct params *params, struct error *error);
