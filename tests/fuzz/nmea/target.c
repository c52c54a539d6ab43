/* Bytes from an instrument, through the framer, every sentence and AIS message, the corrections,
 * the choice of talker and the JSON of `cox decode`. Links: nmea transcript */
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>

#include "common/json.h"
#include "drivers/instruments/selector.h"
#include "drivers/transcript/transcript.h"

static bool is_measure(double value, double low, double high)
{
    return isnan(value) || (value >= low && value <= high);
}

/* What the pilot relies on. */
static void check_report(const struct report *report)
{
    const struct radar_report *target = &report->radar;
    switch (report->kind) {
    case REPORT_FIX:
        assert(geo_point_valid(report->fix.position) && is_measure(report->fix.speed_mps, 0, 1e3));
        break;
    case REPORT_HEADING:
        assert(fabs(report->heading.heading_rad) <= M_PI);
        break;
    case REPORT_TURN_RATE:
        assert(fabs(report->turn_rate_radps) < M_PI);
        break;
    case REPORT_RADAR_TARGET:
        assert(target->lost || geo_point_valid(target->position) ||
               (target->range_m >= 0 && fabs(target->bearing_rad) <= M_PI));
        assert(is_measure(target->speed_mps, 0, 2e3));
        break;
    case REPORT_AIS_POSITION:
        assert(geo_point_valid(report->ais_position.position));
        break;
    case REPORT_AIS_STATIC:
        assert(memchr(report->ais_static.name, '\0', VESSEL_NAME_SIZE));
        break;
    default:
        break;
    }
}

static void route(void *board, struct observation *observation)
{
    static double time_s;
    observation->report.time_s = time_s += 0.25;
    if (selector_route(board, 1, observation, &(struct events){0})) {
        check_report(&observation->report);
    }
}

static void feed_boat(struct nmea *nmea, const char *bytes, size_t size)
{
    static struct selector board;
    static struct instruments_config config = {.count = 1};
    config.items[0] = instrument_default;
    config.items[0].forward_m = 2;
    config.items[0].deviation_count = 2;
    config.items[0].deviations[0] = (struct deviation){0, -3};
    config.items[0].deviations[1] = (struct deviation){360, 4};
    selector_start(&board, &config, 0);
    *nmea = (struct nmea){.observer = {route, &board}};
    const size_t piece = 1 + size % 61;
    for (size_t start = 0; start < size; start += piece) {
        nmea_feed(nmea, bytes + start, size - start < piece ? size - start : piece);
    }
    nmea_end(nmea);
}

static void feed_transcript(struct transcript *transcript, const char *bytes, size_t size)
{
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    transcript_start(transcript, &instrument_default, 0, stream);
    nmea_feed(&transcript->nmea, bytes, size);
    nmea_end(&transcript->nmea);
    fclose(stream);
    const char *last = length ? memrchr(text, '\n', length - 1) : NULL;
    json_t *object = json_loads(last ? last : text, 0, NULL);
    assert(object || length == 0);
    json_decref(object);
    free(text);
}

/* Sentences without a checksum are accepted, so mutations reach every parser. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct nmea in_pieces;
    static struct transcript whole;
    feed_boat(&in_pieces, (const char *)data, size);
    feed_transcript(&whole, (const char *)data, size);
    assert(memcmp(in_pieces.counts, whole.nmea.counts, sizeof in_pieces.counts) == 0);
    assert(in_pieces.counts[NMEA_USED] <= size);
    return 0;
}
