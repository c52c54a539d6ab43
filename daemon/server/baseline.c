#include "daemon/server/baseline.h"

#include <string.h>

#include "common/text.h"
#include "daemon/config/config.h"
#include "evaluator/log/ledger.h"

#define AUTHOR "coxd"
#define VALUE_SIZE 32

static void format_briefly(const struct field *field, const struct params *params,
                           char text[VALUE_SIZE])
{
    if (field->type == FIELD_NUMBER) {
        text_format(text, VALUE_SIZE, "%g", *(const double *)field_value(field, params));
    } else {
        field_format(field, params, text, VALUE_SIZE);
    }
}

void baseline_describe(char *buffer, size_t size, const struct params *from,
                       const struct params *to)
{
    buffer[0] = '\0';
    for (const struct field *field = params_fields; field->name; field++) {
        if (params_differ(field, from, to)) {
            char texts[2][VALUE_SIZE];
            format_briefly(field, from, texts[0]);
            format_briefly(field, to, texts[1]);
            text_append(buffer, size, "%s%s %s -> %s", buffer[0] ? ", " : "", field->name, texts[0],
                        texts[1]);
        }
    }
}

/* One event each, so that none is cut off. */
static void announce(struct journal *journal, enum event_level level, const char *preface,
                     const struct params *from, const struct params *to)
{
    for (const struct field *field = params_fields; field->name; field++) {
        if (params_differ(field, from, to)) {
            char texts[2][VALUE_SIZE];
            format_briefly(field, from, texts[0]);
            format_briefly(field, to, texts[1]);
            journal_add(journal, level, "parameters", "%s: %s is %s, not %s", preface, field->name,
                        texts[1], texts[0]);
        }
    }
}

static void apply_edits(struct params *params, const struct params *before,
                        const struct params *after)
{
    for (const struct field *field = params_fields; field->name; field++) {
        if (params_differ(field, before, after)) {
            memcpy(field_member(field, params), field_value(field, after), field->size);
        }
    }
}

/* Records the file and, if they differ from it, the parameters too; and approves the latter. */
static bool adopt(struct log *log, const struct params *file, uint32_t file_parent,
                  const struct params *params, uint32_t *version, struct error *error)
{
    const struct set_source file_source = {file_parent, BASELINE_FILE_ORIGIN, AUTHOR, NULL};
    const struct set_source merge_source = {*version, "merge", AUTHOR, NULL};
    return ledger_add(log, file, &file_source, version, error) &&
           (params_equal(file, params) || ledger_add(log, params, &merge_source, version, error)) &&
           ledger_mark(log, *version, SET_APPROVED, AUTHOR, "from the vessel file", error) &&
           log_commit(log, error);
}

bool baseline_settle(struct log *log, const struct params *file, struct journal *journal,
                     struct params *params, uint32_t *version, struct error *error)
{
    uint32_t file_version = 0;
    if (!ledger_baseline(log, version, error) ||
        !ledger_latest_of(log, BASELINE_FILE_ORIGIN, &file_version, error)) {
        return false;
    }
    /* A baseline that came without a vessel file was approved in a simulation. */
    if (!*version || !file_version) {
        *params = *file;
        return adopt(log, file, file_version, params, version, error);
    }
    struct params last_file;
    bool usable = ledger_read(log, file_version, &last_file, error) &&
                  ledger_read(log, *version, params, error);
    if (usable) {
        announce(journal, EVENT_INFO, "edited in the vessel file", &last_file, file);
        apply_edits(params, &last_file, file);
        usable = config_fit_for_sea(params, error);
    }
    if (!usable) {
        journal_add(journal, EVENT_ALARM, "parameters",
                    "the vessel file alone is used, in place of baseline %u: %s", *version,
                    error->message);
        *params = *file;
    }
    announce(journal, EVENT_WARNING, "the approved baseline overrides the vessel file", file,
             params);
    return (usable && params_equal(&last_file, file)) ||
           adopt(log, file, file_version, params, version, error);
}
