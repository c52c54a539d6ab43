#include "drivers/imu/iio.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/text.h"
#include "common/units.h"

#define ATTRIBUTE_SIZE 256
#define MATRIX_TOLERANCE 0.01

/* Some kernel drivers wake the chip for each axis, and wait three or four of its periods. For an
 * ST LSM6DSx that makes 1.4 s a sample at its default 12.5 Hz, and 0.06 s at 416 Hz. */
#define SLOW_SAMPLE_S 0.25
#define SLOW_SAMPLES 2 /* one may be a stall of the computer */

enum {
    ACCELEROMETER,
    GYROSCOPE,
    MAGNETOMETER
};

static const char *const sensor_names[IIO_SENSORS] = {"accel", "anglvel", "magn"};

static bool read_line(int descriptor, char text[ATTRIBUTE_SIZE])
{
    const ssize_t length = pread(descriptor, text, ATTRIBUTE_SIZE - 1, 0);
    text[length > 0 ? length : 0] = '\0';
    text[strcspn(text, "\n")] = '\0';
    return length > 0;
}

static int open_attribute(const char *folder, const char *name)
{
    char path[PATH_MAX];
    text_format(path, sizeof path, "%s/%s", folder, name);
    return open(path, O_RDONLY | O_CLOEXEC);
}

static bool read_attribute(const char *folder, const char *name, char text[ATTRIBUTE_SIZE])
{
    const int descriptor = open_attribute(folder, name);
    if (descriptor < 0) {
        return false;
    }
    const bool found = read_line(descriptor, text);
    close(descriptor);
    return found;
}

/* A property may be given for an axis, for its sensor, or for the whole chip. */
static bool read_property(const char *folder, const char *sensor, int axis, const char *property,
                          char text[ATTRIBUTE_SIZE])
{
    char names[3][ATTRIBUTE_SIZE];
    text_format(names[0], ATTRIBUTE_SIZE, "in_%s_%c_%s", sensor, 'x' + axis, property);
    text_format(names[1], ATTRIBUTE_SIZE, "in_%s_%s", sensor, property);
    text_format(names[2], ATTRIBUTE_SIZE, "in_%s", property);
    return read_attribute(folder, names[0], text) || read_attribute(folder, names[1], text) ||
           read_attribute(folder, names[2], text) || read_attribute(folder, property, text);
}

bool iio_parse_matrix(const char *text, struct vec3 rows[3])
{
    static const char separators[] = ",,;,,;,,";
    double cells[sizeof separators];
    for (size_t index = 0; index < COUNT_OF(cells); index++) {
        char *end = NULL;
        cells[index] = strtod(text, &end);
        if (end == text || *end != separators[index]) {
            return false;
        }
        text = end + 1;
    }
    bool square_set = true;
    for (size_t row = 0; row < 3; row++) {
        rows[row] = (struct vec3){cells[3 * row], cells[3 * row + 1], cells[3 * row + 2]};
        for (size_t other = 0; other <= row; other++) {
            square_set &=
                fabs(vec3_dot(rows[row], rows[other]) - (row == other)) < MATRIX_TOLERANCE;
        }
    }
    return square_set;
}

/* The kernel's matrix takes the chip's axes to the unit's, and the mounting those to the boat's. */
static bool orient(struct iio_sensor *sensor, const char *folder, const char *name,
                   struct imu_mounting mounting, struct error *error)
{
    static const struct vec3 axes[] = {{1, 0, 0},  {0, 1, 0},  {0, 0, 1},
                                       {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}};
    struct vec3 rows[3] = {axes[0], axes[1], axes[2]};
    char text[ATTRIBUTE_SIZE];
    if (read_property(folder, name, 0, "mount_matrix", text) && !iio_parse_matrix(text, rows)) {
        return error_failed(
            error, "the mount matrix of %s is not a rotation; correct the device tree", name);
    }
    const struct vec3 forward = axes[mounting.forward];
    const struct vec3 down = vec3_scale(axes[mounting.up], -1);
    const struct vec3 boat[3] = {forward, vec3_cross(down, forward), down};
    for (int axis = 0; axis < 3; axis++) {
        sensor->to_boat[axis] =
            vec3_along(vec3_along(vec3_scale(rows[0], boat[axis].x), rows[1], boat[axis].y),
                       rows[2], boat[axis].z);
    }
    return true;
}

static void close_sensor(struct iio_sensor *sensor)
{
    for (int axis = 0; sensor->present && axis < 3; axis++) {
        if (sensor->descriptors[axis] >= 0) {
            close(sensor->descriptors[axis]);
        }
    }
    sensor->present = false;
}

/* A chip that lacks this sensor is no error. */
static bool open_sensor(struct iio_sensor *sensor, const char *folder, const char *name,
                        struct imu_mounting mounting, struct error *error)
{
    char text[ATTRIBUTE_SIZE];
    bool whole = true;
    for (int axis = 0; axis < 3; axis++) {
        text_format(text, sizeof text, "in_%s_%c_raw", name, 'x' + axis);
        sensor->descriptors[axis] = open_attribute(folder, text);
        whole &= sensor->descriptors[axis] >= 0;
    }
    sensor->present = true;
    if (!whole) {
        close_sensor(sensor);
        return true;
    }
    for (int axis = 0; axis < 3; axis++) {
        if (!read_property(folder, name, axis, "scale", text) ||
            !text_to_number(text, &sensor->scales[axis]) || sensor->scales[axis] == 0 ||
            (read_property(folder, name, axis, "offset", text) &&
             !text_to_number(text, &sensor->offsets[axis]))) {
            return error_failed(error, "%s has no usable scale or offset for %s", folder, name);
        }
    }
    return orient(sensor, folder, name, mounting, error);
}

/* By name, because the devices' numbers change from one boot to the next. */
static bool find_chip(const char *root, const char *chip, char folder[PATH_MAX],
                      struct error *error)
{
    if (chip[0] == '/') {
        text_format(folder, PATH_MAX, "%s", chip);
        return access(folder, X_OK) == 0 || error_failed(error, "%s: %s", chip, strerror(errno));
    }
    text_format(folder, PATH_MAX, "%s/iio:device*", root);
    glob_t devices = {0};
    glob(folder, 0, NULL, &devices);
    int matches = 0;
    for (size_t index = 0; index < devices.gl_pathc; index++) {
        char name[ATTRIBUTE_SIZE];
        if (read_attribute(devices.gl_pathv[index], "name", name) && strcmp(name, chip) == 0) {
            text_format(folder, PATH_MAX, "%s", devices.gl_pathv[index]);
            matches++;
        }
    }
    globfree(&devices);
    return matches == 1 ||
           error_failed(error, "%d chips under %s are named %s; %s", matches, root, chip,
                        matches ? "give its folder" : "check the name, and load its driver");
}

static bool open_chips(struct iio *iio, const char *root, char *chips, struct imu_mounting mounting,
                       struct error *error)
{
    char *rest = NULL;
    for (char *chip = strtok_r(chips, " ", &rest); chip; chip = strtok_r(NULL, " ", &rest)) {
        char folder[PATH_MAX];
        if (!find_chip(root, chip, folder, error)) {
            return false;
        }
        for (int index = 0; index < IIO_SENSORS; index++) {
            struct iio_sensor *sensor = &iio->sensors[index];
            if (!sensor->present &&
                !open_sensor(sensor, folder, sensor_names[index], mounting, error)) {
                return false;
            }
        }
    }
    return (iio->sensors[ACCELEROMETER].present && iio->sensors[GYROSCOPE].present) ||
           error_failed(error, "it needs an accelerometer and a gyroscope; name all of its chips");
}

bool iio_open(struct iio *iio, const char *root, const char *chips, struct imu_mounting mounting,
              struct error *error)
{
    *iio = (struct iio){0};
    char words[PATH_MAX];
    text_format(words, sizeof words, "%s", chips);
    if (!open_chips(iio, root, words, mounting, error)) {
        iio_close(iio);
        return false;
    }
    return true;
}

void iio_close(struct iio *iio)
{
    for (int index = 0; index < IIO_SENSORS; index++) {
        close_sensor(&iio->sensors[index]);
    }
}

static bool read_sensor(const struct iio *iio, int index, struct vec3 *value, struct error *error)
{
    const struct iio_sensor *sensor = &iio->sensors[index];
    double axes[3] = {NAN, NAN, NAN};
    for (int axis = 0; sensor->present && axis < 3; axis++) {
        char text[ATTRIBUTE_SIZE];
        double raw = 0;
        if (!read_line(sensor->descriptors[axis], text) || !text_to_number(text, &raw)) {
            return error_failed(error,
                                "cannot read in_%s_%c_raw; check the wiring, and that no other "
                                "program has turned the chip's buffer on",
                                sensor_names[index], 'x' + axis);
        }
        axes[axis] = (raw + sensor->offsets[axis]) * sensor->scales[axis];
    }
    const struct vec3 chip = {axes[0], axes[1], axes[2]};
    *value = (struct vec3){vec3_dot(sensor->to_boat[0], chip), vec3_dot(sensor->to_boat[1], chip),
                           vec3_dot(sensor->to_boat[2], chip)};
    return true;
}

bool iio_read(struct iio *iio, struct imu_sample *sample, struct error *error)
{
    const double wait_s = iio->due_s - clock_monotonic_s();
    if (wait_s > 0) {
        nanosleep(&(struct timespec){.tv_nsec = (long)(wait_s * 1e9)}, NULL);
    }
    sample->time_s = clock_monotonic_s();
    iio->due_s = sample->time_s + IMU_PERIOD_S;
    const bool read = read_sensor(iio, GYROSCOPE, &sample->rate_radps, error) &&
                      read_sensor(iio, ACCELEROMETER, &sample->force_mps2, error) &&
                      read_sensor(iio, MAGNETOMETER, &sample->field_gauss, error);
    const bool slow = clock_monotonic_s() - sample->time_s > SLOW_SAMPLE_S;
    iio->slow_samples = slow ? iio->slow_samples + (iio->slow_samples < SLOW_SAMPLES) : 0;
    return read;
}

const char *iio_slowness(const struct iio *iio)
{
    return iio->slow_samples < SLOW_SAMPLES
               ? NULL
               : "its samples are too slow; set each chip's sampling_frequency in " IIO_DEVICES
                 " to 416 Hz, or its nearest rate";
}
