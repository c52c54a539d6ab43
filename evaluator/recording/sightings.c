#include "evaluator/recording/sightings.h"

#include "common/memory.h"

/* By the forms of MMSI in ITU-R M.585: 00MIDxxxx, 111MIDxxx and 99MID6xxx. */
static bool is_afloat(uint64_t id)
{
    const bool station = id >= 2000000 && id < 8000000;
    const bool aircraft = id / 1000000 == 111;
    const bool virtual_aid = id / 10000000 == 99 && id / 1000 % 10 == 6;
    return !station && !aircraft && !virtual_aid;
}

void sightings_add(struct sightings *sightings, struct sighting sighting)
{
    sightings->first_utc_s = lesser(sighting.utc_s, sightings->first_utc_s);
    if (!is_afloat(sighting.id) || !geo_point_valid(sighting.position) || isnan(sighting.utc_s)) {
        return;
    }
    if (sightings->count == SIGHTINGS_MAX) {
        sightings->overflowed = true;
        return;
    }
    sighting.order = sightings->count;
    sighting.sender = sighting.id / 10000000 == 99 ? AIS_AID : sighting.sender;
    sightings->items =
        memory_grow(sightings->items, &sightings->capacity, sightings->count + 1, sizeof sighting);
    sightings->items[sightings->count++] = sighting;
}

void sightings_add_report(struct sightings *sightings, const struct report *report, double utc_s)
{
    const struct ais_position_report *heard = &report->ais_position;
    if (report->kind == REPORT_AIS_POSITION && !heard->coarse) {
        sightings_add(sightings, (struct sighting){.id = heard->mmsi,
                                                   .utc_s = utc_s,
                                                   .position = heard->position,
                                                   .heading_rad = heard->heading_rad,
                                                   .status = heard->status,
                                                   .sender = heard->sender});
    } else if (report->kind == REPORT_AIS_STATIC && sightings->static_count < SIGHTINGS_MAX) {
        sightings->statics = memory_grow(sightings->statics, &sightings->static_capacity,
                                         sightings->static_count + 1, sizeof report->ais_static);
        sightings->statics[sightings->static_count++] = report->ais_static;
    }
}
