#include "cli/parser/menu.h"

#include <string.h>
#include <unistd.h>

#include "common/quote.h"
#include "common/text.h"

#define NAME_SIZE 128

static size_t first_word_length(const char *name)
{
    return strcspn(name, " ");
}

/* Whether the command is that word, or begins with it. A NULL word stands for any. */
static bool is_of_family(const struct command *command, const char *word)
{
    const size_t length = first_word_length(command->name);
    return !word || (strlen(word) == length && strncmp(command->name, word, length) == 0);
}

/* "log, log events|export, replay" */
static void print_names(FILE *stream, const struct command *const *commands)
{
    for (const char *last = ""; *commands; last = (*commands++)->name) {
        const char *name = (*commands)->name;
        const size_t length = first_word_length(name);
        if (name[length] && strncmp(name, last, length + 1) == 0) {
            fprintf(stream, "|%s", name + length + 1);
        } else {
            fprintf(stream, "%s%s", last[0] ? ", " : "", name);
        }
    }
}

static void print_overview(FILE *stream, const struct cli_task *tasks)
{
    fputs("Usage: cox COMMAND [OPTION...]\n\n"
          "Fit, sail, simulate and tune an unmanned boat. Aboard, it gives orders to coxd.\n\n",
          stream);
    for (; tasks->title; tasks++) {
        fprintf(stream, "  %-13s", tasks->title);
        print_names(stream, tasks->commands);
        fputc('\n', stream);
    }
    fputs("\n`cox help all` says what each does, and `cox help COMMAND` gives its options.\n\n"
          "Example:\n  cox sim --family imazu --events --svg run.svg\n",
          stream);
}

/* Lists a family's commands under their tasks. False if it has none. */
static bool print_summaries(FILE *stream, const struct cli_task *tasks, const char *family)
{
    const struct cli_task *titled = NULL;
    for (; tasks->title; tasks++) {
        for (const struct command *const *command = tasks->commands; *command; command++) {
            if (!is_of_family(*command, family)) {
                continue;
            }
            if (titled != tasks) {
                fprintf(stream, "%s%s:\n", titled ? "\n" : "", tasks->title);
                titled = tasks;
            }
            fprintf(stream, "  %-18s  %s\n", (*command)->name, (*command)->summary);
        }
    }
    return titled != NULL;
}

static bool is_known_as(const struct command *command, const char *name)
{
    const char *const *other = command->known_as;
    while (other && *other && strcasecmp(*other, name) != 0) {
        other++;
    }
    return other && *other;
}

/* The command of this name; else the one that may have been meant; else NULL. */
static const struct command *nearest_command(const struct cli_task *tasks, const char *name)
{
    const struct command *nearest = NULL;
    size_t least = CLI_MAX_SLIPS + 1;
    for (; tasks->title; tasks++) {
        for (const struct command *const *command = tasks->commands; *command; command++) {
            const size_t distance =
                is_known_as(*command, name) ? 0 : text_edit_distance((*command)->name, name);
            if (distance < least) {
                nearest = *command;
                least = distance;
            }
        }
    }
    return nearest;
}

/* What the first words of the command line stand for. */
struct choice {
    char typed[NAME_SIZE];
    int words;
    const struct command *command; /* as nearest_command gives it */
};

static bool is_exact(const struct choice *choice)
{
    return choice->command && strcmp(choice->command->name, choice->typed) == 0;
}

/* A second word is part of the name if it is one, or is nearly one and names no file. */
static struct choice choose(const struct cli_task *tasks, char *const *words)
{
    struct choice choice = {.words = 2};
    if (words[1] && words[1][0] != '-') {
        text_format(choice.typed, sizeof choice.typed, "%s %s", words[0], words[1]);
        choice.command = nearest_command(tasks, choice.typed);
        if (is_exact(&choice) ||
            (choice.command && strchr(choice.command->name, ' ') && access(words[1], F_OK) != 0)) {
            return choice;
        }
    }
    text_format(choice.typed, sizeof choice.typed, "%s", words[0]);
    choice.words = 1;
    choice.command = nearest_command(tasks, choice.typed);
    return choice;
}

static int refuse(struct choice *choice)
{
    quote_plain(choice->typed, sizeof choice->typed, choice->typed);
    if (choice->command) {
        fprintf(stderr, "cox: unknown command '%s'; the nearest is '%s'\n", choice->typed,
                choice->command->name);
    } else {
        fprintf(stderr, "cox: unknown command '%s'; `cox --help` lists them\n", choice->typed);
    }
    return ERROR_INPUT;
}

static bool asks_for_help(const char *word)
{
    return word &&
           (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0);
}

static int help(const struct cli_task *tasks, char *const *words)
{
    if (!words[0] || asks_for_help(words[0])) {
        print_overview(stdout, tasks);
        return 0;
    }
    struct choice choice = choose(tasks, words);
    if (is_exact(&choice)) {
        cli_print_help(choice.command);
        return 0;
    }
    const char *family = strcmp(words[0], "all") == 0 ? NULL : words[0];
    return print_summaries(stdout, tasks, family) ? 0 : refuse(&choice);
}

int menu_main(const struct cli_task *tasks, int argc, char **argv)
{
    if (argc < 2) {
        print_overview(stderr, tasks);
        return ERROR_INPUT;
    }
    if (asks_for_help(argv[1])) {
        return help(tasks, argv + 2);
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("cox " COX_VERSION);
        return 0;
    }
    struct choice choice = choose(tasks, argv + 1);
    if (is_exact(&choice)) {
        return cli_run(tasks, choice.command, choice.words, argc, argv);
    }
    if (asks_for_help(argv[2])) {
        return help(tasks, (char *[]){argv[1], NULL});
    }
    const bool listed = choice.words == 1 && print_summaries(stderr, tasks, argv[1]);
    return listed ? ERROR_INPUT : refuse(&choice);
}
