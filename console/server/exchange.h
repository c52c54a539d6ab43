/* One request and its reply, as a handler sees them. */
#pragma once

#include <microhttpd.h>
#include <zlib.h>

#include "console/server/console.h"
#include "log/log.h"

#define EXCHANGE_JSON_TYPE "application/json"
#define EXCHANGE_JSON_FLAGS (JSON_COMPACT | JSON_REAL_PRECISION(13))

struct exchange {
    struct console *console;
    struct MHD_Connection *connection;
    const char *path;
    const struct api_entry *entry;
    struct identity who;
    char *body;
    size_t body_size;
    size_t body_capacity;

    const char *code; /* of a refusal, where the error's kind does not say enough */
    bool exact;       /* the reply's numbers will come back, so they keep every digit */
    unsigned status;
    struct MHD_Response *response;

    /* These are made when first asked for, and last until the handler returns. */
    json_t *message;
    struct log *log;
    char folder[PATH_MAX];
    char file[PATH_MAX];
};

/* True once it has replied. On false, the error is sent as a refusal. */
typedef bool exchange_handler(struct exchange *exchange, struct error *error);

/* False, like error_failed. */
#define exchange_refuse(exchange, word, error, ...) \
    ((exchange)->code = (word), error_failed(error, __VA_ARGS__))

/* "" if there is none. */
const char *exchange_header(const struct exchange *exchange, const char *name);
const char *exchange_argument(const struct exchange *exchange, const char *name);

/* Reads the URL's arguments that the table names into a struct. */
bool exchange_arguments(const struct exchange *exchange, const struct field *table, void *target,
                        struct error *error);

/* The body as a JSON object, the trial log, and the path of a private temporary file with this
 * name; or NULL. */
json_t *exchange_message(struct exchange *exchange, struct error *error);
struct log *exchange_log(struct exchange *exchange, struct error *error);
const char *exchange_file(struct exchange *exchange, const char *name, struct error *error);

/* The body as such a file, named by the argument `name`. */
const char *exchange_upload(struct exchange *exchange, struct error *error);

/* Takes the temporary folder out of a text, which should name the file as the user does. */
void exchange_hide_folder(const struct exchange *exchange, char *text);

/* Ends the life of what was made for the handler. */
void exchange_tidy(struct exchange *exchange);

/* Whether the client takes gzip. If so, the stream is started, for the caller to end. */
bool exchange_start_gzip(const struct exchange *exchange, z_stream *stream);

/* These reply, and return true. The bytes are copied. */
bool exchange_send(struct exchange *exchange, const char *type, const void *bytes, size_t size);
bool exchange_send_refusal(struct exchange *exchange, const struct error *error);

/* Releases the value. False for NULL, so that it can be given a result that may have failed. */
bool exchange_send_json(struct exchange *exchange, json_t *value);

/* The same for bytes, which a browser is to save, and never show as a page of the console's. */
bool exchange_send_download(struct exchange *exchange, void *bytes, size_t size);
