#include "tests/learner/search/terrain.h"

#include "common/units.h"

#define SURVEY_POINTS 200

/* One input's share of the depth below the top, at an offset from the centre. */
static double term(enum terrain_shape shape, size_t input, double offset, double previous)
{
    const double tang = 8 * offset - 2.9;
    switch (shape) {
    case TERRAIN_CONE:
        return fabs(offset);
    case TERRAIN_SPARSE:
        return input < 2 ? square(offset) - 0.05 * cos(10 * offset) : 0;
    case TERRAIN_ROSENBROCK:
        return 100 * square(1 + 3 * offset - square(1 + 3 * previous)) + square(3 * offset);
    case TERRAIN_ACKLEY:
        return -cos(2 * M_PI * 6 * offset);
    case TERRAIN_STYBLINSKI_TANG:
        return square(square(tang)) - 16 * square(tang) + 5 * tang;
    case TERRAIN_WAVES:
        return -cos(5 * offset + 3 * previous);
    default:
        return 0;
    }
}

static double height_at(const struct terrain *terrain, const double *point)
{
    const size_t inputs = terrain->box.count;
    double terms = 0;
    double squares = 0;
    double previous = 0;
    for (size_t input = 0; input < inputs; input++) {
        const double offset = (point[input] - terrain->centre[input]) * terrain->stretch[input];
        terms += term(terrain->shape, input, offset, previous) / (double)inputs;
        squares += square(offset) / (double)inputs;
        previous = offset;
    }
    const double height = terrain->shape == TERRAIN_BOWL   ? -squares
                          : terrain->shape == TERRAIN_HILL ? exp(-20 * squares)
                          : terrain->shape == TERRAIN_ACKLEY
                              ? 20 * exp(-1.2 * sqrt(squares)) + exp(-terms)
                              : -terms;
    return height / terrain->spread;
}

void terrain_draw(struct terrain *terrain, enum terrain_shape shape, size_t inputs, double noise_sd,
                  uint64_t seed)
{
    *terrain = (struct terrain){
        shape, {.count = inputs}, .spread = 1, noise_sd, seed, random_stream(seed, "terrain")};
    for (size_t input = 0; input < inputs; input++) {
        terrain->box.axes[input].high = 1;
        terrain->centre[input] = random_uniform(&terrain->random, 0.15, 0.85);
        terrain->stretch[input] = random_uniform(&terrain->random, 0.5, 1);
    }
    double mean = 0;
    double mean_square = 0;
    for (size_t index = 0; index < SURVEY_POINTS; index++) {
        double point[SEARCH_MAX_AXES];
        box_design_point(&terrain->box, 1, index, point);
        const double height = height_at(terrain, point);
        mean += height / SURVEY_POINTS;
        mean_square += square(height) / SURVEY_POINTS;
    }
    terrain->spread = sqrt(mean_square - square(mean));
}

static struct advice_request request_of(const struct terrain *terrain)
{
    return (struct advice_request){&terrain->box, terrain->points, terrain->scores, terrain->count,
                                   .seed = terrain->seed};
}

void terrain_try(struct terrain *terrain, size_t count, bool advised)
{
    for (; terrain->count < count; terrain->count++) {
        double *point = terrain->points + terrain->count * terrain->box.count;
        for (size_t input = 0; input < terrain->box.count; input++) {
            point[input] = random_uniform(&terrain->random, 0, 1);
        }
        if (advised) {
            const struct advice_request request = request_of(terrain);
            struct gp *model = advice_model(&request);
            advice_next(&request, model, point);
            gp_destroy(model);
        }
        terrain->scores[terrain->count] =
            height_at(terrain, point) + terrain->noise_sd * random_normal(&terrain->random);
    }
}

struct hope terrain_hope(const struct terrain *terrain)
{
    const struct advice_request request = request_of(terrain);
    struct gp *model = advice_model(&request);
    double best[SEARCH_MAX_AXES];
    advice_best(&request, model, best);
    struct gaussian averaged;
    advice_predict(&request, model, best, 1, &averaged);
    struct gaussian fitted;
    gp_predict(model, best, 1, &fitted);
    gp_destroy(model);
    const double truth = height_at(terrain, best);
    return (struct hope){(averaged.mean - truth) / averaged.sd, (fitted.mean - truth) / fitted.sd};
}
