/* JSON objects over a stream socket, one a line. */
#pragma once

#include <jansson.h>

#include "common/error.h"

/* Starts as {.socket = descriptor}. */
struct json_stream {
    int socket;
    char *buffer;
    size_t capacity;
    size_t used;
    bool overrun;
};

/* The next object, for the caller to release. On NULL the error's kind tells a bad line
 * (ERROR_INPUT) from a connection that has closed or timed out (ERROR_FAILED). A line that is
 * longer than PROTOCOL_MAX_LINE is bad, and ends the reading. */
json_t *json_stream_receive(struct json_stream *lines, struct error *error);

bool json_stream_send(struct json_stream *lines, const json_t *object, struct error *error);

/* The socket stays open. */
void json_stream_release(struct json_stream *lines);
