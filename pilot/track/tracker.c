#include "pilot/track/tracker.h"

#include "common/text.h"
#include "pilot/track/outline.h"

/* Standard deviations of the reports. */
#define RADAR_M 5.0
#define RADAR_BEARING_RAD (0.2 * DEGREE_RAD)
#define RADAR_FIRST_VELOCITY_MPS 4.0 /* a radar's first estimates are wild */
#define AIS_VELOCITY_MPS 0.12

/* A report within so many deviations of a track may be that vessel's. Under the number that it has
 * had all along it may stray much farther, before the number is taken to have gone to another
 * vessel. */
#define GATE 4.0
#define OWN_NUMBER_GATE 12.0
#define FARTHEST_ASSOCIATION_M 250.0
#define ONE_SWEEP_S 1.0

/* Clutter seldom lasts five sweeps. Close by there is no time to wait for that, so a fresh echo
 * that has been seen twice is given half the passing distance meanwhile. */
#define CONFIRMING_ECHOES 5
#define ESTABLISHING_ECHOES 10
#define FRESH_ECHO_SWEEPS 1.6
#define CLOSE_PASSING_DISTANCES 4.0

/* In sweeps. A track coasts no longer than it has been watched, so clutter fades soon. */
#define COAST_PER_ECHO 0.8
#define SHORTEST_COAST 4.8
#define LONGEST_COAST 18.0

#define AIS_COAST_S 400.0 /* two missed reports at the slowest rate, of three minutes */

/* Above this speed every class of transponder reports at least twice a minute. */
#define UNDER_WAY_MPS 1.6
#define UNDER_WAY_COAST_S 130.0

#define FASTEST_MPS 52.0
#define FARTHEST_M 200e3
#define RADAR_ASSUMED_LENGTH_M 20.0

/* One report, in the plane. */
struct sighting {
    double time_s;
    struct vec2 position;
    double error_m;
    struct vec2 velocity;    /* NaN if not given */
    struct transmission ais; /* not heard, from a radar */
    uint64_t radar_key;
};

static struct track track_now(const struct contact *contact, const struct params *params,
                              double time_s)
{
    return track_at(&contact->track, time_s, params->tracker_manoeuvre_mps2);
}

static double length_m(const struct contact *contact)
{
    return contact->ais.vessel.length_m > 0 ? contact->ais.vessel.length_m : RADAR_ASSUMED_LENGTH_M;
}

static const char *beacon_name(const struct contact *contact)
{
    return particulars_beacon_name(contact->ais.vessel.mmsi);
}

static struct target describe(const struct contact *contact, const struct params *params,
                              double time_s)
{
    const struct track track = track_now(contact, params, time_s);
    struct target target = {
        .id = contact->id,
        .mmsi = contact->ais.vessel.mmsi,
        .position = track.position,
        .velocity = track.velocity,
        .position_error_m = sqrt(track.position_variance),
        .velocity_error_mps = sqrt(track.velocity_variance),
        .position_covariance = {track.position_variance, track.position_variance, 0},
        .velocity_covariance = {track.velocity_variance, track.velocity_variance, 0},
        .kind = outline_kind(&contact->ais),
    };
    target.fixed = encounter_lies_still(&target);
    outline_draw(&target, &contact->ais);
    target.passing_m = params_passing_m(params, target.length_m);
    target.velocity = target.fixed ? (struct vec2){0} : target.velocity;
    const char *beacon = beacon_name(contact);
    text_format(target.name, sizeof target.name, "%s", beacon ? beacon : contact->ais.vessel.name);
    return target;
}

/* A radar may see any part of a long hull. */
static double gate_error_m(const struct contact *contact, const struct sighting *sighting)
{
    return sighting->error_m + length_m(contact) / 16;
}

/* The nearest contact that the sighting could be, among those that its sensor has not named. */
static struct contact *associate(struct tracker *tracker, const struct params *params,
                                 const struct sighting *sighting)
{
    struct contact *nearest = NULL;
    double least_m = FARTHEST_ASSOCIATION_M;
    for (size_t index = 0; index < tracker->count; index++) {
        struct contact *contact = &tracker->contacts[index];
        const bool same_radar = contact->radar_key >> 32 == sighting->radar_key >> 32;
        const bool taken = sighting->ais.heard
                               ? contact->ais.heard
                               : same_radar && sighting->time_s - contact->radar_s < ONE_SWEEP_S;
        const struct vec2 position = vec2_along(contact->track.position, contact->track.velocity,
                                                sighting->time_s - contact->track.time_s);
        const struct vec2 offset = vec2_sub(position, sighting->position);
        if (taken || vec2_dot(offset, offset) >= square(least_m)) {
            continue;
        }
        const struct track track = track_now(contact, params, sighting->time_s);
        const bool moves_otherwise =
            sighting->ais.heard && vec2_distance(track.velocity, sighting->velocity) >
                                       1 + GATE * sqrt(track.velocity_variance);
        if (!moves_otherwise &&
            track_surprise(&track, sighting->position, gate_error_m(contact, sighting)) < GATE) {
            least_m = vec2_length(offset);
            nearest = contact;
        }
    }
    return nearest;
}

static double safety_s(const struct contact *contact, const struct viewpoint *viewpoint,
                       double time_s)
{
    if (beacon_name(contact)) {
        return -INFINITY;
    }
    const struct target target = {
        .position = vec2_along(contact->track.position, contact->track.velocity,
                               time_s - contact->track.time_s),
        .velocity = contact->track.velocity,
        .passing_m = length_m(contact),
    };
    return encounter_soonest_s(&target, viewpoint->own->position,
                               viewpoint->params->vessel_cruise_speed_mps);
}

/* NULL if the table is full of more dangerous vessels. */
static struct contact *add_contact(struct tracker *tracker, const struct viewpoint *viewpoint,
                                   const struct sighting *sighting)
{
    struct contact fresh = {
        .radar_key = TRACKER_NO_KEY,
        .radar_s = -INFINITY,
        .ais = sighting->ais,
        .track = track_start(sighting->time_s, sighting->position, FARTHEST_ASSOCIATION_M),
    };
    if (vec2_length(sighting->velocity) < FASTEST_MPS) {
        track_measure_velocity(&fresh.track, sighting->velocity, RADAR_FIRST_VELOCITY_MPS);
    }
    struct contact *place = NULL;
    if (tracker->count < PILOT_MAX_TARGETS) {
        place = &tracker->contacts[tracker->count++];
    } else {
        double most_s = safety_s(&fresh, viewpoint, sighting->time_s);
        for (size_t index = 0; index < tracker->count; index++) {
            const double time_s = safety_s(&tracker->contacts[index], viewpoint, sighting->time_s);
            if (time_s > most_s) {
                most_s = time_s;
                place = &tracker->contacts[index];
            }
        }
    }
    if (place) {
        fresh.id = ++tracker->last_id;
        *place = fresh;
    }
    return place;
}

static struct contact *find_radar_key(struct tracker *tracker, uint64_t key)
{
    for (size_t index = 0; index < tracker->count; index++) {
        if (tracker->contacts[index].radar_key == key) {
            return &tracker->contacts[index];
        }
    }
    return NULL;
}

static void take_echo(struct tracker *tracker, const struct viewpoint *viewpoint,
                      const struct sighting *sighting)
{
    const bool numbered = (uint32_t)sighting->radar_key != UINT32_MAX;
    struct contact *contact = numbered ? find_radar_key(tracker, sighting->radar_key) : NULL;
    if (contact) {
        const struct track track = track_now(contact, viewpoint->params, sighting->time_s);
        if (track_surprise(&track, sighting->position, gate_error_m(contact, sighting)) >
            OWN_NUMBER_GATE) {
            contact->radar_key = TRACKER_NO_KEY;
            contact = NULL;
        }
    }
    contact = contact ? contact : associate(tracker, viewpoint->params, sighting);
    contact = contact ? contact : add_contact(tracker, viewpoint, sighting);
    if (!contact) {
        return;
    }
    /* TTM and TLL of one sweep are one echo, told twice. */
    if (sighting->time_s - contact->radar_s >= ONE_SWEEP_S / 2) {
        contact->track = track_now(contact, viewpoint->params, sighting->time_s);
        track_measure_position(&contact->track, sighting->position, sighting->error_m);
        contact->echoes++;
        contact->radar_s = sighting->time_s;
    }
    contact->radar_key = sighting->radar_key;
}

static void take_radar(struct tracker *tracker, const struct viewpoint *viewpoint,
                       const struct report *report)
{
    const struct radar_report *radar = &report->radar;
    const uint64_t key = (uint64_t)report->source << 32 | radar->id;
    if (radar->lost) { /* it is probably still there, so its track coasts */
        struct contact *contact = find_radar_key(tracker, key);
        if (contact) {
            contact->radar_key = TRACKER_NO_KEY;
        }
        return;
    }
    const struct vec2 offset =
        vec2_polar(radar->bearing_rad + viewpoint->north_rad, radar->range_m);
    const struct vec2 position = isnan(offset.x) ? geo_project(viewpoint->plane, radar->position)
                                                 : vec2_add(viewpoint->own->position, offset);
    const double range_m = vec2_distance(position, viewpoint->own->position);
    if (range_m < FARTHEST_M) {
        take_echo(
            tracker, viewpoint,
            &(struct sighting){
                .time_s = report->time_s,
                .position = position,
                .error_m = sqrt(square(RADAR_M) + square(range_m * RADAR_BEARING_RAD)),
                .velocity = vec2_polar(radar->course_rad + viewpoint->north_rad, radar->speed_mps),
                .radar_key = key,
            });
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

/* The contact for an AIS report, joined with its radar track if that has grown up separately. */
static struct contact *ais_contact(struct tracker *tracker, const struct viewpoint *viewpoint,
                                   const struct sighting *sighting)
{
    struct contact *contact = find_sender(tracker, &sighting->ais);
    if (contact && sighting->time_s - contact->radar_s <
                       SHORTEST_COAST * viewpoint->params->tracker_radar_interval_s) {
        const struct track track = track_now(contact, viewpoint->params, sighting->time_s);
        if (track_surprise(&track, sighting->position, gate_error_m(contact, sighting)) <
            2 * GATE) {
            return contact;
        }
        /* They were two vessels all along, and have drawn apart. */
        contact->ais = (struct transmission){0};
        contact = NULL;
    }
    struct contact *echo = sighting->error_m < TRANSMISSION_COARSE_ERROR_M
                               ? associate(tracker, viewpoint->params, sighting)
                               : NULL;
    if (echo && contact) {
        echo->encounter =
            contact->encounter.kind != ENCOUNTER_NONE ? contact->encounter : echo->encounter;
        echo->announced = contact->announced;
        contact->ais = (struct transmission){0}; /* with no sensor left, it expires */
        contact->radar_s = -INFINITY;
    }
    contact = echo ? echo : contact;
    return contact ? contact : add_contact(tracker, viewpoint, sighting);
}

static void take_ais(struct tracker *tracker, const struct viewpoint *viewpoint,
                     const struct report *report)
{
    if (!geo_point_valid(report->ais_position.position)) {
        return;
    }
    const struct transmission ais =
        transmission_read(&tracker->particulars, viewpoint->plane, report);
    const struct sighting sighting = {
        .time_s = ais.time_s,
        .position = ais.antenna,
        .error_m = ais.error_m,
        .velocity = ais.velocity,
        .ais = ais,
    };
    const bool in_range = vec2_distance(sighting.position, viewpoint->own->position) < FARTHEST_M;
    struct contact *contact = in_range ? ais_contact(tracker, viewpoint, &sighting) : NULL;
    if (!contact) {
        return;
    }
    /* In a crowded sea the table may have forgotten a size that the contact still has. */
    const struct ais_static_report before = contact->ais.vessel;
    contact->ais = ais;
    if (before.length_m > 0 && !(ais.vessel.length_m > 0)) {
        contact->ais.vessel = before;
    }
    contact->track = track_now(contact, viewpoint->params, report->time_s);
    if (vec2_length(sighting.velocity) < FASTEST_MPS) {
        track_measure_velocity(&contact->track, sighting.velocity,
                               AIS_VELOCITY_MPS * sighting.error_m / TRANSMISSION_ERROR_M);
    }
    track_measure_position(&contact->track, sighting.position, sighting.error_m);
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
    return (situation->time_s - contact->radar_s) / situation->params->tracker_radar_interval_s;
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
    const double coast = clamp(COAST_PER_ECHO * contact->echoes, SHORTEST_COAST, LONGEST_COAST);
    const double unheard_s =
        contact->ais.heard ? situation->time_s - contact->ais.time_s : INFINITY;
    return sweeps_unseen(contact, situation) > coast &&
           (unheard_s > AIS_COAST_S ||
            (unheard_s > UNDER_WAY_COAST_S && is_superseded(tracker, contact)));
}

static bool is_confirmed(const struct contact *contact)
{
    return contact->ais.heard || contact->echoes >= CONFIRMING_ECHOES;
}

static bool cannot_wait(const struct contact *contact, const struct target *target,
                        const struct situation *situation)
{
    return contact->echoes >= 2 && sweeps_unseen(contact, situation) < FRESH_ECHO_SWEEPS &&
           vec2_distance(target->position, situation->own.position) <
               CLOSE_PASSING_DISTANCES * target->passing_m;
}

size_t tracker_targets(struct tracker *tracker, const struct situation *situation,
                       struct target targets[PILOT_MAX_TARGETS])
{
    size_t count = 0;
    for (size_t index = 0; index < tracker->count;) {
        struct contact *contact = &tracker->contacts[index];
        if (has_gone(tracker, contact, situation)) {
            *contact = tracker->contacts[--tracker->count];
            continue;
        }
        struct target *target = &targets[count];
        *target = describe(contact, situation->params, situation->time_s);
        target->established = contact->ais.heard || contact->echoes >= ESTABLISHING_ECHOES;
        if (is_confirmed(contact)) {
            target->encounter = encounter_follow(&contact->encounter, target, situation);
            count++;
        } else if (cannot_wait(contact, target, situation)) {
            target->passing_m /= 2;
            count++;
        }
        index++;
    }
    return count;
}
