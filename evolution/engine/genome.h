/* The part of a parameter set that evolves, as a point in the operator's space. */
#pragma once

#include "common/params.h"
#include "learner/search/space.h"

/* Coordinates beyond the space's count are 0. An algorithm that is not listed is -1. */
struct genome {
    double genes[SEARCH_MAX_AXES];
};

struct genome genome_of(const struct space *space, const struct params *params);

/* `base`, with the genes in which the genome differs from it. */
struct params genome_express(const struct space *space, const struct genome *genome,
                             const struct params *base);

bool genome_equal(const struct genome *a, const struct genome *b);

/* Euclidean, with any two algorithms 1 apart. */
double genome_distance(const struct space *space, const double *a, const double *b);

/* Whether the sets agree in all that shapes a leg but does not evolve, so that what one teaches
 * holds for the other. */
bool genome_kindred(const struct space *space, const struct params *a, const struct params *b);

/* The evolving parameters as an object of names and values. Reading ignores other names, and
 * takes those that are missing from `base`. */
json_t *genome_to_json(const struct space *space, const struct params *params);
bool genome_from_json(const struct space *space, const json_t *object, const struct params *base,
                      struct genome *genome);
