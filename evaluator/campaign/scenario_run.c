#include "evaluator/campaign/scenario_run.h"
#include "evaluator/campaign/encounter_list.h"

#include "common/file.h"
#include "common/memory.h"
#include "common/quote.h"
#include "common/text.h"
#include "evaluator/sim/plot.h"
#include "log/sets.h"
#include "log/writer.h"
#include "planner/policy/list.h"

#define TRACK_STEPS 5

struct run_recorder {
    const struct scenario_run *run;
    struct trace trace;
    struct vec2 route_end;
    FILE *track;
    bool logged; /* false once the log has failed, and then the error says how */
    struct error *error;
};

bool scenario_run_begin_log(struct log *log, const char *host, const char *name,
                            const struct pilot_setup *setup, struct error *error)
{
    struct log_run run = {.host = host, .name = name, .simulated = true, .setup = setup};
    void *chart = setup->chart ? chart_serialise(setup->chart, &run.chart.size) : NULL;
    run.chart.bytes = chart;
    void *policies = policy_list_pack(setup->policy, &run.policy.size);
    run.policy.bytes = policies;
    const bool begun = log_begin_run(log, &run, error);
    free(chart);
    free(policies);
    return begun;
}

bool scenario_run_end_run(struct log *log, const char *ending, uint32_t contacts,
                          struct error *error)
{
    char text[EVENT_TEXT_SIZE];
    text_format(text, sizeof text, "%s after %u contact%s", ending, contacts,
                contacts == 1 ? "" : "s");
    return log_end_run(log, contacts > 0 ? text : ending, error);
}

static bool begin_log(const struct scenario_run *run, struct pilot_setup *setup,
                      struct error *error)
{
    const struct set_source source = {.origin = "simulation", .author = "cox sim"};
    return log_sets_find_or_add(run->log, &setup->params, &source, &setup->params_version, error) &&
           scenario_run_begin_log(run->log, "sim", run->scenario->name, setup, error);
}

static void print_event(const struct run_recorder *recorder, double clock_s, const char *topic,
                        const char *text)
{
    char plain[EVENT_TEXT_SIZE];
    quote_plain(plain, sizeof plain, text);
    fprintf(recorder->run->events, "%8.1f s  %-10s %s\n", clock_s - SIMULATION_LEAD_IN_S, topic,
            plain);
}

static void print_events(const struct run_recorder *recorder, const struct pilot_input *input,
                         const struct pilot_output *output)
{
    for (size_t index = 0; index < input->order_count; index++) {
        if (!output->replies[index].accepted && input->time_s >= SIMULATION_LEAD_IN_S) {
            print_event(recorder, input->time_s, "refused", output->replies[index].text);
        }
    }
    for (size_t index = 0; index < output->events.count; index++) {
        const struct event *event = &output->events.items[index];
        print_event(recorder, input->time_s, event->topic, event->text);
    }
}

/* Only the first route to each place is drawn: later ones start from the track, and would hide it.
 */
static void trace_route(struct run_recorder *recorder, const struct route *route,
                        const struct geo_plane *pilot_plane)
{
    const struct vec2 end = route->points[route->point_count - 1];
    if (recorder->trace.route_count && vec2_distance(end, recorder->route_end) < JUDGE_ARRIVAL_M) {
        return;
    }
    recorder->route_end = end;
    const struct geo_plane plane = geo_plane_at(recorder->run->scenario->origin);
    struct vec2 *points = trace_add_route(&recorder->trace, route->point_count);
    for (size_t index = 0; index < route->point_count; index++) {
        points[index] = geo_project(&plane, geo_unproject(pilot_plane, route->points[index]));
    }
}

static void observe(void *context, const struct pilot *pilot, const struct pilot_input *input,
                    const struct pilot_output *output)
{
    struct run_recorder *recorder = context;
    const struct scenario_run *run = recorder->run;
    struct pilot_status status;
    pilot_status(pilot, &status);
    if (run->log && recorder->logged) {
        recorder->logged = log_step(run->log, input, output, &status, recorder->error);
    }
    if (run->events) {
        print_events(recorder, input, output);
    }
    if (run->picture_path && input->route && input->route->result == ROUTE_FOUND) {
        trace_route(recorder, input->route, status.plane);
    }
}

static void write_track_row(FILE *track, const struct truth *truth)
{
    const struct boat_truth *boat = &truth->boat;
    const double heading_deg = fmod(round(100 * angle_compass_deg(boat->heading_rad)) / 100, 360);
    fprintf(track, "%.1f,%.2f,%.2f,%.2f,%.3f\n", truth->time_s, boat->position.x, boat->position.y,
            heading_deg, boat->speed_mps);
}

static void sail(struct run_recorder *recorder, struct simulation *simulation)
{
    const struct truth *truth = simulation_truth(simulation);
    const struct pilot_output *output = simulation_output(simulation);
    uint64_t step = 0;
    do {
        if (recorder->track && step++ % TRACK_STEPS == 0) {
            write_track_row(recorder->track, truth);
        }
        if (recorder->run->picture_path) {
            trace_step(&recorder->trace, truth, output->decision && output->decision->overridden);
        }
    } while (simulation_step(simulation) && recorder->logged);
    if (recorder->track) {
        write_track_row(recorder->track, truth);
    }
}

static bool draw(struct run_recorder *recorder, const struct simulation *simulation)
{
    const struct scenario_run *run = recorder->run;
    trace_finish(&recorder->trace, simulation_truth(simulation));
    const struct simulation_plot plot = {
        .scenario = run->scenario,
        .chart = run->pilot.chart,
        .trace = &recorder->trace,
        .judge = simulation_judge(simulation),
        .outcome = simulation_outcome(simulation),
    };
    return plot_simulation(&plot, run->picture_path, recorder->error);
}

static bool sail_and_record(struct run_recorder *recorder, struct outcome *outcome)
{
    const struct scenario_run *run = recorder->run;
    struct simulation_setup setup = {
        .scenario = run->scenario,
        .pilot = run->pilot,
        .hull = run->hull,
        .unfitted = run->unfitted,
        .observe = run->log || run->events || run->picture_path ? observe : NULL,
        .context = recorder,
    };
    if (run->log && !begin_log(run, &setup.pilot, recorder->error)) {
        return false;
    }
    struct simulation *simulation = simulation_create(&setup);
    sail(recorder, simulation);
    *outcome = *simulation_outcome(simulation);
    if (run->encounters) {
        *run->encounters = encounter_list_make(simulation_judge(simulation), run->scenario);
    }
    const char *ending = outcome->arrived ? "arrived" : "time limit";
    bool kept = recorder->logged && (!run->picture_path || draw(recorder, simulation));
    if (kept && run->log) {
        if (outcome->arrived) {
            simulation_finish_leg(simulation);
        }
        kept = recorder->logged &&
               scenario_run_end_run(run->log, ending, outcome->contacts, recorder->error);
    }
    simulation_destroy(simulation);
    trace_release(&recorder->trace);
    return kept;
}

bool scenario_run_sail(const struct scenario_run *run, struct outcome *outcome, struct error *error)
{
    struct run_recorder recorder = {.run = run, .logged = true, .error = error};
    if (!run->track_path) {
        return sail_and_record(&recorder, outcome);
    }
    recorder.track = file_create(run->track_path, error);
    if (!recorder.track) {
        return false;
    }
    fputs("t_s,east_m,north_m,heading_deg,speed_mps\n", recorder.track);
    const bool sailed = sail_and_record(&recorder, outcome);
    return file_finish(recorder.track, run->track_path, error) && sailed;
}
