/* The inertial unit, on synthetic motion and a made-up sysfs. */
#include "tests/support/testing.h"

#include <sys/stat.h>

#include "common/random.h"
#include "common/text.h"
#include "common/units.h"
#include "drivers/imu/attitude.h"
#include "drivers/imu/calibration.h"
#include "drivers/imu/iio.h"

#define SWING_SAMPLES 6000

/* A boat that turns steadily at 4 m/s in waves, where the field dips 45 degrees. */
struct motion {
    double turn_rate_radps;
    double roll_rad; /* the amplitude */
    struct vec3 iron_gauss;
    double stretch;
    struct vec3 bias_radps;
};

struct pose {
    double roll_rad;
    double pitch_rad;
    double heading_rad;
};

static const struct compass_calibration no_iron = {.field_gauss = 0.48};

static struct pose pose_at(const struct motion *motion, double time_s)
{
    return (struct pose){motion->roll_rad * sin(1.6 * time_s),
                         motion->roll_rad / 2 * sin(2.1 * time_s),
                         1 + motion->turn_rate_radps * time_s};
}

static void rotate(double *a, double *b, double angle_rad)
{
    const double turned = *a * cos(angle_rad) + *b * sin(angle_rad);
    *b = *b * cos(angle_rad) - *a * sin(angle_rad);
    *a = turned;
}

static struct vec3 tilt(struct vec3 level, struct pose pose)
{
    rotate(&level.z, &level.x, pose.pitch_rad);
    rotate(&level.y, &level.z, pose.roll_rad);
    return level;
}

static struct vec3 noisy(struct vec3 v, double deviation, struct random *random)
{
    struct vec3 noise;
    noise.x = random_normal(random);
    noise.y = random_normal(random);
    noise.z = random_normal(random);
    return vec3_along(v, noise, deviation);
}

static struct imu_sample sense(const struct motion *motion, double time_s, struct random *random)
{
    const struct pose pose = pose_at(motion, time_s);
    const struct pose before = pose_at(motion, time_s - IMU_PERIOD_S);
    const double pitch_rate = (pose.pitch_rad - before.pitch_rad) / IMU_PERIOD_S;
    struct vec3 rate = tilt((struct vec3){0, pitch_rate, motion->turn_rate_radps}, pose);
    rate.x += (pose.roll_rad - before.roll_rad) / IMU_PERIOD_S;
    const double wave_mps2 = 6 * motion->roll_rad;
    const struct vec3 force = {wave_mps2 * sin(1.3 * time_s),
                               4 * motion->turn_rate_radps + wave_mps2 * cos(1.6 * time_s),
                               wave_mps2 * sin(1.9 * time_s) - GRAVITY_MPS2};
    struct vec3 field = {0.34, 0, 0.34};
    rotate(&field.x, &field.y, pose.heading_rad);
    field = tilt(field, pose);
    field = (struct vec3){field.x * (1 + motion->stretch) + field.y * motion->stretch / 2,
                          field.y * (1 - motion->stretch) + field.x * motion->stretch / 2, field.z};
    struct imu_sample sample = {.time_s = time_s};
    sample.force_mps2 = noisy(tilt(force, pose), 0.3, random);
    sample.rate_radps = noisy(vec3_along(rate, motion->bias_radps, 1), 0.003, random);
    sample.field_gauss = noisy(vec3_along(field, motion->iron_gauss, 1), 0.003, random);
    return sample;
}

/* The worst errors from `from_s` to `to_s`. */
static struct pose sail(const struct motion *motion, const struct compass_calibration *calibration,
                        double from_s, double to_s)
{
    struct random random = random_stream(1, "sail");
    struct attitude_filter filter;
    attitude_filter_start(&filter, calibration);
    struct pose worst = {0};
    for (int step = 0; step * IMU_PERIOD_S < to_s; step++) {
        const struct imu_sample sample = sense(motion, step * IMU_PERIOD_S, &random);
        const struct attitude_filter_result result = attitude_filter_update(&filter, &sample);
        const struct pose truth = pose_at(motion, sample.time_s);
        if (sample.time_s > from_s) {
            assert_near(result.turn_rate_radps, motion->turn_rate_radps, 2 * DEGREE_RAD);
            worst.roll_rad = greater(worst.roll_rad, fabs(result.roll_rad - truth.roll_rad));
            worst.pitch_rad = greater(worst.pitch_rad, fabs(result.pitch_rad - truth.pitch_rad));
            const double error_rad = angle_wrap(result.heading_rad - truth.heading_rad);
            assert_true(isfinite(error_rad));
            worst.heading_rad = greater(worst.heading_rad, fabs(error_rad));
        }
    }
    print_message("worst roll %.1f, pitch %.1f and heading %.1f degrees\n",
                  worst.roll_rad / DEGREE_RAD, worst.pitch_rad / DEGREE_RAD,
                  worst.heading_rad / DEGREE_RAD);
    return worst;
}

TEST(it_learns_the_bias_and_holds_through_waves)
{
    const struct motion motion = {.roll_rad = 10 * DEGREE_RAD, .bias_radps = {0.01, -0.01, 0.015}};
    const struct pose worst = sail(&motion, &no_iron, 90, 300);
    assert_between(worst.roll_rad, 0, 1.5 * DEGREE_RAD);
    assert_between(worst.pitch_rad, 0, 1.5 * DEGREE_RAD);
    assert_between(worst.heading_rad, 0, 2 * DEGREE_RAD);
}

TEST(a_lasting_turn_does_not_tip_it_far)
{
    const struct motion motion = {.turn_rate_radps = 12 * DEGREE_RAD, .roll_rad = 5 * DEGREE_RAD};
    assert_between(sail(&motion, &no_iron, 60, 300).heading_rad, 0, 5 * DEGREE_RAD);
}

TEST(it_coasts_through_a_disturbance_and_then_gives_up)
{
    struct random random = random_stream(1, "disturbance");
    struct motion motion = {0};
    struct attitude_filter filter;
    attitude_filter_start(&filter, &no_iron);
    for (int step = 0; step < 3000; step++) {
        const double time_s = step * IMU_PERIOD_S;
        motion.iron_gauss.x = time_s > 30 && time_s < 50 ? 0.3 : 0;
        const struct imu_sample sample = sense(&motion, time_s, &random);
        const double heading_rad = attitude_filter_update(&filter, &sample).heading_rad;
        if (time_s > 40.1 && time_s < 50) {
            assert_true(isnan(heading_rad));
        } else if ((time_s > 3 && time_s < 39.9) || time_s > 50.1) {
            assert_near(heading_rad, 1, 2 * DEGREE_RAD);
        }
    }
}

static bool swing(const struct motion *motion, double mirror, struct compass_fit *fit,
                  struct error *error)
{
    static struct imu_sample samples[SWING_SAMPLES];
    struct random random = random_stream(1, "swing");
    for (int step = 0; step < SWING_SAMPLES; step++) {
        samples[step] = sense(motion, step * IMU_PERIOD_S, &random);
        samples[step].field_gauss.y *= mirror;
    }
    return compass_fit(samples, SWING_SAMPLES, fit, error);
}

TEST(a_swing_finds_the_iron)
{
    struct motion motion = {6 * DEGREE_RAD, 7 * DEGREE_RAD, {0.4, -0.2, 0.15}, .stretch = 0.08};
    struct compass_fit fit;
    struct error error;
    assert_succeeds(swing(&motion, 1, &fit, &error), error);
    assert_true(fit.vertical);
    assert_near(fit.calibration.offset_gauss.z, 0.15, 0.03);
    motion.turn_rate_radps = 1 * DEGREE_RAD;
    assert_between(sail(&motion, &fit.calibration, 60, 420).heading_rad, 0, 2.5 * DEGREE_RAD);

    motion = (struct motion){-6 * DEGREE_RAD, 0, motion.iron_gauss, .stretch = motion.stretch};
    assert_succeeds(swing(&motion, 1, &fit, &error), error);
    assert_false(fit.vertical);
    assert_near(fit.calibration.offset_gauss.x, 0.4, 0.002);
    assert_near(fit.calibration.offset_gauss.y, -0.2, 0.002);
}

TEST(a_bad_swing_is_refused)
{
    struct compass_fit fit;
    struct error error;
    assert_false(swing(&(struct motion){.turn_rate_radps = 2 * DEGREE_RAD}, 1, &fit, &error));
    assert_contains(error.message, "turned only 240");
    struct motion motion = {.turn_rate_radps = 6 * DEGREE_RAD};
    assert_false(swing(&motion, -1, &fit, &error));
    assert_contains(error.message, "mount matrix");
    motion.stretch = 0.5;
    assert_false(swing(&motion, 1, &fit, &error));
    assert_contains(error.message, "does not trace a circle");
}

static void put(int device, const char *name, const char *content)
{
    char path[128];
    text_format(path, sizeof path, "iio:device%d", device);
    mkdir(testing_scratch_path(path), 0700);
    text_append(path, sizeof path, "/%s", name);
    testing_scratch_file(path, content);
}

TEST(chips_are_found_by_name_scaled_and_turned_to_the_boat)
{
    static const char *const sensors[] = {"accel", "anglvel", "magn"};
    static const char *const raws[] = {"1\n", "2\n", "-3\n"};
    for (int index = 0; index < 9; index++) {
        char name[32];
        text_format(name, sizeof name, "in_%s_%c_raw", sensors[index / 3], 'x' + index % 3);
        put(index / 6, name, raws[index % 3]);
    }
    put(0, "name", "motion\n");
    put(0, "in_accel_scale", "2.0\n");
    put(0, "in_anglvel_scale", "0.5\n");
    put(0, "in_anglvel_z_offset", "4\n");
    put(1, "name", "compass\n");
    put(1, "in_magn_scale", "0.1\n");
    put(1, "in_magn_y_scale", "0.2\n");
    put(1, "in_mount_matrix", "0, 1, 0; -1, 0, 0; 0, 0, 1\n");

    const char *root = testing_scratch_path(".");
    const struct imu_mounting mounting = {.forward = IMU_PLUS_Y, .up = IMU_PLUS_Z};
    struct iio iio;
    struct imu_sample sample;
    struct error error;
    assert_succeeds(iio_open(&iio, root, "motion compass", mounting, &error), error);
    assert_succeeds(iio_read(&iio, &sample, &error), error);
    iio_close(&iio);
    assert_near(vec3_length(vec3_along(sample.force_mps2, (struct vec3){4, 2, 6}, -1)), 0, 1e-9);
    assert_near(sample.rate_radps.z, -0.5, 1e-9);
    assert_near(vec3_length(vec3_along(sample.field_gauss, (struct vec3){-0.1, 0.4, 0.3}, -1)), 0,
                1e-9);

    assert_false(iio_open(&iio, root, "compass", mounting, &error));
    assert_contains(error.message, "needs an accelerometer");
    assert_false(iio_open(&iio, root, "motion other", mounting, &error));
    assert_contains(error.message, "named other");
    put(1, "in_mount_matrix", "1, 1, 0; -1, 0, 0; 0, 0, 1\n");
    assert_false(iio_open(&iio, root, "motion compass", mounting, &error));
    assert_contains(error.message, "not a rotation");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_learns_the_bias_and_holds_through_waves),
        cmocka_unit_test(a_lasting_turn_does_not_tip_it_far),
        cmocka_unit_test(it_coasts_through_a_disturbance_and_then_gives_up),
        cmocka_unit_test(a_swing_finds_the_iron),
        cmocka_unit_test(a_bad_swing_is_refused),
        cmocka_unit_test(chips_are_found_by_name_scaled_and_turned_to_the_boat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
