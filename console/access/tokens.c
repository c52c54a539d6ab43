#include "console/access/tokens.h"

#include <errno.h>
#include <sodium.h>
#include <time.h>
#include <unistd.h>

#include "common/text.h"
#include "common/text_file.h"

#define FILE_VERSION 1
#define PREFIX "cox_"
#define RANDOM_BYTES 24

const char *const token_role_names[] = {"none", "viewer", "operator", NULL};

void token_generate(char token[TOKEN_SIZE])
{
    unsigned char bytes[RANDOM_BYTES];
    char digits[2 * RANDOM_BYTES + 1];
    randombytes_buf(bytes, sizeof bytes);
    text_format(token, TOKEN_SIZE, PREFIX "%s",
                sodium_bin2hex(digits, sizeof digits, bytes, sizeof bytes));
}

/* A token cannot be guessed, so it needs no salt and no slow hash. */
void token_hash(const char *token, char hash[TOKEN_HASH_SIZE])
{
    unsigned char digest[crypto_hash_sha256_BYTES];
    crypto_hash_sha256(digest, (const unsigned char *)token, strlen(token));
    sodium_bin2hex(hash, TOKEN_HASH_SIZE, digest, sizeof digest);
}

bool token_matches(const char *token, const char *hash)
{
    char own[TOKEN_HASH_SIZE];
    token_hash(token, own);
    return strlen(hash) == strlen(own) && sodium_memcmp(own, hash, sizeof own) == 0;
}

json_t *tokens_read(const struct keys *keys, struct error *error)
{
    char path[PATH_MAX];
    keys_path(keys, TOKENS_FILE, path);
    if (access(path, F_OK) != 0 && errno == ENOENT) {
        return json_object();
    }
    json_t *file = text_file_read_json(path, error);
    json_t *tokens = json_object_get(file, "tokens");
    const bool known = json_measure_at(file, "version") == FILE_VERSION && json_is_object(tokens);
    if (file && !known) {
        error_set(error, ERROR_INPUT, "%s: not a token file of version %d", path, FILE_VERSION);
    }
    tokens = known ? json_incref(tokens) : NULL;
    json_decref(file);
    return tokens;
}

static bool write_tokens(const struct keys *keys, json_t *tokens, struct error *error)
{
    char path[PATH_MAX];
    keys_path(keys, TOKENS_FILE, path);
    json_t *file = json_pack("{s:i, s:O}", "version", FILE_VERSION, "tokens", tokens);
    char *text = memory_require(json_dumps(file, JSON_INDENT(2)));
    const bool written = file_replace(path, text, strlen(text), error);
    free(text);
    json_decref(file);
    return written;
}

static json_t *entry_for(const char *token, enum role role)
{
    char hash[TOKEN_HASH_SIZE];
    token_hash(token, hash);
    struct tm now;
    char made[32];
    strftime(made, sizeof made, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&(time_t){time(NULL)}, &now));
    return json_pack("{s:s, s:s, s:s}", "role", token_role_names[role], "sha256", hash, "made",
                     made);
}

bool tokens_add(const struct keys *keys, const char *name, enum role role, char token[TOKEN_SIZE],
                struct error *error)
{
    char plain[TOKEN_NAME_SIZE];
    quote_plain(plain, sizeof plain, name);
    if (!name[0] || strcmp(plain, name) != 0) {
        return error_input(error, "a name is 1 to %d bytes of plain text", TOKEN_NAME_SIZE - 1);
    }
    token_generate(token);
    json_t *tokens = keys_take(keys, error) ? tokens_read(keys, error) : NULL;
    const bool added =
        tokens &&
        (!json_object_get(tokens, name) ||
         error_input(error, "%s has a token already; `cox token remove` removes it", name)) &&
        json_object_set_new(tokens, name, entry_for(token, role)) == 0 &&
        write_tokens(keys, tokens, error);
    json_decref(tokens);
    return added;
}

bool tokens_remove(const struct keys *keys, const char *name, struct error *error)
{
    json_t *tokens = keys_take(keys, error) ? tokens_read(keys, error) : NULL;
    const bool removed =
        tokens &&
        (json_object_del(tokens, name) == 0 ||
         error_input(error, "%s has no token; `cox token list` shows who has one", name)) &&
        write_tokens(keys, tokens, error);
    json_decref(tokens);
    return removed;
}

struct identity tokens_identify(const struct keys *keys, const char *token)
{
    static const struct field role = {"role", FIELD_OF(struct identity, role, FIELD_CHOICE),
                                      .choices = token_role_names};
    struct identity identity = {0};
    struct error ignored;
    json_t *tokens = tokens_read(keys, &ignored);
    const char *name = NULL;
    json_t *entry = NULL;
    json_object_foreach (tokens, name, entry) {
        if (token_matches(token, json_text(entry, "sha256")) &&
            field_parse(&role, json_text(entry, "role"), &identity, &ignored)) {
            quote_plain(identity.name, sizeof identity.name, name);
        }
    }
    json_decref(tokens);
    return identity;
}
