/* cox status: what the running daemon sees. */
#include "cli/commands/commands.h"

#include <unistd.h>

#include "cli/boat/display.h"
#include "common/clock.h"
#include "common/print/output.h"
#include "daemon/client/boat.h"

#define RECONNECT_S 30.0

struct status_options {
    struct boat_address address;
    bool watch;
    bool no_heartbeat;
    bool detail;
};

static json_t *ask_status(struct client *client, const struct status_options *options,
                          struct error *error)
{
    return client_request(client, "status", json_pack("{s:b}", "detail", options->detail), error);
}

static bool send_heartbeat(struct client *client, struct error *error)
{
    json_t *reply = client_request(client, "heartbeat", NULL, error);
    json_decref(reply);
    return reply != NULL;
}

static json_t *poll_status(struct client *client, const struct status_options *options,
                           struct error *error)
{
    return client && (options->no_heartbeat || send_heartbeat(client, error))
               ? ask_status(client, options, error)
               : NULL;
}

/* The shore link must outlast a restart of coxd, and being dropped from a crowd of clients. */
static json_t *reconnect(struct client **client, const struct status_options *options,
                         struct error *error)
{
    fprintf(stderr, "%s; trying again for %.0f s\n", error->message, RECONNECT_S);
    json_t *status = NULL;
    for (const double end_s = clock_monotonic_s() + RECONNECT_S;
         !status && clock_monotonic_s() < end_s;) {
        client_close(*client);
        sleep(1);
        *client = boat_connect(&options->address, error);
        status = poll_status(*client, options, error);
    }
    return status;
}

/* It ends only when the daemon stays away, or the reader goes. */
static bool watch(struct client **client, const struct invocation *call, struct error *error)
{
    const struct status_options *options = call->options;
    if (!options->no_heartbeat) {
        fputs(
            "This is now the shore link. If it ends while the boat is armed, even by Ctrl-C, the\n"
            "link failsafe acts: by default the boat returns home. --no-heartbeat only watches.\n",
            stderr);
    }
    json_int_t last_event = 0;
    for (json_int_t steps = -1; fflush(stdout) == 0; sleep(1)) {
        json_t *status = poll_status(*client, options, error);
        if (!status && steps >= 0 && strcmp(client_failure(*client), "lost") == 0) {
            status = reconnect(client, options, error);
        }
        if (!status) {
            return false;
        }
        /* A new run numbers its events from 1 again. */
        last_event = json_integer_at(status, "steps") < steps ? 0 : last_event;
        steps = json_integer_at(status, "steps");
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
    const struct status_options *options = call->options;
    struct client *client = boat_connect(&options->address, error);
    const bool done =
        client && (options->watch ? watch(&client, call, error) : show_once(client, call, error));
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
            {"watch", FIELD_OF(struct status_options, watch, FIELD_BOOLEAN),
             .help = "keep running, with a line a second and every event"},
            {"no-heartbeat", FIELD_OF(struct status_options, no_heartbeat, FIELD_BOOLEAN),
             .help = "watch without being the shore link"},
            {"detail", FIELD_OF(struct status_options, detail, FIELD_BOOLEAN),
             .help = "add the route, the mission and the targets to the JSON"},
            BOAT_ADDRESS_FIELDS(struct status_options, address),
            {0},
        },
    .options_size = sizeof(struct status_options),
    .run = run,
};
