/* The machine's clocks. The decision core never reads them: its time is an input. */
#pragma once

#include <time.h>

double clock_monotonic_s(void);

/* A time on that clock, as the system's timed waits take it. */
struct timespec clock_deadline(double time_s);

/* Seconds since 1970. It may step, so it labels things and never orders them. */
double clock_utc_s(void);

/* Processor time used by the calling thread. */
double clock_thread_s(void);
