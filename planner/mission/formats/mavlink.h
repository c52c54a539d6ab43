/* MAVLink's mission items, which .plan and .waypoints files both hold, as a boat takes them. */
#pragma once

#include "planner/mission/formats/draft.h"

#define MAVLINK_PARAMETERS 7
#define MAVLINK_MAX_KNOWN_COMMANDS 64
#define MAVLINK_NAV_WAYPOINT 16

/* Numbers are as the file gave them, and may be anything. */
struct mavlink_item {
    size_t number; /* as the ground station shows it */
    double command;
    double frame;
    double parameters[MAVLINK_PARAMETERS]; /* the fifth and sixth are latitude and longitude */
    bool waits;                            /* for the operator, after this item */
};

struct mavlink_reader {
    struct draft *draft;
    double speed_mps;
    const char *ended_by;        /* the name of an item that nothing can follow */
    const char *held_by;         /* the name of a condition since the last waypoint */
    struct mavlink_item polygon; /* the first corner of an unfinished fence */
    size_t corner_count;
    size_t waiting_count;
    struct {
        size_t count;
        size_t first_number;
    } left_out[MAVLINK_MAX_KNOWN_COMMANDS];
};

void mavlink_start(struct mavlink_reader *reader, struct draft *draft);

/* An error names the item, and not the file. */
bool mavlink_add(struct mavlink_reader *reader, const struct mavlink_item *item,
                 struct error *error);

/* Notes what was left out. */
bool mavlink_finish(const struct mavlink_reader *reader, struct error *error);
