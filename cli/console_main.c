/* cox-console: the commands of `cox` that need HTTP or TLS. */
#include <signal.h>

#include "cli/commands/console.h"
#include "cli/parser/menu.h"
#include "common/print/output.h"
#include "common/text.h"
#include "console/access/certificate.h"
#include "console/remote/pull.h"
#include "console/remote/relay.h"
#include "log/reader.h"

#define PULL_RETRIES 10

static bool print_outcome(const struct pull *pull, bool as_json, struct error *error)
{
    struct log *log = log_open(pull->path, LOG_READ, error);
    json_t *rows = log ? log_query(log, "SELECT count(*) AS runs, ? AS bytes FROM runs",
                                   json_pack("[I]", (json_int_t)pull->wire_size), error)
                       : NULL;
    json_t *outcome = json_array_get(rows, 0);
    if (outcome && as_json) {
        output_json(json_incref(outcome));
    } else if (outcome) {
        printf("%s is up to date, with %.0f runs; %.1f kB came over the link.\n", pull->path,
               json_measure_at(outcome, "runs"), (double)pull->wire_size / 1e3);
    }
    json_decref(rows);
    log_close(log);
    return rows != NULL;
}

static bool run_pull(const struct invocation *call, struct error *error)
{
    const struct pull_options *options = call->options;
    const char *url = options->remote[0] ? options->remote : getenv("COX_REMOTE");
    if (!url || !url[0]) {
        return error_input(error, "name the boat's console with --remote or $COX_REMOTE");
    }
    struct pull pull = {uplink_open(url, error), call->operands[0], .retries = PULL_RETRIES};
    /* Asked first, so that a wrong address or token leaves no empty log behind. */
    json_t *session =
        pull.link ? uplink_request_json(pull.link, "/api/session", NULL, error) : NULL;
    const bool pulled = session && pull_log(&pull, error);
    if (session && !pulled && error->kind != ERROR_INPUT) {
        text_append(error->message, sizeof error->message, "; run this again to continue");
    }
    json_decref(session);
    uplink_close(pull.link);
    return pulled && print_outcome(&pull, call->json, error);
}

static bool run_serve(const struct invocation *call, struct error *error)
{
    struct serve_options *options = call->options;
    options->json = call->json;
    return serve_run(options, error);
}

static bool run_tls(const struct invocation *call, struct error *error)
{
    json_t *made = certificate_make(call->options, call->operands, call->operand_count, error);
    if (made && call->json) {
        output_json(json_incref(made));
    } else if (made) {
        printf("Wrote %s, valid for %.0f days and for:\n ", json_text(made, "path"),
               json_measure_at(made, "days"));
        const json_t *names = json_object_get(made, "names");
        for (size_t index = 0; index < json_array_size(names); index++) {
            printf(" %s", json_string_value(json_array_get(names, index)));
        }
        printf("\nA browser will ask whether to trust it. Its SHA-256 fingerprint must be:\n  %s\n"
               "For `cox` ashore:\n  export COX_PIN=%s\n",
               json_text(made, "fingerprint"), json_text(made, "pin"));
    }
    json_decref(made);
    return made != NULL;
}

int main(int argc, char **argv)
{
    signal(SIGPIPE, SIG_IGN);
    if (argc == 3 && strcmp(argv[1], BOAT_RELAY_WORD) == 0) {
        relay_serve(argv[2]);
        return 0;
    }
    struct command serve = command_serve;
    struct command tls = command_tls;
    struct command pull = command_log_pull;
    serve.run = run_serve;
    tls.run = run_tls;
    pull.run = run_pull;
    const struct command *const commands[] = {&serve, &tls, &pull, NULL};
    return menu_main((const struct cli_task[]){{"Web console", commands}, {0}}, argc, argv);
}
