#include "drivers/transcript/json_writer.h"

void lines_text(struct lines *lines, const char *key, const char *text)
{
    lines_key(lines, key);
    if (!text[0]) {
        lines_put(lines, "null");
        return;
    }
    lines_put(lines, "\"");
    for (; *text; text++) {
        if (*text == '"' || *text == '\\') {
            lines_put(lines, "\\");
        }
        lines->buffer[lines->length++] = (char)(*text >= ' ' && *text <= '~' ? *text : '?');
    }
    lines_put(lines, "\"");
}

void lines_end(struct lines *lines)
{
    lines_put(lines, "}\n");
    if (lines->length > LINES_BUFFER_SIZE - LINES_LONGEST) {
        lines_flush(lines);
    }
}

void lines_flush(struct lines *lines)
{
    fwrite(lines->buffer, 1, lines->length, lines->stream);
    fflush(lines->stream);
    lines->length = 0;
}
