#include "planner/mission/formats/mavlink.h"

#include <assert.h>

enum action {
    GO,        /* to the position, and hold for the first parameter's seconds */
    STAY,      /* at the position, without end */
    TAKE_OFF,  /* from wherever the vehicle is, if it comes first */
    LAND,      /* at the position */
    RETURN,    /* home */
    DELAY,     /* at the last waypoint */
    SET_SPEED, /* for the legs that follow */
    CONDITION, /* holds back the commands that follow it, until somewhere along the leg */
    CORNER_IN, /* of a polygon with as many corners as the first parameter */
    CORNER_OUT,
    CIRCLE_IN, /* with the first parameter as its radius */
    CIRCLE_OUT,
    LEAVE_OUT,   /* no effect on the path */
    UNSUPPORTED, /* would change the path */
};

struct mavlink_command {
    int number;
    enum action action;
    const char *name;
};

/* From MAVLink's common message set. Any other command is refused, as its effect is unknown. */
static const struct mavlink_command commands[] = {
    {MAVLINK_NAV_WAYPOINT, GO, "NAV_WAYPOINT"},
    {17, STAY, "NAV_LOITER_UNLIM"},
    {18, UNSUPPORTED, "NAV_LOITER_TURNS"},
    {19, GO, "NAV_LOITER_TIME"},
    {20, RETURN, "NAV_RETURN_TO_LAUNCH"},
    {21, LAND, "NAV_LAND"},
    {22, TAKE_OFF, "NAV_TAKEOFF"},
    {30, UNSUPPORTED, "NAV_CONTINUE_AND_CHANGE_ALT"},
    {31, UNSUPPORTED, "NAV_LOITER_TO_ALT"},
    {82, UNSUPPORTED, "NAV_SPLINE_WAYPOINT"},
    {84, TAKE_OFF, "NAV_VTOL_TAKEOFF"},
    {85, LAND, "NAV_VTOL_LAND"},
    {92, UNSUPPORTED, "NAV_GUIDED_ENABLE"},
    {93, DELAY, "NAV_DELAY"},
    {112, CONDITION, "CONDITION_DELAY"},
    {113, CONDITION, "CONDITION_CHANGE_ALT"},
    {114, CONDITION, "CONDITION_DISTANCE"},
    {115, CONDITION, "CONDITION_YAW"},
    {176, UNSUPPORTED, "DO_SET_MODE"},
    {177, UNSUPPORTED, "DO_JUMP"},
    {178, SET_SPEED, "DO_CHANGE_SPEED"},
    {179, UNSUPPORTED, "DO_SET_HOME"},
    {181, LEAVE_OUT, "DO_SET_RELAY"},
    {182, LEAVE_OUT, "DO_REPEAT_RELAY"},
    {183, LEAVE_OUT, "DO_SET_SERVO"},
    {184, LEAVE_OUT, "DO_REPEAT_SERVO"},
    {189, LEAVE_OUT, "DO_LAND_START"},
    {194, UNSUPPORTED, "DO_SET_REVERSE"},
    {195, LEAVE_OUT, "DO_SET_ROI_LOCATION"},
    {196, LEAVE_OUT, "DO_SET_ROI_WPNEXT_OFFSET"},
    {197, LEAVE_OUT, "DO_SET_ROI_NONE"},
    {200, LEAVE_OUT, "DO_CONTROL_VIDEO"},
    {201, LEAVE_OUT, "DO_SET_ROI"},
    {202, LEAVE_OUT, "DO_DIGICAM_CONFIGURE"},
    {203, LEAVE_OUT, "DO_DIGICAM_CONTROL"},
    {204, LEAVE_OUT, "DO_MOUNT_CONFIGURE"},
    {205, LEAVE_OUT, "DO_MOUNT_CONTROL"},
    {206, LEAVE_OUT, "DO_SET_CAM_TRIGG_DIST"},
    {207, UNSUPPORTED, "DO_FENCE_ENABLE"},
    {211, LEAVE_OUT, "DO_GRIPPER"},
    {214, LEAVE_OUT, "DO_SET_CAM_TRIGG_INTERVAL"},
    {530, LEAVE_OUT, "SET_CAMERA_MODE"},
    {531, LEAVE_OUT, "SET_CAMERA_ZOOM"},
    {532, LEAVE_OUT, "SET_CAMERA_FOCUS"},
    {1000, LEAVE_OUT, "DO_GIMBAL_MANAGER_PITCHYAW"},
    {1001, LEAVE_OUT, "DO_GIMBAL_MANAGER_CONFIGURE"},
    {2000, LEAVE_OUT, "IMAGE_START_CAPTURE"},
    {2001, LEAVE_OUT, "IMAGE_STOP_CAPTURE"},
    {2003, LEAVE_OUT, "DO_TRIGGER_CONTROL"},
    {2500, LEAVE_OUT, "VIDEO_START_CAPTURE"},
    {2501, LEAVE_OUT, "VIDEO_STOP_CAPTURE"},
    {3000, LEAVE_OUT, "DO_VTOL_TRANSITION"},
    {5000, LEAVE_OUT, "NAV_FENCE_RETURN_POINT"},
    {5001, CORNER_IN, "NAV_FENCE_POLYGON_VERTEX_INCLUSION"},
    {5002, CORNER_OUT, "NAV_FENCE_POLYGON_VERTEX_EXCLUSION"},
    {5003, CIRCLE_IN, "NAV_FENCE_CIRCLE_INCLUSION"},
    {5004, CIRCLE_OUT, "NAV_FENCE_CIRCLE_EXCLUSION"},
    {5100, LEAVE_OUT, "NAV_RALLY_POINT"},
};
static_assert(COUNT_OF(commands) <= MAVLINK_MAX_KNOWN_COMMANDS, "the reader counts each command");

/* MAV_FRAME_GLOBAL and its variants, which differ only in how they measure height. */
static const int global_frames[] = {0, 3, 5, 6, 10, 11};

enum {
    SPEED_TYPE_CLIMB = 2,
    SPEED_DEFAULT = -2
};

void mavlink_start(struct mavlink_reader *reader, struct draft *draft)
{
    *reader = (struct mavlink_reader){.draft = draft, .speed_mps = NAN};
    draft_begin_route(draft, DRAFT_ROUTE);
}

/* Zeros and nulls both stand for "wherever the vehicle is". */
static bool has_position(const struct mavlink_item *item)
{
    return fabs(item->parameters[4]) > 0 || fabs(item->parameters[5]) > 0;
}

static bool read_position(const struct mavlink_item *item, struct geo_point *position,
                          struct error *error)
{
    *position = (struct geo_point){item->parameters[4], item->parameters[5]};
    for (size_t index = 0; index < COUNT_OF(global_frames); index++) {
        if (item->frame == global_frames[index]) {
            return true;
        }
    }
    return error_input(error, "frame %g is not latitude and longitude", item->frame);
}

static bool hold_at_last(struct draft *draft, double hold_s, struct error *error)
{
    if (!draft->routed.count) {
        return error_input(error, "it has no position, and no waypoint comes before it");
    }
    struct waypoint waypoint = draft_take_back(draft);
    waypoint.hold_s += hold_s;
    return draft_add_waypoint(draft, waypoint, error);
}

static bool go(struct mavlink_reader *reader, const struct mavlink_item *item, double hold_s,
               struct error *error)
{
    if (reader->ended_by) {
        return error_input(error, "it follows %s, which ends the mission; remove one of them",
                           reader->ended_by);
    }
    reader->waiting_count += item->waits;
    reader->held_by = NULL;
    if (!has_position(item) && item->command != MAVLINK_NAV_WAYPOINT) {
        return hold_at_last(reader->draft, hold_s, error);
    }
    struct waypoint waypoint = {.speed_mps = reader->speed_mps, .hold_s = hold_s};
    return read_position(item, &waypoint.position, error) &&
           draft_add_waypoint(reader->draft, waypoint, error);
}

static bool add_corner(struct mavlink_reader *reader, const struct mavlink_item *item,
                       bool inclusion, struct error *error)
{
    struct geo_point corner;
    if (!read_position(item, &corner, error) || !draft_add_vertex(reader->draft, corner, error)) {
        return false;
    }
    if (reader->corner_count++ == 0) {
        reader->polygon = *item;
    }
    if ((double)reader->corner_count != item->parameters[0]) {
        return true;
    }
    reader->corner_count = 0;
    return draft_end_polygon(reader->draft, inclusion, error);
}

static void leave_out(struct mavlink_reader *reader, const struct mavlink_item *item,
                      const struct mavlink_command *command)
{
    if (reader->left_out[command - commands].count++ == 0) {
        reader->left_out[command - commands].first_number = item->number;
    }
}

static bool set_speed(struct mavlink_reader *reader, const struct mavlink_item *item,
                      const struct mavlink_command *command, struct error *error)
{
    const double speed_mps = item->parameters[1];
    const bool given =
        item->parameters[0] < SPEED_TYPE_CLIMB && (speed_mps > 0 || speed_mps == SPEED_DEFAULT);
    if (!given || reader->ended_by) {
        leave_out(reader, item, command); /* a throttle, a rate of climb, or no leg follows */
        return true;
    }
    reader->speed_mps = speed_mps > 0 ? speed_mps : NAN;
    return !reader->held_by ||
           error_input(error,
                       "it waits for %s, and the boat changes speed only at a waypoint; put a "
                       "waypoint in the condition's place",
                       reader->held_by);
}

static bool visit(struct mavlink_reader *reader, const struct mavlink_item *item,
                  const struct mavlink_command *command, struct error *error)
{
    if (!has_position(item) || (command->action == TAKE_OFF && !reader->draft->routed.count)) {
        leave_out(reader, item, command);
        return true;
    }
    draft_note(reader->draft, "took item %zu, %s, as a plain waypoint", item->number,
               command->name);
    return go(reader, item, 0, error);
}

static bool obey(struct mavlink_reader *reader, const struct mavlink_item *item,
                 const struct mavlink_command *command, struct error *error)
{
    const double first = isnan(item->parameters[0]) ? 0 : item->parameters[0];
    struct geo_point centre;
    switch (command->action) {
    case GO:
        return go(reader, item, first, error);
    case STAY:
        if (!visit(reader, item, command, error)) {
            return false;
        }
        reader->ended_by = command->name;
        return true;
    case TAKE_OFF:
    case LAND:
        return visit(reader, item, command, error);
    case RETURN:
        draft_note(reader->draft, "took item %zu, %s, as a return to where the boat was armed",
                   item->number, command->name);
        reader->ended_by = command->name;
        return draft_return_home(reader->draft, reader->speed_mps, error);
    case DELAY:
        reader->held_by = NULL;
        return first >= 0 ? hold_at_last(reader->draft, first, error)
                          : error_input(error, "the boat cannot wait for a time of day");
    case SET_SPEED:
        return set_speed(reader, item, command, error);
    case CONDITION:
        reader->held_by = command->name;
        leave_out(reader, item, command);
        return true;
    case CORNER_IN:
    case CORNER_OUT:
        return add_corner(reader, item, command->action == CORNER_IN, error);
    case CIRCLE_IN:
    case CIRCLE_OUT:
        return read_position(item, &centre, error) &&
               draft_add_circle(reader->draft, command->action == CIRCLE_IN, centre, first, error);
    case LEAVE_OUT:
        leave_out(reader, item, command);
        return true;
    case UNSUPPORTED:
        break;
    }
    return error_input(error, "the boat cannot do this, and leaving it out would change the path; "
                              "replace it with plain waypoints");
}

static bool refuse_unfinished(const struct mavlink_reader *reader, struct error *error)
{
    return error_input(error, "the fence that begins at item %zu has %zu of its %g corners",
                       reader->polygon.number, reader->corner_count, reader->polygon.parameters[0]);
}

bool mavlink_add(struct mavlink_reader *reader, const struct mavlink_item *item,
                 struct error *error)
{
    if (reader->corner_count && (item->command != reader->polygon.command ||
                                 item->parameters[0] != reader->polygon.parameters[0])) {
        return refuse_unfinished(reader, error);
    }
    for (const struct mavlink_command *command = commands; command < commands + COUNT_OF(commands);
         command++) {
        if (item->command == command->number) {
            return obey(reader, item, command, error) ||
                   error_context(error, "item %zu, %s", item->number, command->name);
        }
    }
    return error_input(error, "item %zu: MAVLink command %g is not known; remove it", item->number,
                       item->command);
}

bool mavlink_finish(const struct mavlink_reader *reader, struct error *error)
{
    if (reader->corner_count) {
        return refuse_unfinished(reader, error);
    }
    for (size_t index = 0; index < COUNT_OF(commands); index++) {
        const size_t count = reader->left_out[index].count;
        const size_t first = reader->left_out[index].first_number;
        if (count == 1) {
            draft_note(reader->draft, "left out item %zu, %s (command %d)", first,
                       commands[index].name, commands[index].number);
        } else if (count) {
            draft_note(reader->draft, "left out item %zu, %s (command %d), and %zu more like it",
                       first, commands[index].name, commands[index].number, count - 1);
        }
    }
    if (reader->waiting_count) {
        draft_note(reader->draft,
                   "autocontinue is off at %zu waypoints, but the boat will not wait",
                   reader->waiting_count);
    }
    return true;
}
