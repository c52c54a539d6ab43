#include "cli/commands/commands.h"
#include "cli/parser/menu.h"

int main(int argc, char **argv)
{
    const struct cli_task tasks[] = {
#define TASK(title, commands) {title, (const struct command *const[]){commands NULL}},
#define COMMAND(name) &command_##name,
#include "cli/commands/commands.def"
        {0},
    };
    return menu_main(tasks, argc, argv);
}
