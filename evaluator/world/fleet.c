#include "evaluator/world/fleet.h"

#include <string.h>

#include "common/random.h"
#include "common/typical.h"
#include "common/units.h"

#define MOST_CRUISE_SHARE 0.85 /* of the top speed */
#define WATERJET_SHARE 0.15    /* of steered drives */

const char *const fleet_names[] = {
    [FLEET_OWN] = "own",
    [FLEET_RANDOM] = "random",
    [FLEET_OUTBOARD] = "outboard",
    [FLEET_PLANING] = "planing",
    [FLEET_RUDDER] = "rudder",
    [FLEET_TWIN] = "twin",
    NULL,
};

struct span {
    double low;
    double high;
};

/* Speeds and times are those of a boat 1 m long. By Froude's law, both grow with the square root of
 * the length. */
struct boat_class {
    const char *propulsion;
    double geared_share;
    struct span length_m, beam_lengths, radius_lengths;
    struct span cruise_mps, top_mps, surge_s, yaw_s, slip_s, helm_s, engine_s;
    struct span stability, quadratic_drag, hump_drag;
};

static const struct boat_class classes[] = {
    [FLEET_OUTBOARD] = {"outboard", .geared_share = 0.3, .length_m = {3, 10},
                        .beam_lengths = {0.3, 0.42}, .radius_lengths = {1.7, 3.2},
                        .cruise_mps = {1.2, 1.8}, .top_mps = {2.0, 3.4}, .surge_s = {1.1, 2.6},
                        .yaw_s = {0.2, 0.7}, .slip_s = {0.2, 0.45}, .helm_s = {0.45, 1.1},
                        .engine_s = {0.1, 0.3}, .stability = {0.4, 0.95},
                        .quadratic_drag = {0.5, 0.95}},
    [FLEET_PLANING] = {"outboard", .geared_share = 1, .length_m = {4.5, 9},
                       .beam_lengths = {0.3, 0.4}, .radius_lengths = {1.7, 3},
                       .cruise_mps = {1.2, 1.6}, .top_mps = {4.6, 6.8}, .surge_s = {2, 4},
                       .yaw_s = {0.2, 0.6}, .slip_s = {0.2, 0.45}, .helm_s = {0.7, 1.4},
                       .engine_s = {0.2, 0.4}, .stability = {0.4, 0.95},
                       .quadratic_drag = {0.25, 0.5}, .hump_drag = {0.2, 0.4}},
    [FLEET_RUDDER] = {"rudder", .geared_share = 0.8, .length_m = {6, 10},
                      .beam_lengths = {0.28, 0.36}, .radius_lengths = {1.4, 2.6},
                      .cruise_mps = {1.1, 1.4}, .top_mps = {1.4, 1.9}, .surge_s = {1.2, 2.8},
                      .yaw_s = {0.3, 0.9}, .slip_s = {0.3, 0.6}, .helm_s = {1, 2},
                      .engine_s = {0.25, 0.6}, .stability = {-0.1, 0.7},
                      .quadratic_drag = {0.7, 1}},
    [FLEET_TWIN] = {"twin", .length_m = {2, 4}, .beam_lengths = {0.45, 0.6},
                    .radius_lengths = {1, 2.2}, .cruise_mps = {0.9, 1.3}, .top_mps = {1.7, 2.6},
                    .surge_s = {0.7, 1.8}, .yaw_s = {0.2, 0.55}, .slip_s = {0.3, 0.7},
                    .helm_s = {0.1, 0.25}, .engine_s = {0.05, 0.2}, .stability = {0.1, 0.8},
                    .quadratic_drag = {0.1, 0.9}},
};

static double within(struct random *random, struct span span)
{
    return random_uniform(random, span.low, span.high);
}

static bool chance(struct random *random, double share)
{
    return random_uniform(random, 0, 1) < share;
}

/* As an owner would write it. */
static double tenths(double value)
{
    return round(10 * value) / 10;
}

static void draw_description(struct params *boat, const struct boat_class *class,
                             struct random *random)
{
    const double length_m = boat->vessel_length_m = tenths(within(random, class->length_m));
    const double root = sqrt(length_m);
    boat->vessel_propulsion = class->propulsion;
    boat->vessel_beam_m = tenths(length_m * within(random, class->beam_lengths));
    boat->vessel_turning_radius_m = tenths(length_m * within(random, class->radius_lengths));
    boat->vessel_helm_time_s = tenths(root * within(random, class->helm_s));
    boat->vessel_max_speed_mps = tenths(root * within(random, class->top_mps));
    boat->vessel_cruise_speed_mps = tenths(lesser(root * within(random, class->cruise_mps),
                                                  MOST_CRUISE_SHARE * boat->vessel_max_speed_mps));
    const double idle_mps = boat->vessel_cruise_speed_mps * random_uniform(random, 0.25, 0.4);
    boat->vessel_idle_speed_mps = chance(random, class->geared_share) ? tenths(idle_mps) : 0;
    boat->safety_clearance_m = greater(boat->safety_clearance_m, length_m / 2);
}

static void draw_handling(struct params *boat, const struct boat_class *class,
                          struct random *random)
{
    const double root = sqrt(boat->vessel_length_m);
    boat->vessel_surge_time_s = root * within(random, class->surge_s);
    boat->vessel_yaw_time_s = root * within(random, class->yaw_s);
    boat->vessel_slip_time_s = root * within(random, class->slip_s);
    boat->vessel_engine_time_s = root * within(random, class->engine_s);
    boat->vessel_course_stability = within(random, class->stability);
    boat->vessel_quadratic_drag = within(random, class->quadratic_drag);
    boat->vessel_hump_drag = within(random, class->hump_drag);
    boat->vessel_hump_speed_mps = root * random_uniform(random, 1.8, 2.2);
    boat->vessel_windage = random_uniform(random, 0.02, 0.05);
}

static void draw_faults(struct params *boat, enum fleet_choice choice, struct random *random)
{
    const bool geared = boat->vessel_idle_speed_mps > 0;
    const bool steered = choice != FLEET_TWIN;
    const bool waterjet = chance(random, WATERJET_SHARE) && choice != FLEET_RUDDER && !geared;
    boat->vessel_blade_effect = waterjet ? 0 : random_uniform(random, 0.6, 1.5);
    boat->vessel_helm_play = steered ? random_uniform(random, 0, 0.08) : 0;
    boat->vessel_helm_offset = random_uniform(random, -0.08, 0.08);
    boat->vessel_delay_s =
        steered ? random_uniform(random, 0.1, 0.4) : random_uniform(random, 0, 0.2);
    boat->vessel_shift_time_s = random_uniform(random, 0.6, 2.2);
    boat->vessel_dead_band = random_uniform(random, geared ? 0.03 : 0, 0.08);
    boat->vessel_thrust_exponent = random_uniform(random, geared ? 1.7 : 1, 2.1);
    boat->vessel_astern_thrust = random_uniform(random, 0.35, 0.7);
}

/* Nothing that was measured on the vessel file's own hull holds for another. The settings that the
 * user chose do. */
static struct params without_hull(const struct params *own)
{
    struct params boat = params_default;
    typical_forget(&boat);
    for (const struct field *field = params_fields; field->name; field++) {
        if (params_role(field) != PARAM_MODEL && params_differ(field, own, &params_default)) {
            memcpy(field_member(field, &boat), field_value(field, own), field->size);
        }
    }
    boat.vessel_draught_m = own->vessel_draught_m;
    boat.vessel_air_draught_m = own->vessel_air_draught_m;
    return boat;
}

struct fleet_boat fleet_draw(enum fleet_choice choice, const struct params *params, uint64_t seed)
{
    struct fleet_boat boat = {*params, *params};
    if (choice == FLEET_OWN) {
        return boat;
    }
    struct random random = random_stream(seed, "fleet");
    const size_t any = FLEET_OUTBOARD + random_index(&random, COUNT_OF(classes) - FLEET_OUTBOARD);
    choice = choice == FLEET_RANDOM ? (enum fleet_choice)any : choice;
    boat.described = without_hull(params);
    draw_description(&boat.described, &classes[choice], &random);
    typical_fill(&boat.described);
    boat.truth = boat.described;
    draw_handling(&boat.truth, &classes[choice], &random);
    draw_faults(&boat.truth, choice, &random);
    return boat;
}

struct fleet_boat fleet_fit_out(struct scenario *scenario, struct fleet_options options,
                                const struct params *params, uint64_t run_seed)
{
    const struct fleet_boat boat =
        fleet_draw(options.hull, params, scenario_seed(scenario, run_seed));
    if (options.hull != FLEET_OWN) {
        scenario_slow_to(scenario, boat.truth.vessel_cruise_speed_mps);
    }
    if (options.instruments != GRADE_COUNT) {
        scenario->instruments = options.instruments;
    }
    return boat;
}

void fleet_print(const struct fleet_boat *boat, FILE *stream)
{
    fputs("The boat that sails:", stream);
    struct param_change change = {0};
    while (params_next_change(&params_default, &boat->truth, &change)) {
        const struct field *field = change.field;
        if (params_role(field) == PARAM_MODEL && field->type == FIELD_NUMBER) {
            fprintf(stream, " %s=%.3g", field->name,
                    *(const double *)field_value(field, &boat->truth));
        } else if (params_role(field) == PARAM_MODEL) {
            fprintf(stream, " %s=%s", field->name, change.after);
        }
    }
    fputc('\n', stream);
}
