#include "daemon/loop/recovery.h"

#include "daemon/workers/drive_thread.h"

/* After longer than this, people may have come alongside a boat that seems to be dead. It bounds
 * the time from a crash to the restart, and again the wait for the checks. */
#define CRASH_WINDOW_S 30.0
#define RETRY_S 0.5

/* A fault that comes back this often, with no order or steady running between, will go on. */
#define MOST_IN_A_ROW 3
#define STEADY_S 600.0

/* As long as a drive may be silent. */
#define SHORT_STALL_S 10.0

static bool steers_itself(enum mode mode)
{
    return mode == MODE_MISSION || mode == MODE_STATION || mode == MODE_RETURN || mode == MODE_GOTO;
}

/* NULL if nothing is. */
static const char *find_obstacle(const struct store *store, bool allowed)
{
    const struct saved *last = store_inherited(store);
    const struct {
        bool applies;
        const char *words;
    } obstacles[] = {
        {last->ended, "it was told to end"},
        {last->standing.mode == MODE_HALTED, "a failsafe had halted the boat"},
        {!steers_itself(last->standing.mode), "the boat was steered by hand"},
        {!allowed, "restart.keep_station is false"},
        {last->bench_failed, "the last bench test failed"},
        {store_crash_age_s(store) > CRASH_WINDOW_S, "too long ago, or before this boot"},
        {last->standing.recoveries >= MOST_IN_A_ROW, "it keeps crashing"},
    };
    for (size_t index = 0; index < COUNT_OF(obstacles); index++) {
        if (obstacles[index].applies) {
            return obstacles[index].words;
        }
    }
    return NULL;
}

struct recovery recovery_begin(struct store *store, struct journal *journal, bool stopped,
                               bool allowed)
{
    const struct saved_pilot *last = &store_inherited(store)->standing;
    struct recovery recovery = {
        .store = store, .journal = journal, .stopped = stopped || last->mode == MODE_STOPPED};
    if (recovery.stopped) {
        journal_add(journal, EVENT_INFO, "daemon", "the emergency stop is still latched");
        return recovery;
    }
    if (last->mode == MODE_DISARMED) {
        return recovery;
    }
    const char *obstacle = find_obstacle(store, allowed);
    if (obstacle) {
        journal_add(journal, EVENT_ALARM, "daemon",
                    "coxd ended while the boat was armed (%s): the boat is disarmed and drifts",
                    obstacle);
        return recovery;
    }
    recovery.pending = true;
    recovery.link_heard = last->link_heard;
    recovery.count = last->recoveries + 1;
    journal_add(journal, EVENT_ALARM, "daemon",
                "coxd crashed under way: the boat keeps station as soon as its checks pass");
    return recovery;
}

static void add_restoring_orders(const struct recovery *recovery, struct pilot_input *input,
                                 struct order *orders)
{
    const struct saved *last = store_inherited(recovery->store);
    if (recovery->stopped) {
        orders[input->order_count++] = (struct order){.kind = ORDER_STOP};
    }
    if (last->mission.waypoint_count > 0) {
        input->mission = &last->mission;
        orders[input->order_count++] = (struct order){.kind = ORDER_MISSION};
    }
    /* Whoever arms the boat on another day must not start a mission that they have not seen. */
    struct mission_progress progress = last->standing.progress;
    progress.begun |= !store_is_same_boot(recovery->store);
    if (input->mission || geo_point_valid(last->standing.home)) {
        orders[input->order_count++] = (struct order){
            .kind = ORDER_RESTORE, .position = last->standing.home, .progress = progress};
    }
}

/* The motor has been stopped, by its thread or by the drive's own watchdog, and what the ports have
 * buffered is old. The boat must not pick up where it left off. A person at the helm keeps it:
 * their last order has run out. */
static void answer_stall(const struct recovery *recovery, double stall_s,
                         const struct pilot_output *last, struct pilot_input *input,
                         struct order *orders)
{
    const bool on_bench = last->mode == MODE_DISARMED && last->command.enabled;
    const bool disarms = on_bench || (saved_is_armed(last->mode) && stall_s > SHORT_STALL_S);
    journal_add(recovery->journal, EVENT_ALARM, "control", "no step for %.1f s%s", stall_s,
                disarms ? ": disarming" : "");
    if (disarms || steers_itself(last->mode)) {
        orders[input->order_count++] =
            (struct order){.kind = disarms ? ORDER_DISARM : ORDER_RECOVER};
    }
}

void recovery_add_orders(struct recovery *recovery, double stall_s, const struct pilot_output *last,
                         struct pilot_input *input, struct order orders[PILOT_MAX_ORDERS])
{
    if (!recovery->restored) {
        recovery->restored = true;
        recovery->started_s = recovery->next_try_s = input->time_s;
        add_restoring_orders(recovery, input, orders);
    } else if (stall_s > DRIVE_THREAD_STALE_S) {
        answer_stall(recovery, stall_s, last, input, orders);
    } else if (recovery->pending && input->time_s - recovery->started_s > CRASH_WINDOW_S) {
        recovery->pending = false;
        journal_add(recovery->journal, EVENT_ALARM, "daemon",
                    "the checks have failed for %.0f s since the crash: the boat stays disarmed "
                    "and drifts; see `cox check`",
                    CRASH_WINDOW_S);
    } else if (recovery->pending && input->time_s >= recovery->next_try_s) {
        recovery->next_try_s = input->time_s + RETRY_S;
        orders[input->order_count++] = (struct order){.kind = ORDER_RECOVER};
    }
}

bool recovery_stands_for_link(const struct recovery *recovery)
{
    return recovery->pending && recovery->link_heard;
}

/* An order that shows a person to be in charge of whether the boat moves. */
static bool takes_charge(enum order_kind kind)
{
    return kind == ORDER_ARM || kind == ORDER_ARM_MANUAL || kind == ORDER_DISARM ||
           kind == ORDER_STOP || kind == ORDER_RESUME || kind == ORDER_GOTO ||
           kind == ORDER_RETURN || kind == ORDER_BENCH;
}

void recovery_note_step(struct recovery *recovery, bool link_heard, const struct pilot_input *input,
                        const struct pilot_output *output, const struct pilot_status *status)
{
    bool in_charge = false;
    for (size_t index = 0; index < input->order_count; index++) {
        in_charge |= output->replies[index].accepted && takes_charge(input->orders[index].kind);
    }
    recovery->pending &= !in_charge && output->mode == MODE_DISARMED;
    if (in_charge || input->time_s - recovery->started_s > STEADY_S) {
        recovery->count = 0;
    }
    /* A second crash during the wait for the checks is one more crash under way. */
    const enum mode mode = recovery->pending ? MODE_STATION : output->mode;
    recovery->link_heard = saved_is_armed(mode) && (recovery->link_heard || link_heard);
    const struct saved_pilot standing = {mode, status->progress, status->home, recovery->link_heard,
                                         recovery->count};
    store_note_step(recovery->store, &standing, input->mission ? status->mission : NULL);
}
