/* What the server's threads share. Each connection has a thread of its own. */
#pragma once

#include <semaphore.h>
#include <stdatomic.h>

#include "console/access/certificate.h"
#include "console/access/rates.h"
#include "console/access/sequence.h"
#include "console/access/tokens.h"
#include "console/server/assets.h"
#include "console/server/feed.h"

struct console {
    struct config config;
    const struct keys *keys;
    const char *db; /* empty to read the log that coxd writes */
    bool live;      /* it follows a boat, and does not only review a log */
    bool open_to_guests;
    char owner_hash[TOKEN_HASH_SIZE]; /* of the token printed at the start; empty if none was */
    struct boat_address boat;
    struct certificate certificate; /* zeros without TLS */
    struct assets assets;
    struct feed *feed;

    struct rates rates;
    struct sequence sequence;
    pthread_mutex_t ordering; /* held from checking an order's number until coxd has answered */
    sem_t heavy_jobs;
    atomic_int streams[ROLE_OPERATOR + 1];
    pthread_mutex_t surveying; /* guards the survey */
    struct surface_cache *survey;
};
