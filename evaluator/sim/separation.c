#include "evaluator/sim/separation.h"

#include "common/memory.h"

/* A heading has full marks within these of the flow, or of a right angle to it, and none at
 * FADING_RAD more. Joining and leaving at a small angle fall within the first. */
#define FOLLOWING_RAD (30 * DEGREE_RAD)
#define CROSSING_RAD (20 * DEGREE_RAD)
#define FADING_RAD (15 * DEGREE_RAD)

struct separation separation_prepare(const struct chart *chart)
{
    struct separation separation = {0};
    size_t capacity = 0;
    for (size_t index = 0; chart && index < chart_shape_count(chart); index++) {
        const struct chart_shape shape = chart_shape(chart, index);
        if (shape.kind == CHART_TRAFFIC_LANE || shape.kind == CHART_SEPARATION_ZONE) {
            separation.areas = memory_grow(separation.areas, &capacity, separation.count + 1,
                                           sizeof *separation.areas);
            separation.areas[separation.count++] = shape;
        }
    }
    return separation;
}

void separation_release(struct separation *separation)
{
    free(separation->areas);
}

static double off_flow_rad(const struct chart_shape *lane, struct vec2 ahead)
{
    return fabs(vec2_angle_rad(vec2_polar(lane->value, 1), ahead));
}

static double within(double angle_rad, double allowed_rad)
{
    return clamp(1 - (angle_rad - allowed_rad) / FADING_RAD, 0, 1);
}

static double crossing_score(const struct chart_shape *lane, struct vec2 ahead)
{
    return within(fabs(off_flow_rad(lane, ahead) - M_PI / 2), CROSSING_RAD);
}

/* Where lanes overlap, the boat may follow any of them. A zone may only be crossed. */
double separation_score(const struct separation *separation, struct vec2 point, struct vec2 ahead,
                        bool avoiding)
{
    const struct chart_shape *nearest_lane = NULL;
    double nearest_m = INFINITY;
    double score = NAN;
    bool in_zone = false;
    for (size_t index = 0; index < separation->count; index++) {
        const struct chart_shape *area = &separation->areas[index];
        const double distance_m = chart_shape_distance_m(area, point);
        if (area->kind == CHART_SEPARATION_ZONE) {
            in_zone |= distance_m < 0;
            continue;
        }
        if (distance_m < nearest_m) {
            nearest_m = distance_m;
            nearest_lane = area;
        }
        if (distance_m <= 0) {
            const double following =
                within(off_flow_rad(area, ahead), avoiding ? M_PI / 2 : FOLLOWING_RAD);
            score = greater(score, greater(following, crossing_score(area, ahead)));
        }
    }
    return in_zone && nearest_lane ? crossing_score(nearest_lane, ahead) : score;
}

bool separation_followed(const struct separation *separation, struct vec2 point, struct vec2 ahead)
{
    for (size_t index = 0; index < separation->count; index++) {
        const struct chart_shape *area = &separation->areas[index];
        if (area->kind == CHART_TRAFFIC_LANE && off_flow_rad(area, ahead) <= FOLLOWING_RAD &&
            chart_shape_distance_m(area, point) <= 0) {
            return true;
        }
    }
    return false;
}
