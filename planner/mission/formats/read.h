/* Reads a mission from any of the files in docs/missions.md.
 *
 * Nothing in a file is ignored without a message. An item that a boat has no use for, such as a
 * camera trigger, is left out with a note. One that would change the path, or a choice among
 * several routes, is refused by name. A file may hold 32 MiB. */
#pragma once

#include "common/field.h"
#include "common/mission.h"

/* What to make of a polygon in a KML or GeoJSON file that does not say. */
enum mission_polygons {
    POLYGONS_LEFT_OUT,
    POLYGONS_KEEP_INSIDE,
    POLYGONS_KEEP_OUTSIDE
};
extern const char *const mission_polygons_names[];

/* All zeros are the defaults. */
struct mission_options {
    char route[MISSION_NAME_SIZE]; /* which of several, by name or by number from 1 */
    double simplify_m;             /* drops waypoints that lie this close to the remaining path */
    char fence[PATH_MAX];          /* another file, whose fences are added */
    enum mission_polygons polygons;
    bool fences_suffice; /* accept a file that has fences and no waypoints */
    void (*note)(void *context, const char *text); /* NULL for standard error */
    void *context;
};

/* Command-line options, for the field table of a struct that has a mission_options `member`. */
/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): a member's name cannot be in parentheses */
#define MISSION_OPTION_FIELDS(owner, member)                                                    \
    {"route", FIELD_OF(owner, member.route, FIELD_TEXT), .unit = "NAME",                        \
     .help = "which of the file's routes, by name or number"},                                  \
    {"simplify", FIELD_OF(owner, member.simplify_m, FIELD_NUMBER), .min = 0, .max = 1000,       \
     .unit = "METRES", .help = "thin a track, staying this close to it"},                       \
    {"fence", FIELD_OF(owner, member.fence, FIELD_PATH), .unit = "FILE",                        \
     .help = "add the fences of another file"},                                                \
    {"polygons", FIELD_OF(owner, member.polygons, FIELD_CHOICE), .unit = "SIDE",                \
     .choices = mission_polygons_names, .help = "keep inside or outside a map file's polygons"}
/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

/* `options` may be NULL. The mission's name is valid UTF-8 without control characters. */
bool mission_read(const char *path, const struct mission_options *options, struct mission *mission,
                  struct error *error);
