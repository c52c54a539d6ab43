/* Prints how voyages went, as a table for people or as JSON. */
#pragma once

#include <stddef.h>

#include "common/json.h"
#include "evaluator/sim/outcome.h"

void results_print_heading(void);

/* `encounters` is from encounter_list_make, or NULL. */
void results_print(const char *name, const struct outcome *outcome, json_t *encounters, bool json);

/* Only what can be known without looking inside the pilot. */
void results_print_truth(const char *name, const struct outcome *outcome, bool json);

void results_print_summary(const struct outcome *outcomes, size_t count, bool json);
