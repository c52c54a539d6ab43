#include "common/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

struct parallel_queue {
    void (*job)(void *context, size_t index);
    void *context;
    size_t count;
    atomic_size_t next;
};

size_t parallel_cores(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (size_t)CPU_COUNT(&allowed) : 1;
}

static void *work(void *argument)
{
    struct parallel_queue *queue = argument;
    for (size_t index = queue->next++; index < queue->count; index = queue->next++) {
        queue->job(queue->context, index);
    }
    return NULL;
}

void parallel_run(size_t count, size_t threads, void (*job)(void *context, size_t index),
                  void *context)
{
    struct parallel_queue queue = {job, context, count, 0};
    pthread_t others[PARALLEL_MAX_THREADS];
    size_t started = 0;
    /* A thread that cannot be started leaves its share to the rest. */
    while (started + 1 < threads && started + 1 < count && started < PARALLEL_MAX_THREADS &&
           pthread_create(&others[started], NULL, work, &queue) == 0) {
        started++;
    }
    work(&queue);
    while (started > 0) {
        pthread_join(others[--started], NULL);
    }
}
