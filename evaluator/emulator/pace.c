#include "evaluator/emulator/pace.h"

#include <poll.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/text.h"
#include "daemon/lockstep/lockstep.h"
#include "evaluator/world/world.h"

#define FAREWELL_S 2.0
#define FAREWELL_QUIET_S 0.1

bool pace_open(struct pace *pace, struct outboard *outboard, const char *folder, bool real_time,
               struct error *error)
{
    sigset_t endings;
    sigemptyset(&endings);
    sigaddset(&endings, SIGINT);
    sigaddset(&endings, SIGTERM);
    sigaddset(&endings, SIGHUP);
    sigprocmask(SIG_BLOCK, &endings, NULL);
    signal(SIGPIPE, SIG_IGN);
    *pace = (struct pace){
        .outboard = outboard,
        .signals = signalfd(-1, &endings, SFD_CLOEXEC),
        .listener = -1,
        .link = -1,
    };
    text_format(pace->socket_path, sizeof pace->socket_path, "%s/clock", folder);
    return real_time || (pace->listener = lockstep_listen(pace->socket_path, error)) >= 0;
}

/* Waits until the descriptor, which may be -1, is readable or the deadline has passed. False if
 * told to end meanwhile. */
static bool wait_for(struct pace *pace, int descriptor, double deadline_s)
{
    enum {
        SIGNALS,
        OUTBOARD,
        WANTED
    };
    struct pollfd watched[] = {
        [SIGNALS] = {pace->signals, POLLIN, 0},
        [OUTBOARD] = {pace->outboard->terminal.ours, POLLIN, 0},
        [WANTED] = {descriptor, POLLIN, 0},
    };
    for (double left_s = 0;
         !watched[WANTED].revents && (left_s = deadline_s - clock_monotonic_s()) > 0;) {
        poll(watched, COUNT_OF(watched), isinf(left_s) ? -1 : (int)ceil(1000 * left_s));
        if (watched[OUTBOARD].revents) {
            outboard_serve(pace->outboard, pace->time_s);
        }
        if (watched[SIGNALS].revents) {
            pace->ending = "interrupted";
            return false;
        }
    }
    return true;
}

/* Each coxd's clock starts from nothing, as it would in real time. */
static bool await_coxd(struct pace *pace)
{
    struct error error;
    if (!wait_for(pace, pace->listener, INFINITY)) {
        return false;
    }
    pace->link = lockstep_accept(pace->listener, &error);
    pace->linked_s = pace->time_s - WORLD_STEP_S;
    return true;
}

static bool tick(struct pace *pace, double fix_utc_s)
{
    if (pace->link < 0 && !await_coxd(pace)) {
        return false;
    }
    const struct lockstep_tick tick = {pace->time_s - pace->linked_s, fix_utc_s};
    if (lockstep_send_tick(pace->link, &tick) && wait_for(pace, pace->link, INFINITY) &&
        lockstep_receive_tock(pace->link)) {
        return true;
    }
    if (!pace->ending && pace->outlasts_coxd) {
        close(pace->link);
        pace->link = -1;
        return true;
    }
    pace->ending = pace->ending ? pace->ending : "coxd has gone";
    return false;
}

bool pace_step(struct pace *pace, double fix_utc_s, double speed)
{
    const bool fast = pace->listener >= 0;
    const double interval_s = WORLD_STEP_S / (fast ? speed : 1);
    /* After a stall it goes on from now, and does not hurry to catch up. */
    pace->due_s = greater(pace->due_s + interval_s, clock_monotonic_s());
    pace->time_s += WORLD_STEP_S;
    return (!fast || tick(pace, fix_utc_s)) && wait_for(pace, -1, pace->due_s);
}

void pace_close(struct pace *pace)
{
    close(pace->signals);
    pace->signals = -1;
    if (pace->link >= 0) {
        close(pace->link);
        const double deadline_s = clock_monotonic_s() + FAREWELL_S;
        do {
            wait_for(pace, -1, clock_monotonic_s() + FAREWELL_QUIET_S);
        } while (outboard_command(pace->outboard, pace->time_s).enabled &&
                 clock_monotonic_s() < deadline_s);
    }
    if (pace->listener >= 0) {
        close(pace->listener);
        unlink(pace->socket_path);
    }
}
