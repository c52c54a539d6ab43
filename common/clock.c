#include "common/clock.h"

#include <math.h>

static double read_s(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double clock_monotonic_s(void)
{
    return read_s(CLOCK_MONOTONIC);
}

struct timespec clock_deadline(double time_s)
{
    return (struct timespec){(time_t)time_s, (long)(fmod(time_s, 1) * 1e9)};
}

double clock_utc_s(void)
{
    return read_s(CLOCK_REALTIME);
}

double clock_thread_s(void)
{
    return read_s(CLOCK_THREAD_CPUTIME_ID);
}
