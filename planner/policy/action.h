/* The continuous action, whose values run from -1 to 1. It is a course and a speed, relative to
 * what the route wants, and a vote for each option of the shortlist. */
#pragma once

#include "planner/policy/options.h"

enum {
    ACTION_COURSE, /* the alteration, in finer steps near none */
    ACTION_SPEED,  /* the change, in ordered speeds */
    ACTION_VOTES,
    ACTION_SIZE = ACTION_VOTES + OPTIONS_SHORTLISTED,
};

/* The action that asks for exactly this option. */
void action_encode(const struct options *options, size_t index, float action[ACTION_SIZE]);

/* The option with the most votes. If the action's course or speed is far from that option's, it is
 * added as a plan of its own, and taken if it is the cheaper of the two. */
size_t action_decode(struct options *options, const float action[ACTION_SIZE]);
