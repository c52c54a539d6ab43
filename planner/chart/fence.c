#include "planner/chart/fence.h"

#include <assert.h>

#include "common/mission.h"
#include "planner/chart/edge.h"

/* Far below the precision of any file's positions, and far above rounding in the plane. */
#define BESIDE_M 1e-4
#define REMEDY "list its corners in order round its edge"

static bool straddles(struct vec2 a, struct vec2 b, struct vec2 c, struct vec2 d)
{
    const struct vec2 edge = vec2_sub(b, a);
    return vec2_cross(edge, vec2_sub(c, a)) * vec2_cross(edge, vec2_sub(d, a)) < 0;
}

static bool check_edges(const struct vec2 *ring, size_t count, struct error *error)
{
    for (size_t one = 0; one < count; one++) {
        for (size_t other = one + 2; other < count; other++) {
            if (straddles(ring[one], ring[one + 1], ring[other], ring[other + 1]) &&
                straddles(ring[other], ring[other + 1], ring[one], ring[one + 1])) {
                return error_input(error,
                                   "the polygon crosses itself after corners %zu and %zu; " REMEDY,
                                   one + 1, other + 1);
            }
        }
    }
    return true;
}

static int winding_at(const struct vec2 *ring, size_t count, struct vec2 point)
{
    int winding = 0;
    for (size_t index = 0; index < count; index++) {
        const struct edge edge = {ring[index], ring[index + 1], 0};
        if (edge_crossing_x(&edge, point.y) > point.x) {
            winding += edge.b.y > edge.a.y ? 1 : -1;
        }
    }
    return winding;
}

/* A ring can also cross itself exactly at a corner, or go round twice. Then it does not wind once,
 * and the same way, round all that it encloses. */
static bool check_winding(const struct vec2 *ring, size_t count, struct error *error)
{
    int inside = 0;
    for (size_t index = 0; index < count; index++) {
        const struct vec2 along = vec2_sub(ring[index + 1], ring[index]);
        const struct vec2 middle = vec2_along(ring[index], along, 0.5);
        for (int side = -1; side <= 1 && vec2_length(along) > 0; side += 2) {
            const int winding = winding_at(
                ring, count, vec2_along(middle, vec2_starboard(vec2_unit(along)), side * BESIDE_M));
            if (abs(winding) > 1 || winding * inside < 0) {
                return error_input(error, "the polygon crosses itself near corner %zu; " REMEDY,
                                   index + 1);
            }
            inside = winding ? winding : inside;
        }
    }
    return inside || error_input(error, "the polygon encloses no area; " REMEDY);
}

bool fence_check_polygon(const struct geo_point *corners, size_t count, struct error *error)
{
    assert(count >= 3 && count <= MISSION_MAX_FENCE_VERTICES);
    const struct geo_plane plane = geo_plane_at(corners[0]);
    struct vec2 ring[MISSION_MAX_FENCE_VERTICES + 1];
    for (size_t index = 0; index <= count; index++) {
        ring[index] = geo_project(&plane, corners[index % count]);
    }
    return check_edges(ring, count, error) && check_winding(ring, count, error);
}
