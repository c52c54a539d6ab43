#include "daemon/client/client.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/memory.h"
#include "common/text.h"
#include "daemon/control/json_stream.h"
#include "daemon/control/local_socket.h"

#define TIMEOUT_S (PROTOCOL_PATIENCE_S + 3)

struct client {
    struct json_stream lines;
    char failure[16];
};

struct client *client_connect(const char *socket_path, struct error *error)
{
    const int link = local_socket_connect(socket_path, SOCK_STREAM, TIMEOUT_S, error);
    if (link < 0) {
        text_append(error->message, sizeof error->message, "; %s",
                    errno == EACCES ? "join the group that owns it"
                                    : "is coxd running? --socket names another");
        return NULL;
    }
    return client_adopt(link);
}

struct client *client_adopt(int link)
{
    struct client *client = memory_new(1, sizeof *client);
    client->lines.socket = link;
    return client;
}

void client_close(struct client *client)
{
    if (client) {
        close(client->lines.socket);
        json_stream_release(&client->lines);
        free(client);
    }
}

json_t *client_request(struct client *client, const char *request, json_t *fields,
                       struct error *error)
{
    json_t *message = json_pack("{s:i, s:s}", "protocol", PROTOCOL_VERSION, "request", request);
    json_object_update_new(message, fields);
    json_t *reply = json_stream_send(&client->lines, message, error)
                        ? json_stream_receive(&client->lines, error)
                        : NULL;
    json_decref(message);
    if (json_is_true(json_object_get(reply, "ok"))) {
        client->failure[0] = '\0';
        return reply;
    }
    const char *code = "lost";
    const char *reason = NULL;
    if (json_unpack(reply, "{s:s, s:s}", "code", &code, "error", &reason) == 0) {
        error_set(error, strcmp(code, "invalid") == 0 ? ERROR_INPUT : ERROR_FAILED, "%s", reason);
    } else {
        /* A late reply must not be taken for the answer to the next request. */
        shutdown(client->lines.socket, SHUT_RDWR);
        const struct error cause = reply ? (struct error){.message = "a strange reply"} : *error;
        error_set(error, ERROR_FAILED, "lost the connection to coxd: %s", cause.message);
    }
    text_format(client->failure, sizeof client->failure, "%s", code);
    json_decref(reply);
    return NULL;
}

const char *client_failure(const struct client *client)
{
    return client->failure;
}
