/* A learned policy at the helm, as the pilot sees it. The host owns it: aboard it is a network
 * read from a file, and in training it is the learner, exploring. */
#pragma once

#include <string.h>

#include "planner/avoid/rollout.h"

/* One of the two functions is called once a decision, while there is a route. It must be
 * deterministic, and do no I/O or allocation. A policy that has neither cannot sail. */
struct policy {
    const char *method; /* the value of avoid.method that selects it */
    /* Leaves its plan in the rollout, and sailed, as rollout_search does. False if it has none. */
    bool (*plan)(const struct policy *policy, struct rollout *rollout, const struct scorer *scorer,
                 struct sailed_plan *sailed);
    /* The simple way, for an avoider that keeps no plan: a course and speed to hold. */
    struct manoeuvre (*propose)(const struct policy *policy, const struct situation *situation);
    const struct policy *next; /* one for another method, or NULL */
};

static inline bool policy_can_sail(const struct policy *policy)
{
    return policy->plan || policy->propose;
}

/* NULL if the list, which may be empty, has none. */
static inline const struct policy *policy_for_method(const struct policy *list, const char *method)
{
    while (list && strcmp(list->method, method) != 0) {
        list = list->next;
    }
    return list;
}
