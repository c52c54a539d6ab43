/* One run of training, from a recipe to a policy file. After each evaluation the policy is written
 * if it is the best so far, and so is a checkpoint from which the run can be resumed. */
#pragma once

#include "evolution/train/recipe.h"

/* The pointers are borrowed for the run's life. */
struct training_setup {
    const struct recipe *recipe;
    const struct params *vessel;
    uint64_t seed;
    size_t threads;
    const char *policy_path;
    const char *checkpoint_path;
};

struct training;

struct training *training_create(const struct training_setup *setup, struct error *error);
void training_destroy(struct training *training);

/* Call one of these first. This one refuses to overwrite the checkpoint of an unfinished run, and
 * finds out at once whether the files can be written. */
bool training_begin(const struct training *training, struct error *error);

/* Takes up the checkpoint. One from another recipe, vessel or seed is refused. */
bool training_resume(struct training *training, struct error *error);

/* Advances to the end, with a progress bar, and draws the curves as they grow. On SIGINT or SIGTERM
 * it saves the checkpoint and fails. */
bool training_run(struct training *training, double steps, const char *curves_path,
                  struct error *error);

const struct trainer_counts *training_counts(const struct training *training);

/* The evaluations so far: objects with steps, updates, seconds, arrived_share, contact_share,
 * mean_return and critic_loss. The best has the most arrivals, and of those the highest return; it
 * is NULL before the first. */
const json_t *training_curve(const struct training *training);
const json_t *training_best(const struct training *training);

/* On the wall clock, with that of any run that this one resumes. */
double training_elapsed_s(const struct training *training);
