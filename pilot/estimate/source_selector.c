#include "pilot/estimate/source_selector.h"

/* Longer than the interval of the slowest instrument that is fit to steer by. */
#define SILENT_S 1.4
#define STEADY_S 5.0

static bool rival_is_steady(struct source_selector *source, const struct report *report)
{
    if (report->time_s - source->rival_heard_s > SILENT_S || report->source < source->rival_rank ||
        source->rival_rank >= source->rank) {
        source->rival_rank = report->source;
        source->rival_since_s = report->time_s;
    }
    if (report->source != source->rival_rank) {
        return false;
    }
    source->rival_heard_s = report->time_s;
    return report->time_s - source->rival_since_s >= STEADY_S;
}

enum source_choice source_selector_choose(struct source_selector *source,
                                          const struct report *report, const char *quantity,
                                          struct events *events)
{
    if (!source->any) {
        *source =
            (struct source_selector){.any = true, .rank = report->source, .rival_rank = UINT8_MAX};
    }
    if (report->source == source->rank) {
        source->heard_s = report->time_s;
        return SOURCE_USE;
    }
    const bool silent = report->time_s - source->heard_s > SILENT_S;
    if (!silent && !(report->source < source->rank && rival_is_steady(source, report))) {
        return SOURCE_IGNORE;
    }
    events_add(events, silent ? EVENT_WARNING : EVENT_INFO, "source",
               "%s now comes from source %u; source %u %s", quantity, report->source, source->rank,
               silent ? "fell silent" : "has a lower priority");
    source->rank = report->source;
    source->heard_s = report->time_s;
    return SOURCE_SWITCH;
}
