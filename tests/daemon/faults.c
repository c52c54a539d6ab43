/* Preloaded into coxd, to give it troubles that must not touch the rest of the machine. Each lasts
 * while a file of its name is in the folder $COX_FAULTS. */
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define YEAR_S 31536000

static bool is_in_force(const char *fault)
{
    char path[PATH_MAX];
    const char *folder = getenv("COX_FAULTS");
    return folder && snprintf(path, sizeof path, "%s/%s", folder, fault) > 0 &&
           access(path, F_OK) == 0;
}

int clock_gettime(clockid_t clock_id, struct timespec *tp)
{
    const long result = syscall(SYS_clock_gettime, clock_id, tp);
    if (clock_id == CLOCK_REALTIME && is_in_force("clock-back")) {
        tp->tv_sec -= YEAR_S;
    }
    return (int)result;
}

/* Otherwise it returns at once: a kill loses nothing that was written, and a busy disk would fail
 * the pre-arm checks of any test. */
int fdatasync(int fildes)
{
    while (is_in_force("disk-stalled")) {
        usleep(20000);
    }
    return fildes < 0 ? -1 : 0;
}

int fsync(int fd)
{
    return fdatasync(fd);
}
