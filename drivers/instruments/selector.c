#include "drivers/instruments/selector.h"

#include <string.h>

/* How long the voice being followed may be quiet before another of its own sentences is taken, and
 * before another device is. */
#define SENTENCE_PATIENCE_S 1.5
#define TALKER_PATIENCE_S 3.0

/* Longer than a turn of any radar's antenna. */
#define UNPLACED_MEMORY_S 5.0

/* Puts a heading that is still magnetic behind every true one. */
#define MAGNETIC_GRADE 256

void selector_start(struct selector *selector, const struct instruments_config *config,
                    uint32_t own_mmsi)
{
    *selector = (struct selector){.config = *config};
    resolver_start(&selector->resolver, own_mmsi);
    for (size_t index = 0; index < INSTRUMENTS_MAX; index++) {
        selector->unplaced_s[index] = -INFINITY;
        for (enum quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++) {
            selector->followed[index][quantity].heard_s = -INFINITY;
        }
    }
}

static const struct instrument_config *find_owner(const struct selector *selector, unsigned members,
                                                  const struct observation *observation)
{
    for (size_t index = 0; index < selector->config.count; index++) {
        const struct instrument_config *instrument = &selector->config.items[index];
        if (members & 1U << index && instrument_takes(instrument, observation)) {
            return instrument;
        }
    }
    return NULL;
}

static bool follow(struct selector *selector, const struct observation *observation,
                   struct events *events)
{
    const struct report *report = &observation->report;
    const enum quantity quantity = quantity_of(report->kind);
    struct followed_talker *followed = &selector->followed[report->source][quantity];
    const bool same_talker = strcmp(followed->talker, observation->talker) == 0;
    const double quiet_s = report->time_s - followed->heard_s;
    if (observation->kind == OBSERVATION_TRACK) {
        return same_talker || quiet_s > TALKER_PATIENCE_S;
    }
    const bool magnetic = report->kind == REPORT_HEADING && report->heading.magnetic;
    const int grade = observation->grade + (magnetic ? MAGNETIC_GRADE : 0);
    const bool taken = same_talker ? grade <= followed->grade || quiet_s > SENTENCE_PATIENCE_S
                                   : grade < followed->grade || quiet_s > TALKER_PATIENCE_S;
    if (!taken) {
        return false;
    }
    if (!same_talker && followed->talker[0]) {
        events_add(events, EVENT_WARNING, "instrument", "%s now takes its %s from %s, not %s",
                   selector->config.items[report->source].name, quantity_names[quantity],
                   observation->talker, followed->talker);
    }
    memcpy(followed->talker, observation->talker, TALKER_SIZE);
    followed->grade = grade;
    followed->heard_s = report->time_s;
    return true;
}

static bool is_blind(const struct selector *selector, size_t instrument, double now_s)
{
    return now_s - selector->unplaced_s[instrument] < UNPLACED_MEMORY_S;
}

/* A radar whose targets cannot be placed must not pass for one that sees an empty sea. */
static bool screen_radar(struct selector *selector, struct observation *observation)
{
    struct report *report = &observation->report;
    if (observation->kind == OBSERVATION_RADAR_BLIND) {
        selector->unplaced_s[report->source] = report->time_s;
    }
    if (report->kind == REPORT_RADAR_HEARTBEAT) {
        return !is_blind(selector, report->source, report->time_s);
    }
    struct radar_report *target = &report->radar;
    if (observation->acquiring) {
        target->speed_mps = target->course_rad = NAN;
    }
    const bool placed = !isnan(target->bearing_rad) || geo_point_valid(target->position);
    if (observation->kind == OBSERVATION_ILLEGIBLE || (!placed && !target->lost)) {
        selector->unplaced_s[report->source] = report->time_s;
        return false;
    }
    return true;
}

bool selector_route(struct selector *selector, unsigned members, struct observation *observation,
                    struct events *events)
{
    const struct instrument_config *instrument = find_owner(selector, members, observation);
    if (!instrument) {
        return false;
    }
    struct report *report = &observation->report;
    report->source = (uint8_t)(instrument - selector->config.items);
    const enum quantity quantity = quantity_of(report->kind);
    const bool one_talker =
        quantity != QUANTITY_RADAR && quantity != QUANTITY_AIS && quantity != QUANTITY_WIND;
    if (!resolver_correct(&selector->resolver, instrument, observation) ||
        (one_talker && !follow(selector, observation, events))) {
        return false;
    }
    resolver_learn(&selector->resolver, observation);
    if (quantity == QUANTITY_HEADING) {
        selector->magnetic[report->source] = report->heading.magnetic;
    }
    if (quantity == QUANTITY_RADAR) {
        return screen_radar(selector, observation);
    }
    if (observation->kind == OBSERVATION_AIS_AID) {
        return !observation->virtual_aid || observation->marks_danger;
    }
    return observation->kind == OBSERVATION_REPORT;
}

const char *selector_problem(const struct selector *selector, size_t instrument, double now_s)
{
    if (is_blind(selector, instrument, now_s)) {
        return "its targets cannot be placed; check that the boat and the radar have a true "
               "heading, "
               "and what cox decode makes of them";
    }
    return selector->magnetic[instrument]
               ? "its heading is magnetic and no variation is known; set its variation_deg"
               : NULL;
}
