/* cox status: what the running daemon sees. */
#include "shore/commands/commands.h"

#include <unistd.h>

#include "shore/aboard/boat.h"
#include "shore/aboard/display.h"
#include "shore/cli/output.h"

struct options {
    struct boat_address address;
    bool watch;
    bool no_heartbeat;
    bool detail;
};

static json_t *ask_status(struct client *client, const struct options *options, struct error *error)
{
    return client_request(client, "status", json_pack("{s:b}", "detail", options->detail), error);
}

static bool send_heartbeat(struct client *client, struct error *error)
{
    json_t *reply = client_request(client, "heartbeat", NULL, error);
    json_decref(reply);
    return reply != NULL;
}

/* It ends only when the daemon or the reader goes away. */
static bool watch(struct client *client, const struct invocation *call, struct error *error)
{
    const struct options *options = call->options;
    if (!options->no_heartbeat) {
        fputs(
            "This is now the shore link. If it ends while she is armed, even by Ctrl-C, the link\n"
            "failsafe acts: by default she returns home. --no-heartbeat only watches.\n",
            stderr);
    }
    for (json_int_t last_event = 0; fflush(stdout) == 0; sleep(1)) {
        json_t *status = options->no_heartbeat || send_heartbeat(client, error)
                             ? ask_status(client, options, error)
                             : NULL;
        if (!status) {
            return false;
        }
        if (call->json) {
            output_json(status);
        } else {
            display_progress(status, &last_event);
            json_decref(status);
        }
    }
    return true;
}

static bool show_once(struct client *client, const struct invocation *call, struct error *error)
{
    json_t *status = ask_status(client, call->options, error);
    if (status && call->json) {
        output_json(status);
    } else if (status) {
        display_status(status);
        json_decref(status);
    }
    return status != NULL;
}

static bool run(const struct invocation *call, struct error *error)
{
    const struct options *options = call->options;
    struct client *client = boat_connect(&options->address, error);
    const bool done = client && (options->watch ? watch : show_once)(client, call, error);
    client_close(client);
    return done;
}

const struct command command_status = {
    .name = "status",
    .summary = "Show what the boat is doing, and why",
    .details = "--watch is also the shore link's heartbeat. Once it has been heard, losing it\n"
               "starts the link failsafe, so run it ashore, with --remote.",
    .example = "cox status --watch",
    .shared = CLI_JSON,
    .options =
        (const struct field[]){
            {"watch", FIELD_OF(struct options, watch, FIELD_BOOLEAN),
             .help = "go on, with a line a second and every event"},
            {"no-heartbeat", FIELD_OF(struct options, no_heartbeat, FIELD_BOOLEAN),
             .help = "watch without being the shore link"},
            {"detail", FIELD_OF(struct options, detail, FIELD_BOOLEAN),
             .help = "add the route, the mission and the targets to the JSON"},
            BOAT_ADDRESS_FIELDS(struct options, address),
            {0},
        },
    .options_size = sizeof(struct options),
    .run = run,
};
