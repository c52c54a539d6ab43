/* Online evolution on an ordinary mission: the boat tunes itself in sea state 2, sails on in steady
 * conditions, and then the sea rises or the drive weakens.
 * Usage: bench_drift SCENARIO sea|thrust FIRST_SEED COUNT. It prints a line of JSON a campaign,
 * and then one with the score of the best retuning. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "evaluator/family/family.h"
#include "evolution/engine/scope.h"
#include "evolution/simulated/course.h"
#include "evolution/simulated/simulator.h"

#define STEADY_LEGS 30
#define MOST_TUNING_LEGS 48
#define SEARCH_LAPS 4
#define CHOOSING_SEED 8000
#define JUDGING_LAPS 100
#define JUDGING_SEED 9000

struct bench {
    struct scenario before;
    struct scenario after;
    struct chart *chart;
    struct params baseline;
    struct evolution_settings settings;
    struct params best; /* the best retuning known */
    double best_score;  /* on the laps that chose it */
};

/* What the engine said of the last leg. */
struct news {
    bool tuned;
    bool disturbed;
};

static bool listen(void *context, const struct sailed_leg *sailed,
                   const struct evolution_answer *answer, uint32_t *version, struct error *error)
{
    (void)version;
    (void)error;
    struct news *news = context;
    *news = (struct news){.disturbed = !params_equal(sailed->params, &answer->next)};
    for (size_t index = 0; index < answer->events.count; index++) {
        const char *topic = answer->events.items[index].topic;
        news->tuned |= strcmp(topic, "tuned") == 0;
        news->disturbed |= strcmp(topic, "kind") == 0 || strcmp(topic, "decline") == 0;
    }
    return true;
}

/* The number of legs until the flag is raised, or 0 if `most` are not enough. */
static int sail_until(struct course *course, const bool *flag, int most)
{
    for (int legs = 1; legs <= most; legs++) {
        struct error error;
        if (!course_sail(course, 1, &error)) {
            fprintf(stderr, "%s\n", error.message);
            exit(1);
        }
        if (*flag) {
            return legs;
        }
    }
    return 0;
}

static double measure(const struct bench *bench, const struct params *params, uint64_t seed,
                      int laps)
{
    const struct course course = {
        .simulation = {&bench->after, .pilot = {*params, 1, seed, bench->chart, NULL}}};
    return course_measure(&course, params, &bench->settings.weights, laps);
}

/* The best retuning is the better of a long search on the true hull, in the changed conditions, and
 * whatever any campaign found. It is chosen on other laps than judge it. */
static void consider(struct bench *bench, const struct params *params)
{
    const double score = measure(bench, params, CHOOSING_SEED, JUDGING_LAPS);
    if (score > bench->best_score) {
        bench->best = *params;
        bench->best_score = score;
    }
}

/* Every setting sails the same laps, so that chance does not choose among them. */
static void rate_truly(void *context, const double *points, size_t count, double *ratings)
{
    const struct bench *bench = context;
    const struct space *space = &bench->settings.space;
    for (size_t index = 0; index < count; index++) {
        struct genome genome = {0};
        memcpy(genome.genes, points + index * space->count, space->count * sizeof *points);
        const struct params params = genome_express(space, &genome, &bench->baseline);
        ratings[index] = fmax(measure(bench, &params, 1, SEARCH_LAPS), 0);
    }
}

static void search_truly(struct bench *bench)
{
    const struct space *space = &bench->settings.space;
    struct genome genome = genome_of(space, &bench->baseline);
    const struct scope scope = scope_of(space, &bench->baseline, &(struct conditions){0});
    const struct box box = scope_box(&scope, &genome);
    const struct genome hint = genome;
    search_maximise(
        &(struct search){
            SEARCH_GENETIC, &box, {rate_truly, (void *)bench}, hint.genes, 1, .seed = 1},
        genome.genes);
    const struct params best = genome_express(space, &genome, &bench->baseline);
    consider(bench, &best);
}

static void campaign(struct bench *bench, uint64_t seed)
{
    const struct simulator simulator = {&bench->settings, &bench->baseline, NULL, &bench->before,
                                        bench->chart};
    const struct rehearsal rehearsal = simulator_rehearsal(&simulator);
    struct news news;
    struct course course = {
        .evolution = evolution_create(
            &(struct evolution_setup){&bench->settings, bench->baseline, &rehearsal, seed}),
        .simulation = {&bench->before, .pilot = {bench->baseline, 1, seed, bench->chart, NULL}},
        .on_mission = true,
        .hooks = {.answered = listen, .context = &news},
    };
    const int tuning_legs = sail_until(&course, &news.tuned, MOST_TUNING_LEGS);
    const int false_change = sail_until(&course, &news.disturbed, STEADY_LEGS);
    if (false_change) {
        sail_until(&course, &news.tuned, MOST_TUNING_LEGS);
    }
    const struct params old = evolution_incumbent(course.evolution);
    course.simulation.scenario = &bench->after;
    const int noticed = sail_until(&course, &news.disturbed, MOST_TUNING_LEGS);
    const int retuning_legs = sail_until(&course, &news.tuned, MOST_TUNING_LEGS);
    const struct params new = evolution_incumbent(course.evolution);
    printf("{\"tuning_legs\": %d, \"false_change\": %d, \"noticed\": %d, \"retuning_legs\": %d, "
           "\"contacts\": %u, \"old\": %.3f, \"new\": %.3f}\n",
           tuning_legs, false_change, noticed, retuning_legs, course.contacts,
           measure(bench, &old, JUDGING_SEED, JUDGING_LAPS),
           measure(bench, &new, JUDGING_SEED, JUDGING_LAPS));
    consider(bench, &new);
    evolution_destroy(course.evolution);
}

int main(int argc, char **argv)
{
    static struct bench bench;
    bench.baseline = params_default;
    bench.baseline.avoid_method = "rollout";
    evolution_settings_default(&bench.settings, &bench.baseline);
    struct error error = {.message = "usage: bench_drift SCENARIO sea|thrust FIRST_SEED COUNT"};
    if (argc != 5 || !scenario_read(&bench.before, argv[1], &error) ||
        !simulation_chart(&bench.before, &bench.baseline, &bench.chart, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return 2;
    }
    family_set_sea_state(&bench.before.weather, 2);
    bench.after = bench.before;
    if (strcmp(argv[2], "sea") == 0) {
        family_set_sea_state(&bench.after.weather, 4);
    } else {
        bench.after.faults[bench.after.fault_count++] =
            (struct fault){FAULT_THRUST_LOSS, .for_s = INFINITY, .share = 1.0 / 3};
    }
    search_truly(&bench);
    const uint64_t first = strtoull(argv[3], NULL, 10);
    for (uint64_t index = 0; index < strtoull(argv[4], NULL, 10); index++) {
        campaign(&bench, first + index);
    }
    printf("%.3f\n", measure(&bench, &bench.best, JUDGING_SEED, JUDGING_LAPS));
    chart_destroy(bench.chart);
    scenario_release(&bench.before);
    return 0;
}
