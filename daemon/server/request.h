/* A request of the control socket on its way to its handler. */
#pragma once

#include <pthread.h>

#include "common/json.h"
#include "daemon/loop/loop.h"
#include "daemon/server/helm.h"

/* What the handlers share. */
struct service {
    struct loop_parts parts;
    /* The set that was staged last, and the one that was approved last. The lock is held through
     * each request that reads their values or changes them. */
    pthread_mutex_t sets_lock;
    _Atomic uint32_t current_version;
    _Atomic uint32_t baseline_version;
    struct params current;
    struct params baseline;
    struct helm_holder helm;
    _Atomic bool bench_failed;  /* the last bench test found a direction wrong */
    const char *policy_problem; /* why it could not be loaded, or NULL */
    uint64_t files_stamp;       /* from cautions_stamp_files, at the start */
};

#define REQUEST_BENCH_PROBLEM "the last bench test found a wrong direction"
#define REQUEST_BENCH_REMEDY "correct it, and pass `cox bench`"

struct request {
    struct service *service;
    int socket;
    struct follower follower;
    bool is_shore_link; /* it has sent a heartbeat */
    json_t *message;
    json_t *reply;    /* for the handler to add to */
    const char *code; /* of a failure, if the error's kind does not say enough */
};

typedef bool request_handler(struct request *request, struct error *error);

/* The reply to request->message, for the caller to release. */
json_t *request_answer(struct request *request);

/* Reads the message's fields, by a format of json_unpack. */
bool request_unpack(const struct request *request, struct error *error, const char *format, ...);
