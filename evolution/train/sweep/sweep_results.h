/* Prints the results of a sweep, alike whether they come from the trainer or from shards. */
#pragma once

#include "evaluator/campaign/gather.h"

/* `results` is an array of what sweep_run_train returned, in the sweep's order. */
void sweep_results_print(const json_t *results, bool json);

void sweep_results_merge(const struct gathering *gathering, bool json);
