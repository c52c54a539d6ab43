#include "cli/parser/cli.h"

#include <assert.h>
#include <errno.h>
#include <getopt.h>
#include <string.h>
#include <sys/stat.h>

#include "common/formats/params_file.h"
#include "common/memory.h"
#include "common/quote.h"
#include "common/text.h"
#include "common/units.h"

#define FIRST_OPTION_CODE 256
#define OPERAND_CODE 1

/* Operands come in their order. Each digit is an option that takes the rest of its word, so that a
 * negative number comes whole, and can be an operand too. */
#define SHORT_OPTIONS "-:h0::1::2::3::4::5::6::7::8::9::"

struct shared_options {
    bool help;
    bool json;
    char config[PATH_MAX];
    char params[PATH_MAX];
    char set[256];
    int seed;
};

static const struct {
    unsigned flag;
    struct field field;
} shared_fields[] = {
    {CLI_CONFIG,
     {"config", FIELD_OF(struct shared_options, config, FIELD_PATH), .unit = "FILE",
      .help = "the vessel file"}},
    {CLI_CONFIG,
     {"params", FIELD_OF(struct shared_options, params, FIELD_PATH), .unit = "SET.json",
      .help = "use this set, from `cox params export`"}},
    {CLI_CONFIG,
     {"set", FIELD_OF(struct shared_options, set, FIELD_TEXT), .unit = "NAME=VALUE",
      .help = "override a parameter; may be repeated"}},
    {CLI_SEED,
     {"seed", FIELD_OF(struct shared_options, seed, FIELD_INTEGER), .max = INT_MAX, .unit = "N",
      .help = "the same seed gives the same result (default 1)"}},
    {CLI_JSON,
     {"json", FIELD_OF(struct shared_options, json, FIELD_BOOLEAN),
      .help = "print one JSON object a line"}},
    {0, {"help", FIELD_OF(struct shared_options, help, FIELD_BOOLEAN), .help = "print this"}},
};

/* A command's own options, then the shared ones that it takes, and what has been read of them. */
struct parser {
    struct field fields[CLI_MAX_OPTIONS + 1];
    bool given[CLI_MAX_OPTIONS];
    size_t own_count;
    struct shared_options shared;
};

size_t cli_options(const struct command *command, struct field fields[CLI_MAX_OPTIONS + 1])
{
    size_t count = 0;
    for (const struct field *field = command->options; field && field->name; field++) {
        assert(count + COUNT_OF(shared_fields) < CLI_MAX_OPTIONS);
        fields[count++] = *field;
    }
    const size_t own_count = count;
    for (size_t index = 0; index < COUNT_OF(shared_fields); index++) {
        if ((command->shared & shared_fields[index].flag) == shared_fields[index].flag) {
            fields[count++] = shared_fields[index].field;
        }
    }
    fields[count] = (struct field){0};
    return own_count;
}

void cli_print_help(const struct command *command)
{
    struct field fields[CLI_MAX_OPTIONS + 1];
    cli_options(command, fields);
    printf("Usage: cox %s [OPTION...]%s%s\n\n%s.\n", command->name, command->operands ? " " : "",
           command->operands ? command->operands : "", command->summary);
    if (command->details) {
        printf("\n%s\n", command->details);
    }
    printf("\nOptions:\n");
    for (const struct field *field = fields; field->name; field++) {
        char usage[64];
        text_format(usage, sizeof usage, "--%s %s", field->name, field->unit ? field->unit : "");
        printf("  %-24s %s\n", usage, field->help);
    }
    printf("\nExample:\n  %s\n", command->example);
}

static bool take_option(struct parser *parser, size_t index, struct invocation *call,
                        struct error *error)
{
    const struct field *field = &parser->fields[index];
    parser->given[index] = true;
    if (strcmp(field->name, "set") == 0) {
        if (call->assignment_count == CLI_MAX_ASSIGNMENTS) {
            return error_input(error, "--set may be given %d times", CLI_MAX_ASSIGNMENTS);
        }
        call->assignments[call->assignment_count++] = optarg;
        return true;
    }
    void *target = index < parser->own_count ? call->options : &parser->shared;
    if (!field_parse(field, optarg ? optarg : "true", target, error)) {
        const struct error cause = *error;
        return error_input(error, "--%s", cause.message);
    }
    return true;
}

static bool refuse_option(const struct parser *parser, int code, const char *word,
                          struct error *error)
{
    if (code == ':') {
        return error_input(error, "%s needs a value", word);
    }
    if (optopt > 0 && optopt < FIRST_OPTION_CODE) {
        return error_input(error, "unknown option -%c; --help lists them", optopt);
    }
    word += strspn(word, "-");
    char name[64];
    text_format(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    const struct field *nearest = field_nearest(parser->fields, name, NULL);
    if (optopt) {
        return error_input(error, "--%s takes no value", name);
    }
    return text_edit_distance(nearest->name, name) > CLI_MAX_SLIPS
               ? error_input(error, "unknown option --%s; --help lists them", name)
               : error_input(error, "unknown option --%s; the nearest is --%s", name,
                             nearest->name);
}

static bool parse_options(struct parser *parser, int argc, char **argv, struct invocation *call,
                          struct error *error)
{
    struct option options[CLI_MAX_OPTIONS + 1] = {{0}};
    for (int index = 0; parser->fields[index].name; index++) {
        const struct field *field = &parser->fields[index];
        const int argument = field->type == FIELD_BOOLEAN ? no_argument : required_argument;
        options[index] = (struct option){field->name, argument, NULL, FIRST_OPTION_CODE + index};
    }
    for (int code = 0; (code = getopt_long(argc, argv, SHORT_OPTIONS, options, NULL)) != -1;) {
        if (code == OPERAND_CODE || (code >= '0' && code <= '9')) {
            call->operands[call->operand_count++] = argv[optind - 1];
        } else if (code == 'h') {
            parser->shared.help = true;
        } else if (code < FIRST_OPTION_CODE) {
            return refuse_option(parser, code, argv[optind - 1], error);
        } else if (!take_option(parser, (size_t)(code - FIRST_OPTION_CODE), call, error)) {
            return false;
        }
    }
    while (optind < argc) { /* those after "--" */
        call->operands[call->operand_count++] = argv[optind++];
    }
    call->json = parser->shared.json;
    call->seed = (uint64_t)parser->shared.seed;
    return true;
}

static bool check_complete(const struct parser *parser, const struct command *command,
                           const struct invocation *call, struct error *error)
{
    for (size_t index = 0; index < parser->own_count; index++) {
        if (parser->fields[index].required && !parser->given[index]) {
            return error_input(error, "--%s is missing; for example: %s",
                               parser->fields[index].name, command->example);
        }
    }
    if (call->operand_count < command->min_operands) {
        return error_input(error, "expected %s; for example: %s", command->operands,
                           command->example);
    }
    if (call->operand_count > command->max_operands) {
        return error_input(error, "unexpected '%s'; for example: %s",
                           call->operands[command->max_operands], command->example);
    }
    return true;
}

static bool is_same_file(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && S_ISREG(first.st_mode) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

/* In every command, these options name a file that is to be replaced. */
static bool is_output(const struct field *field)
{
    static const char *const outputs[] = {"out", "svg", "track", "export", "preview"};
    for (size_t index = 0; index < COUNT_OF(outputs); index++) {
        if (field->type == FIELD_PATH && strcmp(field->name, outputs[index]) == 0) {
            return true;
        }
    }
    return false;
}

/* With several operands, an output's name is only a pattern, or the command checks it itself. */
static bool is_input(const struct parser *parser, const struct invocation *call, const char *path)
{
    bool read = call->operand_count == 1 && is_same_file(path, call->operands[0]);
    for (size_t index = 0; parser->fields[index].name; index++) {
        const struct field *field = &parser->fields[index];
        const void *values = index < parser->own_count ? call->options : &parser->shared;
        read |= field->type == FIELD_PATH && !is_output(field) &&
                is_same_file(path, field_value(field, values));
    }
    return read;
}

static bool check_outputs(const struct parser *parser, const struct invocation *call,
                          struct error *error)
{
    for (const struct field *field = parser->fields; field->name; field++) {
        const char *path = is_output(field) ? field_value(field, call->options) : NULL;
        if (path && is_input(parser, call, path)) {
            return error_input(error, "--%s %s would overwrite a file that is being read",
                               field->name, path);
        }
    }
    return true;
}

/* The vessel file, then the set, then the assignments. */
static bool load_config(const struct parser *parser, struct invocation *call, struct error *error)
{
    const struct shared_options *shared = &parser->shared;
    struct config *config = &call->config;
    return config_read(config, shared->config[0] ? shared->config : NULL, error) &&
           (!shared->params[0] || params_file_read(shared->params, &config->params, error)) &&
           config_amend(config, call->assignments, call->assignment_count, error);
}

/* argv[0] is the last word of the command's name. */
static bool invoke(const struct command *command, int argc, char **argv, struct invocation *call,
                   struct error *error)
{
    struct parser parser = {.shared.seed = 1};
    parser.own_count = cli_options(command, parser.fields);
    if (!parse_options(&parser, argc, argv, call, error)) {
        return false;
    }
    if (parser.shared.help) {
        cli_print_help(command);
        return true;
    }
    return check_complete(&parser, command, call, error) && check_outputs(&parser, call, error) &&
           (!(command->shared & CLI_CONFIG) || load_config(&parser, call, error)) &&
           command->run(call, error) &&
           ((fflush(stdout) == 0 && !ferror(stdout)) ||
            error_failed(error, "cannot write the result: %s", strerror(errno)));
}

int cli_run(const struct cli_task *tasks, const struct command *command, int words, int argc,
            char **argv)
{
    struct invocation *call = memory_new(1, sizeof *call);
    call->tasks = tasks;
    call->operands = memory_new((size_t)argc, sizeof *call->operands);
    call->arguments = argv;
    call->options = memory_new(command->options_size, 1);
    if (command->defaults) {
        memcpy(call->options, command->defaults, command->options_size);
    }
    struct error error = {0};
    const bool done = invoke(command, argc - words, argv + words, call, &error);
    if (!done) {
        quote_plain(error.message, sizeof error.message, error.message);
        fprintf(stderr, "cox %s: %s\n", command->name, error.message);
    }
    free((void *)call->operands);
    free(call->options);
    free(call);
    return done ? 0 : (int)error.kind;
}
