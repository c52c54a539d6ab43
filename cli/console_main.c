/* cox-console: the commands of `cox` that need HTTP or TLS. */
#include <signal.h>

#include "cli/commands/console.h"
#include "cli/parser/menu.h"
#include "common/print/output.h"
#include "console/access/certificate.h"
#include "console/remote/pull.h"
#include "console/remote/relay.h"
#include "console/server/serve.h"

static bool run_tls(const struct invocation *call, struct error *error)
{
    json_t *made = certificate_make(call->options, call->operands, call->operand_count, error);
    if (made && call->json) {
        output_json(json_incref(made));
    } else if (made) {
        printf("Wrote %s, good for %.0f days and for:\n ", json_text(made, "path"),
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
    serve.run = serve_run;
    tls.run = run_tls;
    pull.run = pull_run;
    const struct command *const commands[] = {&serve, &tls, &pull, NULL};
    return menu_main((const struct cli_task[]){{"Web console", commands}, {0}}, argc, argv);
}
