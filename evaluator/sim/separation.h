/* Judges the boat's heading in a traffic separation scheme, under rule 10(b), (c) and (e). */
#pragma once

#include "planner/chart/chart.h"

struct separation {
    struct chart_shape *areas; /* lanes and zones */
    size_t count;
};

/* The chart is borrowed, and may be NULL. The caller releases the result. */
struct separation separation_prepare(const struct chart *chart);
void separation_release(struct separation *separation);

/* From 0 to 1, or NaN outside every scheme. `ahead` is a unit vector. A boat that is avoiding a
 * vessel may take any heading in a lane that is not against the flow. */
double separation_score(const struct separation *separation, struct vec2 point, struct vec2 ahead,
                        bool avoiding);

/* Whether a vessel there, with that heading, is following a lane. */
bool separation_followed(const struct separation *separation, struct vec2 point, struct vec2 ahead);
