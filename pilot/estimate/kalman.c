#include "pilot/estimate/kalman.h"

#include "common/units.h"

void kalman_doubt(struct kalman *filter, size_t index, double deviation)
{
    for (size_t other = 0; other < KALMAN_STATES; other++) {
        filter->covariance[index][other] = filter->covariance[other][index] = 0;
    }
    filter->covariance[index][index] = square(deviation);
}

void kalman_couple(struct kalman *filter, size_t to, size_t from, double factor)
{
    double *row = filter->covariance[to];
    for (size_t other = 0; other < KALMAN_STATES; other++) {
        row[other] += factor * filter->covariance[from][other];
    }
    row[to] += factor * row[from];
    for (size_t other = 0; other < KALMAN_STATES; other++) {
        filter->covariance[other][to] = row[other];
    }
}

void kalman_wander(struct kalman *filter, size_t index, double deviation, double step_s)
{
    filter->covariance[index][index] += square(deviation) * step_s;
}

void kalman_fade(struct kalman *filter, size_t index, double deviation, double time_s,
                 double step_s)
{
    const double kept = time_s / (time_s + step_s);
    filter->state[index] *= kept;
    kalman_couple(filter, index, index, kept - 1);
    filter->covariance[index][index] += square(deviation) * (1 - square(kept));
}

void kalman_measure(struct kalman *filter, const double slopes[KALMAN_STATES], double surprise,
                    double deviation)
{
    double spread[KALMAN_STATES] = {0};
    for (size_t i = 0; i < KALMAN_STATES; i++) {
        for (size_t j = 0; slopes[i] != 0 && j < KALMAN_STATES; j++) {
            spread[j] += slopes[i] * filter->covariance[i][j];
        }
    }
    double variance = square(deviation);
    for (size_t i = 0; i < KALMAN_STATES; i++) {
        variance += slopes[i] * spread[i];
    }
    const double inverse = 1 / variance;
    for (size_t i = 0; i < KALMAN_STATES; i++) {
        filter->state[i] += spread[i] * surprise * inverse;
        for (size_t j = 0; j < KALMAN_STATES; j++) {
            filter->covariance[i][j] -= spread[i] * spread[j] * inverse;
        }
    }
}

void kalman_bound(struct kalman *filter, size_t index, double limit)
{
    filter->state[index] = clamp(filter->state[index], -limit, limit);
}
