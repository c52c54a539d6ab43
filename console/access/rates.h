/* How often each party may ask. One that keeps within the steady rate is never refused. */
#pragma once

#include <pthread.h>
#include <stdbool.h>

#define RATES_PER_S 50
#define RATES_BURST 200
#define RATES_PARTIES 256
#define RATES_PARTY_SIZE 64

/* Starts as zeros, and any thread may use it. */
struct rates {
    pthread_mutex_t lock;
    struct allowance {
        char party[RATES_PARTY_SIZE];
        double rested_s; /* when it will have its whole burst again */
    } allowances[RATES_PARTIES];
};

bool rates_admit(struct rates *rates, const char *party, double now_s);
