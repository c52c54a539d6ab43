#include "pilot/estimate/compass_check.h"

#include "common/units.h"

/* At the cruising speed, a compass this far out looks like a stream of that same speed. */
#define CRAB_RAD (60 * DEGREE_RAD)
#define PATIENCE_S 8.0
#define MAKING_WAY_SHARE 0.6 /* of the cruising speed */

/* A stream shows its whole strength only while the boat runs with it or against it. */
#define STREAM_MEMORY_S 600.0
#define STREAM_MARGIN 1.5

void crab_step(struct crab *crab, const struct params *params, struct vec2 ahead,
               struct vec2 velocity, double throttle, double step_s)
{
    const double cruise_mps = params->vessel_cruise_speed_mps;
    const double speed_mps = vec2_length(velocity);
    crab->driven_mps += (throttle * params->vessel_max_speed_mps - crab->driven_mps) * step_s /
                        (step_s + params->vessel_surge_time_s);

    /* A false compass turns the boat's velocity, but only a stream changes its size. */
    const double shown_mps = fabs(speed_mps - fabs(crab->driven_mps));
    crab->stream_mps += (shown_mps - crab->stream_mps) * step_s /
                        (shown_mps > crab->stream_mps ? PATIENCE_S : STREAM_MEMORY_S);

    const double needed_stream_mps = vec2_distance(velocity, vec2_scale(ahead, crab->driven_mps));
    const bool belied = lesser(speed_mps, crab->driven_mps) > MAKING_WAY_SHARE * cruise_mps &&
                        vec2_dot(velocity, ahead) < speed_mps * cos(CRAB_RAD) &&
                        needed_stream_mps > greater(cruise_mps, STREAM_MARGIN * crab->stream_mps);
    crab->belied_s = clamp(crab->belied_s + (belied ? step_s : -step_s), 0, 2 * PATIENCE_S);
}

bool crab_belies_compass(const struct crab *crab)
{
    return crab->belied_s > PATIENCE_S;
}
