/* Reads YAML files into structs through field tables. An unknown or repeated key, a wrong type, a
 * value out of range and a missing required key are each refused with the file and line.
 * A file may hold 4 MiB and nest 32 deep. */
#pragma once

#include <yaml.h>

#include "common/field.h"

struct document {
    char path[PATH_MAX];
    yaml_document_t yaml;
    int first_spare; /* the nodes from here on are not the file's */
};

/* A table, and the struct that its fields are members of. */
struct binding {
    const struct field *table;
    void *target;
};

/* On success the caller closes the document; its nodes live until then. */
bool document_open(struct document *document, const char *path, struct error *error);
void document_close(struct document *document);

/* NULL for an empty file. Everything below takes a NULL or empty node as an empty collection. */
const yaml_node_t *document_root(const struct document *document);

/* Reads a mapping. Members whose keys are absent keep the values that they had. */
bool document_read(const struct document *document, const yaml_node_t *node,
                   const struct field *table, void *target, struct error *error);

/* The same, for a mapping whose keys belong to several structs. */
bool document_read_bindings(const struct document *document, const yaml_node_t *node,
                            const struct binding *bindings, size_t count, struct error *error);

/* The value of a mapping's key, together with what is written under dotted keys that begin with it;
 * or NULL. A FIELD_NODE is read this way. */
bool document_part(const struct document *document, const yaml_node_t *mapping, const char *name,
                   const yaml_node_t **part, struct error *error);

/* Reads one value, such as an item of a list. */
bool document_read_value(const struct document *document, const yaml_node_t *node,
                         const struct field *field, void *target, struct error *error);

/* Checks that the node is a list of at most `limit` items and counts them. */
bool document_list(const struct document *document, const yaml_node_t *node, const char *name,
                   size_t limit, size_t *count, struct error *error);
const yaml_node_t *document_item(const struct document *document, const yaml_node_t *list,
                                 size_t index);

/* Puts the node's file and line in front of the error's message. */
void document_locate(const struct document *document, const yaml_node_t *node, struct error *error);

/* Writes the text as a quoted value that reads back the same, control characters aside. */
void document_write_text(FILE *stream, const char *text);

/* Refuses a node for a reason of the caller's. False, like error_input. */
#define document_refuse(document, node, error, ...)                                      \
    (error_set(error, ERROR_INPUT, __VA_ARGS__), document_locate(document, node, error), \
     error_false())
