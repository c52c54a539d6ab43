#include "evaluator/emulator/emulation.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "common/memory.h"
#include "common/print/progress.h"
#include "common/text.h"
#include "evaluator/campaign/results.h"
#include "evaluator/emulator/description.h"
#include "evaluator/emulator/pace.h"
#include "evaluator/sim/plot.h"
#include "evaluator/sim/simulation.h"

/* Slow enough for orders typed or scripted to take effect within a few steps. */
#define MOORED_SPEED 20.0
/* For a person at the keyboard. */
#define STAYING_SPEED 10.0
#define MOORED_FOR_EVER_S 1e9
/* After arrival, time for the pilot to close the last leg and for it to be scored. */
#define LINGER_S 30.0

struct emulation {
    const struct emulation_options *options;
    struct fleet_boat boat;
    struct scenario scenario;
    struct chart *chart;
    struct rig rig;
    struct pace pace;
    double speed; /* times real time, at most */
    struct progress progress;
};

static struct drive_command command_of(struct emulation *emulation)
{
    return outboard_command(&emulation->rig.outboard, emulation->pace.time_s);
}

static bool step(struct emulation *emulation, struct world *world, double speed)
{
    const struct drive_command command = command_of(emulation);
    const double fix_utc_s =
        rig_send(&emulation->rig, world_step(world, &command), emulation->pace.time_s);
    return pace_step(&emulation->pace, fix_utc_s, speed);
}

/* Until the drive is enabled the boat lies at the start in an empty sea, so that the scenario is
 * the same however long the operator takes. */
static void lie_moored(struct emulation *emulation)
{
    struct scenario berth = emulation->scenario;
    berth.traffic_count = 0;
    berth.weather.current_mps = 0;
    struct world *world = world_create(
        &berth, &emulation->boat.truth,
        scenario_seed(&emulation->scenario, emulation->options->seed), MOORED_FOR_EVER_S);
    world_unfit(world, emulation->options->unfitted);
    while (step(emulation, world, lesser(MOORED_SPEED, emulation->speed)) &&
           !command_of(emulation).enabled) {
    }
    world_destroy(world);
}

static void show_progress(struct emulation *emulation, const struct truth *truth,
                          struct judge *judge)
{
    const struct scenario *scenario = &emulation->scenario;
    const size_t leg = judge_waypoints_passed(judge);
    struct vec2 from = truth->boat.position;
    double left_m = 0;
    for (size_t index = leg; index < scenario->waypoint_count; index++) {
        left_m += vec2_distance(from, scenario->waypoints[index].position);
        from = scenario->waypoints[index].position;
    }
    char note[96];
    text_format(note, sizeof note, "leg %zu of %zu, %03.0f°, %.1f kn", leg + 1,
                scenario->waypoint_count, floor(angle_compass_deg(truth->boat.heading_rad)),
                truth->boat.speed_mps / KNOT_MPS);
    progress_update(&emulation->progress, 1 - left_m / judge_outcome(judge)->straight_m, note);
}

static void announce_waypoint(struct emulation *emulation, struct judge *judge)
{
    const struct outcome *outcome = judge_outcome(judge);
    progress_clear(&emulation->progress);
    fprintf(stderr, "Waypoint %zu of %zu reached after %.0f s and %.0f m\n",
            judge_waypoints_passed(judge), emulation->scenario.waypoint_count, outcome->time_s,
            outcome->track_m);
}

static bool is_over(const struct emulation *emulation, struct judge *judge)
{
    const struct outcome *outcome = judge_outcome(judge);
    return !emulation->options->stay &&
           (outcome->arrived ||
            outcome->time_s >=
                scenario_time_limit_s(&emulation->scenario, &emulation->boat.described));
}

static void sail(struct emulation *emulation, struct world *world, struct judge *judge,
                 struct trace *trace)
{
    const struct truth *truth = world_truth(world);
    emulation->progress = progress_start("Sailing");
    trace_step(trace, truth, false);
    while (!is_over(emulation, judge) && step(emulation, world, emulation->speed)) {
        const size_t passed = judge_waypoints_passed(judge);
        if (!emulation->options->stay) {
            show_progress(emulation, truth, judge);
        }
        judge_step(judge);
        trace_step(trace, truth, false);
        if (judge_waypoints_passed(judge) > passed) {
            announce_waypoint(emulation, judge);
        }
    }
    progress_clear(&emulation->progress);
    trace_finish(trace, truth);
    const double end_s = truth->time_s + LINGER_S;
    while (judge_outcome(judge)->arrived && !emulation->pace.ending && truth->time_s < end_s &&
           step(emulation, world, emulation->speed)) {
    }
}

static bool play(struct emulation *emulation, struct error *error)
{
    lie_moored(emulation);
    if (emulation->pace.ending) {
        return emulation->options->stay ||
               error_failed(error, "%s before the drive was enabled", emulation->pace.ending);
    }
    struct world *world =
        world_create(&emulation->scenario, &emulation->boat.truth,
                     scenario_seed(&emulation->scenario, emulation->options->seed), 0);
    world_set_chart(world, emulation->chart);
    world_unfit(world, emulation->options->unfitted);
    struct judge *judge = judge_create(&emulation->scenario, emulation->chart,
                                       &emulation->boat.described, world_truth(world));
    struct trace trace = {0};
    sail(emulation, world, judge, &trace);
    judge_finish(judge);
    const struct simulation_plot plot = {
        &emulation->scenario, emulation->chart, &trace, judge, judge_outcome(judge),
    };
    results_print_truth(emulation->scenario.name, plot.outcome, emulation->options->json);
    const bool played =
        (!emulation->options->svg[0] || plot_simulation(&plot, emulation->options->svg, error)) &&
        (!emulation->pace.ending || emulation->options->stay ||
         error_failed(error, "%s", emulation->pace.ending));
    trace_release(&trace);
    judge_destroy(judge);
    world_destroy(world);
    return played;
}

static bool describe(const struct emulation *emulation, struct error *error)
{
    const char *folder = emulation->options->folder;
    const struct description description = {
        folder, &emulation->scenario, &emulation->boat.described, emulation->options->policy_path,
        emulation->options->real_time};
    if (!description_write(&description, &emulation->rig, error)) {
        return false;
    }
    if (emulation->options->stay) {
        fprintf(stderr,
                "The boat is rigged, until this program is stopped. To sail it:\n"
                "  %s/coxd &\n  export COX_SOCKET=%s/control.sock\n"
                "  cox check && cox mission %s/mission.yaml && cox arm\n",
                folder, folder, folder);
    }
    return true;
}

/* The folder must be new, so that no file of the user's is replaced by the ones written here. */
static bool rig_and_play(struct emulation *emulation, struct error *error)
{
    const struct emulation_options *options = emulation->options;
    if (mkdir(options->folder, 0700) != 0) {
        return error_input(error, "%s: %s; name a new folder", options->folder, strerror(errno));
    }
    const bool paced = pace_open(&emulation->pace, &emulation->rig.outboard, options->folder,
                                 options->real_time, error);
    emulation->pace.outlasts_coxd = options->stay;
    const bool played = paced &&
                        rig_open(&emulation->rig, options->drive, options->folder, error) &&
                        describe(emulation, error) && play(emulation, error);
    pace_close(&emulation->pace);
    rig_close(&emulation->rig);
    return played;
}

bool emulation_run(const struct emulation_options *options, const struct params *params,
                   struct error *error)
{
    struct emulation *emulation = memory_new(1, sizeof *emulation);
    emulation->options = options;
    emulation->speed = options->speed > 0 ? options->speed
                       : options->stay    ? STAYING_SPEED
                                          : INFINITY;
    bool done = scenario_read(&emulation->scenario, options->scenario_path, error);
    emulation->scenario.start_speed_mps = 0;
    emulation->boat = fleet_fit_out(&emulation->scenario, options->fleet, params, options->seed);
    if (done && options->fleet.hull != FLEET_OWN) {
        fleet_print(&emulation->boat, stderr);
    }
    done = done &&
           simulation_chart(&emulation->scenario, &emulation->boat.described, &emulation->chart,
                            error) &&
           rig_and_play(emulation, error);
    chart_destroy(emulation->chart);
    scenario_release(&emulation->scenario);
    free(emulation);
    return done;
}
