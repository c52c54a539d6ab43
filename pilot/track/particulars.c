#include "pilot/track/particulars.h"

#include <string.h>

#define SIZE_LIFE_S 1200.0 /* three reports, which come every six minutes */
#define MMSI_PREFIX_DIVISOR 1000000

/* PARTICULARS_MAX if there is none. */
static size_t find_entry(const struct particulars *particulars, uint32_t mmsi)
{
    for (size_t index = 0; index < PARTICULARS_MAX && index < particulars->count; index++) {
        if (particulars->entries[index].vessel.mmsi == mmsi) {
            return index;
        }
    }
    return PARTICULARS_MAX;
}

void particulars_take(struct particulars *particulars, const struct report *report)
{
    const struct ais_static_report *news = &report->ais_static;
    size_t index = find_entry(particulars, news->mmsi);
    if (index == PARTICULARS_MAX) {
        index = particulars->count++ % PARTICULARS_MAX;
        particulars->entries[index] = (struct particulars_entry){.vessel.mmsi = news->mmsi};
    }
    struct particulars_entry *entry = &particulars->entries[index];
    struct ais_static_report *known = &entry->vessel;
    if (news->name[0]) {
        memcpy(known->name, news->name, sizeof known->name - 1);
    }
    if (news->ship_type) {
        known->ship_type = news->ship_type;
    }
    const bool outdated = report->time_s - entry->sized_s > SIZE_LIFE_S;
    if (news->length_m > 0 && (news->length_m >= known->length_m || outdated)) {
        known->length_m = news->length_m;
        known->beam_m = news->beam_m;
        known->antenna_forward_m = news->antenna_forward_m;
        known->antenna_starboard_m = news->antenna_starboard_m;
        entry->sized_s = report->time_s;
    }
}

struct ais_static_report particulars_of(const struct particulars *particulars, uint32_t mmsi)
{
    const size_t index = find_entry(particulars, mmsi);
    return index < PARTICULARS_MAX ? particulars->entries[index].vessel
                                   : (struct ais_static_report){.mmsi = mmsi};
}

const char *particulars_beacon_name(uint32_t mmsi)
{
    switch (mmsi / MMSI_PREFIX_DIVISOR) {
    case 970:
        return "DISTRESS SART";
    case 972:
        return "MAN OVERBOARD";
    case 974:
        return "DISTRESS EPIRB";
    default:
        return NULL;
    }
}
