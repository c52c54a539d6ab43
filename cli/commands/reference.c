/* cox reference: the parameter table and the command tables as pages of the manual. */
#include "cli/commands/commands.h"

#include <stdio.h>

#include "cli/reference/reference.h"

static void print_values(const struct field *field)
{
    if (field->type == FIELD_NAME) {
        for (const char *const *choice = field->choices; *choice; choice++) {
            printf("`%s`%s", *choice, choice[1] ? ", " : "");
        }
    } else if (field->type == FIELD_BOOLEAN) {
        printf("`true`, `false`");
    } else {
        printf("%.10g to %.10g%s%s", field->min, field->max, field->unit[0] ? " " : "",
               field->unit);
    }
}

static bool run(const struct invocation *call, struct error *error)
{
    (void)call;
    (void)error;
    puts("# Parameters\n\n"
         "Set these in the vessel file, or for one command with `--set NAME=VALUE`. Evolution\n"
         "changes only the tunable ones. `cox reference` prints this page.\n\n"
         "| Name | Default | Values | Role | Meaning |\n|---|---|---|---|---|");
    for (const struct field *field = params_fields; field->name; field++) {
        char initial[64];
        field_format(field, &params_default, initial, sizeof initial);
        printf("| `%s` | %s | ", field->name, initial);
        print_values(field);
        printf(" | %s | %s |\n", params_role_names[params_role(field)], field->help);
    }
    return true;
}

const struct command command_reference = {
    .name = "reference",
    .summary = "List every parameter with its default, range and meaning",
    .example = "cox reference | grep safety",
    .run = run,
};

struct reference_options {
    int format;
};

static const char *const format_names[] = {"markdown", "man", "bash", NULL};

static bool run_commands(const struct invocation *call, struct error *error)
{
    static void (*const printers[])(const struct cli_task *) = {
        reference_print_markdown, reference_print_man, reference_print_bash};
    const struct reference_options *options = call->options;
    (void)error;
    printers[options->format](call->tasks);
    return true;
}

const struct command command_reference_commands = {
    .name = "reference commands",
    .summary = "Print every command's help as one page, or as completion for bash",
    .example = "source <(cox reference commands --format bash)",
    .options =
        (const struct field[]){{"format", FIELD_OF(struct reference_options, format, FIELD_CHOICE),
                                .choices = format_names, .unit = "NAME",
                                .help = "markdown (the default), man or bash"},
                               {0}},
    .options_size = sizeof(struct reference_options),
    .run = run_commands,
};
