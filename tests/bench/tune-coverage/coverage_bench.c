/* Tunes made-up scores, and prints a line of JSON for each table of trials: how far the prediction
 * at the best setting is from the truth. */
#include <stdio.h>

#include "common/units.h"
#include "tests/learner/search/terrain.h"

#define FIRST_SEED 20001 /* nothing was tuned on these */
#define REPEATS 10

static void tune(struct terrain *terrain, bool advised)
{
    static const size_t counts[] = {3, 6, 15, 30, TERRAIN_MAX_TRIALS};
    for (size_t index = 0; index < COUNT_OF(counts); index++) {
        terrain_try(terrain, counts[index], advised);
        const struct hope hope = terrain_hope(terrain);
        printf("{\"shape\": %d, \"inputs\": %zu, \"noise\": %g, \"trials\": %zu, \"advised\": %d, "
               "\"averaged\": %.3f, \"fitted\": %.3f}\n",
               terrain->shape, terrain->box.count, terrain->noise_sd, terrain->count, advised,
               clamp(hope.averaged, -99, 99), clamp(hope.fitted, -99, 99));
    }
}

int main(void)
{
    static const size_t inputs[] = {1, 2, 6, 10};
    static const double noises[] = {0, 0.1, 0.4};
    static struct terrain terrain;
    uint64_t seed = FIRST_SEED;
    for (size_t size = 0; size < COUNT_OF(inputs); size++) {
        for (size_t noise = 0; noise < COUNT_OF(noises); noise++) {
            for (unsigned draw = 0; draw < REPEATS * TERRAIN_SHAPES; draw++) {
                terrain_draw(&terrain, draw / REPEATS, inputs[size], noises[noise], seed++);
                tune(&terrain, draw % 2);
            }
        }
    }
    return 0;
}
