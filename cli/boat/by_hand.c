#include "cli/boat/by_hand.h"

#include <ctype.h>
#include <pwd.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/event.h"
#include "common/text.h"
#include "daemon/client/boat.h"

#define LINE_SIZE 128

/* `wish` is NULL, or what to ask of the helm: "take" or "let_go". */
static bool give_with(struct client *client, const struct order *order, const char *wish,
                      struct error *error)
{
    static char holder[LINE_SIZE];
    if (!holder[0]) {
        text_format(holder, sizeof holder, "cox %d %.6f", getpid(), clock_utc_s());
    }
    const struct passwd *user = getpwuid(getuid());
    json_t *fields = protocol_order_to_json(order, NULL);
    json_object_update_new(fields, json_pack("{s:s, s:o*}", "holder", holder, "author",
                                             user ? json_plain(user->pw_name) : NULL));
    if (wish) {
        json_object_set_new(fields, wish, json_true());
    }
    json_t *reply = client_request(client, "order", fields, error);
    if (!reply && strcmp(client_failure(client), "held") == 0) {
        text_append(error->message, sizeof error->message, "; `cox manual --take` takes it over");
    }
    json_decref(reply);
    return reply != NULL;
}

static bool give(struct client *client, const struct order *order, struct error *error)
{
    return give_with(client, order, NULL, error);
}

bool by_hand_take(struct client *client, struct error *error)
{
    return give_with(client, &(struct order){.kind = ORDER_MANUAL}, "take", error);
}

/* A reply comes with the next control step, which sets the pace. */
bool by_hand_hold(struct client *client, const struct order *order, double duration_s,
                  struct error *error)
{
    const double end_s = clock_monotonic_s() + duration_s;
    do {
        if (!give(client, order, error)) {
            return false;
        }
    } while (clock_monotonic_s() < end_s);
    return give_with(client, &(struct order){.kind = order->kind}, "let_go", error);
}

static bool parse_levers(char *line, struct order *order)
{
    static const char separators[] = " \t\r\n";
    const char *throttle = strtok(line, separators);
    const char *steering = strtok(NULL, separators);
    return steering && !strtok(NULL, separators) && text_to_number(throttle, &order->throttle) &&
           text_to_number(steering, &order->steering);
}

bool by_hand_follow_input(struct client *client, struct error *error)
{
    /* Unbuffered, so that the kernel knows whether a newer line is waiting. */
    setvbuf(stdin, NULL, _IONBF, 0);
    /* Whoever takes over is in a hurry, and may never type a line. */
    if (!give(client, &(struct order){.kind = ORDER_MANUAL}, error)) {
        return false;
    }
    if (isatty(STDIN_FILENO)) {
        fputs("You have the helm. Type THROTTLE STEERING, such as 0.2 -0.5; Ctrl-D ends.\n",
              stderr);
    }
    char line[LINE_SIZE];
    for (size_t number = 1; fgets(line, sizeof line, stdin); number++) {
        struct order order = {.kind = ORDER_MANUAL};
        if (!parse_levers(line, &order)) {
            return error_input(error, "line %zu: expected THROTTLE STEERING, such as 0.2 -0.5",
                               number);
        }
        int waiting = 0;
        ioctl(STDIN_FILENO, FIONREAD, &waiting);
        if (waiting == 0 && !give(client, &order, error)) {
            return false;
        }
    }
    return true;
}

#define MOVE_COUNT 4

/* Full throttle stands for the low power that the pilot allows a bench test. */
struct bench_move {
    const char *name;
    double throttle;
    double steering;
    const char *question;
    const char *axis;
};

struct bench_test {
    struct bench_move moves[MOVE_COUNT];
    const char *only_astern; /* the moves that a drive which cannot reverse gets wrong */
    const char *remedy;
};

static const struct bench_test steered_test = {
    {
        {"starboard", 0, 1, "Did the propeller, or the rudder's aft edge, swing to STARBOARD?",
         "steering"},
        {"port", 0, -1, "Did it swing to PORT?", "steering"},
        {"ahead", 1, 0, "Did the propeller push AHEAD?", "throttle"},
        {"astern", -1, 0, "Did it pull ASTERN?", "throttle"},
    },
    " astern",
    "if both ways of an axis are reversed, negate its scale in the vessel file and restart coxd",
};

/* A twin turns by running one thruster astern, so it has to pass every move. */
static const struct bench_test twin_test = {
    {
        {"port-ahead", 0.5, 0.5, "Did the PORT thruster alone run, and push AHEAD?", "thruster"},
        {"starboard-ahead", 0.5, -0.5, "Did the STARBOARD thruster alone run, and push AHEAD?",
         "thruster"},
        {"port-astern", -0.5, -0.5, "Did the PORT thruster alone run, and pull ASTERN?",
         "thruster"},
        {"starboard-astern", -0.5, 0.5, "Did the STARBOARD thruster alone run, and pull ASTERN?",
         "thruster"},
    },
    NULL,
    "in the vessel file, swap the thrusters if the other one ran, or negate the scale of one that "
    "ran the wrong way; then restart coxd",
};

static const struct bench_test *choose_test(struct client *client, struct error *error)
{
    json_t *status = client_request(client, "status", json_object(), error);
    const bool twin = json_is_true(json_object_get(json_object_get(status, "drive"), "twin"));
    const struct bench_test *test = !status ? NULL : twin ? &twin_test : &steered_test;
    json_decref(status);
    return test;
}

static bool ask(const char *question, bool *yes, struct error *error)
{
    char line[LINE_SIZE];
    do {
        fprintf(stderr, "%s [y/n] ", question);
        if (!fgets(line, sizeof line, stdin)) {
            return error_failed(error, "no answer, so the test is abandoned");
        }
        *yes = tolower((unsigned char)line[0]) == 'y';
    } while (!*yes && tolower((unsigned char)line[0]) != 'n');
    return true;
}

/* Some drives cannot reverse, so a boat that fails only that may still arm. */
static bool record_verdict(struct client *client, const struct bench_test *test, const char *wrong,
                           struct error *error)
{
    const bool only_astern = test->only_astern && strcmp(wrong, test->only_astern) == 0;
    const enum event_level level = !wrong[0]     ? EVENT_INFO
                                   : only_astern ? EVENT_WARNING
                                                 : EVENT_ALARM;
    char text[LINE_SIZE];
    text_format(text, sizeof text, "the bench test %s%s",
                wrong[0] ? "found wrong directions:" : "confirmed all four directions", wrong);
    json_t *reply = client_request(client, "event",
                                   json_pack("{s:s, s:s, s:s}", "level", event_level_name(level),
                                             "topic", PROTOCOL_BENCH_TOPIC, "text", text),
                                   error);
    json_decref(reply);
    const char *remedy =
        only_astern ? "if the drive cannot reverse, set throttle.astern to 0" : test->remedy;
    return reply && (!wrong[0] || error_failed(error, "%s; %s", text, remedy));
}

bool by_hand_bench_test(struct client *client, double duration_s, json_t *seen, struct error *error)
{
    const struct bench_test *test = choose_test(client, error);
    bool yes = false;
    if (!test || !ask("The steering will move and the propellers will turn. Is everybody clear?",
                      &yes, error)) {
        return false;
    }
    if (!yes) {
        return error_failed(error, "the test is abandoned");
    }
    /* After a disarm, the pilot takes no move until the levers have been at rest. */
    if (!give(client, &(struct order){.kind = ORDER_BENCH}, error)) {
        return false;
    }
    char wrong[LINE_SIZE] = "";
    for (const struct bench_move *move = test->moves; move < test->moves + MOVE_COUNT; move++) {
        const struct order order = {
            .kind = ORDER_BENCH, .throttle = move->throttle, .steering = move->steering};
        fprintf(stderr, "Watch: %s %s...\n", move->axis, move->name);
        if (!by_hand_hold(client, &order, duration_s, error) || !ask(move->question, &yes, error)) {
            return false;
        }
        json_object_set_new(seen, move->name, json_boolean(yes));
        if (!yes) {
            text_append(wrong, sizeof wrong, " %s", move->name);
        }
    }
    return record_verdict(client, test, wrong, error);
}
