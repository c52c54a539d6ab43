#include "evaluator/campaign/scenario_run.h"

#include "common/file.h"
#include "common/memory.h"
#include "common/quote.h"
#include "common/text.h"
#include "evaluator/sim/plot.h"
#include "log/sets.h"
#include "log/writer.h"
#include "planner/policy/list.h"

#define TRACK_STEPS 5

struct recorder {
    const struct sortie *sortie;
    struct trace trace;
    struct vec2 route_end;
    FILE *track;
    bool logged; /* false once the log has failed, and then the error says how */
    struct error *error;
};

bool sortie_begin_run(struct log *log, const char *host, const char *name,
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

bool sortie_end_run(struct log *log, const char *ending, uint32_t contacts, struct error *error)
{
    char text[EVENT_TEXT_SIZE];
    text_format(text, sizeof text, "%s after %u contact%s", ending, contacts,
                contacts == 1 ? "" : "s");
    return log_end_run(log, contacts > 0 ? text : ending, error);
}

static bool begin_log(const struct sortie *sortie, struct pilot_setup *setup, struct error *error)
{
    const struct set_source source = {.origin = "simulation", .author = "cox sim"};
    return ledger_find_or_add(sortie->log, &setup->params, &source, &setup->params_version,
                              error) &&
           sortie_begin_run(sortie->log, "sim", sortie->scenario->name, setup, error);
}

static void print_event(const struct recorder *recorder, double clock_s, const char *topic,
                        const char *text)
{
    char plain[EVENT_TEXT_SIZE];
    quote_plain(plain, sizeof plain, text);
    fprintf(recorder->sortie->events, "%8.1f s  %-10s %s\n", clock_s - VOYAGE_LEAD_IN_S, topic,
            plain);
}

static void print_events(const struct recorder *recorder, const struct pilot_input *input,
                         const struct pilot_output *output)
{
    for (size_t index = 0; index < input->order_count; index++) {
        if (!output->replies[index].accepted && input->time_s >= VOYAGE_LEAD_IN_S) {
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
static void trace_route(struct recorder *recorder, const struct route *route,
                        const struct geo_plane *pilot_plane)
{
    const struct vec2 end = route->points[route->point_count - 1];
    if (recorder->trace.route_count && vec2_distance(end, recorder->route_end) < JUDGE_ARRIVAL_M) {
        return;
    }
    recorder->route_end = end;
    const struct geo_plane plane = geo_plane_at(recorder->sortie->scenario->origin);
    struct vec2 *points = trace_add_route(&recorder->trace, route->point_count);
    for (size_t index = 0; index < route->point_count; index++) {
        points[index] = geo_project(&plane, geo_unproject(pilot_plane, route->points[index]));
    }
}

static void observe(void *context, const struct pilot *pilot, const struct pilot_input *input,
                    const struct pilot_output *output)
{
    struct recorder *recorder = context;
    const struct sortie *sortie = recorder->sortie;
    struct pilot_status status;
    pilot_status(pilot, &status);
    if (sortie->log && recorder->logged) {
        recorder->logged = log_step(sortie->log, input, output, &status, recorder->error);
    }
    if (sortie->events) {
        print_events(recorder, input, output);
    }
    if (sortie->picture_path && input->route && input->route->result == ROUTE_FOUND) {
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

static void sail(struct recorder *recorder, struct voyage *voyage)
{
    const struct truth *truth = voyage_truth(voyage);
    const struct pilot_output *output = voyage_output(voyage);
    uint64_t step = 0;
    do {
        if (recorder->track && step++ % TRACK_STEPS == 0) {
            write_track_row(recorder->track, truth);
        }
        if (recorder->sortie->picture_path) {
            trace_step(&recorder->trace, truth, output->decision && output->decision->overridden);
        }
    } while (voyage_step(voyage) && recorder->logged);
    if (recorder->track) {
        write_track_row(recorder->track, truth);
    }
}

static bool draw(struct recorder *recorder, const struct voyage *voyage)
{
    const struct sortie *sortie = recorder->sortie;
    trace_finish(&recorder->trace, voyage_truth(voyage));
    const struct voyage_plot plot = {
        .scenario = sortie->scenario,
        .chart = sortie->pilot.chart,
        .trace = &recorder->trace,
        .judge = voyage_judge(voyage),
        .outcome = voyage_outcome(voyage),
        .boat_length_m = sortie->pilot.params.vessel_length_m,
    };
    return plot_voyage(&plot, sortie->picture_path, recorder->error);
}

static bool sail_and_record(struct recorder *recorder, struct outcome *outcome)
{
    const struct sortie *sortie = recorder->sortie;
    struct voyage_setup setup = {
        .scenario = sortie->scenario,
        .pilot = sortie->pilot,
        .unfitted = sortie->unfitted,
        .observe = sortie->log || sortie->events || sortie->picture_path ? observe : NULL,
        .context = recorder,
    };
    if (sortie->log && !begin_log(sortie, &setup.pilot, recorder->error)) {
        return false;
    }
    struct voyage *voyage = voyage_create(&setup);
    sail(recorder, voyage);
    *outcome = *voyage_outcome(voyage);
    const char *ending = outcome->arrived ? "arrived" : "time limit";
    bool kept = recorder->logged && (!sortie->picture_path || draw(recorder, voyage));
    if (kept && sortie->log) {
        if (outcome->arrived) {
            voyage_finish_leg(voyage);
        }
        kept = recorder->logged &&
               sortie_end_run(sortie->log, ending, outcome->contacts, recorder->error);
    }
    voyage_destroy(voyage);
    trace_release(&recorder->trace);
    return kept;
}

bool sortie_sail(const struct sortie *sortie, struct outcome *outcome, struct error *error)
{
    struct recorder recorder = {.sortie = sortie, .logged = true, .error = error};
    if (!sortie->track_path) {
        return sail_and_record(&recorder, outcome);
    }
    recorder.track = file_create(sortie->track_path, error);
    if (!recorder.track) {
        return false;
    }
    fputs("t_s,east_m,north_m,heading_deg,speed_mps\n", recorder.track);
    const bool sailed = sail_and_record(&recorder, outcome);
    return file_finish(recorder.track, sortie->track_path, error) && sailed;
}
