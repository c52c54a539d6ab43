/* Covers an area with parallel lines, sailed back and forth. */
#pragma once

#include "common/error.h"
#include "common/mission.h"
#include "common/params.h"

struct survey {
    double spacing_m;
    double bearing_rad;     /* of the lines, from true north; NaN for the one that needs fewest */
    double speed_mps;       /* NaN for the cruising speed */
    const char *chart_path; /* may be empty */
};

struct survey_summary {
    size_t line_count;
    double bearing_rad;
    double length_m;   /* of the lines, without the turns */
    double left_out_m; /* for hazards and fences, or for being out of reach or too short */
};

/* The area is the mission's keep-inside polygons, or if it has none the polygon of its waypoints.
 * They are replaced by the ends of the lines, which keep the clearance from the chart's hazards and
 * from the other fences. */
bool survey_plan(struct mission *mission, const struct survey *survey, const struct params *params,
                 struct survey_summary *summary, struct error *error);
