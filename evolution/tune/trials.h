/* An engineer's table of trials: a column for each parameter, and a score. */
#pragma once

#include "learner/search/space.h"

struct trials {
    size_t count;
    size_t scored;
    double *points; /* coordinates in the space, end to end */
    double *scores; /* as advice.h has them: NaN if pending, or ADVICE_FAILED */
};

/* Other columns are ignored, and an empty file is an empty table. On success the caller releases
 * the trials. */
bool trials_read(struct trials *trials, const char *path, const struct space *space,
                 struct error *error);
void trials_release(struct trials *trials);
