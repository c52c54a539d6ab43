#include "drivers/imu/attitude.h"

#include "common/units.h"
#include "drivers/imu/calibration.h"

/* Longer than a wave, so that its accelerations average out. */
#define TILT_TIME_S 8.0
#define HEADING_TIME_S 3.0
#define BIAS_TIME_S 30.0
#define BIAS_LIMIT_RADPS (5 * DEGREE_RAD)

/* A turn pushes sideways for as long as it lasts. At this rate gravity counts for half. */
#define DOUBTED_TURN_RADPS (3 * DEGREE_RAD)

#define SETTLING_S 2.0
#define LONGEST_GAP_S 0.5
#define FIELD_TOLERANCE 0.15
#define COASTING_S 10.0

void attitude_filter_start(struct attitude_filter *filter,
                           const struct compass_calibration *calibration)
{
    *filter = (struct attitude_filter){
        .calibration = *calibration, .time_s = NAN, .heading_rad = NAN, .compass_used_s = NAN};
}

/* At first it takes the mean of everything so far, which settles much sooner. */
static double blend(const struct attitude_filter *filter, double step_s, double time_s)
{
    return step_s / lesser(filter->running_s + step_s, time_s);
}

static void learn_bias(struct attitude_filter *filter, struct vec3 correction_rad)
{
    if (filter->running_s > SETTLING_S) {
        const struct vec3 bias = vec3_along(filter->bias_radps, correction_rad, -1 / BIAS_TIME_S);
        filter->bias_radps = vec3_scale(bias, lesser(BIAS_LIMIT_RADPS / vec3_length(bias), 1));
    }
}

static void update_tilt(struct attitude_filter *filter, struct vec3 rate, struct vec3 force,
                        double step_s)
{
    const struct vec3 down = vec3_along(filter->down, vec3_cross(filter->down, rate), step_s);
    const double trust = 1 / (1 + square(vec3_dot(rate, down) / DOUBTED_TURN_RADPS));
    const double gain = trust * blend(filter, step_s, TILT_TIME_S);
    /* Not made a unit vector: only the force itself averages to gravity. */
    const struct vec3 measured = vec3_scale(force, -1 / GRAVITY_MPS2);
    learn_bias(filter, vec3_scale(vec3_cross(measured, down), gain));
    filter->down = vec3_unit(vec3_along(vec3_scale(down, 1 - gain), measured, gain));
}

/* NaN if the field is not the earth's alone, as beside a steel hull or a loaded cable. */
static double compass_heading_rad(const struct attitude_filter *filter, struct vec3 measured)
{
    const struct vec3 field = compass_correct(&filter->calibration, measured);
    if (!(fabs(vec3_length(field) / filter->calibration.field_gauss - 1) < FIELD_TOLERANCE)) {
        return NAN;
    }
    const struct vec3 east = vec3_cross(filter->down, field);
    return atan2(east.x, vec3_cross(east, filter->down).x);
}

static void update_heading(struct attitude_filter *filter, const struct imu_sample *sample,
                           double turn_rate_radps, double step_s)
{
    const double compass_rad = compass_heading_rad(filter, sample->field_gauss);
    filter->heading_rad = angle_wrap(filter->heading_rad + turn_rate_radps * step_s);
    if (isnan(compass_rad)) {
        if (sample->time_s - filter->compass_used_s > COASTING_S) {
            filter->heading_rad = NAN;
        }
        return;
    }
    filter->compass_used_s = sample->time_s;
    if (isnan(filter->heading_rad)) {
        filter->heading_rad = compass_rad;
    }
    const double correction_rad =
        angle_wrap(compass_rad - filter->heading_rad) * blend(filter, step_s, HEADING_TIME_S);
    filter->heading_rad += correction_rad;
    learn_bias(filter, vec3_scale(filter->down, correction_rad));
}

struct attitude_filter_result attitude_filter_update(struct attitude_filter *filter,
                                                     const struct imu_sample *sample)
{
    const struct attitude_filter_result unknown = {NAN, NAN, NAN, NAN};
    const double step_s = sample->time_s - filter->time_s;
    filter->time_s = sample->time_s;
    if (!(step_s > 0 && step_s < LONGEST_GAP_S) || !isfinite(filter->down.z)) {
        filter->running_s = 0;
        filter->heading_rad = NAN;
        filter->down = vec3_unit(vec3_scale(sample->force_mps2, -1));
        return unknown;
    }
    const struct vec3 rate = vec3_along(sample->rate_radps, filter->bias_radps, -1);
    update_tilt(filter, rate, sample->force_mps2, step_s);
    const struct vec3 down = filter->down;
    const double turn_rate_radps = (rate.y * down.y + rate.z * down.z) / (1 - square(down.x));
    update_heading(filter, sample, turn_rate_radps, step_s);
    filter->running_s += step_s;
    if (filter->running_s < SETTLING_S) {
        return unknown;
    }
    return (struct attitude_filter_result){
        .roll_rad = atan2(down.y, down.z),
        .pitch_rad = -asin(clamp(down.x, -1, 1)),
        .turn_rate_radps = turn_rate_radps,
        .heading_rad = filter->heading_rad,
    };
}
