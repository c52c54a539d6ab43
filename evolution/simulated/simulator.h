/* Rehearsals in the simulator. They sail the vessel model, in the conditions that the boat has
 * measured: they never see a scenario's true hull, faults or strength of weather. */
#pragma once

#include "evaluator/sim/simulation.h"
#include "evolution/engine/rehearsal.h"
#include "evolution/engine/settings.h"

/* For a course that has no weather of its own. The boat measures only its strength. */
#define SIMULATOR_WEATHER ((struct weather){.wind_from_rad = M_PI / 4, .current_to_rad = M_PI / 2})

/* The pointers are borrowed. */
struct simulator {
    const struct evolution_settings *settings;
    const struct params *baseline;
    const struct policy *policy; /* or NULL */
    /* The course to rehearse, and its chart. Two legs in open water are used if there is none, or
     * if it lacks the traffic that the boat has been meeting. */
    const struct scenario *course;
    const struct chart *chart;
};

/* It holds as long as the simulator does. */
struct rehearsal simulator_rehearsal(const struct simulator *simulator);
