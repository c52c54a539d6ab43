/* The plans that a search begins from, and the small changes by which it improves one. */
#pragma once

#include "common/random.h"
#include "planner/avoid/scorer.h"

#define MENU_SIZE 113

/* False if the item makes no sense for this boat, or without a route. */
bool menu_item(const struct scorer *scorer, size_t index, struct plan *plan);

/* The plan must have a stage. */
void menu_vary(const struct scorer *scorer, struct random *random, struct plan *plan);
