#include "drivers/instruments/resolver.h"

#define HEADING_LIFE_S 2.0
#define VELOCITY_LIFE_S 4.0
#define TRACK_LIFE_S 1.5

/* Receivers leave the course empty when they are about this still. */
#define STILL_MPS 0.3

void resolver_start(struct resolver *resolver, uint32_t own_mmsi)
{
    const struct own_estimate unknown = {{NAN, NAN, NAN}, {.time_s = NAN}, {.time_s = NAN}};
    *resolver = (struct resolver){.variation_rad = NAN, .own = unknown, .radar_own = unknown};
    own_ais_start(&resolver->own_ais, own_mmsi);
}

static bool is_fresh(const struct origin *origin, double now_s, double life_s)
{
    return now_s - origin->time_s <= life_s;
}

static double own_heading_rad(const struct resolver *resolver, double now_s)
{
    const struct own_estimate *estimate =
        is_fresh(&resolver->own.heading_origin, now_s, HEADING_LIFE_S) ? &resolver->own
                                                                       : &resolver->radar_own;
    return is_fresh(&estimate->heading_origin, now_s, HEADING_LIFE_S) ? estimate->motion.heading_rad
                                                                      : NAN;
}

static struct vec2 velocity_of(double course_rad, double speed_mps)
{
    return isnan(course_rad) && speed_mps < STILL_MPS ? (struct vec2){0, 0}
                                                      : vec2_polar(course_rad, speed_mps);
}

static struct vec2 own_velocity(const struct resolver *resolver, double now_s)
{
    const struct own_estimate *estimate =
        is_fresh(&resolver->own.velocity_origin, now_s, VELOCITY_LIFE_S) ? &resolver->own
                                                                         : &resolver->radar_own;
    return is_fresh(&estimate->velocity_origin, now_s, VELOCITY_LIFE_S)
               ? velocity_of(estimate->motion.course_rad, estimate->motion.speed_mps)
               : (struct vec2){NAN, NAN};
}

static double variation_rad(const struct resolver *resolver,
                            const struct instrument_config *instrument,
                            const struct observation *observation)
{
    return known_or(instrument->variation_deg * DEGREE_RAD,
                    known_or(observation->variation_rad, resolver->variation_rad));
}

/* What must be added to an angle to make it true. */
static double to_true_rad(const struct resolver *resolver,
                          const struct instrument_config *instrument,
                          const struct observation *observation, enum reference reference)
{
    switch (reference) {
    case REFERENCE_TRUE:
        return 0;
    case REFERENCE_RELATIVE:
        return own_heading_rad(resolver, observation->report.time_s);
    case REFERENCE_MAGNETIC:
        return variation_rad(resolver, instrument, observation);
    default:
        return NAN;
    }
}

/* From the boat's centre to the instrument. False if that is nothing, or the heading is unknown. */
static bool find_mounting(const struct resolver *resolver,
                          const struct instrument_config *instrument, double now_s,
                          struct vec2 *mounting)
{
    const double heading_rad = own_heading_rad(resolver, now_s);
    if (isnan(heading_rad) || (instrument->forward_m == 0 && instrument->starboard_m == 0)) {
        return false;
    }
    const struct vec2 ahead = vec2_polar(heading_rad, 1);
    *mounting = vec2_along(vec2_scale(ahead, instrument->forward_m), vec2_starboard(ahead),
                           instrument->starboard_m);
    return true;
}

static void correct_fix(const struct resolver *resolver, const struct instrument_config *instrument,
                        struct report *report)
{
    struct fix_report *fix = &report->fix;
    const struct track_to_lend *track = &resolver->tracks[report->source];
    if (isnan(fix->speed_mps) && track->unused && report->time_s - track->time_s <= TRACK_LIFE_S) {
        fix->speed_mps = track->speed_mps;
        fix->course_rad = track->course_rad;
    }
    fix->accuracy_m = fmax(fix->accuracy_m, instrument->accuracy_m);
    fix->delay_s = instrument->delay_s;
    struct vec2 mounting;
    if (find_mounting(resolver, instrument, report->time_s, &mounting)) {
        const struct geo_plane plane = geo_plane_at(fix->position);
        fix->position = geo_unproject(&plane, vec2_scale(mounting, -1));
    }
}

/* Linear between the card's rows, and round through north. */
static double deviation_rad(const struct instrument_config *instrument, double heading_rad)
{
    const size_t count = instrument->deviation_count;
    if (count == 0) {
        return 0;
    }
    const double heading_deg = angle_compass_deg(heading_rad);
    size_t next = 0;
    while (next < count && instrument->deviations[next].heading_deg <= heading_deg) {
        next++;
    }
    const struct deviation *before = &instrument->deviations[(next + count - 1) % count];
    const struct deviation *after = &instrument->deviations[next % count];
    const double from_deg = before->heading_deg - (next == 0 ? 360 : 0);
    const double to_deg = after->heading_deg + (next == count ? 360 : 0);
    const double fraction = (heading_deg - from_deg) / (to_deg - from_deg);
    return (before->deviation_deg + fraction * (after->deviation_deg - before->deviation_deg)) *
           DEGREE_RAD;
}

static void correct_heading(const struct resolver *resolver,
                            const struct instrument_config *instrument,
                            struct observation *observation)
{
    struct heading_report *heading = &observation->report.heading;
    heading->heading_rad += instrument->heading_offset_deg * DEGREE_RAD;
    heading->heading_rad += deviation_rad(instrument, heading->heading_rad);
    const double variation = variation_rad(resolver, instrument, observation);
    if (heading->magnetic && !isnan(variation)) {
        heading->heading_rad += variation;
        heading->magnetic = false;
    }
    heading->heading_rad = angle_wrap(heading->heading_rad);
}

/* A relative course is measured from north like a true one: it is the motion that is relative. */
static void correct_target_motion(const struct resolver *resolver,
                                  const struct instrument_config *instrument,
                                  struct observation *observation)
{
    struct radar_report *target = &observation->report.radar;
    if (observation->motion_reference == REFERENCE_RELATIVE) {
        const struct vec2 velocity = vec2_add(velocity_of(target->course_rad, target->speed_mps),
                                              own_velocity(resolver, observation->report.time_s));
        target->speed_mps = vec2_length(velocity);
        target->course_rad = vec2_bearing_rad(velocity);
    } else if (observation->motion_reference == REFERENCE_UNKNOWN) {
        target->speed_mps = target->course_rad = NAN;
    } else {
        target->course_rad +=
            to_true_rad(resolver, instrument, observation, observation->motion_reference);
    }
}

static void correct_target(const struct resolver *resolver,
                           const struct instrument_config *instrument,
                           struct observation *observation)
{
    struct radar_report *target = &observation->report.radar;
    target->bearing_rad =
        angle_wrap(target->bearing_rad + instrument->bearing_offset_deg * DEGREE_RAD +
                   to_true_rad(resolver, instrument, observation, observation->bearing_reference));
    struct vec2 mounting;
    if (!isnan(target->bearing_rad) &&
        find_mounting(resolver, instrument, observation->report.time_s, &mounting)) {
        const struct vec2 offset =
            vec2_add(mounting, vec2_polar(target->bearing_rad, target->range_m));
        target->range_m = vec2_length(offset);
        target->bearing_rad = vec2_bearing_rad(offset);
    }
    correct_target_motion(resolver, instrument, observation);
}

static void correct_wind(const struct resolver *resolver,
                         const struct instrument_config *instrument,
                         struct observation *observation)
{
    struct wind_report *wind = &observation->report.wind;
    wind->from_rad += instrument->wind_offset_deg * DEGREE_RAD;
    if (!wind->apparent) {
        wind->from_rad +=
            to_true_rad(resolver, instrument, observation, observation->bearing_reference);
    }
    wind->from_rad = angle_wrap(wind->from_rad);
}

bool resolver_correct(struct resolver *resolver, const struct instrument_config *instrument,
                      struct observation *observation)
{
    struct report *report = &observation->report;
    switch (report->kind) {
    case REPORT_FIX:
        if (observation->kind == OBSERVATION_REPORT) {
            correct_fix(resolver, instrument, report);
        }
        break;
    case REPORT_HEADING:
        correct_heading(resolver, instrument, observation);
        break;
    case REPORT_ATTITUDE:
        report->attitude.roll_rad += instrument->roll_offset_deg * DEGREE_RAD;
        report->attitude.pitch_rad += instrument->pitch_offset_deg * DEGREE_RAD;
        break;
    case REPORT_RADAR_TARGET:
        correct_target(resolver, instrument, observation);
        break;
    case REPORT_WIND:
        correct_wind(resolver, instrument, observation);
        break;
    case REPORT_AIS_POSITION:
    case REPORT_AIS_STATIC:
        return !own_ais_recognise(&resolver->own_ais, observation);
    default:
        break;
    }
    return true;
}

/* A value gives way to one from the same instrument or a better, and to any once it is stale. */
static bool supersede(struct origin *origin, const struct report *report, double life_s)
{
    if (report->source > origin->source && is_fresh(origin, report->time_s, life_s)) {
        return false;
    }
    *origin = (struct origin){report->time_s, report->source};
    return true;
}

static void learn_motion(struct own_estimate *estimate, const struct report *report,
                         struct own_motion motion)
{
    if (!isnan(motion.heading_rad) &&
        supersede(&estimate->heading_origin, report, HEADING_LIFE_S)) {
        estimate->motion.heading_rad = motion.heading_rad;
    }
    const bool has_velocity =
        motion.speed_mps < STILL_MPS || !isnan(motion.speed_mps + motion.course_rad);
    if (has_velocity && supersede(&estimate->velocity_origin, report, VELOCITY_LIFE_S)) {
        estimate->motion.speed_mps = motion.speed_mps;
        estimate->motion.course_rad = motion.course_rad;
    }
}

void resolver_learn(struct resolver *resolver, const struct observation *observation)
{
    const struct report *report = &observation->report;
    /* Many receivers have no model of the earth's field, and send a variation of exactly 0. */
    if (fabs(observation->variation_rad) > 0) {
        resolver->variation_rad = observation->variation_rad;
    }
    if (report->kind == REPORT_FIX) {
        if (observation->kind == OBSERVATION_REPORT) {
            own_ais_take_fix(&resolver->own_ais, report->fix.position, report->time_s);
        }
        resolver->tracks[report->source] =
            (struct track_to_lend){observation->kind == OBSERVATION_TRACK, report->time_s,
                                   report->fix.speed_mps, report->fix.course_rad};
        learn_motion(&resolver->own, report,
                     (struct own_motion){NAN, report->fix.speed_mps, report->fix.course_rad});
    } else if (report->kind == REPORT_HEADING && !report->heading.magnetic) {
        learn_motion(&resolver->own, report,
                     (struct own_motion){report->heading.heading_rad, NAN, NAN});
    } else if (report->kind == REPORT_RADAR_HEARTBEAT) {
        learn_motion(&resolver->radar_own, report, observation->radar_own);
    }
}
