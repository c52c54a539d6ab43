/* NMEA 0183 over a serial port, TCP or UDP. */
#include "drivers/instruments/source.h"

#include "drivers/nmea/nmea.h"
#include "drivers/transport/port.h"

#define CONNECT_TIMEOUT_S 0.5
#define LARGEST_DATAGRAM 65536

struct nmea_stream {
    struct port port;
    struct nmea nmea;
};

static bool open_stream(void *state, const struct instrument_config *instrument,
                        const struct observer *observer, struct error *error)
{
    struct nmea_stream *stream = state;
    stream->nmea.observer = *observer;
    return port_open(&stream->port, &instrument->endpoint, CONNECT_TIMEOUT_S, error);
}

static bool stream_ready(const void *state, double timeout_s)
{
    const struct nmea_stream *stream = state;
    return port_ready(&stream->port, timeout_s);
}

static bool read_stream(void *state, struct source_news *news, struct error *error)
{
    struct nmea_stream *stream = state;
    char bytes[LARGEST_DATAGRAM];
    const ssize_t count = port_read(&stream->port, bytes, sizeof bytes, 0, error);
    if (count > 0) {
        nmea_feed(&stream->nmea, bytes, (size_t)count);
        news->damaged = nmea_damaged(&stream->nmea);
        news->problem = nmea_problem(&stream->nmea);
    }
    return count >= 0;
}

static void close_stream(void *state)
{
    struct nmea_stream *stream = state;
    port_close(&stream->port);
}

const struct observation_source source_nmea = {
    .state_size = sizeof(struct nmea_stream),
    .advice = "no usable sentence is coming; check its power, wiring, baud rate and talker",
    .open = open_stream,
    .ready = stream_ready,
    .read = read_stream,
    .close = close_stream,
};
