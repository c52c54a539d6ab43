#include "evolution/train/sweep/sweep_run.h"

#include <argz.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/file.h"
#include "common/text.h"

struct files {
    char policy[PATH_MAX];
    char checkpoint[PATH_MAX];
    char result[PATH_MAX];
};

struct words {
    char *text;
    size_t size;
};

void sweep_run_name(const struct sweep_run *run, char name[NAME_MAX])
{
    const char *file = run->training_path ? basename(run->training_path) : run->agent;
    const char *dot = strrchr(file, '.');
    text_format(name, NAME_MAX, "%.*s", dot ? (int)(dot - file) : NAME_MAX, file);
    quote_plain(name, NAME_MAX, name);
}

bool sweep_run_identify(const struct sweep_run *run, char identity[SHARD_IDENTITY_SIZE],
                        struct error *error)
{
    shard_identify_json(identity, json_pack("[s o I i o]", COX_VERSION, json_plain(run->agent),
                                            (json_int_t)run->seed, run->steps,
                                            params_to_json(&run->config->params)));
    return !run->training_path || shard_identify_file(identity, run->training_path, error);
}

static void add_word(struct words *words, const char *start, const char *end)
{
    char word[2 * PATH_MAX];
    text_format(word, sizeof word, "%s%s", start, end);
    memory_require(argz_add(&words->text, &words->size, word) == 0 ? words : NULL);
}

static void add_number(struct words *words, const char *option, uint64_t number)
{
    char digits[24];
    text_format(digits, sizeof digits, "%llu", (unsigned long long)number);
    add_word(words, option, digits);
}

static struct words command_line(const struct sweep_run *run, const struct files *files)
{
    struct words words = {0};
    add_word(&words, "cox", "");
    add_word(&words, "train", "");
    add_word(&words, "--json", "");
    add_word(&words, "--out=", files->policy);
    add_word(&words, "--config=", run->config->path);
    add_number(&words, "--seed=", run->seed);
    if (run->steps) {
        add_number(&words, "--steps=", (uint64_t)run->steps);
    }
    if (run->training_path) {
        add_word(&words, "--training=", run->training_path);
    }
    if (access(files->checkpoint, F_OK) == 0) {
        add_word(&words, "--resume", "");
    }
    for (const struct field *field = params_fields; field->name; field++) {
        char option[128];
        char value[64];
        text_format(option, sizeof option, "--set=%s=", field->name);
        field_format(field, &run->config->params, value, sizeof value);
        add_word(&words, option, value);
    }
    add_word(&words, "--", "");
    add_word(&words, run->agent, "");
    return words;
}

/* Its wait status, or -1. It is told to stop if we end first. */
static int run_trainer(const struct words *words, int output)
{
    char program[PATH_MAX];
    file_program_path(program, "cox");
    char **arguments = memory_new(argz_count(words->text, words->size) + 1, sizeof *arguments);
    argz_extract(words->text, words->size, arguments);
    const pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        dup2(output, STDOUT_FILENO);
        execv(program, arguments);
        perror(program);
        _exit(ERROR_FAILED);
    }
    free(arguments);
    int status = 0;
    return child > 0 && TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child ? status : -1;
}

/* What `cox train --json` printed. */
static json_t *train(const struct sweep_run *run, const struct files *files, struct error *error)
{
    FILE *output = memory_require(fdopen(memfd_create("cox-train", MFD_CLOEXEC), "r"));
    const struct words words = command_line(run, files);
    const int status = run_trainer(&words, fileno(output));
    free(words.text);
    rewind(output);
    json_t *report = status == 0 ? json_loadf(output, 0, NULL) : NULL;
    fclose(output);
    if (!report) {
        const bool refused = WIFEXITED(status) && WEXITSTATUS(status) == ERROR_INPUT;
        error_set(error, refused ? ERROR_INPUT : ERROR_FAILED, "%s was not trained", files->policy);
    }
    return report;
}

/* Times are left out, so that the result is the same on any machine of a kind. */
static json_t *train_and_keep(const struct sweep_run *run, const struct files *files,
                              json_t *result, struct error *error)
{
    json_t *report = train(run, files, error);
    json_t *best = json_object_get(report, "best");
    json_object_del(best, "seconds");
    json_object_update_missing(result, best);
    char *text = memory_require(json_dumps(result, JSON_INDENT(2)));
    const bool kept = report && file_replace(files->result, text, strlen(text), error);
    free(text);
    json_decref(report);
    return kept ? json_incref(result) : NULL;
}

static json_t *read_kept(const struct files *files, const char *identity, struct error *error)
{
    json_t *result = json_load_file(files->result, 0, NULL);
    if (strcmp(json_text(result, "identity"), identity) != 0) {
        error_set(error, ERROR_INPUT, "%s was trained with other settings; choose another --out",
                  files->policy);
        json_decref(result);
        return NULL;
    }
    return result;
}

static bool name_files(struct files *files, const struct sweep_run *run, const char *name,
                       struct error *error)
{
    return (text_format(files->policy, PATH_MAX, "%s/%s-s%llu.policy", run->folder, name,
                        (unsigned long long)run->seed) &&
            text_format(files->checkpoint, PATH_MAX, "%s.checkpoint", files->policy) &&
            text_format(files->result, PATH_MAX, "%s.json", files->policy)) ||
           error_input(error, "--out is too long");
}

json_t *sweep_run_train(const struct sweep_run *run, struct error *error)
{
    char name[NAME_MAX];
    char identity[SHARD_IDENTITY_SIZE] = "";
    struct files files;
    sweep_run_name(run, name);
    if (!name_files(&files, run, name, error) || !sweep_run_identify(run, identity, error)) {
        return NULL;
    }
    if (access(files.result, F_OK) == 0 && access(files.policy, F_OK) == 0) {
        return read_kept(&files, identity, error);
    }
    json_t *known = json_pack("{ss sI ss ss}", "name", name, "seed", (json_int_t)run->seed,
                              "policy", basename(files.policy), "identity", identity);
    json_t *result = train_and_keep(run, &files, known, error);
    json_decref(known);
    return result;
}
