/* Fixes from gpsd, through libgps.
 *
 * It is asked to echo its receivers' sentences as well. gpsd 3.22 makes a 3D fix of a GGA that has
 * coordinates and says "no fix", and only the sentence shows that. Whatever else is on its ports,
 * such as AIS or a gyro, comes the same way.
 *
 * Its eph, epx and epy are not used. Where the receiver gave none, gpsd fills them with DOP times a
 * constant, and does not say which it did. */
#include "drivers/instruments/source.h"

#include <fcntl.h>
#include <gps.h>
#include <string.h>

#include "common/text.h"
#include "drivers/nmea/nmea.h"
#include "drivers/transport/port.h"

struct gpsd_client {
    struct gps_data_t data;
    struct observer observer;
    struct observation last;
    struct nmea echo;
    struct accuracies accuracies;
    bool mid_line;
};

static void take_echoed(void *context, struct observation *observation)
{
    const struct gpsd_client *client = context;
    if (observation->report.kind != REPORT_FIX) {
        client->observer.take(client->observer.context, observation);
    }
}

static bool open_client(void *state, const struct instrument_config *instrument,
                        const struct observer *observer, struct error *error)
{
    struct gpsd_client *client = state;
    client->observer = *observer;
    client->echo.observer = (struct observer){take_echoed, client};
    if (gps_open(instrument->endpoint.host, instrument->endpoint.service, &client->data) != 0) {
        return error_failed(error, "gpsd does not answer; start it, or check the address");
    }
    fcntl(client->data.gps_fd, F_SETFD, FD_CLOEXEC);
    if (gps_stream(&client->data, WATCH_ENABLE | WATCH_JSON | WATCH_NMEA, NULL) != 0) {
        gps_close(&client->data);
        return error_failed(error, "gpsd closed the connection; see its journal");
    }
    return true;
}

/* The status of a good plain fix is 0, the same as of none, so it can only rule a fix out. */
static bool is_measured(const struct gps_data_t *data)
{
    const int status = data->fix.status;
    return data->set & LATLON_SET && data->fix.mode >= MODE_2D && status != STATUS_DR &&
           status != STATUS_TIME && status != STATUS_SIM;
}

/* gpsd may report one instant again as each of its sentences arrives. */
static bool is_repeat(const struct observation *last, const struct observation *next)
{
    return next->report.fix.utc_s == last->report.fix.utc_s &&
           strcmp(next->talker, last->talker) == 0 &&
           (isnan(next->report.fix.course_rad) || !isnan(last->report.fix.course_rad));
}

/* One gpsd may serve several receivers, whose paths differ at their ends. */
static const char *receiver_name(const struct gps_data_t *data)
{
    const size_t length = strlen(data->dev.path);
    return data->dev.path + (length < TALKER_SIZE ? 0 : length - (TALKER_SIZE - 1));
}

static double seconds_of(timespec_t time)
{
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static double find_accuracy_m(struct gpsd_client *client, double utc_s)
{
    const int status = client->data.fix.status;
    const char *receiver = receiver_name(&client->data);
    accuracy_note_solution(&client->accuracies, receiver, utc_s,
                           status == STATUS_RTK_FIX   ? SOLUTION_RTK_FIXED
                           : status == STATUS_RTK_FLT ? SOLUTION_RTK_FLOAT
                                                      : SOLUTION_PLAIN);
    return accuracy_of_fix_m(&client->accuracies, receiver, utc_s);
}

static void take_fix(struct gpsd_client *client)
{
    const struct gps_fix_t *fix = &client->data.fix;
    struct observation observation = observation_of(REPORT_FIX);
    observation.variation_rad = fix->magnetic_var * DEGREE_RAD;
    const double utc_s = client->data.set & TIME_SET ? seconds_of(fix->time) : NAN;
    observation.report.fix = (struct fix_report){
        .position = {fix->latitude, fix->longitude},
        .speed_mps = fix->speed,
        .course_rad = fix->track * DEGREE_RAD,
        .utc_s = utc_s,
        .accuracy_m = find_accuracy_m(client, utc_s),
        .delay_s = NAN,
    };
    text_format(observation.talker, TALKER_SIZE, "%s", receiver_name(&client->data));
    if (geo_point_valid(observation.report.fix.position) &&
        !is_repeat(&client->last, &observation)) {
        client->last = observation;
        client->observer.take(client->observer.context, &observation);
    }
}

static bool client_ready(const void *state, double timeout_s)
{
    const struct gpsd_client *client = state;
    if (client->mid_line) { /* gps_waiting would be true at once, until the rest came */
        return port_ready(&(struct port){.descriptor = client->data.gps_fd}, timeout_s);
    }
    return gps_waiting(&client->data, (int)(timeout_s * 1e6));
}

static bool read_client(void *state, struct source_news *news, struct error *error)
{
    struct gpsd_client *client = state;
    char line[SENTENCE_MAX_LENGTH];
    line[0] = '\0';
    client->data.set = 0; /* the fix keeps its old values through messages of other kinds */
    const int length = gps_read(&client->data, line, sizeof line);
    client->mid_line = length == 0;
    if (length < 0) {
        return error_failed(error, "gpsd has stopped; start it again");
    }
    if (line[0] == '$' || line[0] == '!') {
        nmea_feed(&client->echo, line, strlen(line));
        nmea_feed(&client->echo, "\n", 1);
        news->damaged = nmea_damaged(&client->echo);
        news->problem = nmea_problem(&client->echo);
    } else if (client->data.set & GST_SET) {
        const struct gst_t *errors = &client->data.gst;
        accuracy_note_errors(&client->accuracies, receiver_name(&client->data),
                             seconds_of(errors->utctime), errors->lat_err_deviation,
                             errors->lon_err_deviation);
    } else if (is_measured(&client->data) && !client->echo.fix_denied) {
        take_fix(client);
    }
    return true;
}

static void close_client(void *state)
{
    struct gpsd_client *client = state;
    gps_close(&client->data);
}

const struct observation_source source_gpsd = {
    .state_size = sizeof(struct gpsd_client),
    .advice = "gpsd has no fix; check that it has the receiver, and that the antenna sees the sky",
    .open = open_client,
    .ready = client_ready,
    .read = read_client,
    .close = close_client,
};
