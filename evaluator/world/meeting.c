#include "evaluator/world/meeting.h"

#define STERN_SECTOR_RAD (112.5 * DEGREE_RAD) /* rule 13: 22.5 degrees abaft the beam */
#define NEARLY_AHEAD_RAD (10 * DEGREE_RAD)

struct meeting_approach meeting_approach(const struct vessel_truth *we,
                                         const struct vessel_truth *other)
{
    const struct vec2 offset = vec2_sub(other->position, we->position);
    const struct vec2 motion = vec2_sub(other->velocity, we->velocity);
    const double speed_squared = vec2_dot(motion, motion);
    const double time_s = speed_squared > 0 ? -vec2_dot(offset, motion) / speed_squared : 0;
    return (struct meeting_approach){time_s, vec2_length(vec2_along(offset, motion, time_s))};
}

static double relative_bearing_rad(const struct vessel_truth *from, const struct vessel_truth *to)
{
    const struct vec2 offset = vec2_sub(to->position, from->position);
    return atan2(vec2_cross(offset, from->velocity), vec2_dot(offset, from->velocity));
}

enum meeting_kind meeting_classify(const struct vessel_truth *we, const struct vessel_truth *other)
{
    const double other_bearing_rad = relative_bearing_rad(we, other);
    const double our_bearing_rad = relative_bearing_rad(other, we);
    if (fabs(our_bearing_rad) > STERN_SECTOR_RAD) {
        return MEETING_OVERTAKING;
    }
    if (fabs(other_bearing_rad) > STERN_SECTOR_RAD) {
        return MEETING_OVERTAKEN;
    }
    if (fabs(other_bearing_rad) < NEARLY_AHEAD_RAD && fabs(our_bearing_rad) < NEARLY_AHEAD_RAD) {
        return MEETING_HEAD_ON;
    }
    return other_bearing_rad > 0 ? MEETING_FROM_STARBOARD : MEETING_FROM_PORT;
}
