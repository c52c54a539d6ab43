#include "evolution/tune/answer.h"

/* The prediction is then for exactly the values that are printed. */
static void round_point(const struct space *space, double *point)
{
    for (size_t axis = 0; axis < space->count; axis++) {
        const struct dimension *dimension = &space->dimensions[axis];
        point[axis] = dimension_coordinate(dimension, dimension_value(dimension, point[axis]));
    }
}

struct tune_answer tune_answer(const struct space *space, const struct trials *trials,
                               const struct advice_request *request)
{
    struct tune_answer answer = {space, trials, request, .model = advice_model(request)};
    answer.designed = advice_next(request, answer.model, answer.next);
    if (answer.model) {
        advice_best(request, answer.model, answer.best);
        round_point(space, answer.best);
        answer.noise_sd = advice_predict(request, answer.model, answer.best, 1, &answer.predicted);
    }
    return answer;
}
