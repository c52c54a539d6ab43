/* An inertial unit on Linux's Industrial I/O, read through sysfs.
 *
 * Single readings need no trigger, no buffer and no right to write under /sys, so they work with
 * every chip's driver and inside the service's sandbox. */
#pragma once

#include "common/error.h"
#include "drivers/imu/imu.h"

#define IIO_DEVICES "/sys/bus/iio/devices"
#define IIO_SENSORS 3

/* An accelerometer, a gyroscope or a magnetometer. */
struct iio_sensor {
    bool present;
    int descriptors[3];
    double offsets[3];
    double scales[3];
    struct vec3 to_boat[3]; /* the rows of a rotation */
};

struct iio {
    struct iio_sensor sensors[IIO_SENSORS];
    double due_s;
    int slow_samples; /* in a row */
};

/* `chips` names one chip or several, with spaces between: each by the `name` of a device under
 * `root`, or by its folder. Together they need an accelerometer and a gyroscope. */
bool iio_open(struct iio *iio, const char *root, const char *chips, struct imu_mounting mounting,
              struct error *error);
void iio_close(struct iio *iio);

/* Waits until IMU_PERIOD_S has passed since the last sample, and takes one. */
bool iio_read(struct iio *iio, struct imu_sample *sample, struct error *error);

/* What to do about a chip whose samples take too long to be of use; NULL while they do not. */
const char *iio_slowness(const struct iio *iio);

/* Reads a mount matrix as the kernel prints it: "1, 0, 0; 0, 1, 0; 0, 0, 1". False unless its rows
 * are of unit length and square to each other. */
bool iio_parse_matrix(const char *text, struct vec3 rows[3]);
