/* The surrogate over two parameters. An evolution engine of our own is resumed from the log, as the
 * boat's is after a restart, so this is the model that proposals come from, but
 * that its prior always rehearses open water. */
#include "console/server/api.h"

#include "evolution/engine/surrogate.h"
#include "evolution/sets/engine_log.h"
#include "evolution/simulated/simulator.h"
#include "log/replay/replay.h"

#define GRID 25
#define SEED 1

/* The fit is kept until the log has moved on. Its priors take seconds to rehearse, so they are kept
 * for as long as the baseline and the policy last. */
struct surface_cache {
    struct params baseline;
    struct evolution_settings settings;
    struct replay_setup logged;
    struct simulator simulator;
    struct rehearsal rehearsal;

    json_t *basis; /* how far the log had got */
    struct evolution *evolution;
    struct surrogate *surrogate;
    size_t trials;
    struct genome incumbent;
};

void surface_release(struct surface_cache *survey)
{
    if (survey) {
        surrogate_destroy(survey->surrogate);
        evolution_destroy(survey->evolution);
        replay_release_setup(&survey->logged);
        json_decref(survey->basis);
        free(survey);
    }
}

static uint32_t baseline_of(const json_t *basis)
{
    return (uint32_t)json_integer_at(basis, "baseline");
}

static bool equip(struct surface_cache *survey, struct log *log, const json_t *basis,
                  const char *vessel, struct error *error)
{
    if (!log_sets_read(log, baseline_of(basis), &survey->baseline, error) ||
        !evolution_settings_read(&survey->settings, vessel, &survey->baseline, error) ||
        !replay_read_setup(log, json_integer_at(basis, "run"), &survey->logged, error)) {
        return false;
    }
    survey->simulator = (struct simulator){.settings = &survey->settings,
                                           .baseline = &survey->baseline,
                                           .policy = survey->logged.policy};
    survey->rehearsal = simulator_rehearsal(&survey->simulator);
    return true;
}

static bool fit(struct surface_cache *survey, struct log *log, json_t *basis, struct error *error)
{
    struct evolution *evolution = evolution_create(
        &(struct evolution_setup){&survey->settings, survey->baseline, &survey->rehearsal, SEED});
    const struct engine_log engine_log = {&(struct set_store){.log = log},
                                          &survey->settings,
                                          evolution,
                                          baseline_of(basis),
                                          json_text(basis, "host"),
                                          json_integer_at(basis, "simulated") != 0,
                                          survey->logged.policy};
    if (!engine_log_resume(&engine_log, json_integer_at(basis, "leg"), error)) {
        evolution_destroy(evolution);
        return false;
    }
    if (survey->evolution) {
        evolution_take_priors(evolution, survey->evolution);
    }
    surrogate_destroy(survey->surrogate);
    evolution_destroy(survey->evolution);
    json_decref(survey->basis);
    survey->basis = json_incref(basis);
    survey->evolution = evolution;
    survey->surrogate = evolution_surrogate(evolution, &survey->trials);
    const struct params best = evolution_incumbent(evolution);
    survey->incumbent = genome_of(&survey->settings.space, &best);
    return survey->surrogate ||
           error_failed(error, "no scored leg was sailed with a set that is like the baseline");
}

static bool follow(struct console *console, struct log *log, json_t *basis, struct error *error)
{
    struct surface_cache *survey = console->survey;
    bool ready = true;
    if (!survey || baseline_of(survey->basis) != baseline_of(basis) ||
        strcmp(json_text(survey->basis, "policy"), json_text(basis, "policy")) != 0) {
        surface_release(survey);
        console->survey = survey = memory_new(1, sizeof *survey);
        ready = equip(survey, log, basis, console->config.path, error);
    }
    if (ready && (json_equal(survey->basis, basis) || fit(survey, log, basis, error))) {
        return true;
    }
    surface_release(survey);
    console->survey = NULL;
    return false;
}

static bool refresh(struct console *console, struct log *log, struct error *error)
{
    json_t *rows = log_query(
        log,
        "SELECT legs.id AS leg, run, host, simulated, policy,"
        " (SELECT max(id) FROM refits) AS refit,"
        " (SELECT max(id) FROM parameter_history) AS verdict,"
        " coalesce(iif(host = 'coxd', (SELECT version FROM baseline), NULL), (SELECT details ->>"
        " 'baseline' FROM refits WHERE run = legs.run ORDER BY id DESC LIMIT 1),"
        " runs.params_version) AS baseline "
        "FROM legs JOIN runs USING (run) WHERE id = (SELECT max(leg) FROM scores)",
        NULL, error);
    json_t *basis = json_array_get(rows, 0);
    const bool ready = rows && (basis || error_failed(error, "no leg has been scored yet")) &&
                       follow(console, log, basis, error);
    json_decref(rows);
    return ready;
}

/* An axis has its choices, or evenly spaced coordinates. */
struct ruler {
    size_t gene;
    size_t count;
    double coordinates[GRID];
};

static struct ruler ruler_of(const struct space *space, size_t gene)
{
    const size_t choices = space->dimensions[gene].choice_count;
    struct ruler ruler = {.gene = gene, .count = choices ? choices : GRID};
    for (size_t index = 0; index < ruler.count; index++) {
        ruler.coordinates[index] = (double)index / (choices ? 1 : GRID - 1);
    }
    return ruler;
}

/* The gene, other than `taken`, that is expected to make the most difference by itself. */
static size_t find_telling_gene(const struct surface_cache *survey, size_t taken)
{
    const struct space *space = &survey->settings.space;
    size_t best = 0;
    double most = -1;
    for (size_t gene = 0; gene < space->count; gene++) {
        const struct ruler ruler = ruler_of(space, gene);
        for (size_t index = 0; gene != taken && index < ruler.count; index++) {
            struct genome point = survey->incumbent;
            point.genes[gene] = ruler.coordinates[index];
            const double change =
                fabs(surrogate_gain(survey->surrogate, &survey->incumbent, &point).mean);
            best = change > most ? gene : best;
            most = fmax(most, change);
        }
    }
    return best;
}

static bool lay_axis(struct ruler *axis, const struct surface_cache *survey, const char *name,
                     size_t taken, struct error *error)
{
    const struct space *space = &survey->settings.space;
    const struct dimension *dimension =
        name[0] ? space_find(space, name) : &space->dimensions[find_telling_gene(survey, taken)];
    if (!dimension) {
        return error_input(error, "%s does not evolve", name);
    }
    *axis = ruler_of(space, (size_t)(dimension - space->dimensions));
    return axis->gene != taken || error_input(error, "choose two different parameters");
}

static json_t *axis_to_json(const struct ruler *axis, const struct space *space,
                            const struct genome *incumbent)
{
    const struct dimension *dimension = &space->dimensions[axis->gene];
    json_t *values = json_array();
    for (size_t index = 0; index < axis->count; index++) {
        json_array_append_new(
            values, dimension->choice_count
                        ? json_string(dimension->choices[index])
                        : json_real(dimension_value(dimension, axis->coordinates[index])));
    }
    return json_pack(
        "{s:s, s:o, s:o}", "name", dimension->name, "values", values, "incumbent",
        json_measure(incumbent->genes[axis->gene] * (dimension->choice_count ? 1 : GRID - 1)));
}

static json_t *surface_to_json(const struct surface_cache *survey, const struct ruler *x,
                               const struct ruler *y)
{
    const struct space *space = &survey->settings.space;
    const struct genome incumbent = survey->incumbent;
    const size_t cells = x->count * y->count;
    double *points = memory_new(cells * space->count, sizeof *points);
    for (size_t cell = 0; cell < cells; cell++) {
        double *genes = points + cell * space->count;
        memcpy(genes, incumbent.genes, space->count * sizeof *genes);
        genes[x->gene] = x->coordinates[cell % x->count];
        genes[y->gene] = y->coordinates[cell / x->count];
    }
    struct gaussian gains[GRID * GRID];
    surrogate_gains(survey->surrogate, &incumbent, points, cells, gains);
    free(points);
    json_t *means = json_array();
    json_t *deviations = json_array();
    for (size_t cell = 0; cell < cells; cell++) {
        json_array_append_new(means, json_measure(round(gains[cell].mean * 100) / 100));
        json_array_append_new(deviations, json_measure(round(gains[cell].sd * 100) / 100));
    }
    json_t *names = json_array();
    for (size_t index = 0; index < space->count; index++) {
        json_array_append_new(names, json_string(space->dimensions[index].name));
    }
    return json_pack("{s:I, s:o, s:o, s:o, s:o, s:o}", "trials", (json_int_t)survey->trials,
                     "names", names, "x", axis_to_json(x, space, &incumbent), "y",
                     axis_to_json(y, space, &incumbent), "gain", means, "sd", deviations);
}

static json_t *draw(const struct exchange *exchange, struct error *error)
{
    const struct surface_cache *survey = exchange->console->survey;
    struct ruler x;
    struct ruler y;
    const bool laid = lay_axis(&x, survey, exchange_argument(exchange, "x"), SIZE_MAX, error) &&
                      lay_axis(&y, survey, exchange_argument(exchange, "y"), x.gene, error);
    return laid ? surface_to_json(survey, &x, &y) : NULL;
}

bool surface_get(struct exchange *exchange, struct error *error)
{
    struct console *console = exchange->console;
    struct log *log = exchange_log(exchange, error);
    pthread_mutex_lock(&console->surveying);
    json_t *surface = log && refresh(console, log, error) ? draw(exchange, error) : NULL;
    pthread_mutex_unlock(&console->surveying);
    return exchange_send_json(exchange, surface);
}
