#include "console/server/exchange.h"

#include <errno.h>
#include <sodium.h>
#include <unistd.h>

#include "common/file.h"
#include "common/text.h"
#include "common/units.h"

#define SMALLEST_COMPRESSED 512
#define GZIP_WINDOW_BITS (16 + MAX_WBITS)
#define GZIP_MEMORY_LEVEL 8

/* On a trial log this level is nearly twice as fast as the usual one, for 1% more bytes. */
#define LARGE_BYTES (MEBIBYTE / 2)
#define LARGE_LEVEL 4

#define TAG_BYTES 16
#define TAG_SIZE 40

static const char *look_up(const struct exchange *exchange, enum MHD_ValueKind kind,
                           const char *name)
{
    const char *value = MHD_lookup_connection_value(exchange->connection, kind, name);
    return value ? value : "";
}

const char *exchange_header(const struct exchange *exchange, const char *name)
{
    return look_up(exchange, MHD_HEADER_KIND, name);
}

const char *exchange_argument(const struct exchange *exchange, const char *name)
{
    return look_up(exchange, MHD_GET_ARGUMENT_KIND, name);
}

bool exchange_arguments(const struct exchange *exchange, const struct field *table, void *target,
                        struct error *error)
{
    for (const struct field *field = table; field->name; field++) {
        const char *text = exchange_argument(exchange, field->name);
        if (!text[0] && field->required) {
            return error_input(error, "the argument %s is missing", field->name);
        }
        if (text[0] && !field_parse(field, text, target, error)) {
            return false;
        }
    }
    return true;
}

json_t *exchange_message(struct exchange *exchange, struct error *error)
{
    json_error_t fault = {.text = "it is not an object"};
    if (!exchange->message) {
        exchange->message = json_loadb(exchange->body ? exchange->body : "", exchange->body_size,
                                       JSON_REJECT_DUPLICATES, &fault);
    }
    if (!json_is_object(exchange->message)) {
        error_set(error, ERROR_INPUT, "the body must be one JSON object. %s", fault.text);
        return NULL;
    }
    return exchange->message;
}

struct log *exchange_log(struct exchange *exchange, struct error *error)
{
    const struct console *console = exchange->console;
    if (!exchange->log) {
        json_t *status = console->db[0] ? NULL : feed_fresh(console->feed);
        const char *written = json_text(json_object_get(status, "log"), "path");
        exchange->log = log_open(console->db[0] ? console->db
                                 : written[0]   ? written
                                                : console->config.log_path,
                                 LOG_READ, error);
        json_decref(status);
    }
    return exchange->log;
}

const char *exchange_file(struct exchange *exchange, const char *name, struct error *error)
{
    if (!name[0] || strchr(name, '/') || strlen(name) > NAME_MAX) {
        error_set(error, ERROR_INPUT, "name must be a file's name, without a folder");
        return NULL;
    }
    text_format(exchange->folder, sizeof exchange->folder, P_tmpdir "/cox-console.XXXXXX");
    if (!mkdtemp(exchange->folder)) {
        error_set(error, ERROR_FAILED, "%s: %s", exchange->folder, strerror(errno));
        exchange->folder[0] = '\0';
        return NULL;
    }
    text_append(exchange->folder, sizeof exchange->folder, "/");
    file_beside(exchange->file, exchange->folder, name);
    return exchange->file;
}

const char *exchange_upload(struct exchange *exchange, struct error *error)
{
    const char *path = exchange_file(exchange, exchange_argument(exchange, "name"), error);
    FILE *stream = path ? file_create(path, error) : NULL;
    if (stream && exchange->body) {
        fwrite(exchange->body, 1, exchange->body_size, stream);
    }
    return stream && file_finish(stream, path, error) ? path : NULL;
}

void exchange_hide_folder(const struct exchange *exchange, char *text)
{
    const size_t length = strlen(exchange->folder);
    for (char *found = NULL; length > 0 && (found = strstr(text, exchange->folder));) {
        memmove(found, found + length, strlen(found + length) + 1);
    }
}

void exchange_tidy(struct exchange *exchange)
{
    json_decref(exchange->message);
    log_close(exchange->log);
    if (exchange->folder[0]) {
        unlink(exchange->file);
        rmdir(exchange->folder);
    }
}

bool exchange_start_gzip(const struct exchange *exchange, z_stream *stream)
{
    return strstr(exchange_header(exchange, MHD_HTTP_HEADER_ACCEPT_ENCODING), "gzip") &&
           deflateInit2(stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW_BITS,
                        GZIP_MEMORY_LEVEL, Z_DEFAULT_STRATEGY) == Z_OK;
}

static struct MHD_Response *response_of(const struct exchange *exchange, const void *bytes,
                                        size_t size)
{
    z_stream stream = {.next_in = (Bytef *)bytes, .avail_in = (uInt)size};
    if (size < SMALLEST_COMPRESSED || !exchange_start_gzip(exchange, &stream)) {
        return memory_require(
            MHD_create_response_from_buffer(size, (void *)bytes, MHD_RESPMEM_MUST_COPY));
    }
    if (size >= LARGE_BYTES) {
        deflateParams(&stream, LARGE_LEVEL, Z_DEFAULT_STRATEGY);
    }
    stream.avail_out = (uInt)deflateBound(&stream, size);
    Bytef *packed = stream.next_out = memory_new(stream.avail_out, 1);
    deflate(&stream, Z_FINISH);
    struct MHD_Response *response = memory_require(
        MHD_create_response_from_buffer(stream.total_out, packed, MHD_RESPMEM_MUST_FREE));
    deflateEnd(&stream);
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_ENCODING, "gzip");
    return response;
}

/* What a browser already has, such as a chart, does not cross the link again. */
bool exchange_send(struct exchange *exchange, const char *type, const void *bytes, size_t size)
{
    char tag[TAG_SIZE] = "";
    if (size >= SMALLEST_COMPRESSED) {
        unsigned char digest[TAG_BYTES];
        char digits[2 * TAG_BYTES + 1];
        crypto_generichash(digest, sizeof digest, bytes, size, NULL, 0);
        text_format(tag, sizeof tag, "W/\"%s\"",
                    sodium_bin2hex(digits, sizeof digits, digest, sizeof digest));
    }
    const bool known =
        tag[0] && strcmp(tag, exchange_header(exchange, MHD_HTTP_HEADER_IF_NONE_MATCH)) == 0;
    exchange->status = known ? MHD_HTTP_NOT_MODIFIED : MHD_HTTP_OK;
    exchange->response = response_of(exchange, bytes, size);
    MHD_add_response_header(exchange->response, MHD_HTTP_HEADER_CONTENT_TYPE, type);
    if (tag[0]) {
        MHD_add_response_header(exchange->response, MHD_HTTP_HEADER_ETAG, tag);
    }
    return true;
}

bool exchange_send_json(struct exchange *exchange, json_t *value)
{
    if (!value) {
        return false;
    }
    char *text =
        memory_require(json_dumps(value, exchange->exact ? JSON_COMPACT : EXCHANGE_JSON_FLAGS));
    exchange_send(exchange, EXCHANGE_JSON_TYPE, text, strlen(text));
    free(text);
    json_decref(value);
    return true;
}

bool exchange_send_download(struct exchange *exchange, void *bytes, size_t size)
{
    const bool sent = bytes && exchange_send(exchange, "application/octet-stream", bytes, size);
    free(bytes);
    return sent;
}

static unsigned status_of(const char *code)
{
    static const struct {
        const char *code;
        unsigned status;
    } statuses[] = {
        {"invalid", MHD_HTTP_BAD_REQUEST},      {"unauthorised", MHD_HTTP_UNAUTHORIZED},
        {"forbidden", MHD_HTTP_FORBIDDEN},      {"missing", MHD_HTTP_NOT_FOUND},
        {"large", MHD_HTTP_CONTENT_TOO_LARGE},  {"busy", MHD_HTTP_TOO_MANY_REQUESTS},
        {"lost", MHD_HTTP_SERVICE_UNAVAILABLE},
    };
    for (size_t index = 0; index < COUNT_OF(statuses); index++) {
        if (strcmp(statuses[index].code, code) == 0) {
            return statuses[index].status;
        }
    }
    return MHD_HTTP_CONFLICT;
}

bool exchange_send_refusal(struct exchange *exchange, const struct error *error)
{
    struct error shown = *error;
    exchange_hide_folder(exchange, shown.message);
    json_t *refusal = protocol_refusal(exchange->code, &shown);
    const unsigned status = status_of(json_text(refusal, "code"));
    exchange_send_json(exchange, refusal);
    exchange->status = status;
    if (exchange->status == MHD_HTTP_UNAUTHORIZED) {
        MHD_add_response_header(exchange->response, MHD_HTTP_HEADER_WWW_AUTHENTICATE, "Bearer");
    }
    return true;
}
