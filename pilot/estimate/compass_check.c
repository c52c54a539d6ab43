#include "pilot/estimate/compass_check.h"

#include "common/units.h"

/* At the cruising speed, a compass this far out looks like a stream of that same speed. */
#define COMPASS_CHECK_RAD (60 * DEGREE_RAD)
#define PATIENCE_S 8.0
#define MAKING_WAY_SHARE 0.6 /* of the cruising speed */

/* A stream shows its whole strength only while the boat runs with it or against it. */
#define STREAM_MEMORY_S 600.0
#define STREAM_MARGIN 1.5

void compass_check_step(struct compass_check *check, const struct vessel *vessel, struct vec2 ahead,
                        struct vec2 velocity, double throttle, double step_s)
{
    const double cruise_mps = vessel->cruise_mps;
    const double speed_mps = vec2_length(velocity);
    const double push =
        engine_thrust(&vessel->engine, throttle) - vessel_drag(vessel, check->driven_mps);
    check->driven_mps +=
        push * step_s /
        (1 / vessel->acceleration_mps2 + vessel_drag_slope(vessel, check->driven_mps) * step_s);

    /* A false compass turns the boat's velocity, but only a stream changes its size. */
    const double shown_mps = fabs(speed_mps - fabs(check->driven_mps));
    check->stream_mps += (shown_mps - check->stream_mps) * step_s /
                         (shown_mps > check->stream_mps ? PATIENCE_S : STREAM_MEMORY_S);

    const double needed_stream_mps = vec2_distance(velocity, vec2_scale(ahead, check->driven_mps));
    const bool belied = lesser(speed_mps, check->driven_mps) > MAKING_WAY_SHARE * cruise_mps &&
                        vec2_dot(velocity, ahead) < speed_mps * cos(COMPASS_CHECK_RAD) &&
                        needed_stream_mps > greater(cruise_mps, STREAM_MARGIN * check->stream_mps);
    check->belied_s = clamp(check->belied_s + (belied ? step_s : -step_s), 0, 2 * PATIENCE_S);
}

bool compass_check_fails(const struct compass_check *check)
{
    return check->belied_s > PATIENCE_S;
}
