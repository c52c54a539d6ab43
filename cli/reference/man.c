#include "cli/reference/reference.h"

#include <stdio.h>

static const char opening[] = ".TH COX 1 \"\" \"Coxswain " COX_VERSION "\"\n"
                              ".SH NAME\n"
                              "cox, cox-console, cox-import \\- operate, simulate, train and tune "
                              "an unmanned surface vessel\n"
                              ".SH SYNOPSIS\n"
                              ".B cox\n.I COMMAND\n.RI [ OPTION ...]\n"
                              ".SH DESCRIPTION\n"
                              "Results go to standard output, and messages to standard error.\n"
                              ".B cox\nruns\n.B cox-import\nfor charts that need GDAL, and\n.B "
                              "cox-console\nfor HTTP and TLS.\n";

static const char closing[] =
    ".SH EXIT STATUS\n"
    "0 when done, 1 when the job failed, and 2 for bad usage or input.\n"
    ".SH ENVIRONMENT\n"
    ".TP\n.B COX_SOCKET\nThe control socket, unless \\-\\-socket or \\-\\-config is given.\n"
    ".SH FILES\n"
    ".TP\n.I " CONFIG_SYSTEM_PATH "\nThe vessel file.\n"
    ".TP\n.I " CONFIG_DEFAULT_LOG "\nThe boat's trial log.\n"
    ".TP\n.I " CONFIG_DEFAULT_SOCKET "\nThe control socket, open to the group coxswain.\n"
    ".SH SEE ALSO\n"
    ".BR coxd (8),\n.BR cox-demo (1)\n";

/* What is typed must come out as it is typed, and no line may be taken for a request. */
static void print_text(const char *text)
{
    fputs("\\&", stdout);
    for (; *text; text++) {
        const char *escape = *text == '-'    ? "\\-"
                             : *text == '\\' ? "\\e"
                             : *text == '\'' ? "\\(aq"
                             : *text == '`'  ? "\\(ga"
                             : *text == '\n' ? "\n\\&"
                                             : (const char[]){*text, '\0'};
        fputs(escape, stdout);
    }
}

static void print_option(const struct field *field)
{
    fputs(".TP\n\\fB\\-\\-", stdout);
    print_text(field->name);
    fputs("\\fR \\fI", stdout);
    print_text(field->unit ? field->unit : "");
    fputs("\\fR\n", stdout);
    print_text(field->help);
    putchar('\n');
}

static void print_command(const struct command *command)
{
    printf(".SS cox %s ", command->name);
    print_text(command->operands ? command->operands : "");
    putchar('\n');
    print_text(command->summary);
    puts(".");
    if (command->details) {
        print_text(command->details);
        putchar('\n');
    }
    struct field fields[CLI_MAX_OPTIONS + 1];
    cli_options(command, fields);
    for (const struct field *field = fields; field->name; field++) {
        print_option(field);
    }
    fputs(".PP\n.EX\n  ", stdout);
    print_text(command->example);
    puts("\n.EE");
}

void reference_print_man(const struct cli_task *tasks)
{
    fputs(opening, stdout);
    for (; tasks->title; tasks++) {
        printf(".SH COMMANDS: %s\n", tasks->title);
        for (const struct command *const *command = tasks->commands; *command; command++) {
            print_command(*command);
        }
    }
    fputs(closing, stdout);
}
