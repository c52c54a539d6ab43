#include "learner/descent/weights.h"

#include <math.h>
#include <string.h>

#include "common/memory.h"

#define CACHE_LINE 64
#define LAST_LAYER_SCALE 0.1
#define FIRST_DECAY 0.9
#define SECOND_DECAY 0.999
#define EPSILON 1e-8F

/* The moments of a unit that never fires decay into subnormal numbers, which are slow. */
#define NEGLIGIBLE 1e-30F

float *floats_new(size_t count)
{
    const size_t size = (count * sizeof(float) / CACHE_LINE + 1) * CACHE_LINE;
    return memset(memory_require(aligned_alloc(CACHE_LINE, size)), 0, size);
}

void weights_randomise(const struct network *network, float *weights, struct random *random)
{
    for (int index = 0; index < network->layer_count; index++) {
        const struct layer *layer = &network->layers[index];
        if (layer->weight_count == 0) {
            continue;
        }
        const size_t inputs =
            layer->kind == LAYER_LSTM ? layer->width : network->layers[layer->from].width;
        const size_t end = layer->weights_at + layer->weight_count;
        const double bound =
            (end == network->weight_count ? LAST_LAYER_SCALE : 1) / sqrt((double)inputs);
        for (size_t at = layer->weights_at; at < end; at++) {
            weights[at] = (float)random_uniform(random, -bound, bound);
        }
    }
}

/* Summed in this many lanes, since the compiler may not reorder one sum into vectors. */
#define LANES 64

/* The factor that shortens the gradient, as one vector, to a length of at most `most`. */
VECTORISED static float shortening(const float *gradients, size_t count, double most)
{
    float sums[LANES] = {0};
    size_t at = 0;
    for (; at + LANES <= count; at += LANES) {
        for (size_t lane = 0; lane < LANES; lane++) {
            sums[lane] += gradients[at + lane] * gradients[at + lane];
        }
    }
    double sum = 0;
    for (size_t lane = 0; lane < LANES; lane++, at++) {
        sum += sums[lane] + (at < count ? gradients[at] * gradients[at] : 0);
    }
    const float scale = (float)(most / sqrt(sum));
    return scale < 1 ? scale : 1;
}

VECTORISED void weights_follow(float *follower, const float *leader, size_t count, float share)
{
    for (size_t index = 0; index < count; index++) {
        follower[index] += share * (leader[index] - follower[index]);
    }
}

VECTORISED void weights_descend(float *weights, const float *gradients, struct moments moments,
                                size_t count, double longest, double rate, uint64_t step)
{
    const float scale = isinf(longest) ? 1 : shortening(gradients, count, longest);
    const float stride = (float)(rate / (1 - pow(FIRST_DECAY, (double)step)));
    const float unbias = (float)(1 / sqrt(1 - pow(SECOND_DECAY, (double)step)));
    for (size_t index = 0; index < count; index++) {
        const float gradient = gradients[index] * scale;
        const float first =
            (float)FIRST_DECAY * moments.first[index] + (float)(1 - FIRST_DECAY) * gradient;
        const float second = (float)SECOND_DECAY * moments.second[index] +
                             (float)(1 - SECOND_DECAY) * gradient * gradient;
        moments.first[index] = fabsf(first) < NEGLIGIBLE ? 0 : first;
        moments.second[index] = second < NEGLIGIBLE ? 0 : second;
        weights[index] -= stride * first / (sqrtf(second) * unbias + EPSILON);
    }
}
