/* The training file: every setting of a run. config/training/METHOD.yaml holds the defaults. */
#pragma once

#include <jansson.h>

#include "evolution/train/task.h"
#include "learner/agent/trainer.h"

struct recipe {
    struct trainer_settings trainer;
    struct task_settings task;
    int evaluations; /* spread evenly over the steps; the last is at the end */
};

/* Reads the shipped file; over it the settings that a policy file recorded (recipe_to_json); and
 * over those the file at `path`. Either of the two may be NULL. */
bool recipe_load(struct recipe *recipe, enum method method, const json_t *recorded,
                 const char *path, struct error *error);

/* Changes the budget. A small one shortens the warm-up and the evaluations too, so that a short run
 * still learns and is not mostly spent on tests. */
void recipe_set_steps(struct recipe *recipe, int steps);

/* A flat object of every setting's name and value. */
json_t *recipe_to_json(const struct recipe *recipe);
