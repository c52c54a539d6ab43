/* cox tune: the manual stage of evolution, on a table of trials that a person keeps. */
#include "cli/commands/commands.h"

#include <float.h>
#include <stdio.h>

#include "common/print/output.h"
#include "common/units.h"
#include "evolution/tune/plot.h"

#define KERNEL_FROM_DATA (GP_SQUARED_EXPONENTIAL + 1)

struct tune_options {
    char space[PATH_MAX];
    char svg[PATH_MAX];
    enum search_method search;
    int kernel;
};

static bool read_space(struct space *space, const char *path, struct error *error)
{
    struct document document;
    if (!document_open(&document, path, error)) {
        return false;
    }
    const bool read = space_read(space, &document, document_root(&document), NULL, error);
    document_close(&document);
    return read;
}

static json_t *point_to_json(const struct space *space, const double *point)
{
    json_t *object = json_object();
    for (size_t axis = 0; axis < space->count; axis++) {
        const struct dimension *dimension = &space->dimensions[axis];
        const double value = dimension_value(dimension, point[axis]);
        json_object_set_new(object, dimension->name,
                            dimension->choice_count ? json_string(dimension->choices[(size_t)value])
                            : dimension->integer    ? json_integer((json_int_t)value)
                                                    : json_real(value));
    }
    return object;
}

static void print_json(const struct space *space, const struct trials *trials,
                       const struct tune_answer *answer)
{
    json_t *result = json_pack("{s:o, s:n, s:n, s:I}", "next", point_to_json(space, answer->next),
                               "best", "predicted", "trials", (json_int_t)trials->scored);
    if (answer->model) {
        json_object_update_new(result,
                               json_pack("{s:o, s:{s:f, s:f}, s:f}", "best",
                                         point_to_json(space, answer->best), "predicted", "mean",
                                         answer->predicted.mean, "sd", answer->predicted.sd,
                                         "noise_sd", answer->noise_sd));
    }
    output_json(result);
}

static void print_point(const struct space *space, const double *point)
{
    for (size_t axis = 0; axis < space->count; axis++) {
        const struct dimension *dimension = &space->dimensions[axis];
        const double value = dimension_value(dimension, point[axis]);
        if (dimension->choice_count) {
            printf("  %-28s %s\n", dimension->name, dimension->choices[(size_t)value]);
        } else {
            printf("  %-28s %.15g\n", dimension->name, value);
        }
    }
}

/* To the second digit of the doubt, however large the score. */
static void print_prediction(const struct trials *trials, const struct tune_answer *answer)
{
    if (trials->scored == 1) {
        puts("One score cannot show how much trials vary.");
        return;
    }
    const int decimals = (int)clamp(1 - floor(log10(answer->predicted.sd)), 0, DBL_DIG);
    printf("Its score should average %.*f, plus or minus %.*f; single trials vary by %.*f.\n",
           decimals, answer->predicted.mean, decimals, answer->predicted.sd, decimals,
           answer->noise_sd);
}

static void print_text(const struct space *space, const struct trials *trials,
                       const struct tune_answer *answer)
{
    printf("Next trial%s:\n", answer->designed ? ", from the space-filling design" : "");
    print_point(space, answer->next);
    if (answer->model) {
        printf("Best setting after %zu scored trial%s:\n", trials->scored,
               trials->scored == 1 ? "" : "s");
        print_point(space, answer->best);
        print_prediction(trials, answer);
    }
}

static bool draw(const struct tune_answer *answer, const char *path, struct error *error)
{
    if (!answer->model) {
        fprintf(stderr, "there is nothing to draw until a trial has a score\n");
        return true;
    }
    return tune_plot(answer, path, error);
}

static bool run(const struct invocation *call, struct error *error)
{
    const struct tune_options *options = call->options;
    struct space space;
    struct trials trials;
    if (!read_space(&space, options->space, error) ||
        !trials_read(&trials, call->operands[0], &space, error)) {
        return false;
    }
    if (trials.scored < trials.count) {
        fprintf(stderr, "%zu of %zu trials have no score\n", trials.count - trials.scored,
                trials.count);
    }
    const struct box box = space_box(&space);
    const struct advice_request request = {
        .box = &box,
        .points = trials.points,
        .scores = trials.scores,
        .count = trials.count,
        .method = options->search,
        .kernel_given = options->kernel != KERNEL_FROM_DATA,
        .kernel = (enum gp_kernel)options->kernel,
        .seed = call->seed,
    };
    const struct tune_answer answer = tune_answer(&space, &trials, &request);
    (call->json ? print_json : print_text)(&space, &trials, &answer);
    const bool done = !options->svg[0] || draw(&answer, options->svg, error);
    gp_destroy(answer.model);
    trials_release(&trials);
    return done;
}

const struct command command_tune = {
    .name = "tune",
    CLI_ONE_OPERAND("TRIALS.csv"),
    .summary = "Propose the next trial and the best setting from a table of trials",
    .details = "The table has a column for each parameter and a `score`, higher being better; it\n"
               "may be empty. The space file has a line `NAME: {min: A, max: B}` or\n"
               "`NAME: [choice, choice]` for each parameter.",
    .example = "cox tune trials.csv --space space.yaml --svg surface.svg",
    .shared = CLI_JSON | CLI_SEED,
    .options =
        (const struct field[]){
            {"space", FIELD_OF(struct tune_options, space, FIELD_PATH), .required = true,
             .unit = "FILE", .help = "the parameters and their hard bounds"},
            {"svg", FIELD_OF(struct tune_options, svg, FIELD_PATH), .unit = "FILE.svg",
             .help = "draw the modelled score"},
            {"search", FIELD_OF(struct tune_options, search, FIELD_CHOICE),
             .choices = search_method_names, .unit = "NAME", .help = "genetic (default) or grid"},
            {"kernel", FIELD_OF(struct tune_options, kernel, FIELD_CHOICE),
             .choices = (const char *const[]){"matern", "squared-exponential", "auto", NULL},
             .unit = "NAME", .help = "matern, squared-exponential or auto (default)"},
            {0},
        },
    .defaults = &(const struct tune_options){.kernel = KERNEL_FROM_DATA},
    .options_size = sizeof(struct tune_options),
    .run = run,
};
