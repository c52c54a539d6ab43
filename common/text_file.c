#include "common/text_file.h"

#include <iconv.h>
#include <string.h>

#include "common/memory.h"

/* A parsed value takes up to 80 times the room of its text, so the size alone is no limit. */
#define JSON_MARKS_LIMIT 8000000

/* Replaces the text with its UTF-8. */
static bool convert_utf16(char **text, size_t *size)
{
    size_t room = 2 * *size;
    char *converted = memory_new(room + 1, 1);
    char *in = *text;
    char *out = converted;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    const bool done = iconv(converter, &in, size, &out, &room) != (size_t)-1;
    iconv_close(converter);
    free(*text);
    *text = converted;
    *size = (size_t)(out - converted);
    return done;
}

char *text_file_read(const char *path, struct error *error)
{
    size_t size = 0;
    char *text = file_read(path, TEXT_FILE_LIMIT, &size, error);
    if (!text) {
        return NULL;
    }
    const bool utf16 = strncmp(text, "\xff\xfe", 2) == 0 || strncmp(text, "\xfe\xff", 2) == 0;
    if ((utf16 && !convert_utf16(&text, &size)) || strlen(text) != size) {
        error_set(error, ERROR_INPUT, "%s: not a text file; save it as plain text in UTF-8", path);
        free(text);
        return NULL;
    }
    char *out = text;
    for (const char *in = text + (strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0); *in; in++) {
        if (*in != '\r') {
            *out++ = *in;
        } else if (in[1] != '\n' && strncmp(in, "\r\r\n", 3) != 0) {
            *out++ = '\n';
        }
    }
    *out = '\0';
    return text;
}

static bool check_json_size(const char *text, const char *path, struct error *error)
{
    size_t marks = 0;
    for (; *text; text++) {
        marks += *text == ',' || *text == '[' || *text == '{';
    }
    return marks <= JSON_MARKS_LIMIT ||
           error_input(error, "%s: %zu commas and opening brackets; the limit is %d", path, marks,
                       JSON_MARKS_LIMIT);
}

json_t *text_file_read_json(const char *path, struct error *error)
{
    char *text = text_file_read(path, error);
    if (!text || !check_json_size(text, path, error)) {
        free(text);
        return NULL;
    }
    json_error_t fault;
    json_t *root = json_loads(text, JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &fault);
    free(text);
    if (!root) {
        error_set(error, ERROR_INPUT, "%s:%d: not valid JSON: %s", path, fault.line, fault.text);
    }
    return root;
}
