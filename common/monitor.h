/* What two threads share is guarded by a monitor: a lock, and a way to wait for a change. */
#pragma once

#include <pthread.h>
#include <stdbool.h>

/* Real-time priorities. A command should leave before anything else is done about it. */
enum priority {
    PRIORITY_ORDINARY = 0,
    PRIORITY_INSTRUMENTS = 30,
    PRIORITY_CONTROL = 40,
    PRIORITY_DRIVE = 41,
};

/* Whoever holds the lock borrows the priority of the threads that wait for it. */
struct monitor {
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    bool closing;
};

void monitor_init(struct monitor *monitor);
void monitor_destroy(struct monitor *monitor);

void monitor_lock(struct monitor *monitor);
void monitor_unlock(struct monitor *monitor);

/* Unlocks, and wakes those who wait. */
void monitor_publish(struct monitor *monitor);

/* With the lock held. The deadline is on clock_monotonic_s, and may be INFINITY. False once it has
 * passed or the monitor is closing; true does not promise that anything has changed. */
bool monitor_wait(struct monitor *monitor, double deadline_s);

/* Ends every wait, now and later. */
void monitor_close(struct monitor *monitor);

/* Aborts if the system has no thread to give. */
pthread_t thread_start(const char *name, void *(*run)(void *), void *argument);

/* False if the process may not use real-time scheduling. */
bool thread_set_priority(pthread_t thread, enum priority priority);
