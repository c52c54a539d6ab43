#include "evolution/train/sweep/sweep.h"

#include <errno.h>
#include <sys/stat.h>

#include "evolution/train/sweep/sweep_results.h"

static size_t count_settings(const struct sweep_options *options)
{
    return options->training_count ? options->training_count : 1;
}

/* Every file comes once before any comes twice, so that a bad one is found early. */
static struct sweep_run sweep_run_for(const struct sweep_options *options, size_t job)
{
    const size_t settings = count_settings(options);
    return (struct sweep_run){
        .agent = options->agent,
        .training_path = options->training_count ? options->training_paths[job % settings] : NULL,
        .folder = options->out,
        .config = options->config,
        .seed = options->seed + job / settings,
        .steps = options->steps,
    };
}

static bool identify(const struct sweep_options *options, struct shard *shard, struct error *error)
{
    json_t *names = json_object();
    bool known = true;
    for (size_t job = 0; known && job < count_settings(options); job++) {
        const struct sweep_run run = sweep_run_for(options, job);
        char name[NAME_MAX];
        sweep_run_name(&run, name);
        known = (!json_object_get(names, name) ||
                 error_input(error, "two training files are called %s; rename one", name)) &&
                sweep_run_identify(&run, shard->identity, error);
        json_object_set_new(names, name, json_true());
    }
    shard_identify_json(shard->identity, names);
    return known;
}

static bool train_all(const struct sweep_options *options, const struct shard *shard,
                      json_t *results, struct error *error)
{
    for (size_t place = 0; place < shard_size(shard); place++) {
        const struct sweep_run run = sweep_run_for(options, shard_job(shard, place));
        fprintf(stderr, "Run %zu of %zu\n", place + 1, shard_size(shard));
        json_t *result = sweep_run_train(&run, error);
        if (!result) {
            return false;
        }
        if (shard->given) {
            shard_print(shard, place, result);
        } else {
            json_array_append_new(results, result);
        }
    }
    return true;
}

bool sweep_train(const struct sweep_options *options, struct error *error)
{
    const size_t jobs = count_settings(options) * (size_t)options->seeds;
    struct shard shard;
    if (!shard_open(&shard, "sweep", jobs, options->shard, error) ||
        !identify(options, &shard, error)) {
        return false;
    }
    if (mkdir(options->out, ACCESSPERMS) != 0 && errno != EEXIST) {
        return error_input(error, "%s: %s", options->out, strerror(errno));
    }
    json_t *results = json_array();
    const bool trained = train_all(options, &shard, results, error);
    if (trained && !shard.given) {
        sweep_results_print(results, options->json);
    }
    json_decref(results);
    return trained;
}
