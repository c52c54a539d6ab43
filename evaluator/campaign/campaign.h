/* Sails many scenarios on all cores, and prints their results in order. */
#pragma once

#include "evaluator/campaign/shard.h"
#include "evaluator/family/family.h"
#include "evaluator/world/fleet.h"
#include "evaluator/world/world.h"

#define CAMPAIGN_MAX_VOYAGES SHARD_MAX_JOBS

/* The options of `cox sim`. An empty text is an option that was not given. */
struct campaign_options {
    char *const *paths; /* of scenario files */
    size_t path_count;
    struct params params;
    struct unfitted unfitted;
    const char *policy_path;
    uint64_t seed;
    bool json;
    char family[32];
    bool perturb;
    int count; /* of a family's members, or of each file's variants; 0 if not given */
    int first;
    int sea_state; /* or FAMILY_OWN_SEA */
    enum conduct conduct;
    struct fleet_options fleet;
    int jobs; /* 0 for every core */
    char shard[SHARD_OPTION_SIZE];
    bool summary;
    bool events;
    bool encounters;
    char db[PATH_MAX];
    char track[PATH_MAX];
    char svg[PATH_MAX];
    char export[PATH_MAX];
};

/* Reads every file before it sails any, so that bad input gives no partial results. */
bool campaign_run(const struct campaign_options *options, struct error *error);
