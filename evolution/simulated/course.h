/* Autonomous evolution in the simulator: a scenario is sailed lap after lap, and each leg goes to
 * the engine, whose answer sails the next. */
#pragma once

#include "evolution/engine/evolution.h"
#include "evolution/simulated/lap.h"

/* For a host that records or shows the legs. Each may be NULL, and may end the course with false.
 */
struct course_hooks {
    /* It may set the version of the pilot's parameters, and the observer. */
    bool (*lap_begins)(void *context, struct simulation_setup *setup, struct error *error);
    bool (*lap_ends)(void *context, struct error *error);
    /* It may set the version of the answer's next set. */
    bool (*answered)(void *context, const struct sailed_leg *sailed,
                     const struct evolution_answer *answer, uint32_t *version, struct error *error);
    void *context;
};

struct course {
    struct evolution *evolution;
    /* The parameters are those of the next leg. Each lap draws a seed from this one. */
    struct simulation_setup simulation;
    bool on_mission; /* the engine takes the legs for an ordinary mission's */
    int64_t last_leg;
    uint32_t contacts;
    struct course_hooks hooks;
};

/* Sails so many more legs. */
bool course_sail(struct course *course, int legs, struct error *error);

/* The mean score of a set over laps that no course or rehearsal has sailed, which are the same for
 * any set. NaN if no leg counted. */
double course_measure(const struct course *course, const struct params *params,
                      const struct score_weights *weights, int laps);
