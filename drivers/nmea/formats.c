#include "drivers/nmea/formats.h"

#include <string.h>

void nmea_deliver(void *context, struct observation *observation)
{
    const struct nmea *nmea = context;
    memcpy(observation->talker, nmea->framer.sentence.text, TALKER_LENGTH);
    observation->grade = nmea->grade;
    nmea->observer.take(nmea->observer.context, observation);
}

enum nmea_outcome nmea_emit(struct nmea *nmea, struct observation *observation, bool has_data)
{
    const struct sentence *sentence = &nmea->framer.sentence;
    if (has_data && !sentence->malformed) {
        nmea_deliver(nmea, observation);
    } else if (sentence->malformed && sentence->checked &&
               observation->report.kind == REPORT_RADAR_TARGET) {
        observation->kind = OBSERVATION_ILLEGIBLE;
        nmea_deliver(nmea, observation);
    }
    return has_data ? NMEA_USED : NMEA_NO_DATA;
}
