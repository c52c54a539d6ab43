/* The boat's task as a learner's environment: the real pilot in the simulator with the guard off,
 * and the learner as its policy. The teacher takes the cheapest option, but among unmarked shoals.
 */
#pragma once

#include "evolution/train/reward.h"
#include "evolution/train/scenes.h"
#include "learner/agent/environment.h"
#include "planner/policy/method.h"

struct task_settings {
    enum method method;
    struct scene_settings scenes;
    struct reward_settings reward;
    bool boat_frame;
    /* The learner acts at every so many of the pilot's decisions, since half a second changes too
     * little to learn from. In an evaluation it acts at each, as it will aboard. */
    int decisions_per_step;
};

struct task {
    struct environment environment;
    struct task_settings settings;
    struct params vessel;
};

struct task task_for(const struct task_settings *settings, const struct params *vessel);
