#include "common/document.h"

#include <assert.h>
#include <string.h>
#include <strings.h>

#include "common/file.h"
#include "common/json.h"
#include "common/memory.h"
#include "common/text.h"
#include "common/units.h"

#define SIZE_LIMIT (4 * MEBIBYTE)
#define DEPTH_LIMIT 32
#define ANCHORS_LIMIT 256
#define KEYS_LIMIT 512
#define KEY_SIZE 128
#define DOTS_LIMIT 20000

static yaml_parser_t *parser_start(yaml_parser_t *parser, const char *bytes, size_t size)
{
    memory_require(yaml_parser_initialize(parser) ? parser : NULL);
    yaml_parser_set_input_string(parser, (const unsigned char *)bytes, size);
    return parser;
}

/* libyaml does not name the characters that an editor or a web page slips in, and that nobody can
 * see. A no-break space ends no key, so the fault is found on the line after it. */
static const char *likely_cause(const char *bytes, size_t line)
{
    const char *previous = bytes;
    const char *start = bytes;
    for (; line > 1 && strchr(start, '\n'); line--) {
        previous = start;
        start = strchr(start, '\n') + 1;
    }
    const char *no_break = strstr(previous, "\xC2\xA0");
    return start[strspn(start, " ")] == '\t' ? "; indent with spaces, not tabs"
           : strncmp(start, "```", 3) == 0   ? "; remove the lines of ```"
           : no_break && no_break < strchrnul(start, '\n')
               ? "; retype the no-break space on this line or the one before"
               : "";
}

static bool parser_fault(const yaml_parser_t *parser, const char *path, const char *bytes,
                         struct error *error)
{
    size_t line = parser->problem_mark.line + 1;
    if (parser->error == YAML_READER_ERROR) { /* these give an offset and no line */
        for (size_t offset = 0; offset < parser->problem_offset; offset++) {
            line += bytes[offset] == '\n';
        }
        return error_input(error, "%s:%zu: %s; save the file as UTF-8", path, line,
                           parser->problem);
    }
    return error_input(error, "%s:%zu: not valid YAML: %s %s%s", path, line, parser->problem,
                       parser->context ? parser->context : "here", likely_cause(bytes, line));
}

static bool has_anchor(const yaml_event_t *event)
{
    return (event->type == YAML_SCALAR_EVENT && event->data.scalar.anchor) ||
           (event->type == YAML_SEQUENCE_START_EVENT && event->data.sequence_start.anchor) ||
           (event->type == YAML_MAPPING_START_EVENT && event->data.mapping_start.anchor);
}

/* libyaml's loader limits neither depth nor anchors, takes time that grows with the square of each,
 * and stops without a word after the first document. A pass over the events catches all that. */
static bool check_shape(const char *path, const char *bytes, size_t size, struct error *error)
{
    yaml_parser_t parser;
    parser_start(&parser, bytes, size);
    int depth = 0;
    int roots = 0;
    int anchors = 0;
    bool good = true;
    for (yaml_event_type_t type = YAML_NO_EVENT; good && type != YAML_STREAM_END_EVENT;) {
        yaml_event_t event;
        if (!yaml_parser_parse(&parser, &event)) {
            good = parser_fault(&parser, path, bytes, error);
            break;
        }
        type = event.type;
        const size_t line = event.start_mark.line + 1;
        anchors += has_anchor(&event);
        yaml_event_delete(&event);
        const bool opens = type == YAML_MAPPING_START_EVENT || type == YAML_SEQUENCE_START_EVENT;
        roots += type == YAML_DOCUMENT_START_EVENT;
        depth += opens - (type == YAML_MAPPING_END_EVENT || type == YAML_SEQUENCE_END_EVENT);
        if (depth > DEPTH_LIMIT) {
            good = error_input(error, "%s:%zu: nested more than %d deep", path, line, DEPTH_LIMIT);
        } else if (anchors > ANCHORS_LIMIT) {
            good = error_input(error, "%s:%zu: more than %d anchors", path, line, ANCHORS_LIMIT);
        } else if (roots > 1 && opens) {
            good = error_input(error, "%s:%zu: a second document; remove the '---'", path, line);
        }
    }
    yaml_parser_delete(&parser);
    return good;
}

static const yaml_node_t *node_at(const struct document *document, int index)
{
    return yaml_document_get_node((yaml_document_t *)&document->yaml, index);
}

static const char *scalar_text(const yaml_node_t *node)
{
    return node->type == YAML_SCALAR_NODE ? (const char *)node->data.scalar.value : NULL;
}

/* "a.b: 1" may have to be handed over as the mapping {b: 1}. Adding a node moves all the others, so
 * each ending of each dotted key gets its two nodes now: the ending, and then an empty mapping. */
static void add_spare_nodes(struct document *document, int key_index, int *dots)
{
    yaml_document_t *yaml = &document->yaml;
    const yaml_node_t key = *node_at(document, key_index);
    const char *text = scalar_text(&key);
    for (const char *dot = text && key.data.scalar.length < KEY_SIZE ? strchr(text, '.') : NULL;
         dot && ++*dots <= DOTS_LIMIT; dot = strchr(dot + 1, '.')) {
        const int spares[] = {
            yaml_document_add_scalar(yaml, NULL, (yaml_char_t *)dot + 1, -1, YAML_ANY_SCALAR_STYLE),
            yaml_document_add_mapping(yaml, NULL, YAML_ANY_MAPPING_STYLE)};
        for (size_t index = 0; index < COUNT_OF(spares); index++) {
            yaml_node_t *spare = memory_require(yaml_document_get_node(yaml, spares[index]));
            spare->start_mark = key.start_mark;
        }
    }
}

static bool prepare_dotted_keys(struct document *document, struct error *error)
{
    int dots = 0;
    document->first_spare = (int)(document->yaml.nodes.top - document->yaml.nodes.start) + 1;
    for (int index = 1; index < document->first_spare; index++) {
        const yaml_node_t node = *node_at(document, index);
        if (node.type == YAML_MAPPING_NODE) {
            for (const yaml_node_pair_t *pair = node.data.mapping.pairs.start;
                 pair < node.data.mapping.pairs.top; pair++) {
                add_spare_nodes(document, pair->key, &dots);
            }
        }
    }
    if (dots > DOTS_LIMIT) {
        document_close(document);
        return error_input(error, "%s: more than %d dots in keys", document->path, DOTS_LIMIT);
    }
    return true;
}

bool document_open(struct document *document, const char *path, struct error *error)
{
    size_t size = 0;
    char *bytes = file_read(path, SIZE_LIMIT, &size, error);
    if (!bytes) {
        return false;
    }
    text_format(document->path, sizeof document->path, "%s", path);
    yaml_parser_t parser;
    parser_start(&parser, bytes, size);
    const bool loaded =
        check_shape(path, bytes, size, error) &&
        (yaml_parser_load(&parser, &document->yaml) || parser_fault(&parser, path, bytes, error));
    yaml_parser_delete(&parser);
    free(bytes);
    return loaded && prepare_dotted_keys(document, error);
}

void document_close(struct document *document)
{
    yaml_document_delete(&document->yaml);
}

const yaml_node_t *document_root(const struct document *document)
{
    return node_at(document, 1);
}

void document_locate(const struct document *document, const yaml_node_t *node, struct error *error)
{
    error_prefix(error, "%s:%zu", document->path, node ? node->start_mark.line + 1 : 1);
}

static bool is_empty(const yaml_node_t *node)
{
    return !node || (node->type == YAML_SCALAR_NODE && node->data.scalar.length == 0);
}

/* The spare node that holds the key from this offset on. */
static int find_ending(const struct document *document, const yaml_node_t *key, size_t offset)
{
    const yaml_node_t *node = NULL;
    int index = document->first_spare;
    while ((node = node_at(document, index)) &&
           (node->start_mark.index != key->start_mark.index ||
            node->data.scalar.length + offset != key->data.scalar.length)) {
        index += 2;
    }
    return node ? index : 0;
}

static void append_pair(const struct document *document, int mapping, int key, int value)
{
    yaml_document_t *yaml = (yaml_document_t *)&document->yaml;
    memory_require(yaml_document_append_mapping_pair(yaml, mapping, key, value) ? yaml : NULL);
}

bool document_part(const struct document *document, const yaml_node_t *mapping, const char *name,
                   const yaml_node_t **part, struct error *error)
{
    *part = NULL;
    if (!mapping || mapping->type != YAML_MAPPING_NODE) {
        return true;
    }
    const size_t length = strlen(name);
    int gathered = 0;
    for (const yaml_node_pair_t *pair = mapping->data.mapping.pairs.start;
         pair < mapping->data.mapping.pairs.top; pair++) {
        const yaml_node_t *key = node_at(document, pair->key);
        const char *text = scalar_text(key);
        if (!text || strncasecmp(text, name, length) != 0) {
            continue;
        }
        *part = text[length] == '\0' ? node_at(document, pair->value) : *part;
        const int ending = text[length] == '.' ? find_ending(document, key, length + 1) : 0;
        if (ending && !gathered) {
            gathered = ending + 1;
            yaml_node_t *spare = (yaml_node_t *)node_at(document, gathered);
            spare->data.mapping.pairs.top = spare->data.mapping.pairs.start;
        }
        if (ending) {
            append_pair(document, gathered, ending, pair->value);
        }
    }
    if (gathered && !is_empty(*part)) {
        if ((*part)->type != YAML_MAPPING_NODE) {
            return document_refuse(document, node_at(document, gathered), error,
                                   "'%s' is already set on line %zu", name,
                                   (*part)->start_mark.line + 1);
        }
        for (const yaml_node_pair_t *pair = (*part)->data.mapping.pairs.start;
             pair < (*part)->data.mapping.pairs.top; pair++) {
            append_pair(document, gathered, pair->key, pair->value);
        }
    }
    *part = gathered ? node_at(document, gathered) : *part;
    return true;
}

bool document_read_value(const struct document *document, const yaml_node_t *node,
                         const struct field *field, void *target, struct error *error)
{
    if (field->type == FIELD_NODE) {
        *(const yaml_node_t **)field_member(field, target) = node;
        return true;
    }
    const char *text = scalar_text(node);
    if (!text) {
        return document_refuse(document, node, error, "%s: expected a single value", field->name);
    }
    if (field->type == FIELD_PATH && text[0]) {
        return file_beside(field_member(field, target), document->path, text) ||
               document_refuse(document, node, error, "%s: the path is too long", field->name);
    }
    if (!field_parse(field, text, target, error)) {
        document_locate(document, node, error);
        return false;
    }
    return true;
}

/* One call of document_read_bindings: what it may read, and the keys that it has met. */
struct reading {
    const struct document *document;
    const struct binding *bindings;
    size_t binding_count;
    struct {
        char name[KEY_SIZE];
        size_t line;
    } seen[KEYS_LIMIT];
    size_t seen_count;
    struct error *error;
};

static size_t line_seen(const struct reading *reading, const char *name)
{
    for (size_t index = 0; index < reading->seen_count; index++) {
        if (strcasecmp(reading->seen[index].name, name) == 0) {
            return reading->seen[index].line;
        }
    }
    return 0;
}

/* The keys that may stand where `name` does. */
static void list_siblings(const struct reading *reading, const char *name, char *list, size_t size)
{
    const char *dot = strrchr(name, '.');
    const size_t section = dot ? (size_t)(dot + 1 - name) : 0;
    for (size_t index = 0; index < reading->binding_count; index++) {
        for (const struct field *field = reading->bindings[index].table; field->name; field++) {
            if (strncasecmp(field->name, name, section) == 0) {
                const char *sibling = field->name + section;
                char item[sizeof reading->error->message];
                text_format(item, sizeof item, " %.*s,", (int)strcspn(sibling, "."), sibling);
                text_append(list, size, "%s", strstr(list, item) ? "" : item);
            }
        }
    }
}

static bool refuse_unknown(const struct reading *reading, const yaml_node_t *key, const char *name)
{
    if (strspn(scalar_text(key), "0123456789") == key->data.scalar.length) {
        return document_refuse(reading->document, key, reading->error,
                               "unexpected '%s' after a comma; write numbers with a decimal point",
                               scalar_text(key));
    }
    const struct field *nearest = NULL;
    for (size_t index = 0; index < reading->binding_count; index++) {
        nearest = field_nearest(reading->bindings[index].table, name, nearest);
    }
    assert(nearest);
    char list[sizeof reading->error->message] = "";
    list_siblings(reading, name, list, sizeof list);
    if (list[0] && !field_resembles(nearest, name)) {
        return document_refuse(reading->document, key, reading->error,
                               "unknown key '%s'; the keys here are%.*s", name,
                               (int)strlen(list) - 1, list);
    }
    return document_refuse(reading->document, key, reading->error,
                           "unknown key '%s'; the nearest is '%s'", name, nearest->name);
}

static bool read_mapping(struct reading *reading, const yaml_node_t *node, const char *section);

/* Whether the key is the field's, or one inside a field that is a part of the document. */
static bool belongs_to(const struct field *field, const char *name)
{
    const size_t length = strlen(field->name);
    return strncasecmp(field->name, name, length) == 0 &&
           (name[length] == '\0' || (name[length] == '.' && field->type == FIELD_NODE));
}

static bool is_seen(const struct reading *reading, const struct field *field)
{
    for (size_t index = 0; index < reading->seen_count; index++) {
        if (belongs_to(field, reading->seen[index].name)) {
            return true;
        }
    }
    return false;
}

/* `prefix` is the length of the sections in front of the key in `name`. */
static bool read_pair(struct reading *reading, const yaml_node_t *mapping, size_t prefix,
                      const yaml_node_t *key, const yaml_node_t *value, const char *name)
{
    const size_t first_line = line_seen(reading, name);
    if (first_line) {
        return document_refuse(reading->document, key, reading->error,
                               "'%s' is repeated; it is first set on line %zu", name, first_line);
    }
    if (reading->seen_count == KEYS_LIMIT) {
        return document_refuse(reading->document, key, reading->error, "more than %d keys",
                               KEYS_LIMIT);
    }
    text_format(reading->seen[reading->seen_count].name, KEY_SIZE, "%s", name);
    reading->seen[reading->seen_count++].line = key->start_mark.line + 1;

    const size_t length = strlen(name);
    for (size_t index = 0; index < reading->binding_count; index++) {
        const struct binding *binding = &reading->bindings[index];
        for (const struct field *field = binding->table; field->name; field++) {
            if (field->type == FIELD_NODE && belongs_to(field, name)) {
                return document_part(reading->document, mapping, field->name + prefix,
                                     field_member(field, binding->target), reading->error);
            }
            if (strncasecmp(field->name, name, length) != 0) {
                continue;
            }
            if (field->name[length] == '\0') {
                return document_read_value(reading->document, value, field, binding->target,
                                           reading->error);
            }
            if (field->name[length] == '.') {
                return read_mapping(reading, value, name);
            }
        }
    }
    return refuse_unknown(reading, key, name);
}

static bool read_mapping(struct reading *reading, const yaml_node_t *node, const char *section)
{
    if (is_empty(node)) {
        return true;
    }
    if (node->type != YAML_MAPPING_NODE) {
        return document_refuse(reading->document, node, reading->error,
                               "%s%sexpected 'name: value' pairs", section, section[0] ? ": " : "");
    }
    for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
         pair < node->data.mapping.pairs.top; pair++) {
        const yaml_node_t *key = node_at(reading->document, pair->key);
        if (!scalar_text(key)) {
            return document_refuse(reading->document, key, reading->error, "expected a name");
        }
        char name[KEY_SIZE];
        text_format(name, sizeof name, "%s%s%s", section, section[0] ? "." : "", scalar_text(key));
        if (!read_pair(reading, node, strlen(section) + (section[0] != 0), key,
                       node_at(reading->document, pair->value), name)) {
            return false;
        }
    }
    return true;
}

bool document_read_bindings(const struct document *document, const yaml_node_t *node,
                            const struct binding *bindings, size_t count, struct error *error)
{
    struct reading reading; /* not zeroed: it is large, and lists call this for every item */
    reading.document = document;
    reading.bindings = bindings;
    reading.binding_count = count;
    reading.seen_count = 0;
    reading.error = error;
    if (!read_mapping(&reading, node, "")) {
        return false;
    }
    for (size_t index = 0; index < count; index++) {
        for (const struct field *field = bindings[index].table; field->name; field++) {
            if (field->required && !is_seen(&reading, field)) {
                return document_refuse(document, node, error, "'%s' is missing", field->name);
            }
        }
    }
    return true;
}

bool document_read(const struct document *document, const yaml_node_t *node,
                   const struct field *table, void *target, struct error *error)
{
    return document_read_bindings(document, node, &(struct binding){table, target}, 1, error);
}

bool document_list(const struct document *document, const yaml_node_t *node, const char *name,
                   size_t limit, size_t *count, struct error *error)
{
    *count = 0;
    if (is_empty(node)) {
        return true;
    }
    if (node->type != YAML_SEQUENCE_NODE) {
        return document_refuse(document, node, error, "%s: expected a list", name);
    }
    const size_t items = (size_t)(node->data.sequence.items.top - node->data.sequence.items.start);
    if (items > limit) {
        return document_refuse(document, node, error, "%s: %zu items; the limit is %zu", name,
                               items, limit);
    }
    *count = items;
    return true;
}

const yaml_node_t *document_item(const struct document *document, const yaml_node_t *list,
                                 size_t index)
{
    return node_at(document, list->data.sequence.items.start[index]);
}

/* A JSON string is a YAML string. */
void document_write_text(FILE *stream, const char *text)
{
    json_t *string = json_plain(text);
    json_dumpf(string, stream, JSON_ENCODE_ANY);
    json_decref(string);
}
