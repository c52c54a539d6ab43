/* What the simulator says of the score, in one kind of conditions, before any leg is sailed. */
#pragma once

#include "evolution/engine/rehearsal.h"
#include "evolution/engine/scope.h"
#include "evolution/engine/settings.h"

struct prior_request {
    const struct evolution_settings *settings;
    const struct params *baseline;
    struct conditions conditions;
    struct helm_response response;
    const struct rehearsal *rehearsal;
    uint64_t seed;
};

struct prior {
    struct conditions conditions; /* these two as they were rehearsed */
    struct helm_response response;
    struct scope scope;
    struct gp *model; /* over effective genes; NULL if no trial had a score */
    struct prior_trials *trials;
};

/* Spends the settings' prior_trials in the simulator, first across the space and then ever closer
 * to what looks best. The settings and the rehearsal are borrowed for the prior's life. */
struct prior *prior_create(const struct prior_request *request);
void prior_destroy(struct prior *prior);

/* Between its trials a prior guesses, and a search seeks out the guesses that are too hopeful. This
 * sails a few more laps with one set, the same laps for every set, and takes them in. Returns
 * whether the prior has changed: it looks at each set once. */
bool prior_look_closer(struct prior *prior, const struct genome *genome);

/* Points of score, above an arbitrary zero. 0 without a model. */
double prior_score(const struct prior *prior, const double *genes);

/* Whether the boat or the traffic is no longer what was rehearsed. */
bool prior_outdated(const struct prior *prior, const struct conditions *conditions,
                    struct helm_response response);
