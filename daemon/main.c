/* coxd: loads what the pilot needs, starts the threads, and watches over them until told to end. */
#include <errno.h>
#include <malloc.h>
#include <poll.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

#include "common/text.h"
#include "daemon/config/cautions.h"
#include "daemon/control/local_socket.h"
#include "daemon/lockstep/lockstep.h"
#include "daemon/options.h"
#include "daemon/server/baseline.h"
#include "daemon/server/server.h"
#include "evaluator/log/reader.h"
#include "evaluator/log/writer.h"
#include "planner/chart/load.h"
#include "planner/policy/list.h"

#define WATCHDOG_INTERVAL_MS 250
#define MEGABYTE 1e6

struct daemon {
    struct options options;
    struct journal *journal;
    int signals;
    int listener;
    int clock_link;
    struct log *log;
    struct chart *chart;
    struct policy *policy;
    struct pilot_setup setup;
    uint64_t files_stamp;
};

/* Before any thread exists, so that all of them inherit the mask. */
static int catch_signals(void)
{
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    sigset_t endings;
    sigemptyset(&endings);
    sigaddset(&endings, SIGTERM);
    sigaddset(&endings, SIGINT);
    sigaddset(&endings, SIGHUP);
    sigaddset(&endings, SIGQUIT);
    sigprocmask(SIG_BLOCK, &endings, NULL);
    return signalfd(-1, &endings, SFD_CLOEXEC);
}

/* A boat without its policy can still sail, but one without its chart would sail blind. */
static bool load_chart_and_policy(struct daemon *daemon, struct error *error)
{
    const struct config *config = &daemon->options.config;
    daemon->setup.policy = daemon->policy = policy_list_load(config->policy, error);
    if (!daemon->policy) {
        journal_add(daemon->journal, EVENT_WARNING, "policy",
                    "the rollout avoider stands in for the policy: %s", error->message);
    }
    if (!config->chart[0]) {
        journal_add(daemon->journal, EVENT_WARNING, "chart",
                    "the vessel file names no chart, so all water counts as open");
        return true;
    }
    daemon->setup.chart = daemon->chart = chart_load(config->chart, &daemon->setup.params, error);
    return daemon->chart != NULL;
}

static bool begin_run(struct daemon *daemon, struct error *error)
{
    struct log_run run = {.host = "coxd",
                          .name = daemon->options.config.path,
                          .simulated = daemon->options.clock[0],
                          .setup = &daemon->setup};
    void *chart = daemon->chart ? chart_serialise(daemon->chart, &run.chart.size) : NULL;
    run.chart.bytes = chart;
    void *policies = policy_list_pack(daemon->policy, &run.policy.size);
    run.policy.bytes = policies;
    const bool begun = log_begin_run(daemon->log, &run, error);
    free(chart);
    free(policies);
    return begun;
}

static bool prepare(struct daemon *daemon, struct error *error)
{
    const struct options *options = &daemon->options;
    const struct config *config = &options->config;
    daemon->files_stamp = cautions_stamp_files(config);
    daemon->listener =
        local_socket_listen(config->control_socket, SOCK_STREAM | SOCK_NONBLOCK, error);
    if (daemon->listener < 0) {
        text_append(error->message, sizeof error->message, "; %s",
                    errno == EADDRINUSE ? "is another coxd running?" : "--socket names another");
        return false;
    }
    daemon->log = log_open(config->log_path, LOG_WRITE, error);
    if (!daemon->log) {
        return error_context(error, "the trial log (log.path or --db)");
    }
    daemon->setup.seed = (uint64_t)options->seed;
    return baseline_settle(daemon->log, &config->params, daemon->journal, &daemon->setup.params,
                           &daemon->setup.params_version, error) &&
           load_chart_and_policy(daemon, error) &&
           (!options->clock[0] ||
            (daemon->clock_link = lockstep_connect(options->clock, error)) >= 0) &&
           begin_run(daemon, error);
}

/* Accepts clients, and feeds systemd's watchdog for as long as steps are being completed. Returns
 * why it is time to end. */
static const char *supervise(const struct daemon *daemon, struct server *server, struct desk *desk)
{
    enum {
        SIGNALS,
        LISTENER,
        CLOCK
    };
    struct pollfd watched[] = {[SIGNALS] = {daemon->signals, POLLIN, 0},
                               [LISTENER] = {daemon->listener, POLLIN, 0},
                               [CLOCK] = {daemon->clock_link, 0, 0}};
    for (uint64_t steps_seen = 0;;) {
        poll(watched, COUNT_OF(watched), WATCHDOG_INTERVAL_MS);
        if (watched[SIGNALS].revents) {
            return "told to stop";
        }
        if (watched[CLOCK].revents) {
            return "the simulation ended";
        }
        if (watched[LISTENER].revents) {
            server_accept(server, daemon->listener);
        }
        const uint64_t steps = desk_steps(desk);
        if (steps > steps_seen) {
            sd_notify(0, "WATCHDOG=1");
        }
        steps_seen = steps;
    }
}

/* After a crash at sea, the shore would otherwise see only a boat that is quietly disarmed. */
static void announce_start(const struct daemon *daemon, bool stopped)
{
    const json_int_t run = log_current_run(daemon->log);
    journal_add(daemon->journal, EVENT_INFO, "daemon", "run %lld starts %s, with parameter set %u",
                run, stopped ? "with the emergency stop still latched" : "disarmed",
                daemon->setup.params_version);
    json_t *rows = log_query(daemon->log,
                             "SELECT enabled FROM runs JOIN frames USING (run) WHERE run = ? AND "
                             "ending ISNULL ORDER BY step DESC LIMIT 1",
                             json_pack("[I]", run - 1), &(struct error){0});
    if (json_integer_at(json_array_get(rows, 0), "enabled")) {
        journal_add(daemon->journal, EVENT_ALARM, "daemon",
                    "coxd was cut short while she was armed: she drifts, and has no mission");
    }
    json_decref(rows);
}

static void sail(struct daemon *daemon)
{
    const struct config *config = &daemon->options.config;
    const uint32_t version = daemon->setup.params_version;
    struct journal *journal = daemon->journal;
    struct latch *latch = latch_start(config->log_path, journal);
    announce_start(daemon, latch_is_set(latch));
    struct pilot *pilot = pilot_create(&daemon->setup);
    const struct loop_parts parts = {
        .config = config,
        .pilot = pilot,
        .desk = desk_create(pilot, version),
        .motor = motor_start(&config->drive, daemon->clock_link < 0, journal),
        .plotter = plotter_start(daemon->chart),
        .keeper = keeper_start(daemon->log, config->log_keep_mb * MEGABYTE, journal),
        .latch = latch,
        .journal = journal,
        .clock_link = daemon->clock_link,
    };
    struct service service = {.parts = parts,
                              .current_version = version,
                              .baseline_version = version,
                              .sets_lock = PTHREAD_MUTEX_INITIALIZER,
                              .current = daemon->setup.params,
                              .baseline = daemon->setup.params,
                              .policy_missing = !daemon->policy,
                              .files_stamp = daemon->files_stamp};
    struct server *server = server_create(&service);
    struct loop *loop = loop_start(&parts);
    /* Where it is allowed: a page that was evicted would make control wait for the disk. */
    mlockall(MCL_CURRENT | MCL_ONFAULT);
    sd_notify(0, "READY=1");

    const char *ending = supervise(daemon, server, parts.desk);

    loop_stop(loop);
    motor_stop(parts.motor);
    sd_notify(0, "STOPPING=1");
    journal_add(journal, EVENT_INFO, "daemon", "%s; the drive was ordered to stop", ending);
    desk_close(parts.desk);
    keeper_finish(parts.keeper, ending);
    server_destroy(server);
    loop_destroy(loop);
    latch_destroy(latch);
    keeper_destroy(parts.keeper);
    plotter_destroy(parts.plotter);
    motor_destroy(parts.motor);
    desk_destroy(parts.desk);
    pilot_destroy(pilot);
}

static bool run(struct daemon *daemon, struct error *error)
{
    /* Each client's thread would otherwise keep a heap of its own. Control allocates nothing. */
    mallopt(M_ARENA_MAX, 1);
    daemon->signals = catch_signals();
    daemon->listener = daemon->clock_link = -1;
    daemon->journal = journal_start();
    const bool prepared = prepare(daemon, error);
    if (prepared) {
        malloc_trim(0);
        sail(daemon);
    }
    if (daemon->listener >= 0) {
        unlink(daemon->options.config.control_socket);
    }
    policy_free(daemon->policy);
    chart_destroy(daemon->chart);
    log_close(daemon->log);
    journal_destroy(daemon->journal);
    return prepared;
}

int main(int argc, char **argv)
{
    static struct daemon daemon;
    struct error error;
    if (options_read(&daemon.options, argc, argv, &error) &&
        (daemon.options.answered || run(&daemon, &error))) {
        return 0;
    }
    fprintf(stderr, "coxd: %s\n", error.message);
    return (int)error.kind;
}
