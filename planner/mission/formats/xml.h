/* Walks an XML file's elements for the GPX and KML readers. Names lose their namespace prefix and
 * match in any letter case. Elements may nest 64 deep, and nothing outside the file is fetched. */
#pragma once

#include <stddef.h>

#include "common/error.h"

struct xml;

/* An error from a handler gets the file and line put in front of it. */
struct xml_handlers {
    const char *root; /* the name that the outermost element must have */
    bool (*open)(void *context, const struct xml *xml, struct error *error);
    /* `text` is what the element holds after its last child, trimmed. */
    bool (*close)(void *context, const struct xml *xml, const char *text, struct error *error);
};

bool xml_walk(const char *path, const char *bytes, size_t size, const struct xml_handlers *handlers,
              void *context, struct error *error);

/* Whether the current element, or its ancestor `levels` up, has this name. */
bool xml_is(const struct xml *xml, const char *name);
bool xml_under(const struct xml *xml, size_t levels, const char *name);

/* Only while opening an element. NULL if it has no such attribute. */
const char *xml_attribute(const struct xml *xml, const char *name);
