/* Usage: bench_papers TASK VARIANT SEED STEPS. `run`, beside this file, lists the runs that
 * docs/figures/papers.md reports. The learning curve goes to the standard error. */
#include <stdio.h>
#include <string.h>

#include "common/text.h"
#include "common/units.h"
#include "tests/bench/papers/study.h"

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        bool (*run)(const struct request *request);
    } tasks[] = {{"course", course_run},
                 {"drift", rover_run},
                 {"flight", flight_run},
                 {"rover", rover_run},
                 {"sea", sea_run}};

    double seed;
    double steps;
    if (argc == 5 && text_to_number(argv[3], &seed) && text_to_number(argv[4], &steps)) {
        const struct request request = {argv[1], argv[2], (uint64_t)seed, (int)steps};
        for (size_t index = 0; index < COUNT_OF(tasks); index++) {
            if (strcmp(tasks[index].name, request.task) == 0 && tasks[index].run(&request)) {
                return 0;
            }
        }
    }
    fputs("Usage: bench_papers TASK VARIANT SEED STEPS\n", stderr);
    return 2;
}
