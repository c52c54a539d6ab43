/* cox params set, import, approve, reject and rollback. */
#include "shore/commands/params.h"

#include <strings.h>

#include "shore/cli/output.h"
#include "shore/cli/set_file.h"
#include "shore/evolve/changes.h"

/* What became of which set. */
struct verdict {
    uint32_t version;
    enum set_state state;
    const char *words;
};

typedef bool set_changer(const struct invocation *call, struct registry *registry,
                         struct verdict *verdict, struct error *error);

static bool changing(const struct invocation *call, set_changer *change, struct error *error)
{
    struct registry registry;
    if (!sets_open(&registry, &((const struct params_options *)call->options)->sets, LOG_WRITE,
                   error)) {
        return false;
    }
    struct verdict verdict = {0};
    const bool done = change(call, &registry, &verdict, error);
    registry_close(&registry);
    if (done && call->json) {
        output_json(json_pack("{s:I, s:s}", "version", (json_int_t)verdict.version, "state",
                              ledger_state_names[verdict.state]));
    } else if (done) {
        printf("Set %u %s.\n", verdict.version, verdict.words);
    }
    return done;
}

static const char *note_of(const struct invocation *call)
{
    const struct params_options *options = call->options;
    return options->note[0] ? options->note : NULL;
}

static bool add(const struct invocation *call, struct registry *registry, const struct params *base,
                const struct params *params, const char *origin, bool stage,
                struct verdict *verdict, struct error *error)
{
    verdict->words = stage && registry->client
                         ? "is staged. It lasts until coxd restarts, unless you approve it"
                         : "is stored. It is used once you approve it";
    const char *note = note_of(call);
    if (!config_fit_for_sea(params, error) ||
        !registry_add(registry, params, origin,
                      note ? json_pack("{s:o}", "note", json_plain(note)) : NULL, stage,
                      &verdict->version, error)) {
        return false;
    }
    if (!call->json) {
        changes_print(base, params);
    }
    return true;
}

static bool set(const struct invocation *call, struct registry *registry, struct verdict *verdict,
                struct error *error)
{
    struct params base;
    if (!sets_read_base(registry, &base, error)) {
        return false;
    }
    struct params params = base;
    for (size_t index = 0; index < call->operand_count; index++) {
        if (!params_assign(&params, call->operands[index], error)) {
            return false;
        }
    }
    return add(call, registry, &base, &params, REGISTRY_OPERATOR, true, verdict, error);
}

/* A file can change anything, so it waits for a person who has seen the changes. */
static bool import(const struct invocation *call, struct registry *registry,
                   struct verdict *verdict, struct error *error)
{
    struct params base;
    if (!sets_read_base(registry, &base, error)) {
        return false;
    }
    struct params params = base;
    return set_file_read(call->operands[0], &params, error) &&
           add(call, registry, &base, &params, "import", false, verdict, error);
}

/* A wrong number is easily typed, so the person is shown what it does to the baseline. */
static bool show_change(const struct invocation *call, const struct registry *registry,
                        uint32_t version, struct error *error)
{
    json_t *sets = sets_list(registry, version, error);
    const json_t *set = json_array_get(sets, 0);
    if (strcmp(json_text(set, "origin"), REGISTRY_EVOLUTION) == 0 &&
        json_integer_at(set, "scored_legs") == 0) {
        fprintf(stderr, "Set %u is a candidate of evolution that has sailed no scored leg.\n",
                version);
    }
    const bool listed = sets != NULL;
    json_decref(sets);
    if (!listed || call->json || !registry->baseline) {
        return listed;
    }
    struct params from;
    struct params to;
    const bool read = ledger_read(registry->log, registry->baseline, &from, error) &&
                      ledger_read(registry->log, version, &to, error);
    if (read) {
        changes_print(&from, &to);
    }
    return read;
}

static bool approve(const struct invocation *call, struct registry *registry,
                    struct verdict *verdict, struct error *error)
{
    *verdict = (struct verdict){.state = SET_APPROVED, .words = "is the baseline"};
    /* Evolution may have moved on since the person looked. */
    if (registry->client && strcasecmp(call->operands[0], "current") == 0) {
        return error_input(error, "the current set can change with every leg; give its number");
    }
    return sets_resolve(registry, call->operands[0], &verdict->version, error) &&
           show_change(call, registry, verdict->version, error) &&
           registry_mark(registry, verdict->version, SET_APPROVED, note_of(call), error);
}

static bool reject(const struct invocation *call, struct registry *registry,
                   struct verdict *verdict, struct error *error)
{
    *verdict = (struct verdict){.state = SET_REJECTED,
                                .words = "is rejected, and evolution will keep away from it"};
    return sets_resolve(registry, call->operands[0], &verdict->version, error) &&
           (verdict->version != registry->baseline ||
            error_failed(error, "set %u is the baseline: roll back, or approve another",
                         verdict->version)) &&
           registry_mark(registry, verdict->version, SET_REJECTED, note_of(call), error);
}

static bool rollback(const struct invocation *call, struct registry *registry,
                     struct verdict *verdict, struct error *error)
{
    *verdict = (struct verdict){.state = SET_APPROVED, .words = "is the baseline again"};
    return (call->operand_count > 0
                ? sets_resolve(registry, call->operands[0], &verdict->version, error)
                : sets_previous_baseline(registry, &verdict->version, error)) &&
           show_change(call, registry, verdict->version, error) &&
           sets_roll_back(registry, verdict->version, note_of(call), error);
}

static const struct field fields[] = {
    {"note", FIELD_OF(struct params_options, note, FIELD_TEXT), .unit = "TEXT",
     .help = "your reason, for the record"},
    SETS_OPTION_FIELDS(struct params_options, sets),
    {0},
};

#define CHANGING_COMMAND(...) PARAMS_COMMAND(changing, __VA_ARGS__, .options = fields)

CHANGING_COMMAND(set, .operands = "NAME=VALUE...", .summary = "Make a new set, and sail it",
                 .details =
                     "It takes effect at once, or with the next leg if one is being sailed.\n"
                     "Evolution leaves it alone until it is approved or rejected.",
                 .example = "cox params set guidance.lookahead_m=30", .min_operands = 1,
                 .max_operands = SIZE_MAX);

CHANGING_COMMAND(import, .operands = "FILE", .summary = "Store a set from a file, to be approved",
                 .details = "The file is the JSON of `cox params export`, `cox evolve` or\n"
                            "`cox identify`, or one object of names and values.",
                 .example = "cox params import rough.json", .min_operands = 1, .max_operands = 1);

CHANGING_COMMAND(approve, .operands = "SET", .summary = "Make a set the lasting baseline",
                 .example = "cox params approve 7 --note 'steadier in a quartering sea'",
                 .min_operands = 1, .max_operands = 1);

CHANGING_COMMAND(reject, .operands = "SET", .summary = "Give a set up for good",
                 .details = "If it is the current set, the boat goes back to the baseline.",
                 .example = "cox params reject 7", .min_operands = 1, .max_operands = 1);

CHANGING_COMMAND(rollback, .operands = "[SET]",
                 .summary = "Go back to the previous baseline, or to SET",
                 .details = "The baseline that is left is rejected.",
                 .example = "cox params rollback", .max_operands = 1);
