/* A learned policy at the helm, as the pilot sees it. The host owns it: aboard it is a network
 * read from a file, and in training it is the learner, exploring. */
#pragma once

#include <string.h>

#include "planner/avoid/situation.h"

struct policy {
    const char *method; /* the value of avoid.method that selects it */
    /* Called once a decision. It must be deterministic, and do no I/O or allocation. */
    struct manoeuvre (*propose)(const struct policy *policy, const struct situation *situation);
    const struct policy *next; /* one for another method, or NULL */
};

/* NULL if the list, which may be empty, has none. */
static inline const struct policy *policy_for_method(const struct policy *list, const char *method)
{
    while (list && strcmp(list->method, method) != 0) {
        list = list->next;
    }
    return list;
}
