#include "shore/cli/menu.h"
#include "shore/commands/commands.h"

int main(int argc, char **argv)
{
    const struct cli_task tasks[] = {
#define TASK(title, commands) {title, (const struct command *const[]){commands NULL}},
#define COMMAND(name) &command_##name,
#include "shore/commands/commands.def"
        {0},
    };
    return menu_main(tasks, argc, argv);
}
