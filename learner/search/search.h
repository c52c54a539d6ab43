/* Searches a box for the highest value of a cheap function, such as a surrogate's prediction.
 *
 * A point has a coordinate for each axis. A number runs from 0 to 1 over its whole range, and a
 * choice is its index. */
#pragma once

#include <stdint.h>

#include "common/random.h"
#include "learner/gp/gp.h"

#define SEARCH_MAX_AXES 32

struct axis {
    double low; /* the part that may be searched; for a choice, its first and last index */
    double high;
    double grain; /* coordinates are multiples of this: 1 for a choice, 0 for a real number */
    bool categorical;
};

struct box {
    size_t count;
    struct axis axes[SEARCH_MAX_AXES];
};

/* Rates `count` points, which lie end to end. It may give -INFINITY, but not NaN. */
struct objective {
    void (*rate)(void *context, const double *points, size_t count, double *ratings);
    void *context;
};

enum search_method {
    SEARCH_GENETIC,
    SEARCH_GRID,
};

/* In the order of the enum, and ended by NULL. */
extern const char *const search_method_names[];

struct search {
    enum search_method method;
    const struct box *box;
    struct objective objective;
    const double *hints; /* points worth trying, which are moved into the box; or NULL */
    size_t hint_count;
    uint64_t seed;
    /* The best is known to be near a hint, so a genetic search need not survey the box first. */
    bool near_hints;
};

/* Finds the best point that it can with a few thousand ratings, and returns its rating. */
double search_maximise(const struct search *search, double *best);

/* Moves a point to the nearest that the box allows. */
void box_admit(const struct box *box, double *point);

/* Point `index` of an endless design in which every prefix fills the box evenly. */
void box_design_point(const struct box *box, uint64_t seed, size_t index, double *point);
