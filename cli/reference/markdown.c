#include "cli/reference/reference.h"

#include <stdio.h>

static void print_contents(const struct cli_task *task)
{
    printf("| %s |", task->title);
    for (const struct command *const *command = task->commands; *command; command++) {
        printf(" [%s](#cox-", (*command)->name);
        for (const char *letter = (*command)->name; *letter; letter++) {
            putchar(*letter == ' ' ? '-' : *letter);
        }
        fputs(command[1] ? ")," : ") |\n", stdout);
    }
}

void reference_print_markdown(const struct cli_task *tasks)
{
    puts("# Commands\n\n"
         "Results go to standard output, and messages to standard error. The exit code is 0 when "
         "done, 1 when\nthe job failed, and 2 for bad usage or input. `cox reference commands` "
         "prints this page.\n\n| Task | Commands |\n|---|---|");
    for (const struct cli_task *task = tasks; task->title; task++) {
        print_contents(task);
    }
    for (; tasks->title; tasks++) {
        for (const struct command *const *command = tasks->commands; *command; command++) {
            printf("\n## cox %s\n\n```\n", (*command)->name);
            cli_print_help(*command);
            puts("```");
        }
    }
}
