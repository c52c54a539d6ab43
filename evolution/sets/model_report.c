#include "evolution/sets/model_report.h"

#include "common/print/output.h"
#include "common/units.h"
#include "evolution/identify/figure.h"

#define NO_BETTER \
    "the fitted model predicts what was held out no better than the present one, which stays"

static json_t *misfit_to_json(struct misfit misfit)
{
    return json_pack("{s:o, s:o, s:o}", "heading_deg",
                     json_measure(misfit.heading_rad / DEGREE_RAD), "velocity_mps",
                     json_measure(misfit.velocity_mps), "position_m",
                     json_measure(misfit.position_m));
}

static json_t *result_to_json(const struct params *present, const struct identification *result)
{
    const struct params *model = result->better ? &result->model : present;
    json_t *values = json_object();
    json_t *not_shown = json_array();
    for (enum unknown index = 0; index < UNKNOWN_COUNT; index++) {
        json_object_set_new(values, unknown_field(index)->name,
                            json_real(unknown_value(index, model)));
        if (!result->shown[index]) {
            json_array_append_new(not_shown, json_string(unknown_field(index)->name));
        }
    }
    json_object_set_new(values, "vessel.model_error_m", json_measure(model->vessel_model_error_m));
    return json_pack("{s:o, s:b, s:o, s:i, s:i, s:i, s:o, s:o}", "parameters", values, "better",
                     result->better, "not_shown", not_shown, "fitted", (int)result->fitted_count,
                     "held_out", (int)result->held_out_count, "held_out_legs",
                     (int)result->held_out_legs, "error_before", misfit_to_json(result->before),
                     "error", misfit_to_json(result->after));
}

static void print_text(const struct params *present, const struct identification *result)
{
    printf("%-44s %8s %8s\n", "", "Present", "Fitted");
    for (enum unknown index = 0; index < UNKNOWN_COUNT; index++) {
        printf("%-44s %8.2f %8.2f%s\n", unknown_field(index)->name, unknown_value(index, present),
               unknown_value(index, &result->model),
               result->shown[index] ? "" : "  kept: the log does not show it");
    }
    const struct misfit before = result->before;
    const struct misfit after = result->after;
    printf("\nTested by a fit to %zu stretches of up to a minute.\n", result->fitted_count);
    if (result->held_out_legs > 0) {
        printf("Errors on %zu others, from %zu whole leg%s held out:\n", result->held_out_count,
               result->held_out_legs, result->held_out_legs > 1 ? "s" : "");
    } else {
        printf("Errors on %zu others, as there are too few legs to hold any out:\n",
               result->held_out_count);
    }
    printf("%-44s %8.2f %8.2f\n", "Heading, root mean square, in degrees",
           before.heading_rad / DEGREE_RAD, after.heading_rad / DEGREE_RAD);
    printf("%-44s %8.2f %8.2f\n", "Velocity, root mean square, in m/s", before.velocity_mps,
           after.velocity_mps);
    printf("Position after %d s, 95th percentile, in m   %8.2f %8.2f\n", MISFIT_HORIZON_S,
           before.position_m, after.position_m);
}

/* It is stored, and sails only once a person has approved it. */
static bool propose(struct set_store *store, const struct params *present,
                    const struct identification *result, uint32_t *version, struct error *error)
{
    return set_store_add(store, &result->model, "identify", result_to_json(present, result), false,
                         version, error);
}

static void print_report(const struct params *present, const struct identification *result,
                         uint32_t version, bool as_json)
{
    if (as_json) {
        json_t *object = result_to_json(present, result);
        json_object_set_new(object, "version", version ? json_integer(version) : json_null());
        output_json(object);
        return;
    }
    print_text(present, result);
    if (version) {
        printf("\nStored as set %u. To use it: cox params approve %u\n", version, version);
    } else if (!result->better) {
        printf("\nNothing is proposed: " NO_BETTER ".\n");
    }
}

bool model_report(struct set_store *store, const struct stretches *stretches,
                  struct model_report_options options, struct error *error)
{
    struct params present;
    if (stretches->count < IDENTIFY_LEAST_STRETCHES) {
        return error_failed(
            error,
            "the log has %zu stretches of up to a minute under way, with the compass, the "
            "receiver and the drive in order; %d are needed, so sail %zu minutes more",
            stretches->count, IDENTIFY_LEAST_STRETCHES,
            IDENTIFY_LEAST_STRETCHES - stretches->count);
    }
    if (!sets_read_base(store, &present, error)) {
        return false;
    }
    struct identification result;
    identify(&present, stretches, &result);
    if (result.better && !params_check(&result.model, error)) {
        fprintf(stderr, "the fitted model cannot be used: %s\n", error->message);
        result.better = false;
    }
    uint32_t version = 0;
    const bool stored =
        !options.propose || !result.better || propose(store, &present, &result, &version, error);
    print_report(&present, &result, version, options.json);
    return stored && (!options.svg_path[0] || figure_write(&result, options.svg_path, error));
}
