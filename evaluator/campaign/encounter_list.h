/* A voyage's encounters and their scores, as results show them. */
#pragma once

#include "common/json.h"
#include "evaluator/sim/judge.h"

/* A new array, in the order in which the encounters ended. */
json_t *encounter_list_make(const struct judge *judge, const struct scenario *scenario);

/* A line for each, for people. NULL prints nothing. */
void encounter_list_print(const json_t *list);

/* A new object with the scores of the rules that apply, by their numbers. */
json_t *encounter_list_rules(const double scores[RULE_COUNT]);
