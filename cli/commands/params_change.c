/* cox params set, import, approve, reject and rollback. */
#include "cli/commands/params.h"

#include <strings.h>

#include "common/formats/params_file.h"
#include "common/print/output.h"
#include "evolution/sets/changes.h"

/* What became of which set. */
struct set_change {
    uint32_t version;
    enum set_state state;
    const char *words;
    json_t *outcome; /* of an approval, from set_store_approve */
};

typedef bool set_changer(const struct invocation *call, struct set_store *store,
                         struct set_change *verdict, struct error *error);

static json_t *list_if_any(const json_t *outcome, const char *key)
{
    json_t *list = json_object_get(outcome, key);
    return json_array_size(list) > 0 ? list : NULL;
}

static void print_guarded(const json_t *outcome, const char *key, const char *heading)
{
    const json_t *changes = list_if_any(outcome, key);
    if (changes) {
        puts(heading);
    }
    for (size_t index = 0; index < json_array_size(changes); index++) {
        const json_t *change = json_array_get(changes, index);
        printf("  %-28s %s -> %s\n", json_text(change, "name"), json_text(change, "from"),
               json_text(change, "to"));
    }
}

static bool changing(const struct invocation *call, set_changer *change, struct error *error)
{
    struct set_store store;
    if (!sets_open(&store, &((const struct params_options *)call->options)->sets, LOG_WRITE,
                   error)) {
        return false;
    }
    struct set_change verdict = {0};
    const bool done = change(call, &store, &verdict, error);
    set_store_close(&store);
    if (done && call->json) {
        output_json(json_pack("{s:I, s:s, s:O*, s:O*}", "version", (json_int_t)verdict.version,
                              "state", log_sets_state_names[verdict.state], "changed",
                              list_if_any(verdict.outcome, "changed"), "kept",
                              list_if_any(verdict.outcome, "kept")));
    } else if (done) {
        print_guarded(verdict.outcome, "changed",
                      "These safety limits or values of the vessel model change:");
        print_guarded(verdict.outcome, "kept",
                      "These are NOT changed; to take one, approve again with --confirm NAME:");
        printf("Set %u %s.\n", verdict.version, verdict.words);
    }
    json_decref(verdict.outcome);
    return done;
}

static const char *note_of(const struct invocation *call)
{
    const struct params_options *options = call->options;
    return options->note[0] ? options->note : NULL;
}

static bool add(const struct invocation *call, struct set_store *store, const struct params *base,
                const struct params *params, const char *origin, bool stage,
                struct set_change *verdict, struct error *error)
{
    verdict->words = stage && store->client
                         ? "is staged. It lasts until coxd restarts, unless you approve it"
                         : "is stored. It is used once you approve it";
    const char *note = note_of(call);
    if (!config_fit_for_sea(params, error) ||
        !set_store_add(store, params, origin,
                       note ? json_pack("{s:o}", "note", json_plain(note)) : NULL, stage,
                       &verdict->version, error)) {
        return false;
    }
    if (!call->json) {
        changes_print(base, params);
    }
    return true;
}

static bool set(const struct invocation *call, struct set_store *store, struct set_change *verdict,
                struct error *error)
{
    struct params base;
    if (!sets_read_base(store, &base, error)) {
        return false;
    }
    struct params params = base;
    for (size_t index = 0; index < call->operand_count; index++) {
        if (!params_assign(&params, call->operands[index], error)) {
            return false;
        }
    }
    return add(call, store, &base, &params, SET_STORE_OPERATOR, true, verdict, error);
}

/* A file can change anything, so it waits for a person who has seen the changes. */
static bool import(const struct invocation *call, struct set_store *store,
                   struct set_change *verdict, struct error *error)
{
    struct params base;
    if (!sets_read_base(store, &base, error)) {
        return false;
    }
    struct params params = base;
    return params_file_read(call->operands[0], &params, error) &&
           add(call, store, &base, &params, "import", false, verdict, error);
}

static bool warn_if_unproved(const struct set_store *store, uint32_t version, struct error *error)
{
    json_t *sets = sets_list(store, version, error);
    const json_t *set = json_array_get(sets, 0);
    if (strcmp(json_text(set, "origin"), SET_STORE_EVOLUTION) == 0 &&
        json_integer_at(set, "scored_legs") == 0) {
        fprintf(stderr, "Set %u is a candidate of evolution that has sailed no scored leg.\n",
                version);
    }
    json_decref(sets);
    return sets != NULL;
}

static json_t *split_names(const char *list)
{
    json_t *names = json_array();
    char *copy = memory_require(strdup(list));
    for (const char *name = strtok(copy, ", "); name; name = strtok(NULL, ", ")) {
        json_array_append_new(names, json_plain(name));
    }
    free(copy);
    return names;
}

/* A wrong number is easily typed, so the person is shown what it did to the baseline. */
static bool adopt(const struct invocation *call, struct set_store *store, bool rollback,
                  struct set_change *verdict, struct error *error)
{
    const struct params_options *options = call->options;
    struct params from;
    if (!warn_if_unproved(store, verdict->version, error) ||
        !log_sets_read(store->log, store->baseline ? store->baseline : verdict->version, &from,
                       error)) {
        return false;
    }
    struct adoption_request request = {.version = verdict->version,
                                       .current = store->current,
                                       .rollback = rollback,
                                       .note = note_of(call)};
    struct adoption unconfirmed;
    if (!adoption_plan(store->log, &request, &unconfirmed, error)) {
        return false;
    }
    json_t *names = split_names(options->confirm);
    request.confirmed = names;
    verdict->outcome = set_store_approve(store, request, error);
    json_decref(names);
    verdict->version = (uint32_t)json_integer_at(verdict->outcome, "version");
    if (verdict->outcome && !call->json) {
        const struct params to = adoption_apply(&unconfirmed, &from);
        changes_print(&from, &to);
    }
    return verdict->outcome != NULL;
}

static bool approve(const struct invocation *call, struct set_store *store,
                    struct set_change *verdict, struct error *error)
{
    *verdict = (struct set_change){.state = SET_APPROVED, .words = "is the baseline"};
    /* Evolution may have moved on since the person looked. */
    if (store->client && strcasecmp(call->operands[0], "current") == 0) {
        return error_input(error, "the current set can change with every leg; give its number");
    }
    return sets_resolve(store, call->operands[0], &verdict->version, error) &&
           adopt(call, store, false, verdict, error);
}

static bool reject(const struct invocation *call, struct set_store *store,
                   struct set_change *verdict, struct error *error)
{
    *verdict = (struct set_change){.state = SET_REJECTED,
                                   .words = "is rejected, and evolution will avoid it"};
    return sets_resolve(store, call->operands[0], &verdict->version, error) &&
           (verdict->version != store->baseline ||
            error_failed(error, "set %u is the baseline: roll back, or approve another",
                         verdict->version)) &&
           set_store_mark(store, verdict->version, SET_REJECTED, note_of(call), error);
}

static bool rollback(const struct invocation *call, struct set_store *store,
                     struct set_change *verdict, struct error *error)
{
    *verdict = (struct set_change){.state = SET_APPROVED, .words = "is the baseline again"};
    return (call->operand_count > 0
                ? sets_resolve(store, call->operands[0], &verdict->version, error)
                : sets_previous_baseline(store, &verdict->version, error)) &&
           adopt(call, store, true, verdict, error);
}

/* clang-format off */
#define CHANGING_FIELDS                                                         \
    {"note", FIELD_OF(struct params_options, note, FIELD_TEXT), .unit = "TEXT", \
     .help = "your reason, for the log"},                                    \
    SETS_OPTION_FIELDS(struct params_options, sets)
/* clang-format on */

static const struct field fields[] = {CHANGING_FIELDS, {0}};

static const struct field approving_fields[] = {
    {"confirm", FIELD_OF(struct params_options, confirm, FIELD_TEXT), .unit = "NAME,...",
     .help = "safety limits or values of the vessel model to take from the set too"},
    CHANGING_FIELDS,
    {0},
};

#define CHANGING_COMMAND(...) PARAMS_COMMAND(changing, __VA_ARGS__, .options = fields)
#define APPROVING_COMMAND(...) PARAMS_COMMAND(changing, __VA_ARGS__, .options = approving_fields)

CHANGING_COMMAND(set, .operands = "NAME=VALUE...", .summary = "Make a new set, and use it",
                 .details =
                     "Every other value stays as in the current set.\n"
                     "It takes effect at once, or with the next leg if one is being sailed.\n"
                     "Evolution does not change it until it is approved or rejected.",
                 .example = "cox params set guidance.lookahead_m=30", .min_operands = 1,
                 .max_operands = SIZE_MAX);

CHANGING_COMMAND(import, .operands = "FILE", .summary = "Store a set from a file, to be approved",
                 .details = "The file is the JSON of `cox params export`, `cox evolve` or\n"
                            "`cox identify`, or one object of names and values.",
                 .example = "cox params import rough.json", .min_operands = 1, .max_operands = 1);

APPROVING_COMMAND(
    approve, .operands = "SET", .summary = "Make a set the permanent baseline",
    .details = "Safety limits and the vessel model stay as they are, unless the set is a new one\n"
               "that changes nothing else, or you name them with --confirm.",
    .example = "cox params approve 7 --note 'steadier in a quartering sea'", .min_operands = 1,
    .max_operands = 1);

CHANGING_COMMAND(reject, .operands = "SET", .summary = "Reject a set permanently",
                 .details = "If it is the current set, the boat goes back to the baseline at once.",
                 .example = "cox params reject 7", .min_operands = 1, .max_operands = 1);

APPROVING_COMMAND(
    rollback, .operands = "[SET]", .summary = "Go back to the previous baseline, or to SET",
    .details = "It acts at once, and the baseline it replaces is rejected. Safety limits and\n"
               "the vessel model stay as they are, unless you name them with --confirm.",
    .example = "cox params rollback", .max_operands = 1);
