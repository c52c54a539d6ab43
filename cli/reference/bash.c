#include "cli/reference/reference.h"

#include <stdio.h>

/* What no word of the tables completes is left to bash, which offers files. */
static const char logic[] =
    "    local command=${COMP_WORDS[1]:-} name words=\n"
    "    if [[ $COMP_CWORD -gt 2 && ${options[$command ${COMP_WORDS[2]}]:-} ]]; then\n"
    "        command+=\" ${COMP_WORDS[2]}\"\n"
    "    fi\n"
    "    if [[ $COMP_CWORD -eq 1 ]]; then\n"
    "        for name in \"${!options[@]}\"; do words+=\" ${name%% *}\"; done\n"
    "    elif [[ $3 == --set ]]; then\n"
    "        words=$parameters\n"
    "        compopt -o nospace 2>/dev/null\n"
    "    elif [[ $2 == -* ]]; then\n"
    "        words=${options[$command]:-}\n"
    "    elif [[ $COMP_CWORD -eq 2 ]]; then\n"
    "        for name in \"${!options[@]}\"; do\n"
    "            [[ $name != \"$command \"* ]] || words+=\" ${name#* }\"\n"
    "        done\n"
    "    else\n"
    "        words=${choices[$command $3]:-}\n"
    "    fi\n"
    "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n"
    "}\n"
    "complete -o default -F _cox cox\n";

static void print_choices(const struct command *command, const struct field *field)
{
    printf("    choices['%s --%s']='", command->name, field->name);
    for (const char *const *choice = field->choices; *choice; choice++) {
        printf(" %s", *choice);
    }
    puts("'");
}

static void print_command(const struct command *command)
{
    struct field fields[CLI_MAX_OPTIONS + 1];
    cli_options(command, fields);
    printf("    options['%s']='", command->name);
    for (const struct field *field = fields; field->name; field++) {
        printf(" --%s", field->name);
    }
    puts("'");
    for (const struct field *field = fields; field->name; field++) {
        if (field->choices) {
            print_choices(command, field);
        }
    }
}

void reference_print_bash(const struct cli_task *tasks)
{
    puts("# Printed by: cox reference commands --format bash\n"
         "_cox() {\n"
         "    local -A options choices");
    for (; tasks->title; tasks++) {
        for (const struct command *const *command = tasks->commands; *command; command++) {
            print_command(*command);
        }
    }
    fputs("    local parameters='", stdout);
    for (const struct field *field = params_fields; field->name; field++) {
        printf(" %s=", field->name);
    }
    puts("'");
    fputs(logic, stdout);
}
