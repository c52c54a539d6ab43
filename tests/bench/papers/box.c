#include "tests/bench/papers/box.h"

#include <assert.h>
#include <stdbool.h>

#include "common/units.h"

#define CORNER_GAP_M 1e-4 /* lets a way run along a face */

double box_distance_m(const struct box *box, struct vec2 point)
{
    return vec2_length((struct vec2){greater(fabs(point.x - box->centre.x) - box->half_m.x, 0),
                                     greater(fabs(point.y - box->centre.y) - box->half_m.y, 0)});
}

struct sighting box_cast(const struct box *boxes, size_t count, struct vec2 from,
                         struct vec2 direction, double reach_m)
{
    const double nudge = 1e-12; /* keeps a ray along an axis finite */
    const struct vec2 pace = {1 / (direction.x + nudge), 1 / (direction.y + nudge)};
    struct sighting first = {reach_m, NULL};
    for (const struct box *box = boxes; box < boxes + count; box++) {
        const struct vec2 middle = {(box->centre.x - from.x) * pace.x,
                                    (box->centre.y - from.y) * pace.y};
        const struct vec2 half = {box->half_m.x * fabs(pace.x), box->half_m.y * fabs(pace.y)};
        const double entry_m = greater(greater(middle.x - half.x, middle.y - half.y), 0);
        if (entry_m <= lesser(middle.x + half.x, middle.y + half.y) && entry_m < first.range_m) {
            first = (struct sighting){entry_m, box};
        }
    }
    return first;
}

struct node {
    struct vec2 point;
    double way_m;
    bool settled;
};

/* NULL if all that can be reached are settled. */
static struct node *most_hopeful(struct node *nodes, size_t count, struct vec2 goal)
{
    struct node *best = NULL;
    double least_m = INFINITY;
    for (struct node *node = nodes; node < nodes + count; node++) {
        const double hope_m = node->way_m + vec2_distance(node->point, goal);
        if (!node->settled && hope_m < least_m) {
            best = node;
            least_m = hope_m;
        }
    }
    return best;
}

double box_shortest_way_m(const struct box *boxes, size_t count, struct vec2 from, struct vec2 to)
{
    assert(count <= BOX_MOST_SEARCHED);
    struct node nodes[2 + 4 * BOX_MOST_SEARCHED] = {{to, INFINITY, false}, {from, 0, false}};
    size_t node_count = 2;
    for (size_t corner = 0; corner < 4 * count; corner++) {
        const struct box *box = &boxes[corner / 4];
        const struct vec2 offset = {(box->half_m.x + CORNER_GAP_M) * (corner & 1 ? 1 : -1),
                                    (box->half_m.y + CORNER_GAP_M) * (corner & 2 ? 1 : -1)};
        nodes[node_count++] = (struct node){vec2_add(box->centre, offset), INFINITY, false};
    }
    for (struct node *node; !nodes[0].settled && (node = most_hopeful(nodes, node_count, to));) {
        node->settled = true;
        for (struct node *next = nodes; next < nodes + node_count; next++) {
            const struct vec2 leg = vec2_sub(next->point, node->point);
            const double leg_m = vec2_length(leg);
            if (node->way_m + leg_m < next->way_m &&
                !box_cast(boxes, count, node->point, vec2_scale(leg, 1 / leg_m), leg_m).box) {
                next->way_m = node->way_m + leg_m;
            }
        }
    }
    return nodes[0].way_m;
}
