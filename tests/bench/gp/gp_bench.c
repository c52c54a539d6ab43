/* Reads the counts of points and of queries, then the points, their values and the queries.
 * Prints the seconds that a fit took, its hyperparameters, and a prediction for each query. */
#include <stdio.h>

#include "common/clock.h"
#include "common/memory.h"
#include "common/text.h"
#include "learner/gp/gp.h"

#define INPUTS 6

static double next_number(void)
{
    char word[64];
    double number = 0;
    if (scanf("%63s", word) != 1 || !text_to_number(word, &number)) {
        fputs("expected a number\n", stderr);
        exit(2);
    }
    return number;
}

static double *read_numbers(size_t count)
{
    double *numbers = memory_new(count, sizeof *numbers);
    for (size_t index = 0; index < count; index++) {
        numbers[index] = next_number();
    }
    return numbers;
}

int main(void)
{
    const size_t count = (size_t)next_number();
    const size_t query_count = (size_t)next_number();
    double *points = read_numbers(count * INPUTS);
    double *values = read_numbers(count);
    double *queries = read_numbers(query_count * INPUTS);
    const struct gp_data data = {count, INPUTS, points, values, NULL, NULL, NULL};

    const double start_s = clock_thread_s();
    struct gp_hyper hyper;
    gp_fit(&data, GP_MATERN, &(struct gp_belief){0}, &hyper);
    struct gp *gp = gp_create(&data, &hyper);
    printf("%.17g %.17g %.17g %.17g", clock_thread_s() - start_s, hyper.mean, hyper.signal_sd,
           hyper.noise_sd);
    for (size_t input = 0; input < INPUTS; input++) {
        printf(" %.17g", hyper.lengths[input]);
    }
    for (size_t index = 0; index < query_count; index++) {
        struct gaussian result;
        gp_predict(gp, queries + index * INPUTS, 1, &result);
        printf("\n%.17g %.17g", result.mean, result.sd);
    }
    gp_destroy(gp);
    free(points);
    free(values);
    free(queries);
    return 0;
}
