/* The arithmetic of a small extended Kalman filter. The caller moves the state by its own model,
 * and says here, term by term, what that does to the errors. */
#pragma once

#include <stddef.h>

#define KALMAN_STATES 14

/* Zeroed, every state is 0 and certain, so those that are not used do no harm. */
struct kalman {
    double state[KALMAN_STATES];
    double covariance[KALMAN_STATES][KALMAN_STATES];
};

/* Forgets all that is known of one state's error, except that it has this deviation. */
void kalman_doubt(struct kalman *filter, size_t index, double deviation);

/* The error of one state gains a multiple of another's, or of its own. */
void kalman_couple(struct kalman *filter, size_t to, size_t from, double factor);

/* The error of a state grows by a random walk of `deviation` in one second. */
void kalman_wander(struct kalman *filter, size_t index, double deviation, double step_s);

/* For a state that comes and goes about 0, with this deviation and time constant. */
void kalman_fade(struct kalman *filter, size_t index, double deviation, double time_s,
                 double step_s);

/* Corrects the state by a measurement. `surprise` is the measurement less its prediction, and
 * `slopes` says how the prediction depends on each state. */
void kalman_measure(struct kalman *filter, const double slopes[KALMAN_STATES], double surprise,
                    double deviation);

/* Keeps a state within a limit either side of 0. */
void kalman_bound(struct kalman *filter, size_t index, double limit);
