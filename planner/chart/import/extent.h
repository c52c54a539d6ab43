/* The box around a chart's shapes, and whether they end at it. A coastline that was cut out of a
 * larger one has long, straight runs of shore along that box, and beyond those nothing is known. */
#pragma once

#include <stddef.h>

#include "common/vec2.h"

/* Zeros to begin. Its lengths are in the unit of the points. */
struct extent {
    size_t vertex_count;
    struct vec2 last;
    struct {
        double reach; /* of the box on this side, outwards */
        double run;   /* the length of the edges that lie along it */
        size_t vertex_count;
    } sides[4]; /* west, south, east, north */
};

/* `joined` says that an edge leads here from the last vertex. `turn` is 360 degrees in the points'
 * unit, or 0 if they are projected; a longitude is continued from the last, past the antimeridian.
 */
void extent_add(struct extent *extent, struct vec2 point, bool joined, double turn,
                double units_per_m);

/* West, south, east and north, widened by the margin. */
void extent_box(const struct extent *extent, struct vec2 margin, double box[4]);

bool extent_was_cut(const struct extent *extent);

/* Fewer vertices than this are a few shapes drawn by hand, and no coastline. */
#define EXTENT_COASTLINE_VERTICES 50
