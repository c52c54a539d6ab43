/* Where a mission takes place: the chart and the mission's fences, in one plane. */
#pragma once

#include "planner/chart/chart.h"
#include "planner/chart/waters.h"

/* It points into itself, so it must not be moved while it is open. */
struct site {
    struct chart *chart; /* NULL for open water */
    struct geo_plane plane;
    struct fences fences;
    struct waters waters;
};

/* `chart_path` may be empty. Refuses a mission that reaches over 500 km from the chart's middle, or
 * without a chart from its own start. On success the caller closes the site. */
bool site_open(struct site *site, const char *chart_path, const struct mission *mission,
               const struct params *params, struct error *error);

/* The same on a chart that is loaded, or NULL. The site takes it over, even if this fails. */
bool site_open_on(struct site *site, struct chart *chart, const struct mission *mission,
                  struct error *error);
void site_close(struct site *site);

/* The same limit, for a point that is not in the mission. */
bool site_reaches(const struct site *site, struct geo_point point, struct error *error);
