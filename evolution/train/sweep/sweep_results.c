#include "evolution/train/sweep/sweep_results.h"

#include "common/print/output.h"
#include "common/units.h"

static void print_name(const char *name)
{
    char plain[NAME_MAX];
    quote_plain(plain, sizeof plain, name);
    printf("%-32s", plain);
}

static void print_run(const json_t *result)
{
    print_name(json_text(result, "policy"));
    printf(" %9.0f %7.1f%% %7.1f%% %8.2f\n", json_measure_at(result, "steps"),
           100 * json_measure_at(result, "arrived_share"),
           100 * json_measure_at(result, "contact_share"), json_measure_at(result, "mean_return"));
}

static void print_spread(const json_t *runs, const char *key, double scale)
{
    const double count = (double)json_array_size(runs);
    double mean = 0;
    double squares = 0;
    for (size_t index = 0; index < json_array_size(runs); index++) {
        mean += json_measure_at(json_array_get(runs, index), key) / count;
    }
    for (size_t index = 0; index < json_array_size(runs); index++) {
        squares += square(json_measure_at(json_array_get(runs, index), key) - mean);
    }
    printf(" %8.2f %6.2f", scale * mean, scale * sqrt(squares / (count - 1)));
}

static void print_settings(json_t *groups)
{
    printf("\n%-32s %5s %8s %6s %8s %6s %8s %6s\n", "Settings", "Seeds", "Arrive %", "sd",
           "Contact%", "sd", "Return", "sd");
    const char *name = NULL;
    json_t *runs = NULL;
    json_object_foreach (groups, name, runs) {
        print_name(name);
        printf(" %5zu", json_array_size(runs));
        print_spread(runs, "arrived_share", 100);
        print_spread(runs, "contact_share", 100);
        print_spread(runs, "mean_return", 1);
        putchar('\n');
    }
}

static void print_tables(const json_t *results)
{
    json_t *groups = json_object();
    printf("%-32s %9s %8s %8s %8s\n", "Policy", "Steps", "Arrive", "Contact", "Return");
    for (size_t index = 0; index < json_array_size(results); index++) {
        json_t *result = json_array_get(results, index);
        const char *name = json_text(result, "name");
        print_run(result);
        if (!json_object_get(groups, name)) {
            json_object_set_new(groups, name, json_array());
        }
        json_array_append(json_object_get(groups, name), result);
    }
    if (json_object_size(groups) < json_array_size(results)) {
        print_settings(groups);
    }
    json_decref(groups);
}

void sweep_results_print(const json_t *results, bool json)
{
    if (!json) {
        print_tables(results);
        return;
    }
    for (size_t index = 0; index < json_array_size(results); index++) {
        output_json(json_incref(json_array_get(results, index)));
    }
}

void sweep_results_merge(const struct gathering *gathering, bool json)
{
    json_t *results = json_array();
    for (size_t job = 0; job < gathering->jobs; job++) {
        json_array_append_new(results, gather_result(gathering, job));
    }
    sweep_results_print(results, json);
    json_decref(results);
}
