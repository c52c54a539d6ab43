/* cox decode: a recording of NMEA and AIS as JSON. */
#include "cli/commands/commands.h"

#include <inttypes.h>

#include "common/memory.h"
#include "common/print/output.h"
#include "drivers/transcript/transcript.h"

struct decode_options {
    char instrument[DEVICE_NAME_SIZE];
    bool counts;
};

static const struct field options[] = {
    {"instrument", FIELD_OF(struct decode_options, instrument, FIELD_TEXT), .unit = "NAME",
     .help = "apply this instrument's talker, offsets, deviation and variation"},
    {"counts", FIELD_OF(struct decode_options, counts, FIELD_BOOLEAN),
     .help = "print only the counts, as one object"},
    {0},
};

static void print_counts(const struct transcript *transcript)
{
    json_t *counts =
        json_pack("{ss sI sI}", "type", "counts", "reports", (json_int_t)transcript->reports,
                  "own_echoes", (json_int_t)transcript->own_echoes);
    for (enum nmea_outcome outcome = 0; outcome < NMEA_OUTCOME_COUNT; outcome++) {
        json_object_set_new(counts, nmea_outcome_name(outcome),
                            json_integer((json_int_t)transcript->nmea.counts[outcome]));
    }
    output_json(counts);
}

static void explain_counts(const struct transcript *transcript, const char *path)
{
    const uint64_t *counts = transcript->nmea.counts;
    fprintf(stderr, "%s: %" PRIu64 " reports from %" PRIu64 " sentences\n", path,
            transcript->reports, counts[NMEA_USED]);
    for (enum nmea_outcome outcome = NMEA_USED + 1; outcome < NMEA_OUTCOME_COUNT; outcome++) {
        if (counts[outcome]) {
            fprintf(stderr, "  skipped %7" PRIu64 "  %s\n", counts[outcome],
                    nmea_outcome_meaning(outcome));
        }
    }
    if (transcript->own_echoes) {
        fprintf(stderr, "  skipped %7" PRIu64 "  reports of others that have the boat's own MMSI\n",
                transcript->own_echoes);
    }
}

static bool holds_sentences(const struct nmea *nmea)
{
    uint64_t count = 0;
    for (enum nmea_outcome outcome = 0; outcome < NMEA_OUTCOME_COUNT; outcome++) {
        count += nmea->counts[outcome];
    }
    return count > nmea->counts[NMEA_OTHER_TEXT];
}

static bool run(const struct invocation *call, struct error *error)
{
    const struct decode_options *chosen = call->options;
    const char *path = call->operands[0];
    const struct instrument_config *instrument =
        chosen->instrument[0]
            ? instruments_config_find(&call->config.instruments, chosen->instrument, error)
            : &instrument_default;
    if (!instrument) {
        return error_context(error, "%s", call->config.path);
    }
    struct transcript *transcript = memory_new(1, sizeof *transcript);
    transcript_start(transcript, instrument, (uint32_t)call->config.params.vessel_mmsi,
                     chosen->counts ? NULL : stdout);
    const bool done = transcript_read(transcript, path, error) &&
                      (holds_sentences(&transcript->nmea) ||
                       error_input(error, "%s: no NMEA sentence; each starts with $ or !", path));
    if (done && chosen->counts) {
        print_counts(transcript);
    } else if (done) {
        explain_counts(transcript, path);
    }
    free(transcript);
    return done;
}

const struct command command_decode = {
    .name = "decode",
    CLI_ONE_OPERAND("FILE"),
    .summary = "Decode a recording of NMEA and AIS into JSON, one report a line",
    .details = "FILE may be - for standard input. What was skipped, and why, goes to standard "
               "error.",
    .example = "cox decode trial.nmea | grep '\"radar\"'",
    .shared = CLI_JSON | CLI_CONFIG,
    .options = options,
    .options_size = sizeof(struct decode_options),
    .run = run,
};
