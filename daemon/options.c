#include "daemon/options.h"

#include <getopt.h>
#include <stdio.h>
#include <string.h>

#include "common/file.h"
#include "common/text.h"

#define MAX_ASSIGNMENTS 128
#define SYSTEM_GPSD_PORT "2947"

static const char help[] =
    "Usage: coxd [OPTION...]\n\n"
    "Sail the boat. It takes its orders from `cox`. It starts disarmed, except\n"
    "that it keeps station after a crash under way.\n\n"
    "Options:\n"
    "  --config FILE      the vessel file (default " CONFIG_SYSTEM_PATH ")\n"
    "  --set NAME=VALUE   as if the vessel file said so; may be repeated\n"
    "  --db FILE          the trial log, in place of log.path; the state file\n"
    "                     then lies beside it\n"
    "  --socket PATH      the control socket, in place of control.socket\n"
    "  --seed N           for the route planner (default 1)\n"
    "  --clock PATH       run on the clock of the simulator that listens there;\n"
    "                     refused with real devices\n"
    "  --version\n"
    "  --help\n\n"
    "Example:\n"
    "  coxd --config vessel.yaml --db trial.db --socket /tmp/cox.sock";

struct arguments {
    const char *config;
    const char *db;
    const char *socket;
    const char *assignments[MAX_ASSIGNMENTS];
    size_t assignment_count;
};

static bool take_option(int code, struct daemon_options *options, struct arguments *arguments,
                        struct error *error)
{
    static const struct field seed = {
        "--seed", FIELD_OF(struct daemon_options, seed, FIELD_INTEGER), .max = INT_MAX};
    static const struct field clock = {"--clock",
                                       FIELD_OF(struct daemon_options, clock, FIELD_PATH)};
    switch (code) {
    case 'c':
        arguments->config = optarg;
        return true;
    case 'd':
        arguments->db = optarg;
        return true;
    case 'k':
        arguments->socket = optarg;
        return true;
    case 's':
        if (arguments->assignment_count == MAX_ASSIGNMENTS) {
            return error_input(error, "--set may be given %d times", MAX_ASSIGNMENTS);
        }
        arguments->assignments[arguments->assignment_count++] = optarg;
        return true;
    case 'r':
        return field_parse(&seed, optarg, options, error);
    case 't':
        return field_parse(&clock, optarg, options, error);
    case 'h':
    case 'v':
        puts(code == 'h' ? help : "coxd " COX_VERSION);
        options->answered = true;
        return true;
    default:
        return error_input(error, "see coxd --help");
    }
}

static bool check_simulated(const struct config *config, struct error *error)
{
    for (size_t index = 0; index < config->instruments.count; index++) {
        const struct instrument_config *instrument = &config->instruments.items[index];
        if (instrument->endpoint.kind == ENDPOINT_GPSD &&
            strcmp(instrument->endpoint.service, SYSTEM_GPSD_PORT) == 0) {
            return error_input(error, "%s is the system's own gpsd", instrument->name);
        }
    }
    return instruments_config_simulated(&config->instruments, error) &&
           drive_config_simulated(&config->drive, error);
}

/* The installed boat has one state, wherever its log is. Any other daemon's goes with its log, so
 * that a trial ashore shares nothing with another. The name does not begin like the log's, since
 * `trials.db*` is how a damaged log is moved aside. */
static void place_state(struct config *config, bool log_given)
{
    if (config->state_path[0] && !log_given) {
        file_make_absolute(config->state_path);
    } else if (!log_given && strcmp(config->path, CONFIG_SYSTEM_PATH) == 0) {
        text_format(config->state_path, PATH_MAX, CONFIG_SYSTEM_STATE);
    } else {
        const char *name = basename(config->log_path);
        const char *ending = strrchr(name, '.');
        const size_t length =
            ending && strcmp(ending, ".db") == 0 ? (size_t)(ending - name) : strlen(name);
        file_beside(config->state_path, config->log_path, "state-");
        text_append(config->state_path, PATH_MAX, "%.*s.json", (int)length, name);
    }
}

static bool load_config(struct daemon_options *options, const struct arguments *arguments,
                        struct error *error)
{
    struct config *config = &options->config;
    if (!config_load(config, arguments->config, arguments->assignments, arguments->assignment_count,
                     error)) {
        return false;
    }
    if (arguments->db) {
        text_format(config->log_path, sizeof config->log_path, "%s", arguments->db);
    }
    if (arguments->socket) {
        text_format(config->control_socket, sizeof config->control_socket, "%s", arguments->socket);
    }
    /* The status tells other programs where the log is, and they have other working folders. */
    file_make_absolute(config->log_path);
    place_state(config, arguments->db != NULL);
    return config_fit_for_sea(&config->params, error) &&
           (!options->clock[0] || check_simulated(config, error) ||
            error_context(error, "--clock is refused with real devices"));
}

bool options_read(struct daemon_options *options, int argc, char **argv, struct error *error)
{
    static const struct option known[] = {
        {"config", required_argument, NULL, 'c'},
        {"set", required_argument, NULL, 's'},
        {"db", required_argument, NULL, 'd'},
        {"socket", required_argument, NULL, 'k'},
        {"seed", required_argument, NULL, 'r'},
        {"clock", required_argument, NULL, 't'},
        {"version", no_argument, NULL, 'v'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    struct arguments arguments = {0};
    options->seed = 1;
    for (int code = 0; (code = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
        if (!take_option(code, options, &arguments, error)) {
            return false;
        }
    }
    if (optind < argc) {
        return error_input(error, "unexpected '%s'; see coxd --help", argv[optind]);
    }
    return options->answered || load_config(options, &arguments, error);
}
