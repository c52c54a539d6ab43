#include "pilot/track/transmission.h"

/* How far a vessel may stray from dead reckoning between two AIS reports, beyond the change of
 * velocity that they show: by a share of its speed in a bend, and by swinging at anchor. */
#define STRAY_SHARE 0.5
#define SWING_MPS 0.2
#define AIS_DELAY_S 2.0
#define DEVIATIONS 4.0
#define UNKNOWN_SPEED_MPS 26.0 /* a fast ferry's */

#define AT_REST_MPS 0.2
#define ON_COURSE_MPS 1.0 /* from which a course can be used as a heading */
#define AIS_ASSUMED_LENGTH_M 40.0

struct transmission transmission_read(const struct particulars *particulars,
                                      const struct geo_plane *plane, const struct report *report)
{
    const struct ais_position_report *given = &report->ais_position;
    struct transmission ais = {
        .heard = true,
        .time_s = report->time_s,
        .antenna = geo_project(plane, given->position),
        .error_m = given->coarse ? TRANSMISSION_COARSE_ERROR_M : TRANSMISSION_ERROR_M,
        .vessel = particulars_of(particulars, given->mmsi),
    };
    const double north_rad = geo_true_north_rad(plane, ais.antenna);
    const bool at_rest = isnan(given->course_rad) && given->speed_mps < AT_REST_MPS;
    ais.velocity = vec2_polar(at_rest ? 0 : given->course_rad + north_rad, given->speed_mps);
    const double heading_rad = isnan(given->heading_rad) && given->speed_mps > ON_COURSE_MPS
                                   ? given->course_rad
                                   : given->heading_rad;
    ais.centred = ais.vessel.length_m > 0 && isfinite(heading_rad + ais.vessel.antenna_forward_m);
    if (ais.centred) {
        ais.to_centre = vec2_polar(heading_rad + north_rad, -ais.vessel.antenna_forward_m);
    }
    return ais;
}

double transmission_length_m(const struct transmission *ais)
{
    const struct ais_static_report *vessel = &ais->vessel;
    if (!(vessel->length_m > 0)) {
        return AIS_ASSUMED_LENGTH_M;
    }
    const double off_centre_m = ais->centred ? 0
                                : isnan(vessel->antenna_forward_m)
                                    ? vessel->length_m / 2
                                    : fabs(vessel->antenna_forward_m);
    return vessel->length_m + 2 * off_centre_m;
}

double transmission_strayed_m(const struct transmission *earlier, const struct transmission *later)
{
    const double age_s = greater(later->time_s - earlier->time_s, 0);
    const double change_mps = vec2_distance(earlier->velocity, later->velocity);
    const double speed_mps = greater(vec2_length(earlier->velocity), vec2_length(later->velocity));
    const bool known = isfinite(change_mps);
    const double stray_mps =
        known ? change_mps + STRAY_SHARE * speed_mps + SWING_MPS : UNKNOWN_SPEED_MPS;
    const struct vec2 reckoned =
        known ? vec2_along(earlier->antenna, earlier->velocity, age_s) : earlier->antenna;
    const double distance_m = vec2_distance(reckoned, later->antenna);
    const double limit_m =
        DEVIATIONS * hypot(earlier->error_m, later->error_m) + stray_mps * (age_s + AIS_DELAY_S);
    return distance_m < limit_m ? distance_m : INFINITY;
}
