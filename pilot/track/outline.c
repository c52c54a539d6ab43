#include "pilot/track/outline.h"

#include "planner/avoid/encounter.h"

/* Lengths for a vessel that has not given its own. Each is longer than most of its class. */
#define MARK_M 6.0
#define SMALL_CRAFT_M 20.0
#define WORKBOAT_M 40.0
#define SHIP_M 200.0

/* A slower ship may be going astern or sideways, so its course does not show how it lies. */
#define ON_COURSE_MPS 1.0

/* Types of ship, from ITU-R M.1371. */
enum {
    TYPE_FISHING = 30,
    TYPE_TOWING = 31,
    TYPE_LONG_TOW = 32,
    TYPE_DREDGING = 33,
    TYPE_DIVING = 34,
    TYPE_SAILING = 36,
    TYPE_PLEASURE = 37,
    TYPE_PILOT = 50,
    TYPE_RESCUE = 51,
    TYPE_TUG = 52,
    TYPE_TENDER = 53,
};

static enum target_kind kind_of_type(uint8_t ship_type)
{
    switch (ship_type) {
    case 0:
        return TARGET_UNKNOWN;
    case TYPE_FISHING:
        return TARGET_FISHING;
    case TYPE_SAILING:
        return TARGET_SAILING;
    case TYPE_TOWING:
    case TYPE_LONG_TOW:
    case TYPE_DREDGING:
    case TYPE_DIVING:
        return TARGET_HAMPERED;
    default:
        return TARGET_POWER;
    }
}

enum target_kind outline_kind(const struct transmission *ais)
{
    switch (ais->status) {
    case AIS_UNDER_ENGINE:
        return TARGET_POWER;
    case AIS_NOT_UNDER_COMMAND:
    case AIS_RESTRICTED:
    case AIS_CONSTRAINED:
    case AIS_TOWING:
        return TARGET_HAMPERED;
    case AIS_FISHING:
        return TARGET_FISHING;
    case AIS_SAILING:
        return TARGET_SAILING;
    default:
        return ais->sender == AIS_AID ? TARGET_MARK : kind_of_type(ais->vessel.ship_type);
    }
}

static double guess_length_m(const struct transmission *ais)
{
    if (!ais->heard || ais->sender == AIS_CLASS_B || particulars_beacon_name(ais->vessel.mmsi)) {
        return SMALL_CRAFT_M;
    }
    switch (ais->vessel.ship_type) {
    case TYPE_FISHING:
    case TYPE_SAILING:
    case TYPE_PLEASURE:
    case TYPE_PILOT:
    case TYPE_RESCUE:
    case TYPE_TUG:
    case TYPE_TENDER:
        return WORKBOAT_M;
    default:
        return ais->sender == AIS_CLASS_A ? SHIP_M : ais->sender == AIS_AID ? MARK_M : WORKBOAT_M;
    }
}

/* From 3 m for a boat of 9 m to 50 m for a ship of 300 m. */
static double guess_beam_m(double length_m)
{
    return lesser(1.5 + length_m / 6, length_m);
}

static struct vec2 find_ahead(const struct target *target, const struct transmission *ais)
{
    const double speed_mps = vec2_length(target->velocity);
    const bool on_course =
        encounter_is_making_way(target) && (speed_mps > ON_COURSE_MPS || !ais->heard);
    const struct vec2 course = on_course ? vec2_scale(target->velocity, 1 / speed_mps) : ais->ahead;
    if (!on_course || vec2_equal(ais->ahead, (struct vec2){0})) {
        return course;
    }
    if (!(vec2_length(ais->velocity) > ON_COURSE_MPS)) {
        return ais->ahead;
    }
    /* The bow has come round as far as the course has, since the heading was sent. */
    const struct vec2 then = vec2_unit(ais->velocity);
    return vec2_along(vec2_scale(course, vec2_dot(ais->ahead, then)), vec2_starboard(course),
                      vec2_cross(ais->ahead, then));
}

void outline_draw(struct target *target, const struct transmission *ais)
{
    const struct ais_static_report *vessel = &ais->vessel;
    target->ahead = find_ahead(target, ais);
    target->size_known = vessel->length_m > 0;
    target->length_m = target->size_known ? vessel->length_m : guess_length_m(ais);
    target->beam_m = vessel->beam_m > 0 ? vessel->beam_m : guess_beam_m(target->length_m);
    if (!target->size_known) {
        return;
    }
    /* An antenna whose place is not given may be at either end. */
    const bool placed = isfinite(vessel->antenna_forward_m);
    const double forward_m = placed ? vessel->antenna_forward_m : 0;
    const double starboard_m = isnan(vessel->antenna_starboard_m) ? 0 : vessel->antenna_starboard_m;
    target->length_m *= placed ? 1 : 2;
    if (vec2_equal(target->ahead, (struct vec2){0})) {
        target->length_m =
            greater(target->length_m + 2 * fabs(forward_m), target->beam_m + 2 * fabs(starboard_m));
        return;
    }
    target->position = vec2_along(vec2_along(target->position, target->ahead, -forward_m),
                                  vec2_starboard(target->ahead), -starboard_m);
}

/* How far beyond `half_m` an offset reaches in one direction, in deviations. */
static double beyond(struct vec2 offset, struct vec2 direction, double half_m,
                     struct plane_covariance error)
{
    return (fabs(vec2_dot(offset, direction)) - half_m) / covariance_towards(error, direction);
}

/* The outline is convex, so a gap in any one direction puts the point outside. These are the
 * directions in which a gap is likeliest to be widest. */
double outline_surprise(const struct target *target, struct vec2 point,
                        struct plane_covariance error)
{
    const struct vec2 offset = vec2_sub(point, target->position);
    const bool circle = vec2_equal(target->ahead, (struct vec2){0});
    const struct vec2 abeam = vec2_starboard(target->ahead);
    const struct vec2 directions[] = {
        vec2_unit(offset), vec2_unit(covariance_divide(error, offset)), target->ahead, abeam};
    double most = 0;
    for (size_t index = 0; index < (circle ? 2 : COUNT_OF(directions)); index++) {
        const struct vec2 direction = directions[index];
        const double reach_m = circle
                                   ? target->length_m
                                   : target->length_m * fabs(vec2_dot(direction, target->ahead)) +
                                         target->beam_m * fabs(vec2_dot(direction, abeam));
        most = greater(beyond(offset, direction, reach_m / 2, error), most);
    }
    return most;
}
