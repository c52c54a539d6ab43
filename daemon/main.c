/* coxd: loads what the pilot needs, starts the threads, and watches over them until told to end. */
#include <malloc.h>
#include <poll.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/signalfd.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

#include "daemon/config/cautions.h"
#include "daemon/lockstep/lockstep.h"
#include "daemon/options.h"
#include "daemon/server/baseline.h"
#include "daemon/server/server.h"
#include "daemon/server/socket_file.h"
#include "log/writer.h"
#include "planner/chart/load.h"
#include "planner/policy/list.h"

#define WATCHDOG_INTERVAL_MS 250
#define MEGABYTE 1e6

struct daemon {
    struct daemon_options options;
    struct journal *journal;
    int signals;
    struct socket_file listener;
    struct store *store;
    int clock_link;
    struct log *log; /* NULL if it cannot be written */
    struct error log_problem;
    struct chart *chart;
    struct policy *policy;
    struct error policy_error; /* why there is none */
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

/* The remedy may hold a command, so it has an entry of its own, in which it is not cut short. */
static void tell_policy_error(struct daemon *daemon)
{
    const char *message = daemon->policy_error.message;
    const char *remedy = strstr(message, "; ");
    journal_add(daemon->journal, EVENT_WARNING, "policy",
                "the rollout avoider is used in place of the policy: %.*s",
                (int)(remedy ? (size_t)(remedy - message) : strlen(message)), message);
    if (remedy) {
        journal_add(daemon->journal, EVENT_WARNING, "policy", "%s", remedy + 2);
    }
}

/* A boat without its policy can still sail, but one without its chart would sail blind. */
static bool load_chart_and_policy(struct daemon *daemon, struct error *error)
{
    const struct config *config = &daemon->options.config;
    daemon->setup.policy = daemon->policy = policy_list_load(config->policy, &daemon->policy_error);
    if (!daemon->policy) {
        tell_policy_error(daemon);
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

static void do_without_log(struct daemon *daemon)
{
    log_close(daemon->log);
    daemon->log = NULL;
    journal_add(daemon->journal, EVENT_ALARM, "log",
                "no trial log, so no missions until it is repaired or moved away and coxd is "
                "restarted: %s",
                daemon->log_problem.message);
}

/* Without a log the state file is left as it is, and the next start finds the same edits. */
static void settle_parameters(struct daemon *daemon)
{
    const struct config *config = &daemon->options.config;
    struct log *readable =
        daemon->log ? NULL : log_open(config->log_path, LOG_READ, &(struct error){0});
    struct baseline baseline =
        baseline_choose(daemon->log ? daemon->log : readable,
                        &store_inherited(daemon->store)->approval, config, daemon->journal);
    log_close(readable);
    if (daemon->log && baseline_record(daemon->log, &baseline, &daemon->log_problem)) {
        store_note_approval(daemon->store, &baseline.approval);
    } else {
        do_without_log(daemon);
    }
    if (!baseline.approval.version) {
        journal_add(daemon->journal, EVENT_WARNING, "parameters",
                    "no approved set can be read, so the vessel file alone is used");
    }
    daemon->setup.params = baseline.approval.params;
    daemon->setup.params_version = baseline.approval.version ? baseline.approval.version : 1;
}

/* No trouble of the disk's stops the start: the boat may be at sea. A second daemon does. */
static bool prepare(struct daemon *daemon, struct error *error)
{
    const struct daemon_options *options = &daemon->options;
    const struct config *config = &options->config;
    daemon->files_stamp = cautions_stamp_files(config);
    daemon->log = log_open(config->log_path, LOG_WRITE, &daemon->log_problem);
    if (!daemon->log && log_has_writer(config->log_path)) {
        *error = daemon->log_problem;
        return error_context(error, "the trial log (log.path or --db)");
    }
    daemon->store = store_open(config->state_path, config->control_socket, daemon->journal);
    daemon->setup.seed = (uint64_t)options->seed;
    settle_parameters(daemon);
    if (!load_chart_and_policy(daemon, error) ||
        (options->clock[0] && (daemon->clock_link = lockstep_connect(options->clock, error)) < 0)) {
        return false;
    }
    if (daemon->log && !begin_run(daemon, &daemon->log_problem)) {
        do_without_log(daemon);
    }
    return true;
}

/* Accepts clients, and feeds systemd's watchdog for as long as steps are being completed. Returns
 * why it is time to end. */
static const char *supervise(struct daemon *daemon, struct server *server, struct mailbox *mailbox)
{
    enum {
        SIGNALS,
        LISTENER,
        CLOCK
    };
    struct pollfd watched[] = {[SIGNALS] = {daemon->signals, POLLIN, 0},
                               [LISTENER] = {-1, POLLIN, 0},
                               [CLOCK] = {daemon->clock_link, 0, 0}};
    for (uint64_t steps_seen = 0;;) {
        socket_file_mend(&daemon->listener, daemon->journal);
        watched[LISTENER].fd = daemon->listener.socket;
        poll(watched, COUNT_OF(watched), WATCHDOG_INTERVAL_MS);
        if (watched[SIGNALS].revents) {
            return "told to stop";
        }
        if (watched[CLOCK].revents) {
            return "the simulation ended";
        }
        if (watched[LISTENER].revents) {
            server_accept(server, daemon->listener.socket);
        }
        const uint64_t steps = mailbox_steps(mailbox);
        if (steps > steps_seen) {
            sd_notify(0, "WATCHDOG=1");
        }
        steps_seen = steps;
    }
}

static void sail(struct daemon *daemon)
{
    const struct config *config = &daemon->options.config;
    const uint32_t version = daemon->setup.params_version;
    struct journal *journal = daemon->journal;
    struct latch *latch = latch_start(config->log_path, journal);
    journal_add(journal, EVENT_INFO, "daemon", "run %lld starts, with parameter set %u",
                daemon->log ? (long long)log_current_run(daemon->log) : 0, version);
    struct pilot *pilot = pilot_create(&daemon->setup);
    const struct loop_parts parts = {
        .config = config,
        .pilot = pilot,
        .mailbox = mailbox_create(pilot, version),
        .drive_thread = drive_thread_start(&config->drive, daemon->clock_link < 0, journal),
        .route_thread = route_thread_start(daemon->chart),
        .log_thread = log_thread_start(daemon->log, daemon->log_problem.message,
                                       config->log_keep_mb * MEGABYTE, journal),
        .latch = latch,
        .store = daemon->store,
        .journal = journal,
        .clock_link = daemon->clock_link,
    };
    struct service service = {.parts = parts,
                              .current_version = version,
                              .baseline_version = version,
                              .sets_lock = PTHREAD_MUTEX_INITIALIZER,
                              .current = daemon->setup.params,
                              .baseline = daemon->setup.params,
                              .helm.lock = PTHREAD_MUTEX_INITIALIZER,
                              .bench_failed = store_inherited(daemon->store)->bench_failed,
                              .policy_problem =
                                  daemon->policy ? NULL : daemon->policy_error.message,
                              .files_stamp = daemon->files_stamp};
    struct server *server = server_create(&service);
    struct loop *loop = loop_start(&parts);
    /* Where it is allowed: a page that was evicted would make control wait for the disk. */
    mlockall(MCL_CURRENT | MCL_ONFAULT);
    sd_notify(0, "READY=1");

    const char *ending = supervise(daemon, server, parts.mailbox);

    loop_stop(loop);
    store_note_ending(parts.store);
    drive_thread_stop(parts.drive_thread);
    sd_notify(0, "STOPPING=1");
    journal_add(journal, EVENT_INFO, "daemon", "%s; the drive was ordered to stop", ending);
    mailbox_close(parts.mailbox);
    log_thread_finish(parts.log_thread, ending);
    server_destroy(server);
    loop_destroy(loop);
    latch_destroy(latch);
    log_thread_destroy(parts.log_thread);
    route_thread_destroy(parts.route_thread);
    drive_thread_destroy(parts.drive_thread);
    mailbox_destroy(parts.mailbox);
    pilot_destroy(pilot);
}

static bool run(struct daemon *daemon, struct error *error)
{
    /* Each client's thread would otherwise keep a heap of its own. Control allocates nothing. */
    mallopt(M_ARENA_MAX, 1);
    daemon->signals = catch_signals();
    daemon->clock_link = -1;
    if (!socket_file_open(&daemon->listener, daemon->options.config.control_socket, error)) {
        return false;
    }
    daemon->journal = journal_start();
    const bool prepared = prepare(daemon, error);
    if (prepared) {
        malloc_trim(0);
        sail(daemon);
    }
    if (daemon->store) {
        store_close(daemon->store);
    }
    socket_file_close(&daemon->listener);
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
