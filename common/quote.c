#include "common/quote.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "common/text.h"

/* The bytes in the printable character that the text starts with, or 0 if it starts with none. */
static size_t printable_length(const char *text)
{
    static const uint32_t least_code[] = {[2] = 0xa0, [3] = 0x800, [4] = 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8) {
        return bytes[0] >= ' ' && bytes[0] <= '~';
    }
    const size_t length = bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
    uint32_t code = bytes[0] & (0x7fU >> length);
    for (size_t index = 1; index < length; index++) {
        if ((bytes[index] & 0xc0) != 0x80) {
            return 0;
        }
        code = code << 6 | (bytes[index] & 0x3fU);
    }
    const bool reserved = (code >= 0xd800 && code <= 0xdfff) || (code & 0xfffe) == 0xfffe;
    return code >= least_code[length] && code <= 0x10ffff && !reserved ? length : 0;
}

void quote_plain(char *buffer, size_t size, const char *text)
{
    size_t used = 0;
    while (text[used]) {
        const size_t printable = printable_length(text + used);
        const size_t length = printable ? printable : 1;
        if (used + length >= size) {
            break;
        }
        memmove(buffer + used, printable ? text + used : "?", length);
        used += length;
    }
    buffer[used] = '\0';
}

void quote_markup(FILE *stream, const char *text)
{
    while (*text) {
        const size_t printable = printable_length(text);
        if (strchr("<>&\"'", *text)) {
            fprintf(stream, "&#%d;", *text);
        } else if (printable) {
            fwrite(text, 1, printable, stream);
        } else {
            fputc('?', stream);
        }
        text += printable ? printable : 1;
    }
}

void quote_shell(char *buffer, size_t size, const char *text)
{
    static const char safe[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./";
    const char *mark = text[0] && !text[strspn(text, safe)] ? "" : "'";
    text_format(buffer, size, "%s", mark);
    for (; *text; text++) {
        if (*text == '\'') {
            text_append(buffer, size, "'\\''");
        } else {
            text_append(buffer, size, "%c", *text);
        }
    }
    text_append(buffer, size, "%s", mark);
}
