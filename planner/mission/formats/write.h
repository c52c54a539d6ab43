/* Writes a mission for another program, or for ourselves. */
#pragma once

#include <stdio.h>

#include "common/field.h"
#include "common/mission.h"

enum mission_format {
    MISSION_BY_NAME,
    MISSION_YAML,
    MISSION_GPX,
    MISSION_GEOJSON
};
extern const char *const mission_format_names[];

struct mission_destination {
    char path[PATH_MAX];        /* empty for standard output */
    enum mission_format format; /* by name: from the path's extension, and YAML without a path */
};

/* Command-line options, for a struct that has a mission_destination `member`. */
/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): a member's name cannot be in parentheses */
#define MISSION_DESTINATION_FIELDS(owner, member)                                               \
    {"out", FIELD_OF(owner, member.path, FIELD_PATH), .unit = "FILE",                           \
     .help = "write here, in the format that its name ends with"},                              \
    {"format", FIELD_OF(owner, member.format, FIELD_CHOICE), .unit = "FORMAT",                  \
     .choices = mission_format_names, .help = "yaml (the default), gpx or geojson"}
/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

/* YAML and GeoJSON hold the whole mission. What GPX cannot hold is named on standard error. */
bool mission_write(const struct mission *mission, const struct mission_destination *destination,
                   struct error *error);
