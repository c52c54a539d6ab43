/* Seeded families of scenarios, for campaigns and training.
 *
 *   dense-N   a 2 km passage through N hazards: half are rocks, half vessels that cross the track
 *             near the time when the boat would be there
 *   imazu     the 22 Imazu problems in turn, rotated and perturbed
 *   channel, entrance, moorings, anchorage, separation, harbour and closed: see harbour.h
 */
#pragma once

#include "evaluator/world/fleet.h"

enum family_kind {
    FAMILY_DENSE,
    FAMILY_IMAZU,
    FAMILY_HARBOUR,
};

/* What the traffic of a family does. */
enum conduct {
    CONDUCT_HOLDS, /* holds course and speed */
    CONDUCT_TURNS, /* each vessel turns once, without warning */
    CONDUCT_RULES, /* gives way when the rules say so */
};

#define FAMILY_OWN_SEA (-1)

struct family {
    enum family_kind kind;
    size_t hazards; /* of a dense passage */
    enum conduct conduct;
    int sea_state; /* with the wind and current that go with it; or FAMILY_OWN_SEA */
    /* A harbour scene is made for the boat that fleet_fit_out will give it, since its traffic keeps
     * its real speeds. The others are made for one speed, and scenario_set_pace suits them. */
    const struct harbour_family *harbour;
    const struct params *params; /* NULL for the default vessel */
    enum fleet_choice hull;
};

/* Reads a family's name, with traffic that holds its course and the family's own sea. */
bool family_parse(struct family *family, const char *name, struct error *error);

/* Member `index` of the family that `seed` draws, for the caller to release. Conduct and sea state
 * leave the rest of the scene as it is, so their effect can be measured scene by scene. */
void family_generate(const struct family *family, uint64_t seed, size_t index,
                     struct scenario *scenario);

/* A sea state with the wind and current that go with it, from the same directions as before. */
void family_set_sea_state(struct weather *weather, int state);

/* Makes variant `index` of any scenario, and names it so. Each vessel on a steady course gets a
 * slightly different course, speed and closest approach; then the whole scene is turned about its
 * origin, unless it has a chart or a recording. */
void family_perturb(struct scenario *scenario, uint64_t seed, size_t index);

/* Gives the traffic of any scenario this conduct. */
void family_set_conduct(struct scenario *scenario, enum conduct conduct, uint64_t seed);
