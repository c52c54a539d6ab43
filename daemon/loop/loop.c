#include "daemon/loop/loop.h"

#include <stdatomic.h>
#include <sys/socket.h>

#include "common/clock.h"
#include "common/memory.h"
#include "common/monitor.h"
#include "daemon/lockstep/lockstep.h"
#include "daemon/loop/recovery.h"
#include "drivers/instruments/instruments.h"

#define MAX_SENSOR_REPORTS 1024
#define HOST_REPORTS 3 /* the drive, the log and the shore */
#define FIX_PATIENCE_S 0.5
#define FIX_TIME_TOLERANCE_S 0.02

struct loop {
    struct loop_parts parts;
    struct instruments *instruments;
    pthread_t thread;
    struct monitor sleeper;
    double started_s;
    _Atomic double fast_time_s;
    double fix_utc_s;
    uint64_t commits_seen;
    struct recovery recovery;

    struct report reports[MAX_SENSOR_REPORTS + HOST_REPORTS];
    struct order orders[PILOT_MAX_ORDERS];
    struct pilot_input input;
    struct pilot_output output;
    struct device_status devices[INSTRUMENTS_MAX];
};

static bool is_fast(const struct loop *loop)
{
    return loop->parts.clock_link >= 0;
}

static double frame_clock_s(void *context)
{
    struct loop *loop = context;
    return is_fast(loop) ? loop->fast_time_s : clock_monotonic_s() - loop->started_s;
}

static void begin_frame(struct loop *loop)
{
    loop->input = (struct pilot_input){.reports = loop->reports, .orders = loop->orders};
}

static void read_instruments(struct loop *loop)
{
    struct events events = {0};
    size_t *count = &loop->input.report_count;
    *count += instruments_read(loop->instruments, loop->reports + *count,
                               MAX_SENSOR_REPORTS - *count, &events);
    journal_add_all(loop->parts.journal, &events);
}

static struct report *add_report(struct loop *loop, enum report_kind kind)
{
    struct report *report = &loop->reports[loop->input.report_count++];
    *report = (struct report){.kind = kind, .time_s = loop->input.time_s};
    return report;
}

static void hear_workers(struct loop *loop)
{
    struct drive_report drive;
    if (drive_thread_take_report(loop->parts.drive_thread, &drive)) {
        add_report(loop, REPORT_DRIVE)->drive = drive;
    }
    /* Commits come in real time, so on the fast clock the last one has to speak for many steps. */
    const struct log_thread_status log = log_thread_status(loop->parts.log_thread);
    if (log.commits > loop->commits_seen || (is_fast(loop) && log.commits && !log.failing)) {
        add_report(loop, REPORT_LOG);
    }
    loop->commits_seen = log.commits;
    loop->input.route = route_thread_take_route(loop->parts.route_thread);
}

/* Orders that come several times a second are left to the trial log. */
static void announce_orders(const struct loop *loop)
{
    for (size_t index = 0; index < loop->input.order_count; index++) {
        const enum order_kind kind = loop->orders[index].kind;
        const struct order_reply *reply = &loop->output.replies[index];
        if (kind != ORDER_MANUAL && kind != ORDER_BENCH && kind != ORDER_RECOVER) {
            journal_add(loop->parts.journal, reply->accepted ? EVENT_INFO : EVENT_WARNING, "order",
                        "%s%s: %s", order_names[kind], reply->accepted ? "" : " refused",
                        reply->text);
        }
    }
}

static void step(struct loop *loop, double stall_s)
{
    const struct loop_parts *parts = &loop->parts;
    struct pilot_output *output = &loop->output;
    hear_workers(loop);
    recovery_add_orders(&loop->recovery, stall_s, output, &loop->input, loop->orders);
    const bool link_heard = mailbox_begin_step(parts->mailbox, &loop->input, loop->orders);
    if (link_heard || recovery_stands_for_link(&loop->recovery)) {
        add_report(loop, REPORT_LINK);
    }
    pilot_step(parts->pilot, &loop->input, output);
    drive_thread_command(parts->drive_thread, &output->command);
    latch_set(parts->latch, output->mode == MODE_STOPPED);

    /* Events reach the log through the journal, in order with the daemon's own. */
    announce_orders(loop);
    journal_add_all(parts->journal, &output->events);
    output->events.count = 0;
    struct pilot_status status;
    pilot_status(parts->pilot, &status);
    recovery_note_step(&loop->recovery, link_heard, &loop->input, output, &status);
    log_thread_record(parts->log_thread, &loop->input, output, &status);
    if (output->route_request) {
        route_thread_ask(parts->route_thread, output->route_request);
    }
    for (size_t index = 0; index < parts->config->instruments.count; index++) {
        instruments_status(loop->instruments, index, &loop->devices[index]);
    }
    mailbox_end_step(parts->mailbox, &loop->input, output, loop->devices);
}

static bool sleep_until(struct loop *loop, double deadline_s)
{
    monitor_lock(&loop->sleeper);
    while (monitor_wait(&loop->sleeper, deadline_s)) {
    }
    const bool open = !loop->sleeper.closing;
    monitor_unlock(&loop->sleeper);
    return open;
}

static void *run_in_real_time(void *argument)
{
    struct loop *loop = argument;
    double last_s = frame_clock_s(loop);
    for (double due_s = clock_monotonic_s(); sleep_until(loop, due_s);) {
        begin_frame(loop);
        read_instruments(loop);
        loop->input.time_s = frame_clock_s(loop);
        step(loop, loop->input.time_s - last_s);
        last_s = loop->input.time_s;
        /* Steps that were missed are not made up for. */
        due_s = greater(due_s + PILOT_STEP_S, loop->started_s + last_s + PILOT_STEP_S / 2);
    }
    return NULL;
}

/* What has come since the last tick belongs to this one. */
static void read_up_to_tick(struct loop *loop, const struct lockstep_tick *tick)
{
    const double deadline_s = clock_monotonic_s() + FIX_PATIENCE_S;
    loop->fast_time_s = tick->time_s;
    loop->input.time_s = tick->time_s;
    instruments_settle(loop->instruments);
    do {
        read_instruments(loop);
        for (size_t index = 0; index < loop->input.report_count; index++) {
            struct report *report = &loop->reports[index];
            report->time_s = tick->time_s;
            if (report->kind == REPORT_FIX) {
                loop->fix_utc_s = greater(report->fix.utc_s, loop->fix_utc_s);
            }
        }
    } while (loop->fix_utc_s < tick->fix_utc_s - FIX_TIME_TOLERANCE_S &&
             clock_monotonic_s() < deadline_s &&
             instruments_wait(loop->instruments, deadline_s - clock_monotonic_s()));
}

static void *run_on_fast_clock(void *argument)
{
    struct loop *loop = argument;
    const struct loop_parts *parts = &loop->parts;
    struct lockstep_tick tick;
    while (lockstep_receive_tick(parts->clock_link, &tick)) {
        begin_frame(loop);
        read_up_to_tick(loop, &tick);
        step(loop, 0);
        drive_thread_catch_up(parts->drive_thread);
        route_thread_catch_up(parts->route_thread);
        log_thread_catch_up(parts->log_thread, loop->output.leg != NULL);
        lockstep_send_tock(parts->clock_link);
    }
    return NULL;
}

struct loop *loop_start(const struct loop_parts *parts)
{
    struct loop *loop = memory_new(1, sizeof *loop);
    loop->parts = *parts;
    loop->started_s = clock_monotonic_s();
    loop->recovery = recovery_begin(parts->store, parts->journal, latch_is_set(parts->latch),
                                    parts->config->restart_keep_station);
    monitor_init(&loop->sleeper);
    const bool real_time =
        !is_fast(loop) && thread_set_priority(pthread_self(), PRIORITY_INSTRUMENTS);
    loop->instruments = instruments_open(&(struct instruments_setup){
        &parts->config->instruments, (uint32_t)parts->config->params.vessel_mmsi, frame_clock_s,
        loop});
    loop->thread =
        thread_start("control", is_fast(loop) ? run_on_fast_clock : run_in_real_time, loop);
    if (real_time) {
        thread_set_priority(loop->thread, PRIORITY_CONTROL);
        thread_set_priority(pthread_self(), PRIORITY_ORDINARY);
    } else if (!is_fast(loop)) {
        journal_add(parts->journal, EVENT_WARNING, "control",
                    "real-time scheduling is not allowed here, so load can delay control; "
                    "the service has it");
    }
    return loop;
}

void loop_stop(struct loop *loop)
{
    monitor_close(&loop->sleeper);
    if (is_fast(loop)) {
        /* Only for reading: the simulator goes on serving the drive until the socket is closed. */
        shutdown(loop->parts.clock_link, SHUT_RD);
        log_thread_ignore_followers(loop->parts.log_thread);
    }
    pthread_join(loop->thread, NULL);
}

void loop_destroy(struct loop *loop)
{
    instruments_close(loop->instruments);
    monitor_destroy(&loop->sleeper);
    free(loop);
}
