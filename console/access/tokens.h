/* Who may use the console. A token is 192 random bits, of which only a hash is stored. The file is
 * read at each use, so a removed token stops working at once. */
#pragma once

#include "common/json.h"
#include "console/access/keys.h"

#define TOKENS_FILE "tokens.json"
#define TOKEN_SIZE 53
#define TOKEN_HASH_SIZE 65
#define TOKEN_NAME_SIZE 41

/* Each may do all that those before it may. */
enum role {
    ROLE_NONE,
    ROLE_VIEWER,
    ROLE_OPERATOR,
};

/* By role, and ends with NULL. */
extern const char *const token_role_names[];

struct identity {
    char name[TOKEN_NAME_SIZE];
    enum role role;
};

void token_generate(char token[TOKEN_SIZE]);
void token_hash(const char *token, char hash[TOKEN_HASH_SIZE]);

/* Takes the same time however much of the hash is right. */
bool token_matches(const char *token, const char *hash);

/* {NAME: {"role", "sha256", "made"}} for the caller to release. Without a file it is empty. */
json_t *tokens_read(const struct keys *keys, struct error *error);

bool tokens_add(const struct keys *keys, const char *name, enum role role, char token[TOKEN_SIZE],
                struct error *error);
bool tokens_remove(const struct keys *keys, const char *name, struct error *error);

/* ROLE_NONE for an unknown token, and for any if the file cannot be read. */
struct identity tokens_identify(const struct keys *keys, const char *token);
