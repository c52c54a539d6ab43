#include "planner/policy/list.h"

#include <string.h>

#include "common/memory.h"
#include "common/quote.h"
#include "common/text.h"

/* How each file starts. The line break cannot be in a header, whose JSON escapes it. */
#define OPENING "coxswain policy 1\n{"

struct policy *policy_list_load(const char *path, struct error *error)
{
    struct policy *first = policy_load(path, error);
    struct policy *last = first;
    for (enum method method = 0; first && method < METHOD_COUNT; method++) {
        if (method != method_find(first->method)) {
            char shipped[PATH_MAX];
            struct error ignored;
            policy_shipped_path(shipped, method);
            struct policy *next = policy_load(shipped, &ignored);
            last->next = next;
            last = next ? next : last;
        }
    }
    return first;
}

void *policy_list_pack(const struct policy *list, size_t *size)
{
    char *all = NULL;
    size_t room = 0;
    *size = 0;
    for (const struct policy *policy = list; policy; policy = policy->next) {
        size_t length;
        const void *bytes = policy_bytes(policy, &length);
        all = memory_grow(all, &room, *size + length, 1);
        memcpy(all + *size, bytes, length);
        *size += length;
    }
    return all;
}

/* With `notes`, a file that cannot be read or cannot sail is left out. */
static struct policy *unpack(const void *bytes, size_t size, const char *name, json_t *notes,
                             struct error *error)
{
    struct policy *first = NULL;
    struct policy *last = NULL;
    const char *const end = (const char *)bytes + size;
    for (const char *start = bytes; start < end;) {
        const char *stop = memmem(start + 1, (size_t)(end - start - 1), OPENING, strlen(OPENING));
        stop = stop ? stop : end;
        struct policy *policy = policy_from_bytes(start, (size_t)(stop - start), name, error);
        start = stop;
        if (policy && notes && !policy_can_sail(policy)) {
            error_set(error, ERROR_INPUT, "%s: %s was trained for the planner of another release",
                      name, policy->method);
            policy_free(policy);
            policy = NULL;
        }
        if (!policy && notes) {
            text_append(error->message, sizeof error->message, "; rollout stands in for it");
            quote_plain(error->message, sizeof error->message, error->message);
            json_object_set_new(notes, error->message, json_null());
            continue;
        }
        if (!policy) {
            policy_free(first);
            return NULL;
        }
        if (last) {
            last->next = policy;
        } else {
            first = policy;
        }
        last = policy;
    }
    return first;
}

struct policy *policy_list_unpack(const void *bytes, size_t size, const char *name,
                                  struct error *error)
{
    return unpack(bytes, size, name, NULL, error);
}

struct policy *policy_list_salvage(const void *bytes, size_t size, const char *name, json_t *notes)
{
    struct error noted;
    return unpack(bytes, size, name, notes, &noted);
}
