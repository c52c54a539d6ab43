#include "cli/commands/console.h"

#include <errno.h>
#include <unistd.h>

#include "common/file.h"

static bool hand_over(const struct invocation *call, struct error *error)
{
    char program[PATH_MAX];
    file_program_path(program, BOAT_CONSOLE_PROGRAM);
    execv(program, call->arguments);
    return error_failed(error, "cannot run %s: %s", program, strerror(errno));
}

#define ADDRESS(member) \
    FIELD_OF(struct serve_options, addresses.member, FIELD_TEXT), .unit = "HOST:PORT"

const struct command command_serve = {
    .name = "serve",
    .summary = "Serve the web console: watch the boat, review trials, approve changes",
    .details = "With --db alone it reviews that log; otherwise it follows the running coxd.\n"
               "On loopback anybody may watch, and the address that it prints lets you command.\n"
               "Any other address needs `cox tls` and `cox token add` first.",
    .example = "cox serve --db trials.db --listen 127.0.0.1:8080",
    .shared = CLI_JSON,
    .options =
        (const struct field[]){
            {"db", FIELD_OF(struct serve_options, db, FIELD_PATH), .unit = "FILE",
             .help = "a trial log (default the one that coxd is writing)"},
            BOAT_LOCAL_FIELDS(struct serve_options, boat),
            {"listen", ADDRESS(listen), .help = "default 127.0.0.1:8080; port 0 takes a free one"},
            {"tls", FIELD_OF(struct serve_options, tls, FIELD_BOOLEAN),
             .help = "use TLS on loopback too"},
            {"tokens-only", FIELD_OF(struct serve_options, tokens_only, FIELD_BOOLEAN),
             .help = "on loopback too, admit only the tokens of `cox token add`"},
            {"nmea-tcp", ADDRESS(nmea_tcp), .help = "offer NMEA 0183 to chart plotters here"},
            {"nmea-udp", ADDRESS(nmea_udp), .help = "send NMEA 0183 there"},
            KEYS_FIELD(struct serve_options, keys.folder),
            {0},
        },
    .options_size = sizeof(struct serve_options),
    .run = hand_over,
};

const struct command command_tls = {
    .name = "tls",
    .operands = "[NAME...]",
    .summary = "Make the console's certificate, so that it can serve the shore",
    .details = "It covers this machine's name and addresses, and each NAME by which the shore\n"
               "knows it. Run it again to renew: the key, and so the pin, stays the same.",
    .example = "sudo -u coxswain cox tls boat.example.net",
    .max_operands = 16,
    .shared = CLI_JSON,
    .options = (const struct field[]){KEYS_FIELD(struct keys, folder), {0}},
    .options_size = sizeof(struct keys),
    .run = hand_over,
};

const struct command command_log_pull = {
    .name = "log pull",
    CLI_ONE_OPERAND("DB"),
    .summary = "Bring a copy of the boat's trial log up to date",
    .details = "It fetches only what DB lacks, and saves each piece as it arrives, so after a\n"
               "break it continues where it stopped. It needs a token in $COX_TOKEN.",
    .example = "cox log pull trials.db --remote https://boat.local:8443",
    .shared = CLI_JSON,
    .options = (const struct field[]){BOAT_REMOTE_FIELD(struct pull_options, remote), {0}},
    .options_size = sizeof(struct pull_options),
    .run = hand_over,
};
