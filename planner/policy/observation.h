/* What a policy sees, the same in training and aboard: the boat and its route, the vessels soonest
 * to be met, and a row for each option of the look-ahead. Lengths are measured in passing distances
 * and speeds in wanted speeds, so one policy suits many hulls. Every value lies within +-1. */
#pragma once

#include <jansson.h>

#include "planner/policy/lookahead.h"

/* Raise it when a value changes its meaning, so that older policies are refused and not misled. */
#define OBSERVATION_VERSION 1

#define OBSERVATION_VESSELS 3

/* Each is FEATURE(name, how it is scaled). near(x) is 1 / (1 + x), squash(x) is x / (1 + |x|), and
 * decades(x) is log10(1 + x) / 3 up to 1. */
#define OWN_FEATURES(FEATURE)                                                                \
    FEATURE(speed, "squash(speed / wanted)")                                                 \
    FEATURE(turn_rate, "squash(turn rate * turning radius / wanted)")                        \
    FEATURE(goal_across, "sine of the bearing of the route's aim")                           \
    FEATURE(goal_ahead, "its cosine")                                                        \
    FEATURE(course_across, "sine of the heading; in the boat's frame, of the wanted course") \
    FEATURE(course_ahead, "its cosine")                                                      \
    FEATURE(cross_track, "squash(cross track / passing distance)")                           \
    FEATURE(arrival, "near(time to the goal / 30 s)")                                        \
    FEATURE(clearance, "near(distance to land / clearance)")                                 \
    FEATURE(turning, "near(turning radius / passing distance)")                              \
    FEATURE(sidestep, "near(passing distance / wanted / 10 s)")                              \
    FEATURE(crowded, "flag")                                                                 \
    FEATURE(confined, "flag")                                                                \
    FEATURE(avoiding, "flag: off the route's course or speed")                               \
    FEATURE(giving_way, "flag")                                                              \
    FEATURE(least_cost, "decades(cost of the cheapest option / 1 s)")                        \
    FEATURE(route_regret, "the route's regret")                                              \
    FEATURE(hold_regret, "the regret of carrying on")                                        \
    FEATURE(ours_due, "on the route, time to a vessel that we must avoid: 1 - t / 300 s")    \
    FEATURE(hers_due, "the same for any other vessel: 1 - t / 100 s")

#define VESSEL_FEATURES(FEATURE)                                               \
    FEATURE(across, "sine of her bearing * near(range / 4 passing distances)") \
    FEATURE(ahead, "the same with the cosine")                                 \
    FEATURE(speed_across, "squash(her speed across / wanted)")                 \
    FEATURE(speed_ahead, "squash(her speed ahead / wanted)")                   \
    FEATURE(duty, "1 if we must avoid her, -1 if she must avoid us")

#define OPTION_FEATURES(FEATURE)                                               \
    FEATURE(course, "as an action")                                            \
    FEATURE(speed, "as an action")                                             \
    FEATURE(regret, "decades(cost above the cheapest option's / 1 s)")         \
    FEATURE(small_regret, "the same cost / 10 s, up to 1")                     \
    FEATURE(risk, "decades(300 risk)")                                         \
    FEATURE(brief_risk, "decades(300 risk)")                                   \
    FEATURE(long_risk, "decades(300 risk)")                                    \
    FEATURE(vessel, "near(time to a vessel / 30 s)")                           \
    FEATURE(land, "near(time to land / 15 s)")                                 \
    FEATURE(turn_risk, "decades(300 risk)")                                    \
    FEATURE(breaks_rules, "2/3 for a wrong turn, plus 1/3 for the wrong side") \
    FEATURE(swing, "squash(change of course / 1 rad)")                         \
    FEATURE(surge, "squash(change of speed / wanted)")                         \
    FEATURE(changes_side, "flag")                                              \
    FEATURE(holds, "flag")                                                     \
    FEATURE(follows_route, "flag")

#define OBSERVATION_MEMBER(name, scale) float name;

struct observed_own {
    OWN_FEATURES(OBSERVATION_MEMBER)
};

struct observed_vessel {
    VESSEL_FEATURES(OBSERVATION_MEMBER)
};

struct observed_option {
    OPTION_FEATURES(OBSERVATION_MEMBER)
};

struct observed {
    struct observed_own own;
    struct observed_vessel vessels[OBSERVATION_VESSELS]; /* zeros where there is none */
    struct observed_option options[LOOKAHEAD_OPTIONS];
};

union policy_observation {
    struct observed named;
    float values[sizeof(struct observed) / sizeof(float)];
};

/* Bearings are from the bow if `boat_frame`, and else from north. The wanted speed must be above 0.
 */
void observation_build(union policy_observation *observation, const struct situation *situation,
                       bool boat_frame);

/* The version, names and scales, as a policy file records them. */
json_t *observation_layout(void);
