#include "daemon/server/baseline.h"

#include <string.h>

#include "common/text.h"
#include "log/sets.h"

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

/* Leaves the version 0 if there is none. A baseline that came without a vessel file was approved in
 * a simulation. */
static bool read_logged(struct log *log, struct approval *logged, struct error *error)
{
    uint32_t version = 0;
    uint32_t file_version = 0;
    if (!log_sets_baseline(log, &version, error) ||
        !log_sets_latest_of(log, BASELINE_FILE_ORIGIN, &file_version, error)) {
        return false;
    }
    if (!version || !file_version) {
        return true;
    }
    const bool read = log_sets_last_approval(log, &logged->entry, error) &&
                      log_sets_read(log, file_version, &logged->file, error) &&
                      log_sets_read(log, version, &logged->params, error);
    logged->version = read ? version : 0;
    return read;
}

/* A new log, another boat's, or an old backup does not hold it. */
static bool holds(struct log *log, const struct approval *saved)
{
    struct error ignored;
    uint32_t version = 0;
    struct params params;
    return log_sets_approved_by(log, saved->entry, &version, &ignored) &&
           version == saved->version && log_sets_read(log, version, &params, &ignored) &&
           params_equal(&params, &saved->params);
}

struct baseline baseline_choose(struct log *log, const struct approval *saved,
                                const struct config *config, struct journal *journal)
{
    const struct params *file = &config->params;
    struct error error;
    struct approval logged = {0};
    if (log && !read_logged(log, &logged, &error)) {
        journal_add(journal, EVENT_ALARM, "parameters", "the log's baseline is not used: %s",
                    error.message);
    }
    const bool from_log = logged.version && (!saved->version || holds(log, saved));
    struct baseline baseline = {from_log ? logged : *saved, from_log ? logged.version : 0,
                                !from_log};
    struct approval *approval = &baseline.approval;
    if (!approval->version) {
        approval->params = approval->file = *file;
        return baseline;
    }
    announce(journal, EVENT_INFO, "edited in the vessel file", &approval->file, file);
    apply_edits(&approval->params, &approval->file, file);
    approval->params.vessel_propulsion = file->vessel_propulsion; /* the drive is wired for it */
    baseline.is_new |= !params_equal(&approval->file, file);
    approval->file = *file;
    struct drive_config drive = config->drive;
    if (!config_fit_for_sea(&approval->params, &error) ||
        !drive_config_fit(&drive, &approval->params, &error)) {
        journal_add(journal, EVENT_ALARM, "parameters",
                    "the vessel file alone is used, in place of baseline %u: %s", approval->version,
                    error.message);
        approval->params = *file;
        baseline.is_new = true;
    }
    announce(journal, EVENT_WARNING, "the approved baseline overrides the vessel file", file,
             &approval->params);
    return baseline;
}

/* Records the file and, if they differ from it, the parameters too; and approves the latter. */
bool baseline_record(struct log *log, struct baseline *baseline, struct error *error)
{
    struct approval recorded = baseline->approval;
    struct set_source file_source = {0, BASELINE_FILE_ORIGIN, AUTHOR, NULL};
    const struct set_source merge_source = {baseline->parent, "merge", AUTHOR, NULL};
    const char *note =
        recorded.version && !baseline->parent ? "from the state file" : "from the vessel file";
    if (baseline->is_new &&
        !(log_sets_latest_of(log, BASELINE_FILE_ORIGIN, &file_source.parent, error) &&
          log_sets_add(log, &recorded.file, &file_source, &recorded.version, error) &&
          (params_equal(&recorded.file, &recorded.params) ||
           log_sets_add(log, &recorded.params, &merge_source, &recorded.version, error)) &&
          log_sets_mark(log, recorded.version, SET_APPROVED, AUTHOR, note, error) &&
          log_sets_last_approval(log, &recorded.entry, error) && log_commit(log, error))) {
        return false;
    }
    baseline->approval = recorded;
    return true;
}
