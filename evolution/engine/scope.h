/* Which parameters a leg can say anything about. Those of an algorithm that is not sailing are
 * idle, and so is what only traffic exercises when there is none. A change to an idle parameter
 * could be neither proved nor faulted, so it is not made, and no model may credit it with anything.
 */
#pragma once

#include "evolution/engine/conditions.h"
#include "evolution/engine/genome.h"

struct scope {
    const struct space *space;
    struct genome baseline;
    struct gene_scope {
        bool idle;     /* in every set */
        int owner;     /* the gene that chooses among algorithms, or -1 */
        double choice; /* the one that uses this gene */
    } genes[SEARCH_MAX_AXES];
};

/* It borrows the space. */
struct scope scope_of(const struct space *space, const struct params *baseline,
                      const struct conditions *conditions);

/* The operator's space, with what is idle in every set held at `held`. */
struct box scope_box(const struct scope *scope, const struct genome *held);

/* A set's genes as the models take them: those that are idle in it have the baseline's values. */
struct genome scope_effective(const struct scope *scope, const double *genes);
