#include "common/monitor.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/clock.h"

void monitor_init(struct monitor *monitor)
{
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setprotocol(&attributes, PTHREAD_PRIO_INHERIT);
    pthread_mutex_init(&monitor->mutex, &attributes);
    pthread_mutexattr_destroy(&attributes);
    pthread_cond_init(&monitor->changed, NULL);
    monitor->closing = false;
}

void monitor_destroy(struct monitor *monitor)
{
    pthread_cond_destroy(&monitor->changed);
    pthread_mutex_destroy(&monitor->mutex);
}

void monitor_lock(struct monitor *monitor)
{
    pthread_mutex_lock(&monitor->mutex);
}

void monitor_unlock(struct monitor *monitor)
{
    pthread_mutex_unlock(&monitor->mutex);
}

void monitor_publish(struct monitor *monitor)
{
    pthread_mutex_unlock(&monitor->mutex);
    pthread_cond_broadcast(&monitor->changed);
}

bool monitor_wait(struct monitor *monitor, double deadline_s)
{
    if (monitor->closing) {
        return false;
    }
    if (isinf(deadline_s)) {
        pthread_cond_wait(&monitor->changed, &monitor->mutex);
        return !monitor->closing;
    }
    const struct timespec deadline = clock_deadline(deadline_s);
    return pthread_cond_clockwait(&monitor->changed, &monitor->mutex, CLOCK_MONOTONIC, &deadline) !=
               ETIMEDOUT &&
           !monitor->closing;
}

void monitor_close(struct monitor *monitor)
{
    monitor_lock(monitor);
    monitor->closing = true;
    monitor_publish(monitor);
}

pthread_t thread_start(const char *name, void *(*run)(void *), void *argument)
{
    pthread_t thread;
    const int cause = pthread_create(&thread, NULL, run, argument);
    if (cause) {
        fprintf(stderr, "cannot start the thread '%s': %s\n", name, strerror(cause));
        abort();
    }
    pthread_setname_np(thread, name);
    return thread;
}

bool thread_set_priority(pthread_t thread, enum priority priority)
{
    const struct sched_param parameters = {.sched_priority = (int)priority};
    return pthread_setschedparam(thread, priority ? SCHED_FIFO : SCHED_OTHER, &parameters) == 0;
}
