#include "daemon/control/json_stream.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/memory.h"
#include "daemon/control/protocol.h"

#define RECEIVE_CHUNK 4096

static bool lose_connection(ssize_t result, struct error *error)
{
    if (result == 0) {
        return error_failed(error, "the connection was closed");
    }
    return error_failed(error, "%s", errno == EAGAIN ? "no answer in time" : strerror(errno));
}

/* Reads until the buffer holds a whole line, and gives its length with the newline. */
static bool fill_line(struct json_stream *lines, size_t *length, struct error *error)
{
    for (size_t searched = 0;;) {
        lines->buffer =
            memory_grow(lines->buffer, &lines->capacity, lines->used + RECEIVE_CHUNK, 1);
        const char *end = memchr(lines->buffer + searched, '\n', lines->used - searched);
        if (end && (size_t)(end - lines->buffer) < PROTOCOL_MAX_LINE) {
            *length = (size_t)(end - lines->buffer) + 1;
            return true;
        }
        if (lines->used >= PROTOCOL_MAX_LINE) {
            lines->used = 0;
            lines->overrun = true;
            return error_input(error, "a line may hold %zu bytes", PROTOCOL_MAX_LINE);
        }
        searched = lines->used;
        const ssize_t count =
            TEMP_FAILURE_RETRY(recv(lines->socket, lines->buffer + lines->used, RECEIVE_CHUNK, 0));
        if (count <= 0) {
            return lose_connection(count, error);
        }
        lines->used += (size_t)count;
    }
}

json_t *json_stream_receive(struct json_stream *lines, struct error *error)
{
    size_t length = 0;
    if (lines->overrun ? !lose_connection(0, error) : !fill_line(lines, &length, error)) {
        return NULL;
    }
    json_error_t fault;
    json_t *object = json_loadb(lines->buffer, length, JSON_REJECT_DUPLICATES, &fault);
    lines->used -= length;
    memmove(lines->buffer, lines->buffer + length, lines->used);
    if (json_is_object(object)) {
        return object;
    }
    error_set(error, ERROR_INPUT, "not a JSON object: %s", object ? "an array" : fault.text);
    json_decref(object);
    return NULL;
}

bool json_stream_send(struct json_stream *lines, const json_t *object, struct error *error)
{
    char *text = memory_require(json_dumps(object, JSON_COMPACT));
    const size_t length = strlen(text) + 1;
    text[length - 1] = '\n';
    bool sent = true;
    for (size_t done = 0; sent && done < length;) {
        const ssize_t count =
            TEMP_FAILURE_RETRY(send(lines->socket, text + done, length - done, MSG_NOSIGNAL));
        sent = count > 0 || lose_connection(count, error);
        done += (size_t)count;
    }
    free(text);
    return sent;
}

void json_stream_release(struct json_stream *lines)
{
    free(lines->buffer);
}
