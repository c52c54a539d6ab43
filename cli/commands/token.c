/* cox token add, list and remove: who may use the console. */
#include "cli/commands/commands.h"

#include "common/print/output.h"
#include "console/access/tokens.h"

struct token_options {
    struct keys keys;
    bool operator_role;
};

static bool run_add(const struct invocation *call, struct error *error)
{
    const struct token_options *options = call->options;
    const char *name = call->operands[0];
    const enum role role = options->operator_role ? ROLE_OPERATOR : ROLE_VIEWER;
    char token[TOKEN_SIZE];
    if (!tokens_add(&options->keys, name, role, token, error)) {
        return false;
    }
    if (call->json) {
        output_json(json_pack("{s:s, s:s, s:s}", "name", name, "role", token_role_names[role],
                              "token", token));
        return true;
    }
    char path[PATH_MAX];
    keys_path(&options->keys, TOKENS_FILE, path);
    fprintf(stderr, "The %s token of %s. It is shown only now; its hash is in %s\n",
            token_role_names[role], name, path);
    puts(token);
    return true;
}

static bool run_list(const struct invocation *call, struct error *error)
{
    const struct token_options *options = call->options;
    json_t *tokens = tokens_read(&options->keys, error);
    const char *name = NULL;
    json_t *entry = NULL;
    json_object_foreach (tokens, name, entry) {
        if (call->json) {
            output_json(json_pack("{s:s, s:s, s:s}", "name", name, "role", json_text(entry, "role"),
                                  "made", json_text(entry, "made")));
        } else {
            printf("%-20s  %-8s  %s\n", json_text(entry, "made"), json_text(entry, "role"), name);
        }
    }
    json_decref(tokens);
    return tokens != NULL;
}

static bool run_remove(const struct invocation *call, struct error *error)
{
    const struct token_options *options = call->options;
    return tokens_remove(&options->keys, call->operands[0], error);
}

static const struct field plain_fields[] = {KEYS_FIELD(struct token_options, keys.folder), {0}};

const struct command command_token_add = {
    .name = "token add",
    .summary = "Make a token with which a person may use the console",
    .details = "The log records changes under NAME. The console's service reads the tokens of\n"
               "its own user, coxswain.",
    .example = "sudo -u coxswain cox token add ana --operator",
    CLI_ONE_OPERAND("NAME"),
    .shared = CLI_JSON,
    .options =
        (const struct field[]){
            {"operator", FIELD_OF(struct token_options, operator_role, FIELD_BOOLEAN),
             .help = "may command the boat; otherwise only watch and read"},
            KEYS_FIELD(struct token_options, keys.folder),
            {0},
        },
    .options_size = sizeof(struct token_options),
    .run = run_add,
};

const struct command command_token_list = {
    .name = "token list",
    .summary = "List who has a token",
    .example = "sudo -u coxswain cox token list",
    .shared = CLI_JSON,
    .options = plain_fields,
    .options_size = sizeof(struct token_options),
    .run = run_list,
};

const struct command command_token_remove = {
    .name = "token remove",
    .summary = "Remove a token, at once",
    .example = "sudo -u coxswain cox token remove ana",
    CLI_ONE_OPERAND("NAME"),
    .options = plain_fields,
    .options_size = sizeof(struct token_options),
    .run = run_remove,
};
