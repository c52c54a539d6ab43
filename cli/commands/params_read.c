/* cox params list, show, diff and export. */
#include "cli/commands/params.h"

#include "common/formats/params_file.h"
#include "common/print/output.h"
#include "common/units.h"
#include "evolution/sets/changes.h"

#define COLUMN_SIZE 32

typedef bool set_reader(const struct invocation *call, const struct set_store *store,
                        struct error *error);

static bool reading(const struct invocation *call, set_reader *read, struct error *error)
{
    struct set_store store;
    if (!sets_open(&store, &((const struct params_options *)call->options)->sets, LOG_READ,
                   error)) {
        return false;
    }
    const bool done = read(call, &store, error);
    set_store_close(&store);
    return done;
}

/* The set that an operand names, or else the one that `otherwise` does. */
static bool read_named(const struct invocation *call, const struct set_store *store, size_t operand,
                       const char *otherwise, uint32_t *version, struct params *params,
                       struct error *error)
{
    const char *word = operand < call->operand_count ? call->operands[operand] : otherwise;
    return sets_resolve(store, word, version, error) &&
           log_sets_read(store->log, *version, params, error);
}

/* A log may come from anywhere, so its words are made harmless. */
static void print_word(const json_t *object, const char *key, int width)
{
    char plain[EVENT_TEXT_SIZE];
    quote_plain(plain, sizeof plain, json_text(object, key));
    printf("  %-*s", width, plain);
}

static void print_heading(void)
{
    printf("%5s  %-20s  %-10s  %-8s  %4s  %6s  %5s\n", "Set", "Made", "Origin", "State", "Legs",
           "Scored", "Score");
}

static void print_row(const json_t *set)
{
    static const char *const roles[] = {"baseline", "incumbent", "current"};
    const double score = json_measure_at(set, "mean_score");
    printf("%5.0f", json_measure_at(set, "version"));
    print_word(set, "made", 20);
    print_word(set, "origin", 10);
    print_word(set, "state", 8);
    printf("  %4.0f  %6.0f  ", json_measure_at(set, "legs"), json_measure_at(set, "scored_legs"));
    if (isnan(score)) {
        printf("%5s", "-");
    } else {
        printf("%5.1f", score);
    }
    for (size_t index = 0; index < COUNT_OF(roles); index++) {
        if (json_is_true(json_object_get(set, roles[index]))) {
            printf("  %s", roles[index]);
        }
    }
    putchar('\n');
}

static bool list(const struct invocation *call, const struct set_store *store, struct error *error)
{
    json_t *sets = sets_list(store, 0, error);
    if (sets && !call->json) {
        print_heading();
    }
    for (size_t index = 0; index < json_array_size(sets); index++) {
        json_t *set = json_array_get(sets, index);
        if (call->json) {
            output_json(json_incref(set));
        } else {
            print_row(set);
        }
    }
    json_decref(sets);
    return sets != NULL;
}

static void print_set(const json_t *set, const struct params *params)
{
    print_heading();
    print_row(set);
    puts("\nHistory:");
    const json_t *history = json_object_get(set, "history");
    for (size_t index = 0; index < json_array_size(history); index++) {
        const json_t *entry = json_array_get(history, index);
        print_word(entry, "utc", 20);
        print_word(entry, "state", 8);
        print_word(entry, "author", 10);
        print_word(entry, "note", 0);
        putchar('\n');
    }
    if (json_is_object(json_object_get(set, "evidence"))) {
        printf("\nEvidence:\n  ");
        json_dumpf(json_object_get(set, "evidence"), stdout,
                   JSON_ENSURE_ASCII | JSON_REAL_PRECISION(4));
        putchar('\n');
    }
    puts("\nValues:");
    for (const struct field *field = params_fields; field->name; field++) {
        char value[COLUMN_SIZE];
        field_format(field, params, value, sizeof value);
        printf("  %-28s %s\n", field->name, value);
    }
}

static bool show(const struct invocation *call, const struct set_store *store, struct error *error)
{
    uint32_t version = 0;
    struct params params;
    json_t *set = read_named(call, store, 0, "current", &version, &params, error)
                      ? sets_describe(store, version, error)
                      : NULL;
    if (set && call->json) {
        output_json(set);
    } else if (set) {
        print_set(set, &params);
        json_decref(set);
    }
    return set != NULL;
}

static bool diff(const struct invocation *call, const struct set_store *store, struct error *error)
{
    uint32_t versions[2];
    struct params from;
    struct params to;
    const bool both = call->operand_count == 2;
    if (!read_named(call, store, both ? 1 : 0, "current", &versions[1], &to, error) ||
        !(both ? sets_resolve(store, call->operands[0], &versions[0], error)
               : sets_find_start(store, &versions[0], error)) ||
        !log_sets_read(store->log, versions[0], &from, error)) {
        return false;
    }
    if (call->json) {
        output_json(json_pack("{s:I, s:I, s:o}", "from", (json_int_t)versions[0], "to",
                              (json_int_t)versions[1], "changes", changes_to_json(&from, &to)));
    } else {
        printf("From set %u to set %u%s\n", versions[0], versions[1],
               params_equal(&from, &to) ? ", nothing changes." : ":");
        changes_print(&from, &to);
    }
    return true;
}

static bool export(const struct invocation *call, const struct set_store *store,
                   struct error *error)
{
    uint32_t version = 0;
    struct params params;
    if (!read_named(call, store, 0, "baseline", &version, &params, error)) {
        return false;
    }
    json_t *file = params_file_to_json(&params, version);
    json_dumpf(file, stdout, call->json ? JSON_COMPACT : JSON_INDENT(2));
    putchar('\n');
    json_decref(file);
    return true;
}

static const struct field fields[] = {SETS_OPTION_FIELDS(struct params_options, sets), {0}};

#define READING_COMMAND(...) PARAMS_COMMAND(reading, __VA_ARGS__, .options = fields)

READING_COMMAND(list, .summary = "List the parameter sets, with their states and scores",
                .details =
                    "The incumbent is the set that evolution has proved best for the present\n"
                    "conditions. Scores are simple means, not corrected for sea or weather.",
                .example = "cox params list");

READING_COMMAND(show, .operands = "[SET]",
                .summary = "Show a set's values, origin, evidence and history",
                .details = "SET is a number, baseline, or current (the default).",
                .example = "cox params show 7", .max_operands = 1);

READING_COMMAND(diff, .operands = "[[FROM] TO]", .summary = "Show how two sets differ",
                .details = "FROM is the baseline and TO the current set, unless they are given.",
                .example = "cox params diff 7", .max_operands = 2);

READING_COMMAND(export, .operands = "[SET]",
                .summary = "Print a set, by default the baseline, as JSON",
                .example = "cox params export 7 > rough.json", .max_operands = 1);
