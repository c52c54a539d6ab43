/* Writes flat JSON objects, one a line. Building each in Jansson, or printing its numbers with
 * printf, would cost several times as much as decoding it. */
#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "common/text.h"

#define JSON_WRITER_BUFFER_SIZE 65536
#define JSON_WRITER_LONGEST 1024

/* Zero it and set `stream` to begin. */
struct json_writer {
    FILE *stream;
    size_t length;
    char buffer[JSON_WRITER_BUFFER_SIZE];
};

/* Inline, so that the lengths of literals are known when compiling. */
static inline void json_writer_put(struct json_writer *lines, const char *text)
{
    const size_t length = strlen(text);
    memcpy(&lines->buffer[lines->length], text, length);
    lines->length += length;
}

static inline void json_writer_key(struct json_writer *lines, const char *key)
{
    json_writer_put(lines, ",\"");
    json_writer_put(lines, key);
    json_writer_put(lines, "\":");
}

/* Null for NaN, and for anything too large to be a measurement. */
static inline void json_writer_put_number(struct json_writer *lines, double value, int decimals)
{
    lines->length += text_put_decimal(&lines->buffer[lines->length], value, decimals);
}

static inline void json_writer_number(struct json_writer *lines, const char *key, double value,
                                      int decimals)
{
    json_writer_key(lines, key);
    json_writer_put_number(lines, value, decimals);
}

static inline void json_writer_flag(struct json_writer *lines, const char *key, bool value)
{
    json_writer_key(lines, key);
    json_writer_put(lines, value ? "true" : "false");
}

static inline void json_writer_begin(struct json_writer *lines, const char *type)
{
    json_writer_put(lines, "{\"type\":\"");
    json_writer_put(lines, type);
    json_writer_put(lines, "\"");
}

/* Anything but printable ASCII becomes '?'. An empty text is null. */
void json_writer_text(struct json_writer *lines, const char *key, const char *text);

void json_writer_end(struct json_writer *lines);
void json_writer_flush(struct json_writer *lines);
