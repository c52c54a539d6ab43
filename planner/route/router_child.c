/* The child's side of router_process.h. */
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/memory.h"
#include "planner/route/router_process.h"
#include "planner/route/router_wire.h"

static bool receive(void *bytes, size_t size)
{
    return fread(bytes, 1, size, stdin) == size;
}

static bool reply(const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t count =
            send(STDIN_FILENO, (const char *)bytes + done, size - done, MSG_NOSIGNAL);
        if (count < 0) {
            return false;
        }
        done += (size_t)count;
    }
    return true;
}

/* A service that is protected from the kernel's killer passes that on to its children. */
static void volunteer_for_memory_killer(void)
{
    FILE *score = fopen("/proc/self/oom_score_adj", "w");
    if (score) {
        fputs("1000", score);
        fclose(score);
    }
}

/* Beyond what the program and the chart already take. */
static bool limit_memory(void)
{
    FILE *sizes = fopen("/proc/self/statm", "r");
    char pages[32];
    const bool known = sizes && fgets(pages, sizeof pages, sizes);
    if (sizes) {
        fclose(sizes);
    }
    struct rlimit limit;
    if (!known || getrlimit(RLIMIT_AS, &limit) != 0) {
        return false;
    }
    const rlim_t most =
        strtoul(pages, NULL, 10) * (rlim_t)getpagesize() + ROUTER_PROCESS_PLAN_BYTES;
    limit.rlim_cur = most < limit.rlim_cur ? most : limit.rlim_cur;
    return setrlimit(RLIMIT_AS, &limit) == 0;
}

static bool receive_chart(struct chart **chart)
{
    size_t size = 0;
    if (!receive(&size, sizeof size)) {
        return false;
    }
    void *bytes = memory_new(size, 1);
    *chart =
        size && receive(bytes, size) ? chart_deserialise(bytes, size, &(struct error){0}) : NULL;
    free(bytes);
    return *chart || !size;
}

int router_child_run(const char *parent_id)
{
    prctl(PR_SET_NAME, ROUTER_CHILD_NAME);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    volunteer_for_memory_killer();
    struct chart *chart = NULL;
    /* A parent that ended before the signal was asked for will never send it. */
    if (getppid() != strtol(parent_id, NULL, 10) || !receive_chart(&chart)) {
        return EXIT_FAILURE;
    }
    struct router *router = router_create(chart);
    struct router_question question;
    struct route route = {0};
    bool open = limit_memory() && reply("", 1);
    while (open && receive(&question, sizeof question)) {
        question.request.params.planner_algorithm = question.algorithm;
        router_plan(router, &question.request, &route);
        open = reply(&route, sizeof route);
    }
    router_destroy(router);
    chart_destroy(chart);
    return open ? EXIT_SUCCESS : EXIT_FAILURE;
}
