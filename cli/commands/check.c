/* cox check: what prevents arming, from the running daemon or from a vessel file. */
#include "cli/commands/commands.h"

#include "cli/boat/display.h"
#include "cli/boat/inspection.h"
#include "common/print/output.h"
#include "common/text.h"
#include "daemon/client/boat.h"

struct check_options {
    struct boat_address address;
};

static json_t *ask_boat(const struct check_options *options, struct error *error)
{
    json_t *status = boat_request(&options->address, "status", NULL, error);
    if (!status) {
        if (options->address.config[0] && error->kind == ERROR_FAILED) {
            text_append(error->message, sizeof error->message,
                        "; `cox check %s` checks only the file", options->address.config);
        }
        return NULL;
    }
    json_t *findings = json_pack(
        "{s:O?, s:O?, s:O?, s:O?, s:O?}", "ready", json_object_get(status, "ready"), "checks",
        json_object_get(status, "checks"), "cautions", json_object_get(status, "cautions"),
        "sensors", json_object_get(status, "sensors"), "drives",
        json_object_get(json_object_get(status, "drive"), "devices"));
    json_decref(status);
    return findings;
}

static bool run(const struct invocation *call, struct error *error)
{
    const bool of_file = call->operand_count > 0;
    json_t *findings =
        of_file ? inspection_run(call->operands[0], error) : ask_boat(call->options, error);
    if (!findings) {
        return false;
    }
    if (call->json) {
        output_json(json_incref(findings));
    } else {
        (of_file ? inspection_print : display_checks)(findings);
    }
    const bool ready = json_is_true(json_object_get(findings, "ready"));
    json_decref(findings);
    fflush(stdout);
    return ready || error_failed(error, "%s",
                                 of_file ? "a boat with this file could not arm"
                                         : "the boat is not ready to arm");
}

const struct command command_check = {
    .name = "check",
    .operands = "[VESSEL.yaml]",
    .summary = "List the devices, and anything that prevents arming",
    .details =
        "With a vessel file it needs no coxd: it reads the file, its chart and its policy,\n"
        "and opens no device. The exit code is 0 if nothing fails; a caution does not count.",
    .example = "cox check /etc/coxswain/vessel.yaml\n  cox check && cox arm",
    CLI_KNOWN_AS("prearm", "config", "validate", "doctor"),
    .max_operands = 1,
    .shared = CLI_JSON,
    .options = (const struct field[]){BOAT_ADDRESS_FIELDS(struct check_options, address), {0}},
    .options_size = sizeof(struct check_options),
    .run = run,
};
