/* The families whose scenes have a chart. */
#pragma once

#include "common/random.h"
#include "evaluator/scenario/scenario.h"

struct harbour_family;

/* NULL if there is none of that name. */
const struct harbour_family *harbour_find(const char *name);
const char *harbour_name(const struct harbour_family *family);

/* Fills a scenario that has only its name, seed and origin, and a sea state with its wind. The
 * scene suits the boat's cruising speed and beam, and has a way through it (way.h) unless the
 * family is `closed`. */
void harbour_generate(const struct harbour_family *family, const struct params *boat,
                      struct random *random, struct scenario *scenario);
