#include "evaluator/campaign/gather.h"

#include <errno.h>

#include "common/text.h"

#define LINE_SIZE 8192
#define MISSING_LIST_SIZE 400

struct label {
    int format;
    const char *command;
    const char *identity;
    int job;
    int jobs;
    int shards;
};

static bool read_label(json_t *line, struct label *label, struct error *error)
{
    json_t *object = json_object_get(line, "shard");
    if (json_unpack(object, "{si}", "format", &label->format) == 0 &&
        label->format > SHARD_FORMAT) {
        return error_input(error, "a shard of format %d; this release reads up to %d",
                           label->format, SHARD_FORMAT);
    }
    return (json_unpack(object, "{ss ss si si si}", "command", &label->command, "campaign",
                        &label->identity, "job", &label->job, "jobs", &label->jobs, "shards",
                        &label->shards) == 0 &&
            label->job >= 0 && label->job < label->jobs && label->jobs <= SHARD_MAX_JOBS &&
            label->shards >= 1 && label->shards <= SHARD_MAX_JOBS) ||
           error_input(error, "not a line that --shard printed; trial logs take `cox log merge`");
}

static bool check_campaign(struct gathering *gathering, const struct label *label, const char *path,
                           struct error *error)
{
    if (!gathering->results) {
        text_format(gathering->command, sizeof gathering->command, "%s", label->command);
        text_format(gathering->identity, sizeof gathering->identity, "%s", label->identity);
        gathering->first_path = path;
        gathering->shards = (size_t)label->shards;
        gathering->jobs = (size_t)label->jobs;
        gathering->results = memory_new(gathering->jobs, sizeof *gathering->results);
    }
    return (strcmp(gathering->identity, label->identity) == 0 &&
            gathering->jobs == (size_t)label->jobs) ||
           error_input(error,
                       "from another campaign than %s: the files, options, seed, parameters, "
                       "policy or release differ",
                       gathering->first_path);
}

static bool keep_result(struct gathering *gathering, int job, json_t *line, struct error *error)
{
    json_object_del(line, "shard");
    char *text = memory_require(json_dumps(line, JSON_COMPACT));
    if (!gathering->results[job]) {
        gathering->results[job] = text;
        return true;
    }
    const bool same = strcmp(gathering->results[job], text) == 0;
    free(text);
    return same || error_input(error,
                               "job %d was done before with another result, perhaps on another "
                               "kind of processor; leave one of the two files out",
                               job);
}

static bool take_line(struct gathering *gathering, const char *text, const char *path,
                      struct error *error)
{
    json_t *line = json_loads(text, 0, NULL);
    /* A shard that was killed may have left half a line. Its job then counts as missing. */
    const bool cut_short = !line && text[0] == '{' && !strchr(text, '\n');
    const bool blank = text[strspn(text, " \t\r\n")] == '\0';
    struct label label;
    const bool taken =
        cut_short || blank ||
        (read_label(line, &label, error) && check_campaign(gathering, &label, path, error) &&
         keep_result(gathering, label.job, line, error));
    json_decref(line);
    return taken;
}

static bool read_file(struct gathering *gathering, const char *path, struct error *error)
{
    FILE *stream = fopen(path, "re");
    if (!stream) {
        return error_input(error, "%s: %s", path, strerror(errno));
    }
    bool read = true;
    char text[LINE_SIZE];
    for (size_t number = 1; read && fgets(text, sizeof text, stream); number++) {
        read = ((strchr(text, '\n') || feof(stream) || error_input(error, "not a shard's line")) &&
                take_line(gathering, text, path, error)) ||
               error_context(error, "%s:%zu", path, number);
    }
    read = read && (!ferror(stream) || error_input(error, "%s: %s", path, strerror(errno)));
    fclose(stream);
    return read;
}

/* The shards are listed as `sbatch --array` takes them. */
static bool check_complete(const struct gathering *gathering, struct error *error)
{
    size_t missing = 0;
    char list[MISSING_LIST_SIZE] = "";
    bool listed = true;
    for (size_t shard = 0; shard < gathering->shards; shard++) {
        const size_t before = missing;
        for (size_t job = shard; job < gathering->jobs; job += gathering->shards) {
            missing += !gathering->results[job];
        }
        if (missing > before && listed) {
            listed = text_append(list, sizeof list, "%s%zu", before ? "," : "", shard + 1);
        }
    }
    return missing == 0 ||
           error_failed(error, "%zu of %zu jobs are missing; of the %zu shards, run again: %s%s",
                        missing, gathering->jobs, gathering->shards, list, listed ? "" : "...");
}

bool gather_read(struct gathering *gathering, char *const *paths, size_t count, struct error *error)
{
    *gathering = (struct gathering){0};
    for (size_t index = 0; index < count; index++) {
        if (!read_file(gathering, paths[index], error)) {
            return false;
        }
    }
    return gathering->results ? check_complete(gathering, error)
                              : error_failed(error, "the files hold no results");
}

json_t *gather_result(const struct gathering *gathering, size_t job)
{
    return memory_require(json_loads(gathering->results[job], 0, NULL));
}

void gather_release(struct gathering *gathering)
{
    for (size_t job = 0; job < gathering->jobs; job++) {
        free(gathering->results[job]);
    }
    free(gathering->results);
}
