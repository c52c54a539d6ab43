/* A menu of manoeuvres, and a quick look ahead at where each leads: hold it for a while, then make
 * for the route again, while the other vessels keep their course and speed.
 *
 * This is not the guard's forecast, for two reasons. That one follows a turn chord by chord and
 * takes too long for a whole menu, while this one is three straight runs, in vector instructions.
 * And a trained network depends on every constant here: a change needs a new OBSERVATION_VERSION.
 */
#pragma once

#include "planner/avoid/situation.h"

#define LOOKAHEAD_OPTIONS 32
#define LOOKAHEAD_MAX_VESSELS 24

/* A risk is 0 while every distance is kept, and 5 at contact. It is gentle at first, so that the
 * room there is gets shared out, and steep at the end. `depth` runs from 0 to 1 between the two. */
static inline float lookahead_risk(float depth)
{
    return depth * (0.2F + depth * (0.8F + 4 * depth * depth));
}

/* The first options of the menu. The rest are alterations of the route's course and speed. */
enum {
    OPTION_HOLD, /* carry on as before */
    OPTION_STOP,
    OPTION_ROUTE,
};

struct option {
    struct manoeuvre manoeuvre;
    double cost_s; /* of its best length of hold: the time lost, and a price on risk and rules */
    double risk;   /* of that plan */
    double brief_risk; /* if it is held only for a moment */
    double long_risk;  /* if it is held for as long as the land allows */
    double turn_risk;  /* from land, while turning onto it or stopping */
    double vessel_s;   /* until a vessel comes too close in its longest plan; or INFINITY */
    double land_s;     /* held until it loses the clearance from land; or INFINITY */
    bool wrong_side;   /* its best plan crosses ahead when giving way, or passes green to green */
    bool wrong_turn;   /* it is to port while the rules forbid that */
};

struct lookahead {
    struct option options[LOOKAHEAD_OPTIONS];
    size_t vessel_count;
    const struct target *vessels[LOOKAHEAD_MAX_VESSELS]; /* the soonest to be met, first */
    double clearance_m;                                  /* from land, as far as it matters */
};

/* The previous manoeuvre; or the wanted one, if the boat was following the route. */
struct manoeuvre lookahead_carry_on(const struct situation *situation);

/* Whether the manoeuvre is an alteration to port while the rules forbid one. */
bool lookahead_turns_wrong_way(const struct situation *situation, struct manoeuvre manoeuvre);

/* The wanted speed must be above 0. */
void lookahead_scan(struct lookahead *lookahead, const struct situation *situation);
