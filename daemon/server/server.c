#include "daemon/server/server.h"

#include <stdatomic.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/monitor.h"
#include "daemon/control/json_stream.h"
#include "daemon/control/protocol.h"

#define MAX_CLIENTS 32

/* A heartbeat is due every 2 s. */
#define LINK_SILENCE_S 10.0

/* A client that is dropped keeps its slot until its request has ended. */
#define SLOTS ((size_t)4 * MAX_CLIENTS)

enum slot_state {
    SLOT_FREE,
    SLOT_SERVING,
    SLOT_DROPPED,
    SLOT_ENDED, /* its thread waits to be joined */
};

struct slot {
    struct server *server;
    pthread_t thread;
    int socket;
    _Atomic enum slot_state state;
    double accepted_s;
    _Atomic double heard_s;
    _Atomic bool is_shore_link;
};

/* Only the accepting thread closes sockets and frees slots. */
struct server {
    struct service *service;
    struct slot slots[SLOTS];
};

static void *serve(void *argument)
{
    struct slot *slot = argument;
    struct json_stream lines = {.socket = slot->socket};
    struct request request = {.service = slot->server->service, .socket = slot->socket};
    struct error error;
    for (bool open = true; open;) {
        request.message = json_stream_receive(&lines, &error);
        if (!request.message && error.kind != ERROR_INPUT) {
            break;
        }
        slot->heard_s = clock_monotonic_s();
        json_t *reply = request.message ? request_answer(&request) : protocol_refusal(NULL, &error);
        slot->is_shore_link = request.is_shore_link;
        open = json_stream_send(&lines, reply, &error);
        json_decref(reply);
        json_decref(request.message);
    }
    log_thread_stop_following(request.service->parts.log_thread, &request.follower);
    json_stream_release(&lines);
    shutdown(slot->socket, SHUT_RDWR);
    slot->state = SLOT_ENDED;
    return NULL;
}

static void free_slot(struct slot *slot)
{
    pthread_join(slot->thread, NULL);
    close(slot->socket);
    slot->state = SLOT_FREE;
}

/* NULL while there is room. A live shore link goes only if links hold half of the places, and then
 * it is the newest. */
static struct slot *choose_to_drop(struct server *server)
{
    const double now_s = clock_monotonic_s();
    struct slot *idlest = NULL;
    struct slot *newest_link = NULL;
    size_t serving = 0;
    size_t links = 0;
    for (struct slot *slot = server->slots; slot < server->slots + SLOTS; slot++) {
        if (slot->state != SLOT_SERVING) {
            continue;
        }
        serving++;
        if (slot->is_shore_link && now_s - slot->heard_s < LINK_SILENCE_S) {
            links++;
            newest_link =
                !newest_link || slot->accepted_s > newest_link->accepted_s ? slot : newest_link;
        } else {
            idlest = !idlest || slot->heard_s < idlest->heard_s ? slot : idlest;
        }
    }
    return serving < MAX_CLIENTS ? NULL : links > MAX_CLIENTS / 2 ? newest_link : idlest;
}

/* NULL if every slot is held by a request that has not ended. */
static struct slot *make_room(struct server *server)
{
    struct slot *vacant = NULL;
    for (struct slot *slot = server->slots; slot < server->slots + SLOTS; slot++) {
        if (slot->state == SLOT_ENDED) {
            free_slot(slot);
        }
        vacant = !vacant && slot->state == SLOT_FREE ? slot : vacant;
    }
    /* A stop that its thread has not read yet is still read, and obeyed. */
    struct slot *dropped = choose_to_drop(server);
    enum slot_state expected = SLOT_SERVING;
    if (dropped && atomic_compare_exchange_strong(&dropped->state, &expected, SLOT_DROPPED)) {
        shutdown(dropped->socket, SHUT_RDWR);
    }
    return vacant;
}

struct server *server_create(struct service *service)
{
    struct server *server = memory_new(1, sizeof *server);
    server->service = service;
    return server;
}

void server_accept(struct server *server, int listener)
{
    struct slot *slot = make_room(server);
    const int link = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
    if (link < 0) {
        return;
    }
    if (!slot) {
        close(link);
        return;
    }
    const struct timeval patience = {.tv_sec = PROTOCOL_PATIENCE_S};
    setsockopt(link, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    slot->server = server;
    slot->socket = link;
    slot->heard_s = slot->accepted_s = clock_monotonic_s();
    slot->is_shore_link = false;
    slot->state = SLOT_SERVING;
    slot->thread = thread_start("client", serve, slot);
}

void server_destroy(struct server *server)
{
    for (struct slot *slot = server->slots; slot < server->slots + SLOTS; slot++) {
        if (slot->state != SLOT_FREE) {
            shutdown(slot->socket, SHUT_RDWR);
            free_slot(slot);
        }
    }
    free(server);
}
