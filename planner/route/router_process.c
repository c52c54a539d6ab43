/* The child is spawned, not forked: a fork of a threaded program inherits its locks, and leaves the
 * parent's real-time threads to fault on every page that they write. */
#include "planner/route/router_process.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/memory.h"
#include "common/text.h"
#include "planner/route/router_wire.h"

/* For the largest chart that can be read, on a small computer. */
#define START_S 60.0

struct router_process {
    const struct chart *chart;
    int cancelled; /* an event that stays set */
    pid_t child;   /* 0 if there is none */
    int link;
};

/* Every program that links this file can be its own child, with nothing to add to its main(). The
 * executable that is running is started again, so an upgrade on the disk cannot part the two. */
__attribute__((constructor)) static void become_child_if_asked(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[0], ROUTER_CHILD_NAME) == 0) {
        _exit(router_child_run(argv[1]));
    }
}

struct router_process *router_process_create(const struct chart *chart)
{
    struct router_process *process = memory_new(1, sizeof *process);
    process->chart = chart;
    process->cancelled = eventfd(0, EFD_CLOEXEC);
    return process;
}

void router_process_cancel(struct router_process *process)
{
    eventfd_write(process->cancelled, 1);
}

/* Returns its status, as from waitpid. */
static int end_child(struct router_process *process)
{
    int status = 0;
    if (process->child) {
        kill(process->child, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(process->child, &status, 0));
        close(process->link);
        process->child = 0;
    }
    return status;
}

void router_process_destroy(struct router_process *process)
{
    end_child(process);
    close(process->cancelled);
    free(process);
}

/* Returns an errno, or 0. */
static int spawn(int socket, pid_t *child)
{
    char parent_id[16];
    text_format(parent_id, sizeof parent_id, "%d", getpid());
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, socket, STDIN_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setschedpolicy(&attributes, SCHED_OTHER);
    /* In a group of its own, so that Ctrl+C ends the parent in good order and is no fault here. */
    const bool real_time = sched_getscheduler(0) == SCHED_FIFO || sched_getscheduler(0) == SCHED_RR;
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP |
                                              (real_time ? POSIX_SPAWN_SETSCHEDULER : 0));
    const int cause = posix_spawn(child, "/proc/self/exe", &actions, &attributes,
                                  (char *[]){ROUTER_CHILD_NAME, parent_id, NULL}, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

static bool report_death(struct router_process *process, struct error *error)
{
    const int status = end_child(process);
    return WIFSIGNALED(status)
               ? error_failed(error, "its process was ended by SIG%s",
                              sigabbrev_np(WTERMSIG(status)))
               : error_failed(error, "its process ended with code %d", WEXITSTATUS(status));
}

/* Sends with POLLOUT, and receives with POLLIN. After a failure there is no child. */
static bool transfer(struct router_process *process, short direction, void *bytes, size_t size,
                     double deadline_s, struct error *error)
{
    for (size_t done = 0; done < size;) {
        struct pollfd watched[] = {{process->link, direction, 0}, {process->cancelled, POLLIN, 0}};
        const int wait_ms = (int)ceil(1000 * greater(deadline_s - clock_monotonic_s(), 0));
        if (poll(watched, COUNT_OF(watched), wait_ms) == 0 || watched[1].revents) {
            end_child(process);
            return error_failed(error, "it did not answer in time");
        }
        char *next = (char *)bytes + done;
        const ssize_t count =
            direction == POLLIN
                ? recv(process->link, next, size - done, MSG_DONTWAIT)
                : send(process->link, next, size - done, MSG_DONTWAIT | MSG_NOSIGNAL);
        if (count > 0) {
            done += (size_t)count;
        } else if (count == 0 || errno != EAGAIN) {
            return report_death(process, error);
        }
    }
    return true;
}

static bool start_child(struct router_process *process, double deadline_s, struct error *error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        return error_failed(error, "it has no socket: %s", strerror(errno));
    }
    pid_t child = 0;
    const int cause = spawn(ends[1], &child);
    close(ends[1]);
    if (cause) {
        close(ends[0]);
        return error_failed(error, "its process cannot be started: %s", strerror(cause));
    }
    process->child = child;
    process->link = ends[0];
    deadline_s = lesser(deadline_s, clock_monotonic_s() + START_S);
    size_t size = 0;
    void *chart = process->chart ? chart_serialise(process->chart, &size) : NULL;
    const bool sent = transfer(process, POLLOUT, &size, sizeof size, deadline_s, error) &&
                      transfer(process, POLLOUT, chart, size, deadline_s, error);
    free(chart);
    return sent && transfer(process, POLLIN, &(char){0}, 1, deadline_s, error);
}

/* A child that died between two requests has failed neither of them. */
static bool have_child(struct router_process *process, double deadline_s, struct error *error)
{
    if (process->child && poll(&(struct pollfd){process->link, POLLIN, 0}, 1, 0) != 0) {
        end_child(process);
    }
    return process->child || start_child(process, deadline_s, error);
}

void router_process_prepare(struct router_process *process)
{
    have_child(process, INFINITY, &(struct error){0});
}

/* A planner that has overwritten its own memory may send anything. */
static bool is_sound(const struct route *route, const struct route_request *request)
{
    const size_t least = route_result_has_points(route->result) ? 2 : 0;
    return route->id == request->id && (unsigned)route->result < ROUTE_RESULT_COUNT &&
           route->result != ROUTE_PLANNER_FAILED && route->point_count >= least &&
           route->point_count <= ROUTE_MAX_POINTS && isfinite(route_length_m(route));
}

static bool ask(struct router_process *process, const struct route_request *request,
                double deadline_s, struct route *route, struct error *error)
{
    struct router_question question = {*request, ""};
    text_format(question.algorithm, sizeof question.algorithm, "%s",
                request->params.planner_algorithm);
    deadline_s = lesser(deadline_s, clock_monotonic_s() + ROUTER_PROCESS_PLAN_S);
    return transfer(process, POLLOUT, &question, sizeof question, deadline_s, error) &&
           transfer(process, POLLIN, route, sizeof *route, deadline_s, error) &&
           (is_sound(route, request) || error_failed(error, "its answer was not valid"));
}

bool router_process_plan(struct router_process *process, const struct route_request *request,
                         double deadline_s, struct route *route, struct error *error)
{
    if (have_child(process, deadline_s, error) && ask(process, request, deadline_s, route, error)) {
        return true;
    }
    end_child(process);
    route->id = request->id;
    route->result = ROUTE_PLANNER_FAILED;
    route->point_count = 0;
    return error_context(error, "%s", route_result_text(route->result));
}
