#include "log/replay/replay.h"

#include "log/recorder.h"
#include "log/replay/logged_routes.h"
#include "planner/chart/chart.h"
#include "planner/policy/list.h"

struct replay_state {
    struct log *log;
    int64_t run;
    struct replay_changes changes;
    struct comparison *comparison;
    struct pilot *pilot;
    struct pilot_output output;
    struct logged_routes routes;
    int64_t next_step;
};

static bool change_params(struct replay_changes changes, struct params *params, struct error *error)
{
    bool changed = true;
    for (size_t index = 0; changed && index < changes.count; index++) {
        changed = params_assign(params, changes.assignments[index], error);
    }
    return (changed && (changes.count == 0 || params_check(params, error))) ||
           error_context(error, "--set");
}

static bool compare_decision(struct replay_state *replay, struct log_moment at, struct error *error)
{
    struct decision logged;
    bool found = false;
    if (!log_read_decision(replay->log, at.run, at.step, &logged, &found, error)) {
        return false;
    }
    struct pilot_status status;
    pilot_status(replay->pilot, &status);
    if (found && status.plane) {
        struct decision replayed = *replay->output.decision;
        replayed.steered.course_rad = recorder_bearing_rad(&status, replayed.steered.course_rad);
        comparison_add_decision(replay->comparison, at, &logged, &replayed);
    }
    return true;
}

static bool replay_frame(void *context, const struct logged_frame *frame, struct error *error)
{
    struct replay_state *replay = context;
    struct pilot_output *output = &replay->output;
    if (frame->step != replay->next_step) {
        replay->comparison->unreachable++;
        return true;
    }
    replay->next_step++;
    struct pilot_input input = frame->input;
    struct params staged;
    if (input.params) {
        staged = *input.params;
        input.params = &staged;
        if (!change_params(replay->changes, &staged, error)) {
            return false;
        }
    }
    input.route = logged_routes_answer(&replay->routes, input.route);
    pilot_step(replay->pilot, &input, output);
    if (output->route_request) {
        logged_routes_ask(&replay->routes, output->route_request);
    }
    if (!comparison_same_command(output->command, frame->command)) {
        pilot_correct_command(replay->pilot, frame->command);
    }
    const struct log_moment at = {replay->run, frame->step, input.time_s, frame->mode};
    comparison_add_frame(replay->comparison, at, frame, output);
    return !output->decision || compare_decision(replay, at, error);
}

/* With `notes`, it goes on without a policy that cannot be read. */
static bool read_setup(struct log *log, int64_t run, struct replay_setup *logged, json_t *notes,
                       struct error *error)
{
    struct logged_start start;
    bool read = log_read_start(log, run, &start, error);
    *logged = (struct replay_setup){.setup = start.setup};
    if (read && start.chart.size) {
        logged->setup.chart = logged->chart =
            chart_deserialise(start.chart.bytes, start.chart.size, error);
        read = logged->chart != NULL;
    }
    if (read && start.policy.size) {
        const struct log_file file = start.policy;
        logged->setup.policy = logged->policy =
            notes ? policy_list_salvage(file.bytes, file.size, "a logged policy", notes)
                  : policy_list_unpack(file.bytes, file.size, "the logged policy", error);
        read = logged->policy || notes;
    }
    log_release_start(&start);
    return read;
}

bool replay_read_setup(struct log *log, int64_t run, struct replay_setup *logged,
                       struct error *error)
{
    return read_setup(log, run, logged, NULL, error);
}

void replay_release_setup(struct replay_setup *logged)
{
    policy_free(logged->policy);
    chart_destroy(logged->chart);
}

bool replay_run(struct log *log, int64_t run, struct replay_changes changes,
                struct comparison *comparison, json_t *notes, struct error *error)
{
    struct replay_setup logged;
    log_allow_stand_ins(log, notes);
    bool done = read_setup(log, run, &logged, notes, error) &&
                change_params(changes, &logged.setup.params, error);
    if (done) {
        struct replay_state replay = {log, run, changes, comparison,
                                      .pilot = pilot_create(&logged.setup)};
        done = log_read_frames(log, run, replay_frame, &replay, error);
        comparison->unused_routes += replay.routes.unused;
        logged_routes_release(&replay.routes);
        pilot_destroy(replay.pilot);
    }
    log_allow_stand_ins(log, NULL);
    replay_release_setup(&logged);
    return done;
}
