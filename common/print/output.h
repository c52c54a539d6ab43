/* Results on standard output. */
#pragma once

#include "common/json.h"

/* Prints the object on one line, and releases it. */
void output_json(json_t *object);
