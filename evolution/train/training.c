#include "evolution/train/training.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/file.h"
#include "common/json.h"
#include "common/memory.h"
#include "common/print/progress.h"
#include "common/text.h"
#include "evolution/train/curves.h"
#include "learner/network/archive.h"
#include "planner/policy/observation.h"
#include "planner/policy/trained.h"

#define CHECKPOINT "checkpoint"
#define CHECKPOINT_MAX_SIZE (1024 * MEBIBYTE)

struct training {
    struct training_setup setup;
    struct task task;
    struct trainer *trainer;
    json_t *identity; /* all that decides the result */
    json_t *curve;
    double started_s;
    double loss_sum; /* over the rounds since the last evaluation */
    size_t loss_count;
};

struct training *training_create(const struct training_setup *setup, struct error *error)
{
    struct training *training = memory_new(1, sizeof *training);
    training->setup = *setup;
    training->task = task_for(&setup->recipe->task, setup->vessel);
    training->trainer = trainer_create(&training->task.environment, &setup->recipe->trainer,
                                       setup->seed, setup->threads, error);
    if (!training->trainer) {
        free(training);
        return NULL;
    }
    if (!policy_can_hold(trainer_agent(training->trainer)->network)) {
        error_set(error, ERROR_INPUT, "the network is too large to run aboard: make it narrower");
        training_destroy(training);
        return NULL;
    }
    training->identity = json_pack("{sI si so so}", "seed", (json_int_t)setup->seed, "observation",
                                   OBSERVATION_VERSION, "settings", recipe_to_json(setup->recipe),
                                   "vessel", params_to_json(setup->vessel));
    training->curve = json_array();
    training->started_s = clock_monotonic_s();
    return training;
}

void training_destroy(struct training *training)
{
    trainer_destroy(training->trainer);
    json_decref(training->identity);
    json_decref(training->curve);
    free(training);
}

const struct trainer_counts *training_counts(const struct training *training)
{
    return trainer_counts(training->trainer);
}

const json_t *training_curve(const struct training *training)
{
    return training->curve;
}

/* Arrivals come first: a contact cuts a voyage's costs short, and can raise its return. */
static bool is_as_good(const json_t *point, const json_t *other)
{
    const double gain =
        json_measure_at(point, "arrived_share") - json_measure_at(other, "arrived_share");
    return gain != 0
               ? gain > 0
               : json_measure_at(point, "mean_return") >= json_measure_at(other, "mean_return");
}

const json_t *training_best(const struct training *training)
{
    const json_t *best = NULL;
    for (size_t index = 0; index < json_array_size(training->curve); index++) {
        const json_t *point = json_array_get(training->curve, index);
        if (!best || is_as_good(point, best)) {
            best = point;
        }
    }
    return best;
}

double training_elapsed_s(const struct training *training)
{
    return clock_monotonic_s() - training->started_s;
}

/* How many evaluations the steps so far have called for. */
static uint64_t evaluations_due(const struct training *training, uint64_t steps)
{
    const struct recipe *recipe = training->setup.recipe;
    return steps * (uint64_t)recipe->evaluations / (uint64_t)recipe->trainer.steps;
}

/* However few the steps, a run goes on until it has learnt from some. */
static bool training_is_finished(const struct training *training)
{
    const struct trainer_counts *counts = training_counts(training);
    return counts->steps >= (uint64_t)training->setup.recipe->trainer.steps && counts->updates > 0;
}

static bool training_save_checkpoint(const struct training *training, struct error *error)
{
    const struct trainer_counts *counts = training_counts(training);
    struct archive archive = {
        .header = json_pack("{sO sO sI sI sI sf}", "identity", training->identity, "curve",
                            training->curve, "steps", (json_int_t)counts->steps, "episodes",
                            (json_int_t)counts->episodes, "updates", (json_int_t)counts->updates,
                            "seconds", training_elapsed_s(training))};
    archive.numbers = trainer_agent(training->trainer)->state;
    archive.count = trainer_agent(training->trainer)->state_count;
    const bool saved = archive_save(&archive, CHECKPOINT, training->setup.checkpoint_path, error);
    json_decref(archive.header);
    return saved;
}

bool training_begin(const struct training *training, struct error *error)
{
    const char *path = training->setup.checkpoint_path;
    if (access(path, F_OK) == 0) {
        return error_input(error, "%s holds an unfinished run; add --resume, or delete it", path);
    }
    return training_save_checkpoint(training, error);
}

static uint64_t count_in(const json_t *header, const char *key)
{
    return (uint64_t)json_integer_value(json_object_get(header, key));
}

static bool restore(struct training *training, const struct archive *archive, struct error *error)
{
    const json_t *header = archive->header;
    const char *key;
    const json_t *ours;
    json_object_foreach (training->identity, key, ours) {
        if (!json_equal(ours, json_object_get(json_object_get(header, "identity"), key))) {
            return error_input(error,
                               "this run differs from it in its %s; repeat the first command "
                               "with --resume, or delete it",
                               key);
        }
    }
    const struct agent *agent = trainer_agent(training->trainer);
    if (agent->state_count != archive->count) {
        return error_input(error,
                           "its networks are from another release; delete it and start again");
    }
    memcpy(agent->state, archive->numbers, archive->count * sizeof *agent->state);
    *trainer_counts(training->trainer) = (struct trainer_counts){
        count_in(header, "steps"), count_in(header, "episodes"), count_in(header, "updates")};
    json_array_extend(training->curve, json_object_get(header, "curve"));
    training->started_s -= json_number_value(json_object_get(header, "seconds"));
    return true;
}

bool training_resume(struct training *training, struct error *error)
{
    const char *path = training->setup.checkpoint_path;
    size_t size;
    char *bytes = file_read(path, CHECKPOINT_MAX_SIZE, &size, error);
    if (!bytes) {
        return false;
    }
    struct archive archive;
    const bool resumed = archive_unpack(&archive, CHECKPOINT, bytes, size, error) &&
                         restore(training, &archive, error);
    archive_close(&archive);
    free(bytes);
    return resumed || error_context(error, "%s", path);
}

static bool save_policy(const struct training *training, const json_t *point, struct error *error)
{
    /* The time taken stays out, so that the same command makes the same file. */
    json_t *evaluation = json_deep_copy(point);
    json_object_del(evaluation, "seconds");
    json_t *provenance = json_pack("{ss so}", "release", COX_VERSION, "evaluation", evaluation);
    json_object_update(provenance, training->identity);
    const struct agent *agent = trainer_agent(training->trainer);
    const struct task_settings *task = &training->setup.recipe->task;
    const struct policy_actor actor = {task->method, agent->network, agent->settled_weights,
                                       task->boat_frame, provenance};
    const bool saved = policy_save(&actor, training->setup.policy_path, error);
    json_decref(provenance);
    return saved;
}

static bool evaluate(struct training *training, struct error *error)
{
    const struct episode_summary summary = trainer_evaluate(training->trainer);
    const struct trainer_counts *counts = training_counts(training);
    json_t *point = json_pack(
        "{sI sI sf sf sf so so}", "steps", (json_int_t)counts->steps, "updates",
        (json_int_t)counts->updates, "seconds", training_elapsed_s(training), "arrived_share",
        summary.success_share, "contact_share", summary.failure_share, "mean_return",
        json_measure(summary.mean_return), "critic_loss",
        json_measure(training->loss_count ? training->loss_sum / (double)training->loss_count
                                          : NAN));
    json_array_append_new(training->curve, point);
    training->loss_sum = 0;
    training->loss_count = 0;
    return (training_best(training) != point || save_policy(training, point, error)) &&
           training_save_checkpoint(training, error);
}

/* Plays a round, and evaluates if that is due. False if a file cannot be written, or if learning
 * has diverged. */
static bool training_advance(struct training *training, struct error *error)
{
    const struct trainer_counts before = *training_counts(training);
    const double loss = trainer_round(training->trainer);
    const struct trainer_counts *after = training_counts(training);
    if (after->steps == before.steps) {
        return error_failed(error, "the pilot never got under way; try this vessel with `cox sim`");
    }
    if (after->updates > before.updates) {
        if (!isfinite(loss)) {
            return error_failed(error, "learning has diverged; lower the learning rates");
        }
        training->loss_sum += loss;
        training->loss_count++;
    }
    const bool due =
        evaluations_due(training, after->steps) > evaluations_due(training, before.steps) ||
        training_is_finished(training);
    return !due || after->updates == 0 || evaluate(training, error);
}

static volatile sig_atomic_t interrupted;

static void interrupt(int number)
{
    interrupted = number;
}

bool training_run(struct training *training, double steps, const char *curves_path,
                  struct error *error)
{
    /* The first signal lets the round end and saves it. A second ends the program. */
    const struct sigaction action = {.sa_handler = interrupt, .sa_flags = (int)SA_RESETHAND};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);

    const double first_step = (double)training_counts(training)->steps;
    const json_t *curve = training_curve(training);
    struct progress progress = progress_start("Training");
    bool well = true;
    while (well && !interrupted && !training_is_finished(training)) {
        const size_t points = json_array_size(curve);
        well = training_advance(training, error) &&
               (json_array_size(curve) == points || curves_draw(curve, curves_path, error));
        const double step = (double)training_counts(training)->steps;
        char note[64];
        text_format(note, sizeof note, "%.0f steps", step);
        if (training_best(training)) {
            text_append(note, sizeof note, ", %.0f%% arrive",
                        100 * json_measure_at(training_best(training), "arrived_share"));
        }
        progress_update(&progress, lesser((step - first_step) / (steps - first_step), 1), note);
    }
    progress_clear(&progress);
    if (well && !training_is_finished(training)) {
        return training_save_checkpoint(training, error) &&
               error_failed(error, "interrupted; add --resume to the same command to continue");
    }
    return well;
}
