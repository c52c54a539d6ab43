#include "pilot/track/tracker.h"

#include "pilot/track/moored.h"
#include "pilot/track/pairing.h"

/* A plot within so many deviations of an echo may be that vessel's. Under the number that it has
 * had all along it may stray much farther, before the number is taken to have gone to another
 * vessel. */
#define GATE 4.0
#define OWN_NUMBER_GATE 12.0
#define FARTHEST_ASSOCIATION_M 250.0
#define ONE_SWEEP_S 1.0

/* Close by there is no time to wait until an echo is trusted, so a fresh echo
 * that has been seen twice is given half the passing distance meanwhile. */
#define ESTABLISHING_ECHOES 10
#define FRESH_ECHO_SWEEPS 1.6
#define CLOSE_PASSING_DISTANCES 1.7 /* for each sweep after the first */

/* In sweeps. A track coasts no longer than it has been watched, so clutter fades soon. */
#define COAST_PER_ECHO 0.8
#define SHORTEST_COAST 4.8
#define LONGEST_COAST 18.0

#define AIS_COAST_S 400.0 /* two missed reports at the slowest rate, of three minutes */

/* Above this speed every class of transponder reports at least twice a minute. */
#define UNDER_WAY_MPS 1.6
#define UNDER_WAY_COAST_S 130.0

#define FARTHEST_M 200e3

static const char *beacon_name(const struct contact *contact)
{
    return particulars_beacon_name(contact->ais.vessel.mmsi);
}

/* 0 if it has not been given. */
static double length_m(const struct contact *contact)
{
    return greater(contact->ais.vessel.length_m, 0);
}

static double safety_s(const struct contact *contact, const struct viewpoint *viewpoint,
                       double time_s)
{
    if (beacon_name(contact)) {
        return -INFINITY;
    }
    const struct track *track = contact_track(contact);
    const struct target target = {
        .position = track_reckon(track, time_s),
        .velocity = track->estimate.velocity,
        .passing_m = length_m(contact),
    };
    return encounter_soonest_s(&target, viewpoint->own->position,
                               viewpoint->params->vessel_cruise_speed_mps);
}

/* Does nothing if the table is full of more dangerous vessels. */
static void add_contact(struct tracker *tracker, const struct viewpoint *viewpoint,
                        const struct contact *fresh, double time_s)
{
    struct contact *place = NULL;
    if (tracker->count < PILOT_MAX_TARGETS) {
        place = &tracker->contacts[tracker->count++];
    } else {
        double most_s = safety_s(fresh, viewpoint, time_s);
        for (size_t index = 0; index < tracker->count; index++) {
            const double safe_s = safety_s(&tracker->contacts[index], viewpoint, time_s);
            if (safe_s > most_s) {
                most_s = safe_s;
                place = &tracker->contacts[index];
            }
        }
    }
    if (place) {
        *place = *fresh;
        place->id = ++tracker->last_id;
    }
}

static void remove_contact(struct tracker *tracker, struct contact *contact)
{
    *contact = tracker->contacts[--tracker->count];
}

static struct pairing pairing_of(struct tracker *tracker, const struct viewpoint *viewpoint,
                                 double time_s)
{
    return (struct pairing){tracker->contacts, tracker->count, time_s,
                            viewpoint->params->tracker_radar_interval_s};
}

/* They were two vessels all along, and have drawn apart. */
static void part_echo(struct tracker *tracker, const struct viewpoint *viewpoint,
                      struct contact *ship, double time_s)
{
    const struct contact other = {.echo = ship->echo, .apart_from = ship->id};
    ship->echo = (struct echo_track){0};
    add_contact(tracker, viewpoint, &other, time_s);
}

static bool is_numbered(uint64_t key)
{
    return (uint32_t)key != UINT32_MAX;
}

static struct contact *find_radar_key(struct tracker *tracker, uint64_t key)
{
    for (size_t index = 0; index < tracker->count; index++) {
        const struct echo_track *echo = &tracker->contacts[index].echo;
        if (echo->key == key && echo->count) {
            return &tracker->contacts[index];
        }
    }
    return NULL;
}

/* The contact whose echo a plot fits best, among those that its radar has not shown this sweep. */
static struct contact *find_echo(struct tracker *tracker, const struct viewpoint *viewpoint,
                                 const struct echo_plot *plot)
{
    const double longest_s = LONGEST_COAST * viewpoint->params->tracker_radar_interval_s;
    const double numbered_s = FRESH_ECHO_SWEEPS * viewpoint->params->tracker_radar_interval_s;
    struct contact *nearest = NULL;
    double least_m = FARTHEST_ASSOCIATION_M;
    for (size_t index = 0; index < tracker->count; index++) {
        struct contact *contact = &tracker->contacts[index];
        const struct echo_track *echo = &contact->echo;
        const double unseen_s = echo_unseen_s(echo, plot->time_s);
        /* A radar that gives two numbers sees two things. */
        const bool taken =
            echo->key >> 32 == plot->key >> 32 &&
            unseen_s <
                (is_numbered(plot->key) && is_numbered(echo->key) ? numbered_s : ONE_SWEEP_S);
        const double distance_m =
            vec2_distance(track_reckon(&echo->track, plot->time_s), plot->position);
        if (!taken && unseen_s < longest_s && distance_m < least_m &&
            echo_surprise(echo, plot, 0) < GATE) {
            least_m = distance_m;
            nearest = contact;
        }
    }
    return nearest;
}

static struct contact *contact_of_plot(struct tracker *tracker, const struct viewpoint *viewpoint,
                                       const struct echo_plot *plot)
{
    struct contact *contact = is_numbered(plot->key) ? find_radar_key(tracker, plot->key) : NULL;
    if (contact && echo_surprise(&contact->echo, plot, length_m(contact)) > OWN_NUMBER_GATE) {
        contact->echo.key = ECHO_NO_KEY;
        contact = NULL;
    }
    return contact ? contact : find_echo(tracker, viewpoint, plot);
}

static void take_plot(struct tracker *tracker, const struct viewpoint *viewpoint,
                      struct echo_plot *plot)
{
    const struct pairing pairing = pairing_of(tracker, viewpoint, plot->time_s);
    struct contact *contact = contact_of_plot(tracker, viewpoint, plot);
    if (!contact) {
        struct contact fresh = {0};
        contact_take_plot(&fresh, viewpoint, plot);
        if (!pairing_offer_echo(&pairing, &fresh)) {
            add_contact(tracker, viewpoint, &fresh, plot->time_s);
        }
        return;
    }
    /* TTM and TLL of one sweep are one echo, told twice. */
    if (echo_unseen_s(&contact->echo, plot->time_s) < ONE_SWEEP_S / 2) {
        contact->echo.key = plot->key;
        return;
    }
    echo_sharpen(&tracker->radar, &contact->echo, plot, pairing.sweep_s);
    if (!contact->ais.heard && !contact->part_of_ship) {
        echo_learn_scatter(&tracker->radar, &contact->echo, plot);
    }
    contact_take_plot(contact, viewpoint, plot);
    if (contact->ais.heard) {
        if (pairing_has_parted(&pairing, contact)) {
            part_echo(tracker, viewpoint, contact, plot->time_s);
        }
    } else if (pairing_offer_echo(&pairing, contact)) {
        remove_contact(tracker, contact);
    }
}

static void take_radar(struct tracker *tracker, const struct viewpoint *viewpoint,
                       const struct report *report)
{
    if (report->radar.lost) { /* it is probably still there, so its track coasts */
        struct contact *contact = find_radar_key(tracker, echo_key(report));
        if (contact) {
            contact->echo.key = ECHO_NO_KEY;
        }
        return;
    }
    struct echo_plot plot = echo_read(&tracker->radar, viewpoint, report);
    if (vec2_length(plot.sight) < FARTHEST_M) {
        take_plot(tracker, viewpoint, &plot);
    }
}

static bool has_mmsi(const struct contact *contact, uint32_t mmsi)
{
    return contact->ais.heard && contact->ais.vessel.mmsi == mmsi;
}

/* Vessels do share an MMSI, so the position has to fit as well. */
static struct contact *find_sender(struct tracker *tracker, const struct transmission *ais)
{
    struct contact *sender = NULL;
    double least_m = INFINITY;
    for (size_t index = 0; index < tracker->count; index++) {
        struct contact *contact = &tracker->contacts[index];
        const double distance_m = has_mmsi(contact, ais->vessel.mmsi)
                                      ? transmission_strayed_m(&contact->ais, ais)
                                      : INFINITY;
        if (distance_m < least_m) {
            least_m = distance_m;
            sender = contact;
        }
    }
    return sender;
}

static void take_ais(struct tracker *tracker, const struct viewpoint *viewpoint,
                     const struct report *report)
{
    if (!geo_point_valid(report->ais_position.position)) {
        return;
    }
    const struct transmission ais =
        transmission_read(&tracker->particulars, viewpoint->plane, report);
    if (!(vec2_distance(ais.antenna, viewpoint->own->position) < FARTHEST_M)) {
        return;
    }
    const struct pairing pairing = pairing_of(tracker, viewpoint, ais.time_s);
    struct contact *ship = find_sender(tracker, &ais);
    if (!ship) {
        struct contact fresh = {0};
        contact_take_transmission(&fresh, viewpoint->params, &ais);
        struct contact *seen = pairing_claim_echo(&pairing, &fresh);
        if (seen) {
            *seen = fresh;
        } else {
            add_contact(tracker, viewpoint, &fresh, ais.time_s);
        }
        return;
    }
    contact_take_transmission(ship, viewpoint->params, &ais);
    struct contact *seen = pairing_claim_echo(&pairing, ship);
    if (seen) {
        remove_contact(tracker, seen);
    } else if (ship->echo.count) {
        contact_note_echo(ship, ais.time_s);
    }
}

static void take_particulars(struct tracker *tracker, const struct report *report)
{
    particulars_take(&tracker->particulars, report);
    const struct ais_static_report known =
        particulars_of(&tracker->particulars, report->ais_static.mmsi);
    for (size_t index = 0; index < tracker->count; index++) {
        struct contact *contact = &tracker->contacts[index];
        if (has_mmsi(contact, known.mmsi)) {
            contact->ais.vessel = known;
        }
    }
}

void tracker_take(struct tracker *tracker, const struct viewpoint *viewpoint,
                  const struct report *report)
{
    if (report->kind == REPORT_RADAR_TARGET) {
        take_radar(tracker, viewpoint, report);
    } else if (report->kind == REPORT_AIS_POSITION) {
        take_ais(tracker, viewpoint, report);
    } else if (report->kind == REPORT_AIS_STATIC) {
        take_particulars(tracker, report);
    }
}

void tracker_announce(struct tracker *tracker, const struct viewpoint *viewpoint,
                      struct events *events)
{
    for (size_t index = 0; index < tracker->count && events->count < EVENTS_PER_STEP; index++) {
        struct contact *contact = &tracker->contacts[index];
        if (contact->announced || !beacon_name(contact)) {
            continue;
        }
        contact->announced = true;
        const struct geo_point place = geo_unproject(viewpoint->plane, contact->ais.antenna);
        const struct vec2 offset = vec2_sub(contact->ais.antenna, viewpoint->own->position);
        events_add(events, EVENT_ALARM, "distress",
                   "distress beacon %u (%s) at %.5f,%.5f, %.0f m away on bearing %03.0f",
                   contact->ais.vessel.mmsi, beacon_name(contact), place.lat_deg, place.lon_deg,
                   vec2_length(offset),
                   angle_compass_deg(vec2_bearing_rad(offset) - viewpoint->north_rad));
    }
}

static double sweeps_unseen(const struct contact *contact, const struct situation *situation)
{
    return echo_unseen_s(&contact->echo, situation->time_s) /
           situation->params->tracker_radar_interval_s;
}

/* A vessel under way falls silent while its MMSI is heard elsewhere. Probably its position had been
 * wrong, and no vessel is on this track. */
static bool is_superseded(const struct tracker *tracker, const struct contact *contact)
{
    for (size_t index = 0; index < tracker->count; index++) {
        const struct contact *other = &tracker->contacts[index];
        if (has_mmsi(other, contact->ais.vessel.mmsi) &&
            other->ais.time_s - contact->ais.time_s > UNDER_WAY_COAST_S) {
            return vec2_length(contact->ais.velocity) > UNDER_WAY_MPS;
        }
    }
    return false;
}

static bool has_gone(const struct tracker *tracker, const struct contact *contact,
                     const struct situation *situation)
{
    const double coast = clamp(COAST_PER_ECHO * contact->echo.count, SHORTEST_COAST, LONGEST_COAST);
    const double unheard_s =
        contact->ais.heard ? situation->time_s - contact->ais.time_s : INFINITY;
    return sweeps_unseen(contact, situation) > coast &&
           (unheard_s > AIS_COAST_S ||
            (unheard_s > UNDER_WAY_COAST_S && is_superseded(tracker, contact)));
}

static bool is_confirmed(const struct contact *contact)
{
    return contact->ais.heard || contact->echo.count >= CONTACT_TRUSTED_ECHOES;
}

static bool cannot_wait(const struct contact *contact, const struct target *target,
                        const struct situation *situation)
{
    const double reach = CLOSE_PASSING_DISTANCES * (contact->echo.count - 1.0);
    return sweeps_unseen(contact, situation) < FRESH_ECHO_SWEEPS &&
           vec2_distance(target->position, situation->own.position) < reach * target->passing_m;
}

size_t tracker_targets(struct tracker *tracker, const struct situation *situation,
                       struct target targets[PILOT_MAX_TARGETS])
{
    struct contact *sources[PILOT_MAX_TARGETS];
    bool maybe_moored[PILOT_MAX_TARGETS] = {0};
    size_t count = 0;
    for (size_t index = 0; index < tracker->count;) {
        struct contact *contact = &tracker->contacts[index];
        if (has_gone(tracker, contact, situation)) {
            remove_contact(tracker, contact);
            continue;
        }
        index++;
        if (contact->part_of_ship) {
            continue;
        }
        struct target *target = &targets[count];
        contact_describe(contact, situation->params, situation->time_s, target);
        target->established = contact->ais.heard || contact->echo.count >= ESTABLISHING_ECHOES;
        if (is_confirmed(contact) || cannot_wait(contact, target, situation)) {
            maybe_moored[count] = moored_is_possible(target, contact->echo.count);
            sources[count++] = contact;
        }
    }
    moored_infer(targets, maybe_moored, count);
    for (size_t index = 0; index < count; index++) {
        struct target *target = &targets[index];
        if (is_confirmed(sources[index])) {
            target->encounter = encounter_follow(&sources[index]->encounter, target, situation);
        } else {
            target->passing_m /= 2;
        }
    }
    return count;
}
