#include "cli/boat/unfitted.h"

#include <string.h>

static bool may_give(const struct instrument_config *instrument, enum quantity quantity)
{
    const enum endpoint_kind kind = instrument->endpoint.kind;
    return instrument->quantities & 1U << quantity && kind != ENDPOINT_IIO &&
           (kind != ENDPOINT_GPSD || quantity != QUANTITY_RADAR);
}

/* An instrument with no `use` may be anything. If the boat cannot arm without a radar, one of them
 * is a radar. Otherwise only its name tells, and a boat that sees too little is the safer error. */
static bool is_radar(const struct instrument_config *instrument, const struct params *params)
{
    return may_give(instrument, QUANTITY_RADAR) &&
           (params->failsafe_radar_required ||
            instrument->quantities != instrument_default.quantities ||
            strcasestr(instrument->name, "radar"));
}

struct unfitted unfitted_from_config(const struct config *config)
{
    const struct instruments_config *instruments = &config->instruments;
    struct unfitted unfitted = {.radar = instruments->count > 0, .ais = instruments->count > 0};
    for (size_t index = 0; index < instruments->count; index++) {
        unfitted.radar &= !is_radar(&instruments->items[index], &config->params);
        unfitted.ais &= !may_give(&instruments->items[index], QUANTITY_AIS);
    }
    return unfitted;
}
