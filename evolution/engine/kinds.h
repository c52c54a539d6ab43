/* The kinds of conditions that the boat has met, each with its best set. A kind is whatever lies
 * near the conditions that began it, so steady weather never flaps across a boundary. */
#pragma once

#include "evolution/engine/prior.h"

#define KINDS_MAX 12

struct kind {
    struct conditions centre;
    size_t legs;
    struct genome best;  /* the incumbent, while the boat is in these conditions */
    bool tuned;          /* a round of tuning has found no more to gain */
    struct prior *prior; /* NULL until it is rehearsed */
};

struct kinds {
    size_t count;
    size_t present;
    struct kind items[KINDS_MAX];
    bool strayed; /* the last leg was not of the present kind */
};

/* Takes in a leg's conditions, and returns whether the present kind has changed. That takes two
 * legs in a row. A new kind starts with the last one's best set, and the first with `baseline`. */
bool kinds_observe(struct kinds *kinds, const struct conditions *conditions,
                   const struct genome *baseline);

/* There must be one. */
size_t kinds_nearest(const struct kinds *kinds, const struct conditions *conditions);

/* Frees the priors. The kinds stay usable. */
void kinds_forget_priors(struct kinds *kinds);
