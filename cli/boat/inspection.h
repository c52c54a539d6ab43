/* Checks a vessel file without a boat. It opens no device. */
#pragma once

#include "daemon/config/config.h"

/* Reads all that coxd and its services would. Returns what `cox check` prints as JSON, for the
 * caller to release; or NULL, for a file on which one of them would not start. */
json_t *inspection_run(const char *vessel_path, struct error *error);

void inspection_print(const json_t *findings);
