#include "evolution/sets/changes.h"

#include <stdio.h>

void changes_print(const struct params *from, const struct params *to)
{
    for (struct param_change change = {0}; params_next_change(from, to, &change);) {
        printf("  %-28s %s -> %s\n", change.field->name, change.before, change.after);
    }
}

json_t *changes_to_json(const struct params *from, const struct params *to)
{
    json_t *before = params_to_json(from);
    json_t *after = params_to_json(to);
    json_t *changes = json_object();
    for (const struct field *field = params_fields; field->name; field++) {
        if (params_differ(field, from, to)) {
            json_object_set_new(changes, field->name,
                                json_pack("{s:O, s:O}", "from",
                                          json_object_get(before, field->name), "to",
                                          json_object_get(after, field->name)));
        }
    }
    json_decref(before);
    json_decref(after);
    return changes;
}
