#include "drivers/imu/calibration.h"

#include "common/memory.h"
#include "common/print/progress.h"
#include "common/units.h"

/* A boat cannot be tumbled, so this fits only what a swing can show: an ellipse in the horizontal
 * and, given some rolling, the vertical offset. The field's strength is the same on every heading,
 *     x^2 + y^2 + z^2 = stretch (x^2 - y^2) + skew 2xy + a 2x + b 2y + c + offset_z 2z,
 * which is linear in its six unknowns. */
enum {
    STRETCH,
    SKEW,
    A,
    B,
    C,
    OFFSET_Z,
    UNKNOWNS
};

/* The vertical field must vary by this part of the horizontal, about 3 degrees of roll, and by well
 * over its noise. */
#define LEAST_VERTICAL_SPREAD 0.035
#define LEAST_SPREAD_OVER_NOISE 4.0
#define CIRCLE_MARGIN_RAD (10 * DEGREE_RAD) /* so that the last circle is surely closed */

#define MOST_DISTORTION 0.5
#define MOST_SCATTER_RAD (5 * DEGREE_RAD)
#define TURN_TOLERANCE 0.3

struct vec3 compass_correct(const struct compass_calibration *calibration, struct vec3 field_gauss)
{
    /* The square root of the ellipse's matrix, in closed form. */
    const double stretch = calibration->stretch;
    const double skew = calibration->skew;
    const double diagonal = 1 + sqrt(1 - square(stretch) - square(skew));
    const double scale = 1 / sqrt(2 * diagonal);
    const struct vec3 v = vec3_along(field_gauss, calibration->offset_gauss, -1);
    return (struct vec3){scale * ((diagonal - stretch) * v.x - skew * v.y),
                         scale * ((diagonal + stretch) * v.y - skew * v.x), v.z};
}

/* How far the gyroscope says that the boat turned between two samples. */
static double compass_turn_rad(const struct imu_sample *before, const struct imu_sample *after)
{
    return after->rate_radps.z * (after->time_s - before->time_s);
}

/* Normal equations are symmetric and positive, so they need no pivoting. Column UNKNOWNS is the
 * right side, and becomes the solution. */
static void solve(double rows[UNKNOWNS][UNKNOWNS + 1], int count)
{
    for (int pivot = 0; pivot < count; pivot++) {
        for (int row = 0; row < count; row++) {
            const double factor = rows[row][pivot] / rows[pivot][pivot];
            for (int column = pivot; row != pivot && column <= UNKNOWNS; column++) {
                rows[row][column] -= factor * rows[pivot][column];
            }
        }
    }
    for (int row = 0; row < count; row++) {
        rows[row][UNKNOWNS] /= rows[row][row];
    }
}

static struct compass_calibration fit_ellipse(const struct imu_sample *samples, size_t count,
                                              bool vertical)
{
    double rows[UNKNOWNS][UNKNOWNS + 1] = {{0}};
    for (size_t index = 0; index < count; index++) {
        struct vec3 v = samples[index].field_gauss;
        v.z = vertical ? v.z : 0;
        const double terms[UNKNOWNS + 1] = {
            v.x * v.x - v.y * v.y, 2 * v.x * v.y, 2 * v.x, 2 * v.y, 1, 2 * v.z, vec3_dot(v, v)};
        for (int row = 0; row < UNKNOWNS; row++) {
            for (int column = 0; column <= UNKNOWNS; column++) {
                rows[row][column] += terms[row] * terms[column];
            }
        }
    }
    solve(rows, vertical ? UNKNOWNS : OFFSET_Z);
    const double stretch = rows[STRETCH][UNKNOWNS];
    const double skew = rows[SKEW][UNKNOWNS];
    const double a = rows[A][UNKNOWNS];
    const double b = rows[B][UNKNOWNS];
    const double determinant = 1 - square(stretch) - square(skew);
    return (struct compass_calibration){
        .offset_gauss = {((1 + stretch) * a + skew * b) / determinant,
                         ((1 - stretch) * b + skew * a) / determinant,
                         vertical ? rows[OFFSET_Z][UNKNOWNS] : 0},
        .stretch = stretch,
        .skew = skew,
    };
}

static bool shows_vertical(const struct imu_sample *samples, size_t count)
{
    const double share = 1 / (double)count;
    struct vec3 mean = {0};
    for (size_t index = 0; index < count; index++) {
        mean = vec3_along(mean, samples[index].field_gauss, share);
    }
    double horizontal = 0;
    double vertical = 0;
    double noise = 0; /* the boat moves little from one sample to the next */
    for (size_t index = 1; index < count; index++) {
        const struct vec3 v = vec3_along(samples[index].field_gauss, mean, -1);
        horizontal += square(v.x) + square(v.y);
        vertical += square(v.z);
        noise += square(samples[index].field_gauss.z - samples[index - 1].field_gauss.z) / 2;
    }
    return vertical > square(LEAST_VERTICAL_SPREAD) * horizontal &&
           vertical > square(LEAST_SPREAD_OVER_NOISE) * noise;
}

/* Fills in the field's strength and scatter, and returns how far the compass says the boat turned.
 */
static double assess(const struct imu_sample *samples, size_t count, struct compass_fit *fit)
{
    const double share = 1 / (double)count;
    double strength = 0;
    double strength_squared = 0;
    double horizontal = 0;
    double turn_rad = 0;
    double last_rad = 0;
    for (size_t index = 0; index < count; index++) {
        const struct vec3 field = compass_correct(&fit->calibration, samples[index].field_gauss);
        const double heading_rad = atan2(-field.y, field.x);
        turn_rad += index ? angle_wrap(heading_rad - last_rad) : 0;
        last_rad = heading_rad;
        strength += share * vec3_length(field);
        strength_squared += share * vec3_dot(field, field);
        horizontal += share * hypot(field.x, field.y);
    }
    fit->calibration.field_gauss = strength;
    fit->scatter_rad = sqrt(fabs(strength_squared - square(strength))) / horizontal;
    return turn_rad;
}

bool compass_fit(const struct imu_sample *samples, size_t count, struct compass_fit *fit,
                 struct error *error)
{
    double turn_rad = 0;
    for (size_t index = 1; index < count; index++) {
        turn_rad += compass_turn_rad(&samples[index - 1], &samples[index]);
    }
    if (!(fabs(turn_rad) >= 2 * M_PI)) {
        return error_failed(error, "the boat turned only %.0f degrees; sail whole circles one way",
                            fabs(turn_rad) / DEGREE_RAD);
    }
    fit->vertical = shows_vertical(samples, count);
    fit->calibration = fit_ellipse(samples, count, fit->vertical);
    const double compass_rad = assess(samples, count, fit);
    if (!(hypot(fit->calibration.stretch, fit->calibration.skew) < MOST_DISTORTION &&
          fit->scatter_rad < MOST_SCATTER_RAD)) {
        return error_failed(error, "the field does not trace a circle; mount the unit further from "
                                   "the motor, its cables and any steel");
    }
    if (!(fabs(compass_rad / turn_rad - 1) < TURN_TOLERANCE)) {
        return error_failed(error,
                            "the compass turned %.0f degrees and the gyroscope %.0f; check the "
                            "magnetometer's mount matrix in the device tree",
                            compass_rad / DEGREE_RAD, turn_rad / DEGREE_RAD);
    }
    return true;
}

bool compass_swing(struct iio *iio, int circles, double time_limit_s, struct compass_fit *fit,
                   struct error *error)
{
    const double goal_rad = circles * 2 * M_PI + CIRCLE_MARGIN_RAD;
    struct progress progress = progress_start("Turning");
    struct imu_sample *samples = NULL;
    size_t count = 0;
    size_t capacity = 0;
    double turn_rad = 0;
    bool good = true;
    for (double elapsed_s = 0; elapsed_s < time_limit_s && fabs(turn_rad) < goal_rad;) {
        samples = memory_grow(samples, &capacity, count + 1, sizeof *samples);
        struct imu_sample *sample = &samples[count];
        good = iio_read(iio, sample, error) &&
               (!isnan(sample->field_gauss.x) ||
                error_input(error, "it has no magnetometer; name that chip too"));
        if (!good) {
            break;
        }
        turn_rad += count++ ? compass_turn_rad(sample - 1, sample) : 0;
        elapsed_s = sample->time_s - samples[0].time_s;
        progress_update(&progress, lesser(fabs(turn_rad) / goal_rad, 1), "");
    }
    progress_clear(&progress);
    good = good && compass_fit(samples, count, fit, error);
    free(samples);
    return good;
}
