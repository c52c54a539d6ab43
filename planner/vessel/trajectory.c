#include "planner/vessel/trajectory.h"

struct trajectory_point trajectory_at(const struct trajectory *trajectory, double time_s)
{
    size_t index = 0;
    while (index + 1 < trajectory->count && trajectory->points[index + 1].time_s <= time_s) {
        index++;
    }
    struct trajectory_point point = trajectory->points[index];
    const double after_s = greater(time_s - point.time_s, 0);
    point.time_s += after_s;
    if (index + 1 == trajectory->count) {
        point.position =
            vec2_add(point.position, vec2_polar(point.course_rad, point.speed_mps * after_s));
        return point;
    }
    const struct trajectory_point *next = &trajectory->points[index + 1];
    const double share = after_s / (next->time_s - trajectory->points[index].time_s);
    point.position = vec2_along(point.position, vec2_sub(next->position, point.position), share);
    if (point.speed_mps > 0 && next->speed_mps > 0) {
        point.course_rad += share * angle_wrap(next->course_rad - point.course_rad);
        point.speed_mps += share * (next->speed_mps - point.speed_mps);
    }
    return point;
}
