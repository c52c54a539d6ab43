/* The three ways to run `cox evolve`. */
#pragma once

#include "daemon/client/boat.h"
#include "evaluator/world/world.h"
#include "evolution/engine/settings.h"
#include "planner/avoid/policy.h"

/* The name of a mission that is a standard course begins so. */
#define EVOLVE_COURSE_PREFIX "course: "

struct evolve_options {
    int trials;
    int laps;
    char db[PATH_MAX];
    bool online;
    bool afloat;
    struct boat_address address;
};

struct evolve_job {
    const char *path; /* of the scenario or the course; NULL online */
    const struct params *params;
    struct unfitted unfitted;
    uint64_t seed;
    bool json;
    const struct evolve_options *options;
    struct evolution_settings settings;
    struct policy *policy; /* for a simulation; or NULL */
};

/* Sails a scenario in the simulator. */
bool evolve_simulated(const struct evolve_job *job, struct error *error);

/* Answers the legs of a running coxd, until that ends. */
bool evolve_online(const struct evolve_job *job, struct error *error);

/* Gives coxd a mission that repeats a course, for evolve_online to tune on. */
bool evolve_afloat(const struct evolve_job *job, struct error *error);
