/* One reader for each kind of mission file. Each reads draft->path into the draft. */
#pragma once

#include "planner/mission/formats/draft.h"

/* Of our own YAML. A release reads every version up to its own. */
#define MISSION_YAML_VERSION 1

#define MISSION_WPL_HEADING "QGC WPL"

bool mission_read_csv(struct draft *draft, struct error *error);
bool mission_read_geojson(struct draft *draft, struct error *error);
bool mission_read_gpx(struct draft *draft, struct error *error);
bool mission_read_kml(struct draft *draft, struct error *error);
bool mission_read_kmz(struct draft *draft, struct error *error);
bool mission_read_plan(struct draft *draft, struct error *error);
bool mission_read_wpl(struct draft *draft, struct error *error);
bool mission_read_yaml(struct draft *draft, struct error *error);
