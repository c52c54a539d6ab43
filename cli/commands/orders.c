/* cox arm, stop, goto and the other commands that each give the pilot one order. */
#include "cli/commands/commands.h"

#include "common/text.h"
#include "daemon/client/boat.h"
#include "planner/mission/formats/read.h"

#define POSITION_SIZE 128

struct order_options {
    enum order_kind kind;
    struct boat_address address;
    bool manual;
    struct mission_options mission;
};

static const struct field plain_fields[] = {BOAT_ADDRESS_FIELDS(struct order_options, address),
                                            {0}};

static const struct field arm_fields[] = {
    {"manual", FIELD_OF(struct order_options, manual, FIELD_BOOLEAN),
     .help = "for `cox manual` alone; needs no position, heading or radar"},
    BOAT_ADDRESS_FIELDS(struct order_options, address),
    {0},
};

static const struct field mission_fields[] = {
    MISSION_OPTION_FIELDS(struct order_options, mission),
    BOAT_ADDRESS_FIELDS(struct order_options, address),
    {0},
};

static bool give(const struct invocation *call, const struct order *order,
                 const struct mission *mission, struct error *error)
{
    const struct order_options *options = call->options;
    return boat_print_reply(
        boat_request(&options->address, "order", protocol_order_to_json(order, mission), error),
        call->json);
}

static bool run_order(const struct invocation *call, struct error *error)
{
    const struct order_options *options = call->options;
    const struct order order = {.kind = options->manual ? ORDER_ARM_MANUAL : options->kind};
    return give(call, &order, NULL, error);
}

/* A position that is pasted from a map often comes as two words. */
static bool run_position(const struct invocation *call, struct error *error)
{
    const struct order_options *options = call->options;
    char text[POSITION_SIZE];
    text_format(text, sizeof text, "%s", call->operands[0]);
    if (call->operand_count > 1) {
        text_append(text, sizeof text, "%s%s", strchr(text, ',') ? " " : ",", call->operands[1]);
    }
    struct order order = {.kind = options->kind};
    return geo_point_parse(text, &order.position, error) && give(call, &order, NULL, error);
}

static bool run_mission(const struct invocation *call, struct error *error)
{
    const struct order_options *options = call->options;
    struct mission *mission = memory_new(1, sizeof *mission);
    const bool done = mission_read(call->operands[0], &options->mission, mission, error) &&
                      give(call, &(struct order){.kind = ORDER_MISSION}, mission, error);
    free(mission);
    return done;
}

#define ORDER(order, fields, runner)                            \
    .shared = CLI_JSON, .options = (fields),                    \
    .defaults = &(const struct order_options){.kind = (order)}, \
    .options_size = sizeof(struct order_options), .run = (runner)
#define PLAIN_ORDER(word, order, text, ...)                                                   \
    {                                                                                         \
        .name = (word), .summary = (text), .example = "cox " word, CLI_KNOWN_AS(__VA_ARGS__), \
        ORDER(order, plain_fields, run_order)                                                 \
    }
#define POSITION_OPERANDS .operands = "LAT,LON", .min_operands = 1, .max_operands = 2

const struct command command_arm = {
    .name = "arm",
    .summary = "Start the loaded mission, or keep station if there is none",
    .details = "It is refused while a pre-arm check fails; `cox check` lists those.",
    .example = "cox mission harbour.gpx && cox arm",
    CLI_KNOWN_AS("start", "deploy"),
    ORDER(ORDER_ARM, arm_fields, run_order),
};

const struct command command_disarm =
    PLAIN_ORDER("disarm", ORDER_DISARM, "Stop the motor and disarm", "park");
const struct command command_stop =
    PLAIN_ORDER("stop", ORDER_STOP, "Emergency stop, latched until `cox release`", "estop",
                "e-stop", "kill", "abort");
const struct command command_release =
    PLAIN_ORDER("release", ORDER_RELEASE, "Clear the emergency stop, leaving the boat disarmed",
                "clear", "reset");
const struct command command_pause =
    PLAIN_ORDER("pause", ORDER_PAUSE, "Keep station until `cox resume`", "hold");
const struct command command_resume =
    PLAIN_ORDER("resume", ORDER_RESUME, "Continue the mission", "continue", "auto");
const struct command command_skip =
    PLAIN_ORDER("skip", ORDER_SKIP, "Skip the mission's next waypoint", "next");
const struct command command_station =
    PLAIN_ORDER("station", ORDER_STATION, "Keep station here", "loiter");
const struct command command_return =
    PLAIN_ORDER("return", ORDER_RETURN, "Sail home by a planned route", "rtl", "rth");

const struct command command_goto = {
    .name = "goto",
    .summary = "Sail to a position by a planned route, and keep station there",
    .details = "A mission waits for `cox resume`.",
    .example = "cox goto 29.9412,122.3875",
    CLI_KNOWN_AS("guided"),
    POSITION_OPERANDS,
    ORDER(ORDER_GOTO, plain_fields, run_position),
};

const struct command command_home = {
    .name = "home",
    .summary = "Set home, in place of where the boat was first armed",
    .example = "cox home 29.9412,122.3875",
    POSITION_OPERANDS,
    ORDER(ORDER_HOME, plain_fields, run_position),
};

#define MISSION_DETAILS                                                                \
    "A boat that is on a mission starts the new one at once. Otherwise it waits for\n" \
    "`cox arm` or `cox resume`. `cox mission check` checks a file against the chart first."

const struct command command_mission = {
    .name = "mission",
    .summary = "Give the boat a mission",
    .details = MISSION_DETAILS,
    .example = "cox mission harbour.gpx",
    CLI_KNOWN_AS("upload", "load", "wp"),
    CLI_ONE_OPERAND("FILE"),
    ORDER(ORDER_MISSION, mission_fields, run_mission),
};

const struct command command_mission_load = {
    .name = "mission load",
    .summary = "The same as `cox mission`",
    .details = MISSION_DETAILS,
    .example = "cox mission load harbour.gpx --fence limits.geojson",
    CLI_ONE_OPERAND("FILE"),
    ORDER(ORDER_MISSION, mission_fields, run_mission),
};
