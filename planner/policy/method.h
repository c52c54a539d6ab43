/* The learned methods, and the shape of what each one's network sees and does. */
#pragma once

#include <jansson.h>

#include "learner/network/spaces.h"

enum method {
    METHOD_DDPG,
    METHOD_D3QN,
    METHOD_PPO,
    METHOD_COUNT,
};

/* As in avoid.method. */
const char *method_name(enum method method);

/* In any letter case. METHOD_COUNT if there is none. */
enum method method_find(const char *name);

const struct spaces *method_spaces(enum method method);

/* The versions, names and scales of what it sees, as a policy file records them. */
json_t *method_layout(enum method method);

/* Whether a network trained on that layout can sail. */
bool method_has_layout(enum method method, const json_t *layout);
