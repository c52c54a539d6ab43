/* What a policy sees, the same in training and aboard: the boat and its route, the nearest vessels
 * that matter, and a row for each option. Lengths are measured in passing distances, speeds in
 * ordered speeds and costs in seconds, so one policy suits many hulls. Every value lies within +-1.
 */
#pragma once

#include <jansson.h>

#include "planner/policy/action.h"

/* Raise it when a value changes its meaning, so that older policies are refused and not misled. */
#define OBSERVATION_VERSION 2

#define OBSERVATION_VESSELS 3

/* Each is FEATURE(name, how it is scaled). near(x) is 1 / (1 + x), squash(x) is x / (1 + |x|), and
 * decades(x) is log10(1 + x) / 3 up to 1. Trouble is the cost of traffic, land and rules. */
#define OWN_FEATURES(FEATURE)                                                                \
    FEATURE(speed, "squash(speed / ordered)")                                                \
    FEATURE(turn_rate, "squash(turn rate * turning radius / ordered)")                       \
    FEATURE(course_across, "sine of the heading; in the boat's frame, of the wanted course") \
    FEATURE(course_ahead, "its cosine")                                                      \
    FEATURE(cross_track, "squash(cross track / passing distance)")                           \
    FEATURE(arrival, "near(time to the goal / 30 s)")                                        \
    FEATURE(clearance, "near(distance to land / clearance)")                                 \
    FEATURE(turning, "near(turning radius / passing distance)")                              \
    FEATURE(sidestep, "near(passing distance / ordered / 10 s)")                             \
    FEATURE(patience, "near(the planner's patience / 60 s)")                                 \
    FEATURE(avoiding, "flag: the held plan is not the route")                                \
    FEATURE(held_course, "its alteration, as an action")                                     \
    FEATURE(giving_way, "flag")                                                              \
    FEATURE(least_trouble, "decades(trouble of the cheapest option / 1 s)")                  \
    FEATURE(route_regret, "the route's regret")                                              \
    FEATURE(hold_regret, "the regret of carrying on")

#define VESSEL_FEATURES(FEATURE)                                               \
    FEATURE(across, "sine of its bearing * near(range / 4 passing distances)") \
    FEATURE(ahead, "the same with the cosine")                                 \
    FEATURE(speed_across, "squash(its speed across / ordered)")                \
    FEATURE(speed_ahead, "squash(its speed ahead / ordered)")                  \
    FEATURE(duty, "1 if we must avoid it, -1 if it must avoid us")

/* A row starts with the action that asks for it. */
#define OPTION_FEATURES(FEATURE)                                               \
    FEATURE(course, "of its first manoeuvre, as an action")                    \
    FEATURE(speed, "of its first manoeuvre, as an action")                     \
    FEATURE(holds, "flag")                                                     \
    FEATURE(follows_route, "flag")                                             \
    FEATURE(was_found, "flag: by this decision's search")                      \
    FEATURE(is_cheapest, "flag")                                               \
    FEATURE(regret, "decades(cost above the cheapest option's / 0.3 s)")       \
    FEATURE(change, "decades(cost of changing to it / 1 s)")                   \
    FEATURE(delay, "decades(time lost / 1 s)")                                 \
    FEATURE(comfort, "decades(cost of turning and straying / 1 s)")            \
    FEATURE(rules, "decades(cost under the rules / 1 s)")                      \
    FEATURE(land, "decades(cost of land / 1 s)")                               \
    FEATURE(traffic, "decades(cost of traffic / 1 s)")                         \
    FEATURE(breaks_rules, "2/3 for a wrong turn, plus 1/3 for the wrong side") \
    FEATURE(lasts, "1 - near(time until it rejoins the route / 60 s)")         \
    FEATURE(in_lane, "flag: it follows the route's bends")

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

/* What every method sees before its rows. */
struct observed {
    struct observed_own own;
    struct observed_vessel vessels[OBSERVATION_VESSELS]; /* zeros where there is none */
};

/* Bearings are from the bow if `boat_frame`, and else from north. */
struct observed observation_of_boat(const struct options *options, bool boat_frame);

struct observed_option observation_of_option(const struct options *options, size_t index);

/* The version, names and scales, as a policy file records them. */
json_t *observation_layout(void);
