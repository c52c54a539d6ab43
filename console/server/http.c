#include "console/server/http.h"

#include "console/server/api.h"

#define MAX_CONNECTIONS 256U
#define MAX_CONNECTIONS_OF_ONE_ADDRESS 96U
#define IDLE_TIMEOUT_S 20U
#define TLS_PRIORITIES "NORMAL:-VERS-ALL:+VERS-TLS1.3:+VERS-TLS1.2"

/* Closing on an unread body resets the connection, and the client may lose the refusal. So a small
 * body is read to its end even when it is not wanted. */
#define DRAINED_BYTES 65536

static enum MHD_Result send_reply(const struct exchange *exchange)
{
    MHD_add_response_header(exchange->response, MHD_HTTP_HEADER_CACHE_CONTROL, "private, no-cache");
    MHD_add_response_header(exchange->response, MHD_HTTP_HEADER_X_CONTENT_TYPE_OPTIONS, "nosniff");
    return MHD_queue_response(exchange->connection, exchange->status, exchange->response);
}

static enum MHD_Result begin(struct exchange *exchange, const char *method)
{
    const size_t size =
        strtoull(exchange_header(exchange, MHD_HTTP_HEADER_CONTENT_LENGTH), NULL, 10);
    struct error error;
    if (api_admit(exchange, method, &error) &&
        (size <= exchange->entry->body_limit ||
         exchange_refuse(exchange, "large", &error, "the body may have %zu bytes",
                         exchange->entry->body_limit))) {
        return MHD_YES;
    }
    exchange_send_refusal(exchange, &error);
    return size > DRAINED_BYTES ? send_reply(exchange) : MHD_YES;
}

/* False for a body that did not declare its size, and has outgrown the limit. */
static bool take_body(struct exchange *exchange, const char *bytes, size_t size)
{
    const size_t offset = exchange->body_size;
    exchange->body_size += size;
    if (exchange->response) {
        return exchange->body_size <= DRAINED_BYTES;
    }
    if (exchange->body_size > exchange->entry->body_limit) {
        return false;
    }
    exchange->body = memory_grow(exchange->body, &exchange->body_capacity, exchange->body_size, 1);
    memcpy(exchange->body + offset, bytes, size);
    return true;
}

/* It is called with the headers, then with each part of the body, then once more. */
static enum MHD_Result on_request(void *console, struct MHD_Connection *connection,
                                  const char *path, const char *method, const char *version,
                                  const char *bytes, size_t *size, void **state)
{
    (void)version;
    struct exchange *exchange = *state;
    if (!exchange) {
        *state = exchange = memory_new(1, sizeof *exchange);
        *exchange = (struct exchange){.console = console, .connection = connection, .path = path};
        return begin(exchange, method);
    }
    if (*size > 0) {
        const bool taken = take_body(exchange, bytes, *size);
        *size = 0;
        return taken ? MHD_YES : MHD_NO;
    }
    if (!exchange->response) {
        api_answer(exchange);
    }
    return send_reply(exchange);
}

static void on_end(void *console, struct MHD_Connection *connection, void **state,
                   enum MHD_RequestTerminationCode reason)
{
    (void)console;
    (void)connection;
    (void)reason;
    struct exchange *exchange = *state;
    if (exchange) {
        MHD_destroy_response(exchange->response);
        free(exchange->body);
        free(exchange);
    }
}

struct MHD_Daemon *http_start(struct console *console, int listener, struct error *error)
{
    const struct certificate *certificate = &console->certificate;
    const struct MHD_OptionItem tls[] = {
        {MHD_OPTION_HTTPS_MEM_KEY, 0, certificate->key_pem},
        {MHD_OPTION_HTTPS_MEM_CERT, 0, certificate->chain_pem},
        {MHD_OPTION_HTTPS_PRIORITIES, 0, TLS_PRIORITIES},
        {MHD_OPTION_END, 0, NULL},
    };
    const struct MHD_OptionItem none[] = {{MHD_OPTION_END, 0, NULL}};
    const unsigned flags = MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD |
                           MHD_USE_ITC | (certificate->parsed ? MHD_USE_TLS : 0);
    struct MHD_Daemon *server = MHD_start_daemon(
        flags, 0, NULL, NULL, on_request, console, MHD_OPTION_LISTEN_SOCKET, listener,
        MHD_OPTION_NOTIFY_COMPLETED, on_end, console, MHD_OPTION_CONNECTION_LIMIT, MAX_CONNECTIONS,
        MHD_OPTION_PER_IP_CONNECTION_LIMIT, MAX_CONNECTIONS_OF_ONE_ADDRESS,
        MHD_OPTION_CONNECTION_TIMEOUT, IDLE_TIMEOUT_S, MHD_OPTION_ARRAY,
        certificate->parsed ? tls : none, MHD_OPTION_END);
    if (!server) {
        error_set(error, ERROR_FAILED, "cannot start the web server%s",
                  certificate->parsed ? "; is the key the certificate's own?" : "");
    }
    return server;
}

void http_stop(struct MHD_Daemon *server)
{
    MHD_stop_daemon(server);
}
