/* What holds for any valid parameters, chart, mission, orders, reports and routes. COX_CASES and
 * COX_FIRST_CASE choose a longer run, or one case. */
#include "tests/support/testing.h"

#include <string.h>

#include "common/memory.h"
#include "evaluator/sim/simulation.h"
#include "planner/policy/list.h"
#include "tests/pilot/draw.h"

#define USUAL_CASES 60
#define STEPS 900
#define MOST_REPORTS 256

#define REQUIRE(trial, condition)                                                             \
    do {                                                                                      \
        if (!(condition)) {                                                                   \
            fail_msg("case %lu at %.1f s: %s", (trial)->number, (trial)->time_s, #condition); \
        }                                                                                     \
    } while (0)

struct trial {
    unsigned long number;
    struct draw draw;
    double stray_share; /* of the steps, with reports that the world did not make */
    double stalled_s;   /* the pilot's clock is this far ahead of the world's */
    int silent_steps[REPORT_KIND_COUNT];
    struct report reports[MOST_REPORTS];
    struct route route;
    struct mission mission;

    double time_s;
    enum mode mode; /* these three are as of the last step */
    double throttle;
    bool was_twin;
    double bench_until_s;
    bool drive_tripped; /* while armed, and no person has given an order since */
    size_t autonomous_steps;
};

static void disturb(void *context, struct pilot_input *input)
{
    struct trial *trial = context;
    struct draw *draw = &trial->draw;
    trial->stalled_s += draw_chance(draw, 0.001) ? random_uniform(&draw->random, 0, 20) : 0;
    input->time_s += trial->stalled_s;
    for (size_t kind = 0; kind < REPORT_KIND_COUNT; kind++) {
        trial->silent_steps[kind] = draw_chance(draw, 0.0003)
                                        ? (int)random_index(&draw->random, 400)
                                        : trial->silent_steps[kind] - 1;
    }
    size_t count = 0;
    for (size_t index = 0; index < input->report_count; index++) {
        if (trial->silent_steps[input->reports[index].kind] <= 0) {
            trial->reports[count] = input->reports[index];
            trial->reports[count++].time_s += trial->stalled_s;
        }
    }
    while (count < MOST_REPORTS && draw_chance(draw, trial->stray_share)) {
        trial->reports[count++] = draw_report(draw, input->time_s);
    }
    input->reports = trial->reports;
    input->report_count = count;
    if (input->route && draw_chance(draw, 0.2)) {
        trial->route = *input->route;
        draw_route(draw, &trial->route);
        input->route = &trial->route;
    }
}

/* A bit for each kind of order that was accepted. */
static uint32_t accepted_orders(const struct pilot_input *input, const struct pilot_output *output)
{
    uint32_t accepted = 0;
    for (size_t index = 0; index < input->order_count; index++) {
        accepted |= (uint32_t)output->replies[index].accepted << input->orders[index].kind;
    }
    return accepted;
}

static void check_latches(struct trial *trial, const struct pilot_input *input,
                          const struct pilot_output *output)
{
    const uint32_t accepted = accepted_orders(input, output);
    const uint32_t hosts = 1U << ORDER_RESTORE | 1U << ORDER_RECOVER | 1U << ORDER_ACTIVATE;
    const uint32_t arming = 1U << ORDER_ARM | 1U << ORDER_ARM_MANUAL | 1U << ORDER_RECOVER;
    const uint32_t sailing = 1U << ORDER_ARM | 1U << ORDER_RESUME | 1U << ORDER_MISSION;
    const enum mode mode = output->mode;
    const bool armed = mode != MODE_DISARMED && mode != MODE_STOPPED;
    if ((trial->mode == MODE_STOPPED || accepted & 1U << ORDER_STOP) &&
        !(accepted & 1U << ORDER_RELEASE)) {
        REQUIRE(trial, mode == MODE_STOPPED);
    }
    REQUIRE(trial, trial->mode != MODE_DISARMED || !armed || accepted & arming);
    REQUIRE(trial, mode != MODE_MISSION || trial->mode == MODE_MISSION || accepted & sailing);

    for (size_t index = 0; index < input->report_count; index++) {
        const struct report *report = &input->reports[index];
        trial->drive_tripped |=
            report->kind == REPORT_DRIVE && (report->drive.faults || report->drive.power_cycled);
    }
    trial->drive_tripped &= armed && !(accepted & ~hosts);
    REQUIRE(trial, !trial->drive_tripped || mode == MODE_HALTED);
}

static bool is_twin(const struct params *params)
{
    return strcmp(params->vessel_propulsion, "twin") == 0;
}

static void check_command(const struct trial *trial, const struct params *params,
                          const struct pilot_output *output)
{
    const struct drive_command *command = &output->command;
    const double rise = fabs(command->throttle) - fabs(trial->throttle);
    REQUIRE(trial, fabs(command->throttle) <= 1 && fabs(command->steering) <= 1);
    REQUIRE(trial, rise <= 2 * PILOT_STEP_S / params->throttle_slew_s);
    REQUIRE(trial, command->throttle * trial->throttle >= 0 || params->throttle_dwell_s == 0 ||
                       is_twin(params) || trial->was_twin);
    REQUIRE(trial, command->enabled || command->throttle == 0);
    REQUIRE(trial, output->mode != MODE_STOPPED || !command->enabled);
    REQUIRE(trial, output->mode != MODE_DISARMED || !command->enabled ||
                       trial->time_s < trial->bench_until_s);
    REQUIRE(trial, output->mode != MODE_HALTED || command->throttle == 0);
}

static bool is_finite(struct vec2 vector)
{
    return isfinite(vector.x) && isfinite(vector.y);
}

static void check(void *context, const struct pilot *pilot, const struct pilot_input *input,
                  const struct pilot_output *output)
{
    struct trial *trial = context;
    struct pilot_status status;
    pilot_status(pilot, &status);
    const struct situation *situation = status.situation;
    trial->time_s = input->time_s;
    check_latches(trial, input, output);
    if (accepted_orders(input, output) & 1U << ORDER_BENCH) {
        trial->bench_until_s = input->time_s + 1;
    }
    check_command(trial, situation->params, output);
    REQUIRE(trial, is_finite(situation->own.position) && is_finite(situation->own.velocity));
    REQUIRE(trial, isfinite(situation->own.heading_rad));
    for (size_t index = 0; index < situation->target_count; index++) {
        const struct target *target = &situation->targets[index];
        REQUIRE(trial, is_finite(target->position) && is_finite(target->velocity));
        REQUIRE(trial, target->passing_m > 0);
    }
    const struct route_request *request = output->route_request;
    REQUIRE(trial, !request || (is_finite(request->from) && is_finite(request->to)));
    const struct decision *decision = output->decision;
    REQUIRE(trial,
            !decision || isfinite(decision->steered.course_rad + decision->steered.speed_mps));
    REQUIRE(trial, !mode_is_autonomous(status.mode) || geo_point_valid(status.home));
    REQUIRE(trial, !status.mission || status.waypoints_reached <= status.mission->waypoint_count);
    REQUIRE(trial, status.reason[0] && !strstr(status.reason, "nan"));
    for (size_t index = 0; index < output->events.count; index++) {
        REQUIRE(trial, !strstr(output->events.items[index].text, "nan"));
    }
    trial->mode = output->mode;
    trial->was_twin = is_twin(situation->params);
    trial->throttle = output->command.throttle;
    trial->autonomous_steps += mode_is_autonomous(output->mode);
}

static void give_orders(struct trial *trial, struct simulation *simulation)
{
    struct draw *draw = &trial->draw;
    if (draw_chance(draw, 0.002)) {
        const struct params params = draw_params(draw);
        simulation_stage(simulation, &params, 2);
    }
    /* The voyage adds its own orders to load and arm. */
    for (int count = 0; count < PILOT_MAX_ORDERS - 2 && draw_chance(draw, count ? 0.5 : 0.01);
         count++) {
        const struct order order = draw_order(draw);
        if (order.kind == ORDER_MISSION) {
            draw_mission(draw, &trial->mission);
        }
        simulation_order(simulation, &order, order.kind == ORDER_MISSION ? &trial->mission : NULL);
    }
}

static void run_case(struct trial *trial, const struct policy *policy)
{
    struct draw *draw = &trial->draw;
    struct scenario_waypoint goal = {.speed_mps = NAN};
    struct traffic_plan traffic[4] = {0};
    struct scenario scenario = {.time_limit_s = STEPS,
                                .speed_mps = NAN,
                                .waypoint_count = 1,
                                .waypoints = &goal,
                                .traffic = traffic};
    scenario.origin.lat_deg = random_uniform(&draw->random, -80, 80);
    scenario.origin.lon_deg = draw_chance(draw, 0.3) ? 180 : -4;
    draw->plane = geo_plane_at(scenario.origin);
    scenario.weather.state = (int)random_index(&draw->random, SEA_STATE_MAX + 1);
    scenario.weather.current_mps = random_uniform(&draw->random, 0, 2);
    scenario.traffic_count = random_index(&draw->random, COUNT_OF(traffic) + 1);
    for (size_t index = 0; index < scenario.traffic_count; index++) {
        traffic[index].position = draw_point(draw);
        traffic[index].course_rad = random_uniform(&draw->random, -M_PI, M_PI);
        traffic[index].speed_mps = (double)random_index(&draw->random, 10);
        traffic[index].length_m = random_uniform(&draw->random, 2, 100);
    }
    trial->stray_share = draw_chance(draw, 0.5) ? 0.01 : 0.6;
    const struct params params = draw_params(draw);
    struct chart *chart = draw_chance(draw, 0.6) ? draw_chart(draw, &params) : NULL;
    struct simulation *simulation = simulation_create(&(struct simulation_setup){
        .scenario = &scenario,
        .pilot = {params, 1, trial->number, chart, policy},
        .hull = draw_chance(draw, 0.2) ? &params_default : NULL,
        .endless = true,
        .intercept = disturb,
        .observe = check,
        .context = trial,
    });
    draw_mission(draw, &trial->mission);
    simulation_order(simulation, &(struct order){.kind = ORDER_MISSION}, &trial->mission);
    for (int step = 0; step < STEPS; step++) {
        simulation_step(simulation);
        give_orders(trial, simulation);
    }
    simulation_destroy(simulation);
    chart_destroy(chart);
}

static unsigned long setting(const char *name, unsigned long usual)
{
    const char *text = getenv(name);
    return text ? strtoul(text, NULL, 10) : usual;
}

TEST(commands_stay_in_range_and_latches_hold)
{
    struct error error;
    struct policy *policy = policy_list_load(SOURCE_DIR "/config/policies/ddpg.policy", &error);
    assert_succeeds(policy != NULL, error);
    const unsigned long first = setting("COX_FIRST_CASE", 0);
    const unsigned long count = setting("COX_CASES", USUAL_CASES);
    size_t autonomous_steps = 0;
    for (unsigned long number = first; number < first + count; number++) {
        struct trial *trial = memory_new(1, sizeof *trial);
        trial->number = number;
        trial->draw.random = random_stream(number, "pilot");
        run_case(trial, policy);
        autonomous_steps += trial->autonomous_steps;
        free(trial);
    }
    policy_free(policy);
    assert_true(count < USUAL_CASES || autonomous_steps > count * STEPS / 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(commands_stay_in_range_and_latches_hold)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
