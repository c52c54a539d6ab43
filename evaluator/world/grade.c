#include "evaluator/world/grade.h"

const struct grade *grade_of(enum instrument_grade name)
{
    static const struct grade grades[GRADE_COUNT] = {
        /* A fast receiver without corrections, a satellite compass, and a radar's own echoes. */
        [GRADE_STANDARD] =
            {
                {.steps = 2,
                 .delay_s = 0.1,
                 .noise_m = 0.3,
                 .wander_m = 0.8,
                 .velocity_noise_mps = 0.05},
                {.delay_s = 0.05, .noise_rad = 0.3 * DEGREE_RAD, .bias_rad = 0.2 * DEGREE_RAD},
                {.noise_m = 4, .bearing_noise_rad = 0.2 * DEGREE_RAD},
            },
        /* The same with RTK. */
        [GRADE_GOOD] =
            {
                {.steps = 2,
                 .delay_s = 0.1,
                 .noise_m = 0.015,
                 .wander_m = 0.03,
                 .velocity_noise_mps = 0.03,
                 .states_accuracy = true},
                {.delay_s = 0.05, .noise_rad = 0.2 * DEGREE_RAD, .bias_rad = 0.2 * DEGREE_RAD},
                {.noise_m = 4, .bearing_noise_rad = 0.2 * DEGREE_RAD},
            },
        /* A yacht's equipment. */
        [GRADE_ORDINARY] =
            {
                {.steps = 10,
                 .delay_s = 0.6,
                 .noise_m = 0.2,
                 .wander_m = 1.5,
                 .velocity_noise_mps = 0.06},
                {.delay_s = 0.3,
                 .noise_rad = 0.3 * DEGREE_RAD,
                 .bias_rad = 0.5 * DEGREE_RAD,
                 .deviation_rad = 3 * DEGREE_RAD},
                {.noise_m = 8,
                 .bearing_noise_rad = 0.8 * DEGREE_RAD,
                 .bearing_offset_rad = DEGREE_RAD,
                 .blind_m = 25,
                 .range_step_m = NAUTICAL_MILE_M / 100},
            },
    };
    return &grades[name];
}
