/* The readers behind scenario_read. Each starts from a blank scenario, and may leave arrays in it
 * when it fails. */
#pragma once

#include "evaluator/scenario/scenario.h"

bool scenario_read_yaml(struct scenario *scenario, const char *path, struct error *error);
bool scenario_read_dnv(struct scenario *scenario, const char *path, struct error *error);

/* Reads the file that `recording` names, once the passage and the other traffic are there. */
bool scenario_add_recorded(struct scenario *scenario, struct error *error);
