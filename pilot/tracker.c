#include "pilot/tracker.h"

#include <string.h>

/* Standard deviations of the reports. */
#define RADAR_M 5.0
#define RADAR_BEARING_RAD (0.2 * DEGREE_RAD)
#define RADAR_FIRST_VELOCITY_MPS 4.0 /* a radar's first estimates are wild */
#define AIS_M 8.0
#define AIS_COARSE_M 200.0
#define AIS_VELOCITY_MPS 0.12

/* A report within so many deviations of a track may be hers. Under the number that she has had all
 * along it may stray much farther, before the number is taken to have gone to another vessel. */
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

#define FASTEST_MPS 52.0
#define AT_REST_MPS 0.2
#define ON_COURSE_MPS 1.0 /* from which her course can stand in for her heading */
#define FARTHEST_M 200e3
#define RADAR_ASSUMED_LENGTH_M 20.0
#define AIS_ASSUMED_LENGTH_M 40.0

/* One report, in the plane. */
struct sighting {
    double time_s;
    struct vec2 position;
    double error_m;
    struct vec2 velocity; /* NaN if not given */
    uint32_t mmsi;        /* 0 from a radar */
    uint64_t radar_key;
};

static struct track track_now(const struct contact *contact, const struct params *params,
                              double time_s)
{
    return track_at(&contact->track, time_s, params->tracker_manoeuvre_mps2);
}

static double length_m(const struct contact *contact)
{
    if (contact->particulars.length_m > 0) {
        return contact->particulars.length_m;
    }
    return contact->mmsi ? AIS_ASSUMED_LENGTH_M : RADAR_ASSUMED_LENGTH_M;
}

static struct target describe(const struct contact *contact, const struct params *params,
                              double time_s)
{
    const struct track track = track_now(contact, params, time_s);
    struct target target = {
        .id = contact->id,
        .mmsi = contact->mmsi,
        .position = track.position,
        .velocity = track.velocity,
        .position_error_m = sqrt(track.position_variance),
        .velocity_error_mps = sqrt(track.velocity_variance),
        .length_m = length_m(contact),
        .passing_m = params_passing_m(params, length_m(contact)),
    };
    memcpy(target.name, contact->particulars.name, sizeof target.name - 1);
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
        const bool taken = sighting->mmsi
                               ? contact->mmsi != 0
                               : same_radar && sighting->time_s - contact->radar_s < ONE_SWEEP_S;
        const struct vec2 position = vec2_along(contact->track.position, contact->track.velocity,
                                                sighting->time_s - contact->track.time_s);
        const struct vec2 offset = vec2_sub(position, sighting->position);
        if (taken || vec2_dot(offset, offset) >= square(least_m)) {
            continue;
        }
        const struct track track = track_now(contact, params, sighting->time_s);
        const bool moves_otherwise =
            sighting->mmsi && vec2_distance(track.velocity, sighting->velocity) >
                                  1 + GATE * sqrt(track.velocity_variance);
        if (!moves_otherwise &&
            track_surprise(&track, sighting->position, gate_error_m(contact, sighting)) < GATE) {
            least_m = vec2_length(offset);
            nearest = contact;
        }
    }
    return nearest;
}

static double safety_s(const struct contact *contact, const struct vantage *vantage, double time_s)
{
    const struct target target = {
        .position = vec2_along(contact->track.position, contact->track.velocity,
                               time_s - contact->track.time_s),
        .velocity = contact->track.velocity,
        .passing_m = length_m(contact),
    };
    return encounter_soonest_s(&target, vantage->own->position,
                               vantage->params->vessel_cruise_speed_mps);
}

/* NULL if the table is full of more dangerous vessels. */
static struct contact *add_contact(struct tracker *tracker, const struct vantage *vantage,
                                   const struct sighting *sighting)
{
    struct contact fresh = {
        .radar_key = TRACKER_NO_KEY,
        .radar_s = -INFINITY,
        .ais_s = -INFINITY,
        .track = track_start(sighting->time_s, sighting->position, FARTHEST_ASSOCIATION_M),
    };
    if (vec2_length(sighting->velocity) < FASTEST_MPS) {
        track_measure_velocity(&fresh.track, sighting->velocity, RADAR_FIRST_VELOCITY_MPS);
    }
    struct contact *place = NULL;
    if (tracker->count < PILOT_MAX_TARGETS) {
        place = &tracker->contacts[tracker->count++];
    } else {
        double most_s = safety_s(&fresh, vantage, sighting->time_s);
        for (size_t index = 0; index < tracker->count; index++) {
            const double time_s = safety_s(&tracker->contacts[index], vantage, sighting->time_s);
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

static struct contact *find_mmsi(struct tracker *tracker, uint32_t mmsi)
{
    for (size_t index = 0; index < tracker->count; index++) {
        if (tracker->contacts[index].mmsi == mmsi) {
            return &tracker->contacts[index];
        }
    }
    return NULL;
}

static struct ais_static_report *find_particulars(struct tracker *tracker, uint32_t mmsi)
{
    for (size_t index = 0; index < TRACKER_MAX_PARTICULARS && index < tracker->particulars_count;
         index++) {
        if (tracker->particulars[index].mmsi == mmsi) {
            return &tracker->particulars[index];
        }
    }
    return NULL;
}

static void take_echo(struct tracker *tracker, const struct vantage *vantage,
                      const struct sighting *sighting)
{
    const bool numbered = (uint32_t)sighting->radar_key != UINT32_MAX;
    struct contact *contact = numbered ? find_radar_key(tracker, sighting->radar_key) : NULL;
    if (contact) {
        const struct track track = track_now(contact, vantage->params, sighting->time_s);
        if (track_surprise(&track, sighting->position, gate_error_m(contact, sighting)) >
            OWN_NUMBER_GATE) {
            contact->radar_key = TRACKER_NO_KEY;
            contact = NULL;
        }
    }
    contact = contact ? contact : associate(tracker, vantage->params, sighting);
    contact = contact ? contact : add_contact(tracker, vantage, sighting);
    if (!contact) {
        return;
    }
    /* TTM and TLL of one sweep are one echo, told twice. */
    if (sighting->time_s - contact->radar_s >= ONE_SWEEP_S / 2) {
        contact->track = track_now(contact, vantage->params, sighting->time_s);
        track_measure_position(&contact->track, sighting->position, sighting->error_m);
        contact->echoes++;
        contact->radar_s = sighting->time_s;
    }
    contact->radar_key = sighting->radar_key;
}

static void take_radar(struct tracker *tracker, const struct vantage *vantage,
                       const struct report *report)
{
    const struct radar_report *radar = &report->radar;
    const uint64_t key = (uint64_t)report->source << 32 | radar->id;
    if (radar->lost) { /* she is probably still there, so her track coasts */
        struct contact *contact = find_radar_key(tracker, key);
        if (contact) {
            contact->radar_key = TRACKER_NO_KEY;
        }
        return;
    }
    const struct vec2 offset = vec2_polar(radar->bearing_rad + vantage->north_rad, radar->range_m);
    const struct vec2 position = isnan(offset.x) ? geo_project(vantage->plane, radar->position)
                                                 : vec2_add(vantage->own->position, offset);
    const double range_m = vec2_distance(position, vantage->own->position);
    if (range_m < FARTHEST_M) {
        take_echo(
            tracker, vantage,
            &(struct sighting){
                .time_s = report->time_s,
                .position = position,
                .error_m = sqrt(square(RADAR_M) + square(range_m * RADAR_BEARING_RAD)),
                .velocity = vec2_polar(radar->course_rad + vantage->north_rad, radar->speed_mps),
                .radar_key = key,
            });
    }
}

/* The contact for an AIS report, joined with her radar track if that has grown up separately. */
static struct contact *ais_contact(struct tracker *tracker, const struct vantage *vantage,
                                   const struct sighting *sighting)
{
    struct contact *contact = find_mmsi(tracker, sighting->mmsi);
    if (contact && sighting->time_s - contact->radar_s <
                       SHORTEST_COAST * vantage->params->tracker_radar_interval_s) {
        const struct track track = track_now(contact, vantage->params, sighting->time_s);
        if (track_surprise(&track, sighting->position, gate_error_m(contact, sighting)) <
            2 * GATE) {
            return contact;
        }
        /* The echo was never hers: they are two vessels, and have drawn apart. */
        contact->mmsi = 0;
        contact->ais_s = -INFINITY;
        contact->particulars = (struct ais_static_report){0};
        contact = NULL;
    }
    struct contact *echo =
        sighting->error_m < AIS_COARSE_M ? associate(tracker, vantage->params, sighting) : NULL;
    if (echo && contact) {
        echo->encounter =
            contact->encounter.kind != ENCOUNTER_NONE ? contact->encounter : echo->encounter;
        contact->mmsi = 0; /* with no sensor left, it expires */
        contact->ais_s = contact->radar_s = -INFINITY;
    }
    contact = echo ? echo : contact;
    return contact ? contact : add_contact(tracker, vantage, sighting);
}

static void take_ais(struct tracker *tracker, const struct vantage *vantage,
                     const struct report *report)
{
    const struct ais_position_report *ais = &report->ais_position;
    if (ais->mmsi == 0 || ais->mmsi == (uint32_t)vantage->params->vessel_mmsi ||
        !geo_point_valid(ais->position)) {
        return;
    }
    struct sighting sighting = {
        .time_s = report->time_s,
        .position = geo_project(vantage->plane, ais->position),
        .error_m = ais->coarse ? AIS_COARSE_M : AIS_M,
        .mmsi = ais->mmsi,
    };
    if (!(vec2_distance(sighting.position, vantage->own->position) < FARTHEST_M)) {
        return;
    }
    const double north_rad = geo_true_north_rad(vantage->plane, sighting.position);
    const bool at_rest = isnan(ais->course_rad) && ais->speed_mps < AT_REST_MPS;
    sighting.velocity = vec2_polar(at_rest ? 0 : ais->course_rad + north_rad, ais->speed_mps);
    const struct ais_static_report *particulars = find_particulars(tracker, ais->mmsi);
    const double heading_rad = isnan(ais->heading_rad) && ais->speed_mps > ON_COURSE_MPS
                                   ? ais->course_rad
                                   : ais->heading_rad;
    if (particulars && isfinite(heading_rad + particulars->antenna_forward_m)) {
        sighting.position = vec2_sub(
            sighting.position, vec2_polar(heading_rad + north_rad, particulars->antenna_forward_m));
    }
    struct contact *contact = ais_contact(tracker, vantage, &sighting);
    if (!contact) {
        return;
    }
    contact->mmsi = ais->mmsi;
    contact->ais_s = report->time_s;
    contact->particulars = particulars ? *particulars : contact->particulars;
    contact->track = track_now(contact, vantage->params, report->time_s);
    if (vec2_length(sighting.velocity) < FASTEST_MPS) {
        track_measure_velocity(&contact->track, sighting.velocity,
                               AIS_VELOCITY_MPS * sighting.error_m / AIS_M);
    }
    track_measure_position(&contact->track, sighting.position, sighting.error_m);
}

/* A vessel's name and size may come in separate messages. The oldest entry is the one replaced. */
static void take_particulars(struct tracker *tracker, const struct ais_static_report *news)
{
    struct ais_static_report *known = find_particulars(tracker, news->mmsi);
    if (!known) {
        known = &tracker->particulars[tracker->particulars_count++ % TRACKER_MAX_PARTICULARS];
        *known = *news;
    }
    if (news->name[0]) {
        memcpy(known->name, news->name, sizeof known->name);
    }
    if (news->length_m > 0) {
        known->length_m = news->length_m;
        known->beam_m = news->beam_m;
        known->antenna_forward_m = news->antenna_forward_m;
    }
    struct contact *contact = find_mmsi(tracker, news->mmsi);
    if (contact) {
        contact->particulars = *known;
    }
}

void tracker_take(struct tracker *tracker, const struct vantage *vantage,
                  const struct report *report)
{
    if (report->kind == REPORT_RADAR_TARGET) {
        take_radar(tracker, vantage, report);
    } else if (report->kind == REPORT_AIS_POSITION) {
        take_ais(tracker, vantage, report);
    } else if (report->kind == REPORT_AIS_STATIC && report->ais_static.mmsi) {
        take_particulars(tracker, &report->ais_static);
    }
}

static double sweeps_unseen(const struct contact *contact, const struct situation *situation)
{
    return (situation->time_s - contact->radar_s) / situation->params->tracker_radar_interval_s;
}

static bool has_gone(const struct contact *contact, const struct situation *situation)
{
    const double coast = clamp(COAST_PER_ECHO * contact->echoes, SHORTEST_COAST, LONGEST_COAST);
    return sweeps_unseen(contact, situation) > coast &&
           situation->time_s - contact->ais_s > AIS_COAST_S;
}

static bool is_confirmed(const struct contact *contact)
{
    return contact->mmsi || contact->echoes >= CONFIRMING_ECHOES;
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
        if (has_gone(contact, situation)) {
            *contact = tracker->contacts[--tracker->count];
            continue;
        }
        struct target *target = &targets[count];
        *target = describe(contact, situation->params, situation->time_s);
        target->established = contact->mmsi || contact->echoes >= ESTABLISHING_ECHOES;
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
