/* Heading, turn rate and attitude from an inertial unit on Linux's Industrial I/O. */
#include "drivers/instruments/source.h"

#include "drivers/imu/attitude.h"
#include "drivers/imu/iio.h"

#define REPORT_PERIOD_S 0.09 /* so that every control step has one */

struct imu_unit {
    struct iio iio;
    struct attitude_filter filter;
    struct observer observer;
    bool heading_wanted;
    double reported_s;
};

static bool open_unit(void *state, const struct instrument_config *instrument,
                      const struct observer *observer, struct error *error)
{
    struct imu_unit *unit = state;
    unit->observer = *observer;
    unit->heading_wanted = instrument->quantities & 1U << QUANTITY_HEADING;
    attitude_filter_start(&unit->filter, &instrument->compass);
    return iio_open(&unit->iio, IIO_DEVICES, instrument->endpoint.address, instrument->mounting,
                    error);
}

static void report(const struct observer *observer, const struct attitude_filter_result *result)
{
    struct observation observation = observation_of(REPORT_TURN_RATE);
    observation.report.turn_rate_radps = result->turn_rate_radps;
    observer->take(observer->context, &observation);

    observation = observation_of(REPORT_ATTITUDE);
    observation.report.attitude =
        (struct attitude_report){result->roll_rad, result->pitch_rad, NAN};
    observer->take(observer->context, &observation);

    if (!isnan(result->heading_rad)) {
        observation = observation_of(REPORT_HEADING);
        observation.report.heading = (struct heading_report){result->heading_rad, true};
        observer->take(observer->context, &observation);
    }
}

static const char *why_no_heading(const struct imu_unit *unit, const struct imu_sample *sample)
{
    if (isnan(sample->field_gauss.x)) {
        return "it has no magnetometer; name that chip too, or leave heading out of its 'use'";
    }
    return unit->filter.calibration.field_gauss > 0
               ? "the magnetic field is disturbed; if that lasts, run cox calibrate"
               : "its compass is not calibrated, and gives no heading; run cox calibrate";
}

static bool read_unit(void *state, struct source_news *news, struct error *error)
{
    struct imu_unit *unit = state;
    struct imu_sample sample;
    if (!iio_read(&unit->iio, &sample, error)) {
        return false;
    }
    if (iio_slowness(&unit->iio)) {
        news->problem = iio_slowness(&unit->iio);
        return true;
    }
    const struct attitude_filter_result result = attitude_filter_update(&unit->filter, &sample);
    if (isfinite(result.turn_rate_radps) && sample.time_s - unit->reported_s >= REPORT_PERIOD_S) {
        unit->reported_s = sample.time_s;
        report(&unit->observer, &result);
        const bool lacking = unit->heading_wanted && isnan(result.heading_rad);
        news->problem = lacking ? why_no_heading(unit, &sample) : NULL;
    }
    return true;
}

static void close_unit(void *state)
{
    struct imu_unit *unit = state;
    iio_close(&unit->iio);
}

const struct observation_source source_imu = {
    .state_size = sizeof(struct imu_unit),
    .advice = "its readings make no sense; check its driver and wiring",
    .open = open_unit,
    .read = read_unit,
    .close = close_unit,
};
