#include "daemon/client/boat.h"

#include <errno.h>
#include <spawn.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/file.h"
#include "common/print/output.h"
#include "common/text.h"

/* NULL if it is empty or not set. */
static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value && value[0] ? value : NULL;
}

const char *boat_remote(const struct boat_address *address)
{
    const bool local = address->socket[0] || address->config[0];
    return address->remote[0] ? address->remote : local ? NULL : variable("COX_REMOTE");
}

/* The relay keeps its own time-outs, and ends when the client is closed. */
static struct client *start_relay(const char *url, struct error *error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        error_set(error, ERROR_FAILED, "cannot make a socket: %s", strerror(errno));
        return NULL;
    }
    char program[PATH_MAX];
    file_program_path(program, BOAT_CONSOLE_PROGRAM);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    const int fault = posix_spawn(NULL, program, &actions, NULL,
                                  (char *[]){program, BOAT_RELAY_WORD, (char *)url, NULL}, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (fault) {
        error_set(error, ERROR_FAILED, "cannot run %s: %s", program, strerror(fault));
        close(ends[0]);
        return NULL;
    }
    return client_adopt(ends[0]);
}

struct client *boat_connect(const struct boat_address *address, struct error *error)
{
    const char *url = boat_remote(address);
    const char *named = variable("COX_SOCKET");
    if (url && (address->socket[0] || (!address->remote[0] && named))) {
        error_set(error, ERROR_INPUT, "which boat? Both %s and the socket %s are named", url,
                  address->socket[0] ? address->socket : named);
        return NULL;
    }
    if (url) {
        return start_relay(url, error);
    }
    if (address->socket[0]) {
        return client_connect(address->socket, error);
    }
    if (!address->config[0] && named) {
        return client_connect(named, error);
    }
    struct config *config = memory_new(1, sizeof *config);
    const bool loaded =
        config_load(config, address->config[0] ? address->config : NULL, NULL, 0, error);
    struct client *client = NULL;
    if (loaded || !address->config[0]) {
        client = client_connect(loaded ? config->control_socket : CONFIG_DEFAULT_SOCKET, error);
    } else {
        text_append(error->message, sizeof error->message,
                    "; --socket reaches coxd without the file");
    }
    free(config);
    return client;
}

json_t *boat_request(const struct boat_address *address, const char *request, json_t *fields,
                     struct error *error)
{
    struct client *client = boat_connect(address, error);
    if (!client) {
        json_decref(fields);
        return NULL;
    }
    json_t *reply = client_request(client, request, fields, error);
    client_close(client);
    return reply;
}

json_t *boat_order(struct client *client, const struct order *order, const struct mission *mission,
                   struct error *error)
{
    return client_request(client, "order", protocol_order_to_json(order, mission), error);
}

bool boat_print_reply(json_t *reply, bool as_json)
{
    if (reply && as_json) {
        output_json(reply);
    } else if (reply) {
        puts(json_string_value(json_object_get(reply, "text")));
        json_decref(reply);
    }
    return reply != NULL;
}
