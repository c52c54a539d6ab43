/* What a person takes from a stored set by approving it, staging it or rolling back to it.
 *
 * A set holds every parameter, so an old one also holds old safety limits and an old vessel model.
 * Those values are "guarded": they stay as they are, unless the person confirms them by name, or
 * the set is a new one that changes nothing else. */
#pragma once

#include "log/sets.h"

/* The origin of a set that joins one set's values to the guarded values in force. */
#define ADOPTION_ORIGIN "combined"

bool adoption_guards(const struct field *field);

struct adoption_request {
    uint32_t version;
    uint32_t current;        /* the set that is sailing */
    bool rollback;           /* the baseline that is left is rejected */
    const json_t *confirmed; /* an array of names, or NULL */
    const char *author;
    const char *note; /* may be NULL */
};

struct adoption {
    struct adoption_request request;
    struct params set;
    bool takes[sizeof(struct params)]; /* by the offset of each parameter */
};

bool adoption_plan(struct log *log, const struct adoption_request *request,
                   struct adoption *adoption, struct error *error);

/* `onto`, with the values that are taken from the set. */
struct params adoption_apply(const struct adoption *adoption, const struct params *onto);

/* {changed, kept}, for the caller to release: each a list of {name, from, to}, of the guarded
 * values in which the set differs from `onto`. */
json_t *adoption_to_json(const struct adoption *adoption, const struct params *onto);

/* Refuses when the set differs from `onto` only in guarded values, and none of them is taken. */
bool adoption_check(const struct adoption *adoption, const struct params *onto,
                    struct error *error);

/* The version of these values: the set's own, or else a new one. */
bool adoption_store(struct log *log, const struct adoption *adoption, const struct params *params,
                    uint32_t *version, struct error *error);

/* Stores `params` and makes them the baseline, in place of `left`, which is 0 for none. */
bool adoption_approve(struct log *log, const struct adoption *adoption, const struct params *params,
                      uint32_t left, uint32_t *version, struct error *error);
