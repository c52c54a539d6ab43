#include "pilot/track/contact.h"

#include <string.h>

#include "pilot/track/outline.h"

/* Standard deviations of AIS, for a report of ordinary accuracy. Some of its error lasts from one
 * report to the next: the receiver's own, and the report's age. */
#define AIS_VELOCITY_MPS 0.1
#define AIS_LASTING_M 2.0
#define AIS_AGE_S 1.0

#define LONG_HULL_M 60.0
#define ECHO_VELOCITY_MPS 0.2 /* beyond its track's error: an echo shifts about on any hull */

/* The echo takes the lead when it differs from AIS by so many deviations, and by more than it did
 * at the last report, since a radar's track lags in a turn. It also does when AIS is overdue. */
#define ALTERED_DEVIATIONS 1.5
#define LEFT_HULL_DEVIATIONS 3.0
#define ALTERED_MPS 0.8
#define OVERDUE_S 40.0

static struct track_estimate transmitted(const struct contact *contact, double time_s)
{
    if (contact->rest.fixed && !contact->echo_leads) {
        return rest_at(&contact->rest, time_s);
    }
    struct track_estimate estimate = track_at(&contact->ais_track, time_s);
    estimate.position_covariance = covariance_plus(
        covariance_add(estimate.position_covariance, covariance_round(AIS_LASTING_M)),
        covariance_along(estimate.velocity), square(AIS_AGE_S));
    return estimate;
}

static struct track_estimate echoed(const struct contact *contact, double time_s)
{
    struct track_estimate estimate = echo_at(&contact->echo, time_s);
    estimate.position = vec2_sub(estimate.position, contact->echo_offset);
    /* The echo need not stay where it was on the hull, nor the picture turned as it was. */
    estimate.position_covariance =
        covariance_plus(estimate.position_covariance, covariance_along(contact->echo_offset), 0.5);
    return estimate;
}

static void draw(const struct contact *contact, const struct track_estimate *estimate,
                 struct target *target)
{
    *target = (struct target){
        .id = contact->id,
        .mmsi = contact->ais.vessel.mmsi,
        .fixed = contact->rest.fixed,
        .kind = outline_kind(&contact->ais),
        .position = estimate->position,
        .velocity = estimate->velocity,
        .turn_rate_radps = estimate->turn_rate_radps,
        .position_covariance = estimate->position_covariance,
        .velocity_covariance = estimate->velocity_covariance,
        .position_error_m = covariance_worst(estimate->position_covariance),
        .velocity_error_mps = covariance_worst(estimate->velocity_covariance),
    };
    outline_draw(target, &contact->ais);
}

void contact_describe(const struct contact *contact, const struct params *params, double time_s,
                      struct target *target)
{
    const struct track_estimate estimate = contact->rest.fixed ? rest_at(&contact->rest, time_s)
                                           : contact_track(contact) == &contact->ais_track
                                               ? transmitted(contact, time_s)
                                               : echoed(contact, time_s);
    draw(contact, &estimate, target);
    target->passing_m = params_passing_m(params, target->length_m);
    const char *beacon = particulars_beacon_name(target->mmsi);
    if (beacon) {
        memcpy(target->name, beacon, strlen(beacon));
    } else {
        memcpy(target->name, contact->ais.vessel.name, sizeof target->name);
    }
}

struct contact_fit contact_fit(const struct contact *ship, const struct echo_track *echo,
                               double time_s)
{
    const struct track_estimate sent = transmitted(ship, time_s);
    const struct track_estimate seen = echo_at(echo, time_s);
    struct target hull;
    draw(ship, &sent, &hull);
    const struct plane_covariance position_error =
        covariance_add(sent.position_covariance, seen.position_covariance);
    const struct plane_covariance velocity_error =
        covariance_add(covariance_add(sent.velocity_covariance, seen.velocity_covariance),
                       covariance_round(ECHO_VELOCITY_MPS));
    return (struct contact_fit){
        .outside = outline_surprise(&hull, seen.position, position_error),
        .motion = covariance_surprise(velocity_error, vec2_sub(seen.velocity, sent.velocity)),
        .long_hull = hull.length_m >= LONG_HULL_M,
    };
}

void contact_note_echo(struct contact *contact, double time_s)
{
    const struct track_estimate sent = transmitted(contact, time_s);
    const struct track_estimate seen = echo_at(&contact->echo, time_s);
    contact->echo_leads = false;
    contact->echo_offset = vec2_sub(seen.position, sent.position);
    contact->echo_lag_mps = vec2_distance(seen.velocity, sent.velocity);
}

static bool has_altered(const struct contact *contact, double time_s)
{
    if (contact->echo.count < CONTACT_TRUSTED_ECHOES) {
        return false;
    }
    if (!contact->rest.fixed && time_s - contact->ais.time_s > OVERDUE_S &&
        covariance_worst(transmitted(contact, time_s).position_covariance) >
            covariance_worst(echoed(contact, time_s).position_covariance)) {
        return true;
    }
    const double differs_mps =
        vec2_distance(contact->echo.track.estimate.velocity, contact->ais_track.estimate.velocity);
    if (differs_mps < contact->echo_lag_mps + ALTERED_MPS) {
        return false;
    }
    const struct contact_fit fit = contact_fit(contact, &contact->echo, time_s);
    return fit.motion > ALTERED_DEVIATIONS &&
           (!fit.long_hull || fit.outside > LEFT_HULL_DEVIATIONS);
}

void contact_take_plot(struct contact *contact, const struct viewpoint *viewpoint,
                       const struct echo_plot *plot)
{
    echo_take(&contact->echo, viewpoint, plot);
    if (contact->ais.heard && !contact->echo_leads && has_altered(contact, plot->time_s)) {
        contact->echo_leads = true;
        contact->rest = (struct rest){.time_s = plot->time_s};
    }
    if (contact_track(contact) == &contact->echo.track) {
        const struct track_estimate estimate = echoed(contact, plot->time_s);
        rest_take_estimate(&contact->rest, &estimate, plot->time_s);
    }
}

void contact_take_transmission(struct contact *contact, const struct params *params,
                               const struct transmission *ais)
{
    struct track *track = &contact->ais_track;
    const struct plane_covariance error = covariance_round(ais->error_m);
    const bool first = !contact->ais.heard;
    const bool gives_velocity = vec2_length(ais->velocity) < TRACK_FASTEST_MPS;
    if (first) {
        track_start(track, ais->time_s, ais->antenna, error, params->tracker_manoeuvre_mps2);
    } else {
        track_advance(track, ais->time_s, params->tracker_manoeuvre_mps2);
    }
    if (gives_velocity) {
        track_measure(track, TRACK_VELOCITY, ais->velocity,
                      covariance_round(AIS_VELOCITY_MPS * ais->error_m / TRANSMISSION_ERROR_M));
    }
    if (!first) {
        track_measure(track, TRACK_POSITION, ais->antenna, error);
    }

    /* In a crowded sea the table may have forgotten a size that the contact still has. */
    const struct ais_static_report before = contact->ais.vessel;
    contact->ais = *ais;
    if (before.length_m > 0 && !(ais->vessel.length_m > 0)) {
        contact->ais.vessel = before;
    }
    contact->echo_leads = false;
    if (gives_velocity) {
        rest_take_transmission(&contact->rest, &contact->ais);
    } else {
        rest_take_estimate(&contact->rest, &track->estimate, ais->time_s);
    }
}
