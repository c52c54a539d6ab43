/* Writes a planned route, or every leg of a checked mission, as an SVG map. */
#pragma once

#include "planner/mission/check.h"

bool route_map_draw(const char *path, const struct chart *chart,
                    const struct route_request *request, const struct route *route,
                    const char *summary, struct error *error);
bool route_map_draw_mission(const struct mission_check *check, const struct site *site,
                            const char *title, const char *subtitle, const char *path,
                            struct error *error);
