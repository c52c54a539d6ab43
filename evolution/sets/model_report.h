/* Fits the vessel model to some sailing and tells the operator, for `cox identify` and
 * `cox commission`. */
#pragma once

#include "evolution/identify/stretch.h"
#include "evolution/sets/sets.h"

struct model_report_options {
    bool propose; /* store a better model as a set, for a person to approve */
    bool json;
    const char *svg_path; /* or empty */
};

/* Prints on standard output. It is no failure if the present model is as good as the fitted one. */
bool model_report(struct set_store *store, const struct stretches *stretches,
                  struct model_report_options options, struct error *error);
