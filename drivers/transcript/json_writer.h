/* Writes flat JSON objects, one a line. Building each in Jansson, or printing its numbers with
 * printf, would cost several times as much as decoding it. */
#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "common/text.h"

#define LINES_BUFFER_SIZE 65536
#define LINES_LONGEST 1024

/* Zero it and set `stream` to begin. */
struct lines {
    FILE *stream;
    size_t length;
    char buffer[LINES_BUFFER_SIZE];
};

/* Inline, so that the lengths of literals are known when compiling. */
static inline void lines_put(struct lines *lines, const char *text)
{
    const size_t length = strlen(text);
    memcpy(&lines->buffer[lines->length], text, length);
    lines->length += length;
}

static inline void lines_key(struct lines *lines, const char *key)
{
    lines_put(lines, ",\"");
    lines_put(lines, key);
    lines_put(lines, "\":");
}

/* Null for NaN, and for anything too large to be a measurement. */
static inline void lines_put_number(struct lines *lines, double value, int decimals)
{
    lines->length += text_put_decimal(&lines->buffer[lines->length], value, decimals);
}

static inline void lines_number(struct lines *lines, const char *key, double value, int decimals)
{
    lines_key(lines, key);
    lines_put_number(lines, value, decimals);
}

static inline void lines_flag(struct lines *lines, const char *key, bool value)
{
    lines_key(lines, key);
    lines_put(lines, value ? "true" : "false");
}

static inline void lines_begin(struct lines *lines, const char *type)
{
    lines_put(lines, "{\"type\":\"");
    lines_put(lines, type);
    lines_put(lines, "\"");
}

/* Anything but printable ASCII becomes '?'. An empty text is null. */
void lines_text(struct lines *lines, const char *key, const char *text);

void lines_end(struct lines *lines);
void lines_flush(struct lines *lines);
