#include "planner/chart/import/extent.h"

#include "common/units.h"

#define ON_SIDE_M 0.1
#define CUT_SHARE 0.05 /* of the way round the box */

void extent_add(struct extent *extent, struct vec2 point, bool joined, double turn,
                double units_per_m)
{
    const bool first = extent->vertex_count++ == 0;
    const struct vec2 last = extent->last;
    point.x = first || turn == 0 ? point.x : last.x + remainder(point.x - last.x, turn);
    const double tolerance = ON_SIDE_M * units_per_m;
    const double reaches[] = {-point.x, -point.y, point.x, point.y};
    const double last_reaches[] = {-last.x, -last.y, last.x, last.y};
    for (size_t side = 0; side < COUNT_OF(reaches); side++) {
        if (first || reaches[side] > extent->sides[side].reach + tolerance) {
            extent->sides[side].reach = reaches[side];
            extent->sides[side].run = 0;
            extent->sides[side].vertex_count = 0;
        }
        const double on_side = extent->sides[side].reach - tolerance;
        extent->sides[side].vertex_count += reaches[side] > on_side;
        if (joined && lesser(reaches[side], last_reaches[side]) > on_side) {
            extent->sides[side].run += fabs(point.x - last.x) + fabs(point.y - last.y);
        }
    }
    extent->last = point;
}

void extent_box(const struct extent *extent, struct vec2 margin, double box[4])
{
    for (size_t side = 0; side < COUNT_OF(extent->sides); side++) {
        const double reach = extent->sides[side].reach + (side % 2 ? margin.y : margin.x);
        box[side] = side < 2 ? -reach : reach;
    }
}

bool extent_was_cut(const struct extent *extent)
{
    double perimeter = 0;
    double run = 0;
    size_t on_sides = 0;
    for (size_t side = 0; side < COUNT_OF(extent->sides); side++) {
        perimeter += 2 * extent->sides[side].reach;
        run += extent->sides[side].run;
        on_sides += extent->sides[side].vertex_count;
    }
    return run > CUT_SHARE * perimeter &&
           extent->vertex_count >= on_sides + EXTENT_COASTLINE_VERTICES;
}
