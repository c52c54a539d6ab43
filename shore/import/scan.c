#include "shore/import/scan.h"

#include <ctype.h>
#include <sys/param.h>

#include "common/units.h"

#define MAX_DEPTH 64

static const char *past_space(const char *at)
{
    while (*at == ' ' || *at == '\n' || *at == '\t') {
        at++;
    }
    return at;
}

static bool take(const char **at, char mark)
{
    const bool there = **at == mark;
    *at = there ? past_space(*at + 1) : *at;
    return there;
}

static bool pass_digits(const char **at)
{
    const char *first = *at;
    while (isdigit((unsigned char)**at)) {
        (*at)++;
    }
    return *at > first;
}

static bool pass_number(const char **at)
{
    *at += **at == '-';
    bool valid = pass_digits(at);
    if (valid && **at == '.') {
        (*at)++;
        valid = pass_digits(at);
    }
    if (valid && (**at == 'e' || **at == 'E')) {
        *at += 1 + ((*at)[1] == '-' || (*at)[1] == '+');
        valid = pass_digits(at);
    }
    return valid;
}

static bool pass_string(const char **at)
{
    for ((*at)++; **at != '"'; *at += **at == '\\' && (*at)[1] ? 2 : 1) {
        if (**at == '\0' || **at == '\n') {
            return false;
        }
    }
    (*at)++;
    return true;
}

static bool pass_scalar(const char **at)
{
    static const char *const words[] = {"null", "true", "false"};
    for (size_t index = 0; index < COUNT_OF(words); index++) {
        if (**at == words[index][0] && strncmp(*at, words[index], strlen(words[index])) == 0) {
            *at += strlen(words[index]);
            return true;
        }
    }
    return **at == '"' ? pass_string(at) : pass_number(at);
}

/* Moves past a value and the space after it, or as far as its fault. */
static bool pass_value(const char **at, int depth)
{
    const bool is_object = take(at, '{');
    if (!is_object && !take(at, '[')) {
        const bool valid = pass_scalar(at);
        *at = valid ? past_space(*at) : *at;
        return valid;
    }
    const char end = is_object ? '}' : ']';
    if (take(at, end)) {
        return true;
    }
    do {
        const bool keyed = !is_object || (**at == '"' && pass_value(at, depth) && take(at, ':'));
        if (!keyed || depth == MAX_DEPTH || !pass_value(at, depth + 1)) {
            return false;
        }
    } while (take(at, ','));
    return take(at, end);
}

bool scan_blame(const char *text, const char *value, struct error *error)
{
    size_t line = 1;
    for (; text < value; text++) {
        line += *text == '\n';
    }
    return error_context(error, "line %zu", line);
}

const char *scan_document(const char *text, struct error *error)
{
    const char *value = past_space(text);
    const char *at = value;
    if (pass_value(&at, 0) && !*at) {
        return value;
    }
    if (*at) {
        error_set(error, ERROR_INPUT, "not valid JSON at '%.*s'", (int)MIN(strcspn(at, "\n"), 20),
                  at);
    } else {
        error_set(error, ERROR_INPUT, "not valid JSON: it ends too soon");
    }
    scan_blame(text, at, error);
    return NULL;
}

const char *scan_first(const char *container)
{
    const bool opened = container && (take(&container, '[') || take(&container, '{'));
    return opened && *container != ']' && *container != '}' ? container : NULL;
}

const char *scan_next(const char *item)
{
    return item && pass_value(&item, 0) && (take(&item, ',') || take(&item, ':')) ? item : NULL;
}

bool scan_is_word(const char *value, const char *word)
{
    const size_t length = strlen(word);
    return value && *value == '"' && strncasecmp(value + 1, word, length) == 0 &&
           value[1 + length] == '"';
}

double scan_number(const char *value)
{
    return value && (*value == '-' || isdigit((unsigned char)*value)) ? strtod(value, NULL) : NAN;
}

json_t *scan_load(const char *value, struct error *error)
{
    const char *end = value;
    pass_value(&end, 0);
    json_error_t fault;
    json_t *tree =
        json_loadb(value, (size_t)(end - value), JSON_DECODE_ANY | JSON_REJECT_DUPLICATES, &fault);
    if (!tree) {
        error_set(error, ERROR_INPUT, "not valid JSON: %s", fault.text);
    }
    return tree;
}
