/* What a GeoJSON feature's properties say about it. */
#pragma once

#include <jansson.h>

#include "planner/chart/chart.h"

/* A feature can be several things at once, such as a shoal with a speed limit. It is none of them
 * if it is plain water. */
struct meaning {
    bool plain_hazard; /* an area is then land, and anything else an obstacle */
    bool is[CHART_KIND_COUNT];
    double values[CHART_KIND_COUNT]; /* a lane's is from true north as yet */
    double radius_m;
    const char *unread_size; /* a property that may widen it, in no known unit; or NULL */
};

/* `properties` may be NULL. The meaning points into them. */
bool meaning_read(struct meaning *meaning, const json_t *properties, struct error *error);

/* Whether other programs give the size of a point or a line under this name. */
bool meaning_names_size(const char *name);

/* The name of the object's first member that gives such a size, or NULL. */
const char *meaning_find_size(const json_t *object);
