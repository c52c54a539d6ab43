/* Boats of 2 to 10 m drawn at random, with the faults of real ones. */
#pragma once

#include "evaluator/scenario/scenario.h"

enum fleet_choice {
    FLEET_OWN, /* no draw: the vessel file's boat */
    FLEET_RANDOM,
    FLEET_OUTBOARD,
    FLEET_PLANING,
    FLEET_RUDDER,
    FLEET_TWIN,
};

/* By choice, and ending with NULL. */
extern const char *const fleet_names[];

struct fleet_boat {
    struct params truth; /* what sails */
    /* What its owner would put in the vessel file: the length, the beam, the propulsion, the
     * cruising, top and idle speeds, the turning radius and the helm time. The rest is
     * typical of such a boat. */
    struct params described;
};

/* Both sets are `params` in all but the hull's size and handling. The draught stays too, so that
 * one chart serves every boat. */
struct fleet_boat fleet_draw(enum fleet_choice choice, const struct params *params, uint64_t seed);

/* What the options --hull and --instruments ask for. */
struct fleet_options {
    enum fleet_choice hull;
    enum instrument_grade instruments; /* or GRADE_COUNT, for the scenario's own */
};

#define FLEET_OPTIONS_DEFAULT  \
    {                          \
        FLEET_OWN, GRADE_COUNT \
    }

/* NOLINTBEGIN(bugprone-macro-parentheses): a member's name cannot be bracketed */
#define FLEET_FIELDS(owner, member)                                                              \
    {"hull", FIELD_OF(owner, member.hull, FIELD_CHOICE), .choices = fleet_names, .unit = "TYPE", \
     .help = "draw a boat by the seed: random, outboard, planing, rudder or twin"},              \
    {                                                                                            \
        "instruments", FIELD_OF(owner, member.instruments, FIELD_CHOICE),                        \
            .choices = scenario_grade_names, .unit = "GRADE",                                    \
            .help = "standard, good (RTK) or ordinary (a yacht's)"                               \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

/* The boat for a scenario. A drawn one is never ordered faster than it cruises: the scene is slowed
 * to suit it. */
struct fleet_boat fleet_fit_out(struct scenario *scenario, struct fleet_options options,
                                const struct params *params, uint64_t run_seed);

/* One line that says what was drawn. */
void fleet_print(const struct fleet_boat *boat, FILE *stream);
