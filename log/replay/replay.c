#include "log/replay/replay.h"

#include "common/text.h"
#include "planner/chart/chart.h"
#include "planner/policy/list.h"

struct replay_state {
    struct pilot *pilot;
    struct pilot_output output;
    struct replay_result *result;
};

static bool agrees(const struct logged_frame *frame, const struct pilot_output *output)
{
    return frame->command.enabled == output->command.enabled &&
           frame->command.throttle == output->command.throttle &&
           frame->command.steering == output->command.steering && frame->mode == output->mode &&
           frame->failsafes == output->failsafes;
}

static bool compare_frame(void *context, const struct logged_frame *frame, struct error *error)
{
    (void)error;
    struct replay_state *replay = context;
    struct replay_result *result = replay->result;
    const struct pilot_output *output = &replay->output;
    if (frame->step != result->frames) {
        result->unreachable++;
        return true;
    }
    pilot_step(replay->pilot, &frame->input, &replay->output);
    result->frames++;
    if (!agrees(frame, output) && result->mismatches++ == 0) {
        text_format(result->first_mismatch, sizeof result->first_mismatch,
                    "step %lld: throttle %.17g, steering %.17g, mode %d and failsafes %u were "
                    "logged, but now come %.17g, %.17g, %d and %u",
                    (long long)frame->step, frame->command.throttle, frame->command.steering,
                    (int)frame->mode, frame->failsafes, output->command.throttle,
                    output->command.steering, (int)output->mode, output->failsafes);
    }
    return true;
}

bool replay_read_setup(struct log *log, int64_t run, struct replay_setup *logged,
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
        logged->setup.policy = logged->policy =
            policy_list_unpack(start.policy.bytes, start.policy.size, "the logged policy", error);
        read = logged->policy != NULL;
    }
    log_release_start(&start);
    return read;
}

void replay_release_setup(struct replay_setup *logged)
{
    policy_free(logged->policy);
    chart_destroy(logged->chart);
}

bool replay_run(struct log *log, int64_t run, struct replay_result *result, struct error *error)
{
    *result = (struct replay_result){0};
    struct replay_setup logged;
    bool done = replay_read_setup(log, run, &logged, error);
    if (done) {
        struct replay_state replay = {.pilot = pilot_create(&logged.setup), .result = result};
        done = log_read_frames(log, run, compare_frame, &replay, error);
        pilot_destroy(replay.pilot);
    }
    replay_release_setup(&logged);
    return done;
}
