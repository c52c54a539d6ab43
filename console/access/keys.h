/* The folder that holds the console's tokens and TLS key. Only its owner can read them. */
#pragma once

#include "common/field.h"

struct keys {
    char folder[PATH_MAX]; /* empty for ~/.config/coxswain */
};

/* clang-format off */
#define KEYS_FIELD(owner, member)                                          \
    {"keys", FIELD_OF(owner, member, FIELD_PATH), .unit = "DIR",           \
     .help = "where tokens and the TLS key are (default ~/.config/coxswain)"}
/* clang-format on */

void keys_path(const struct keys *keys, const char *name, char path[PATH_MAX]);

/* Makes the folder, keeps other writers out of it until the process ends, and makes every file that
 * the process creates from now on private. */
bool keys_take(const struct keys *keys, struct error *error);
