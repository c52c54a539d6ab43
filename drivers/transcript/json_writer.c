#include "drivers/transcript/json_writer.h"

void json_writer_text(struct json_writer *lines, const char *key, const char *text)
{
    json_writer_key(lines, key);
    if (!text[0]) {
        json_writer_put(lines, "null");
        return;
    }
    json_writer_put(lines, "\"");
    for (; *text; text++) {
        if (*text == '"' || *text == '\\') {
            json_writer_put(lines, "\\");
        }
        lines->buffer[lines->length++] = (char)(*text >= ' ' && *text <= '~' ? *text : '?');
    }
    json_writer_put(lines, "\"");
}

void json_writer_end(struct json_writer *lines)
{
    json_writer_put(lines, "}\n");
    if (lines->length > JSON_WRITER_BUFFER_SIZE - JSON_WRITER_LONGEST) {
        json_writer_flush(lines);
    }
}

void json_writer_flush(struct json_writer *lines)
{
    fwrite(lines->buffer, 1, lines->length, lines->stream);
    fflush(lines->stream);
    lines->length = 0;
}
