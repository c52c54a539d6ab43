/* cox calibrate: swings the compass of an inertial unit. */
#include "cli/commands/commands.h"

#include "common/print/output.h"
#include "drivers/imu/calibration.h"

struct calibrate_options {
    int circles;
    double time_limit_s;
};

static const struct field options[] = {
    {"circles", FIELD_OF(struct calibrate_options, circles, FIELD_INTEGER), .min = 1, .max = 10,
     .unit = "N", .help = "how many to sail (default 2)"},
    {"time-limit", FIELD_OF(struct calibrate_options, time_limit_s, FIELD_NUMBER), .min = 1,
     .max = 3600, .unit = "SECONDS", .help = "stop after this long (default 600)"},
    {0},
};

static void print_fit(const struct compass_fit *fit, const char *name, bool json)
{
    const struct compass_calibration *found = &fit->calibration;
    const struct vec3 offset = found->offset_gauss;
    if (json) {
        output_json(json_pack("{s{sf sf sf sf sf sf} sf sb}", "compass", "forward_gauss", offset.x,
                              "starboard_gauss", offset.y, "down_gauss", offset.z, "stretch",
                              found->stretch, "skew", found->skew, "field_gauss",
                              found->field_gauss, "scatter_deg", fit->scatter_rad / DEGREE_RAD,
                              "vertical", fit->vertical));
        return;
    }
    fprintf(stderr, "The readings vary by %.1f degrees.%s Give %s this key in the vessel file:\n",
            fit->scatter_rad / DEGREE_RAD,
            fit->vertical ? ""
                          : " The boat rolled too little to show its vertical magnetism, so the "
                            "heading may swing when it heels.",
            name);
    printf("compass: {forward_gauss: %.4f, starboard_gauss: %.4f, down_gauss: %.4f, stretch: %.4f, "
           "skew: %.4f, field_gauss: %.4f}\n",
           offset.x, offset.y, offset.z, found->stretch, found->skew, found->field_gauss);
}

static bool run(const struct invocation *call, struct error *error)
{
    const struct instrument_config *unit =
        instruments_config_find(&call->config.instruments, call->operands[0], error);
    if (!unit) {
        return error_context(error, "%s", call->config.path);
    }
    if (unit->endpoint.kind != ENDPOINT_IIO) {
        return error_input(error, "%s is not an IIO unit; give it a deviation card", unit->name);
    }
    struct iio iio;
    if (!iio_open(&iio, IIO_DEVICES, unit->endpoint.address, unit->mounting, error)) {
        return error_context(error, "%s", unit->name);
    }
    fprintf(stderr, "Sail slow circles, all the same way, far from other steel.\n");
    const struct calibrate_options *chosen = call->options;
    struct compass_fit fit;
    const bool done = compass_swing(&iio, chosen->circles, chosen->time_limit_s, &fit, error);
    if (done) {
        print_fit(&fit, unit->name, call->json);
    }
    iio_close(&iio);
    return done || error_context(error, "%s", unit->name);
}

const struct command command_calibrate = {
    .name = "calibrate",
    CLI_ONE_OPERAND("INSTRUMENT"),
    .summary = "Calibrate the compass of an IIO unit while the boat sails in circles",
    .details = "It only reads the unit, so coxd may be running, and you steer by hand.\n"
               "A little rolling helps. A compass that sends NMEA takes a deviation card instead.",
    .example = "cox calibrate imu",
    .shared = CLI_JSON | CLI_CONFIG,
    .options = options,
    .defaults = &(const struct calibrate_options){.circles = 2, .time_limit_s = 600},
    .options_size = sizeof(struct calibrate_options),
    .run = run,
};
