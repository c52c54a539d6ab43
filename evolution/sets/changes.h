/* The differences between two parameter sets. */
#pragma once

#include "common/params.h"

/* A line for each, on standard output. */
void changes_print(const struct params *from, const struct params *to);

/* {"NAME": {"from": A, "to": B}, ...} */
json_t *changes_to_json(const struct params *from, const struct params *to);
