#include "planner/mission/formats/xml.h"

#include <ctype.h>
#include <expat.h>
#include <string.h>
#include <strings.h>

#include "common/memory.h"
#include "common/text.h"

#define DEPTH_LIMIT 64
#define NAME_SIZE 32

struct xml {
    XML_Parser parser;
    const char *path;
    const struct xml_handlers *handlers;
    void *context;
    struct error *error;
    bool refused;

    char names[DEPTH_LIMIT][NAME_SIZE];
    size_t lines[DEPTH_LIMIT];
    size_t depth;
    const char **attributes;
    char *text;
    size_t text_length;
    size_t text_capacity;
};

bool xml_under(const struct xml *xml, size_t levels, const char *name)
{
    return levels < xml->depth && strcasecmp(xml->names[xml->depth - 1 - levels], name) == 0;
}

bool xml_is(const struct xml *xml, const char *name)
{
    return xml_under(xml, 0, name);
}

const char *xml_attribute(const struct xml *xml, const char *name)
{
    for (const char **pair = xml->attributes; *pair; pair += 2) {
        if (strcasecmp(pair[0], name) == 0) {
            return pair[1];
        }
    }
    return NULL;
}

static void refuse(struct xml *xml, size_t line)
{
    error_prefix(xml->error, "%s:%zu", xml->path, line);
    xml->refused = true;
    XML_StopParser(xml->parser, XML_FALSE);
}

static bool enter(struct xml *xml, const char *name, size_t line)
{
    if (xml->depth == DEPTH_LIMIT) {
        return error_input(xml->error, "nested more than %d deep", DEPTH_LIMIT);
    }
    const char *colon = strchr(name, ':');
    text_format(xml->names[xml->depth], NAME_SIZE, "%s", colon ? colon + 1 : name);
    xml->lines[xml->depth++] = line;
    xml->text_length = 0;
    return xml->depth > 1 || xml_is(xml, xml->handlers->root) ||
           error_input(xml->error, "expected <%s>, not <%.40s>", xml->handlers->root, name);
}

static void on_open(void *data, const char *name, const char **attributes)
{
    struct xml *xml = data;
    const size_t line = XML_GetCurrentLineNumber(xml->parser);
    xml->attributes = attributes;
    if (!enter(xml, name, line) || !xml->handlers->open(xml->context, xml, xml->error)) {
        refuse(xml, line);
    }
}

static void on_text(void *data, const char *text, int length)
{
    struct xml *xml = data;
    xml->text =
        memory_grow(xml->text, &xml->text_capacity, xml->text_length + (size_t)length + 1, 1);
    memcpy(xml->text + xml->text_length, text, (size_t)length);
    xml->text_length += (size_t)length;
}

static void on_close(void *data, const char *name)
{
    struct xml *xml = data;
    (void)name;
    if (xml->refused) { /* expat still closes an empty element that was refused as it opened */
        return;
    }
    while (xml->text_length && isspace((unsigned char)xml->text[xml->text_length - 1])) {
        xml->text_length--;
    }
    on_text(xml, "", 1);
    const char *text = xml->text + strspn(xml->text, " \t\r\n");
    if (!xml->handlers->close(xml->context, xml, text, xml->error)) {
        refuse(xml, xml->lines[xml->depth - 1]);
    }
    xml->text_length = 0;
    xml->depth--;
}

/* No route file declares entities, and they could make it any size or leave parts of it out. */
static void on_doctype(void *data, const char *name, const char *system_id, const char *public_id,
                       int has_declarations)
{
    struct xml *xml = data;
    (void)name, (void)system_id, (void)public_id;
    if (has_declarations) {
        error_set(xml->error, ERROR_INPUT, "declarations are not read; remove the DOCTYPE");
        refuse(xml, XML_GetCurrentLineNumber(xml->parser));
    }
}

bool xml_walk(const char *path, const char *bytes, size_t size, const struct xml_handlers *handlers,
              void *context, struct error *error)
{
    struct xml xml = {memory_require(XML_ParserCreate(NULL)), path, handlers, context,
                      .error = error};
    XML_SetUserData(xml.parser, &xml);
    XML_SetElementHandler(xml.parser, on_open, on_close);
    XML_SetCharacterDataHandler(xml.parser, on_text);
    XML_SetStartDoctypeDeclHandler(xml.parser, on_doctype);
    const bool parsed = XML_Parse(xml.parser, bytes, (int)size, XML_TRUE) == XML_STATUS_OK;
    if (!parsed && !xml.refused) {
        error_set(error, ERROR_INPUT, "%s:%lu: not valid XML: %s", path,
                  XML_GetCurrentLineNumber(xml.parser),
                  XML_ErrorString(XML_GetErrorCode(xml.parser)));
    }
    XML_ParserFree(xml.parser);
    free(xml.text);
    return parsed;
}
