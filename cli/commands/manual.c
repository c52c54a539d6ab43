/* cox manual and cox bench: the drive under a person's hand. */
#include "cli/commands/commands.h"

#include "cli/boat/by_hand.h"
#include "common/print/output.h"
#include "daemon/client/boat.h"

/* Started aboard over a link that then fails, the command would hold its order for this long. */
#define LONGEST_HOLD_S 30

struct manual_options {
    struct boat_address address;
    double throttle;
    double steering;
    double duration_s;
    bool take;
};

static bool run_manual(const struct invocation *call, struct error *error)
{
    const struct manual_options *options = call->options;
    const bool from_input = isnan(options->throttle) && isnan(options->steering);
    const struct order order = {.kind = ORDER_MANUAL,
                                .throttle = isnan(options->throttle) ? 0 : options->throttle,
                                .steering = isnan(options->steering) ? 0 : options->steering};
    struct client *client = boat_connect(&options->address, error);
    const bool done = client && (!options->take || by_hand_take(client, error)) &&
                      (from_input ? by_hand_follow_input(client, error)
                                  : by_hand_hold(client, &order, options->duration_s, error));
    client_close(client);
    if (done) {
        fputs("The boat drifts now, and avoids nothing, until `cox station` or `cox resume`.\n",
              stderr);
    }
    return done;
}

static bool run_bench(const struct invocation *call, struct error *error)
{
    const struct manual_options *options = call->options;
    struct client *client = boat_connect(&options->address, error);
    json_t *seen = json_object();
    const bool passed = client && by_hand_bench_test(client, options->duration_s, seen, error);
    client_close(client);
    if (call->json) {
        output_json(json_pack("{s:b, s:O}", "passed", passed, "directions", seen));
    } else if (passed) {
        puts("all four directions are right");
    }
    json_decref(seen);
    return passed;
}

#define DURATION FIELD_OF(struct manual_options, duration_s, FIELD_NUMBER), .max = LONGEST_HOLD_S

const struct command command_manual = {
    .name = "manual",
    .summary = "Steer an armed boat by hand",
    .details = "Without --throttle or --steering it reads lines of THROTTLE STEERING, such as a\n"
               "joystick program would write. Each is obeyed for one second, so the motor stops\n"
               "when they do. `cox resume` ends manual control.",
    .example = "cox arm --manual && cox manual --throttle 0.2 --steering -0.5 --for 5",
    .options =
        (const struct field[]){
            {"throttle", FIELD_OF(struct manual_options, throttle, FIELD_NUMBER), .min = -1,
             .max = 1, .unit = "X", .help = "from -1, full astern, to 1, full ahead"},
            {"steering", FIELD_OF(struct manual_options, steering, FIELD_NUMBER), .min = -1,
             .max = 1, .unit = "X", .help = "from -1, hard to port, to 1, hard to starboard"},
            {"for", DURATION, .unit = "SECONDS", .help = "how long to hold them (default 1)"},
            {"take", FIELD_OF(struct manual_options, take, FIELD_BOOLEAN),
             .help = "even while somebody else is steering"},
            BOAT_ADDRESS_FIELDS(struct manual_options, address),
            {0},
        },
    .defaults = &(const struct manual_options){.throttle = NAN, .steering = NAN, .duration_s = 1},
    .options_size = sizeof(struct manual_options),
    .run = run_manual,
};

const struct command command_bench = {
    .name = "bench",
    .summary = "Confirm the directions of steering and thrust, at low power",
    .details =
        "The boat must be disarmed, and tied up or ashore. It moves the drive each way\n"
        "and asks what you saw. The parameter throttle.bench limits the power. After a wrong\n"
        "direction the boat will not arm until a test is passed, even after a restart.",
    .example = "cox bench",
    .shared = CLI_JSON,
    .options =
        (const struct field[]){
            {"for", DURATION, .unit = "SECONDS", .help = "how long each move lasts (default 4)"},
            BOAT_ADDRESS_FIELDS(struct manual_options, address),
            {0},
        },
    .defaults = &(const struct manual_options){.duration_s = 4},
    .options_size = sizeof(struct manual_options),
    .run = run_bench,
};
