/* Keeps late, repeated and overtaken commands from the boat.
 *
 * A sender numbers its commands upwards, and dates each by the console's clock as it last heard it,
 * plus the time that has passed since. The shore's own clock plays no part, and a delay in either
 * direction makes a command look older, never younger. */
#pragma once

#include <pthread.h>
#include <stdint.h>

#include "common/error.h"

#define SEQUENCE_SENDERS 1024
#define SEQUENCE_SENDER_SIZE 96

/* No command but a stop lives longer. */
#define SEQUENCE_LONGEST_LIFE_S 20.0

struct stamp {
    char sender[SEQUENCE_SENDER_SIZE];
    int64_t number; /* from 1; 0 for a command that has none */
    double sent_s;
    double life_s;
    /* An emergency stop is obeyed however late, and even when overtaken; but only once. */
    bool stop;
    bool release; /* it ends the life of the sender's earlier stops */
};

/* Starts as zeros but for started_s, and any thread may use it. */
struct sequence {
    double started_s;
    pthread_mutex_t lock;
    struct sender {
        char name[SEQUENCE_SENDER_SIZE];
        int64_t last;
        int64_t last_stop;      /* that reached the boat */
        int64_t stop_under_way; /* 0 if none is */
        double heard_s;
    } senders[SEQUENCE_SENDERS];
};

/* NULL if the command is to be obeyed, and its number is then used up. Otherwise the API's code for
 * the refusal, and the error says why. */
const char *sequence_refusal(struct sequence *sequence, const struct stamp *stamp, double now_s,
                             struct error *error);

/* Must follow each stop that was not refused. One that did not reach the boat may come again with
 * the same number, so that "repeated" tells the sender that it did. */
void sequence_settle_stop(struct sequence *sequence, const struct stamp *stamp, bool delivered);
