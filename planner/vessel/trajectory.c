#include "planner/vessel/trajectory.h"

struct trajectory_point trajectory_at(const struct trajectory *trajectory, double time_s)
{
    const double steps = greater(time_s - trajectory->start_s, 0) / trajectory->step_s;
    const size_t last = trajectory->count - 1;
    const size_t index = steps < (double)last ? (size_t)steps : last;
    const double share = steps - (double)index;
    struct trajectory_point point = trajectory->points[index];
    if (index == last) {
        point.position =
            vec2_add(point.position,
                     vec2_polar(point.course_rad, point.speed_mps * share * trajectory->step_s));
        return point;
    }
    const struct trajectory_point *next = &trajectory->points[index + 1];
    point.position = vec2_along(point.position, vec2_sub(next->position, point.position), share);
    point.course_rad += share * angle_wrap(next->course_rad - point.course_rad);
    point.speed_mps += share * (next->speed_mps - point.speed_mps);
    return point;
}
