#include "console/nmea/outlet.h"

#include <errno.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/monitor.h"
#include "console/access/address.h"
#include "console/nmea/status_sentences.h"

#define MAX_LISTENERS 16
#define BEATS_PER_SENDING 2
#define BULLETINS_PER_DETAILS 10
#define STALE_S 2.0

struct outlet {
    struct feed *feed;
    pthread_t thread;
    bool running;
    int doorway; /* these two are -1 if they are not wanted */
    int datagrams;
    struct address destination;
    int listeners[MAX_LISTENERS];
    size_t listener_count;
};

/* Returns whether anybody came. */
static bool admit_listeners(struct outlet *outlet)
{
    const size_t before = outlet->listener_count;
    for (int link = -1; outlet->doorway >= 0 &&
                        (link = accept4(outlet->doorway, NULL, NULL, SOCK_CLOEXEC)) >= 0;) {
        if (outlet->listener_count < MAX_LISTENERS) {
            outlet->listeners[outlet->listener_count++] = link;
        } else {
            close(link);
        }
    }
    return outlet->listener_count > before;
}

/* A listener that has not kept up is dropped. Each sentence is a datagram of its own. */
static void broadcast(struct outlet *outlet, const char *text, size_t size)
{
    for (size_t index = outlet->listener_count; index-- > 0;) {
        if (send(outlet->listeners[index], text, size, MSG_DONTWAIT) != (ssize_t)size) {
            close(outlet->listeners[index]);
            outlet->listeners[index] = outlet->listeners[--outlet->listener_count];
        }
    }
    for (const char *end = NULL; outlet->datagrams >= 0 && (end = strchr(text, '\n'));
         text = end + 1) {
        sendto(outlet->datagrams, text, (size_t)(end + 1 - text), MSG_DONTWAIT,
               (const struct sockaddr *)&outlet->destination.socket, outlet->destination.size);
    }
}

static void *publish(void *argument)
{
    struct outlet *outlet = argument;
    uint64_t beat = 0;
    json_t *status = NULL;
    for (size_t count = 0; (status = feed_next(outlet->feed, &beat)); count++) {
        if (count % BEATS_PER_SENDING == 0) {
            const bool with_details =
                admit_listeners(outlet) || count / BEATS_PER_SENDING % BULLETINS_PER_DETAILS == 0;
            char *text = NULL;
            size_t size = 0;
            FILE *stream = memory_require(open_memstream(&text, &size));
            if (feed_clock_s(outlet->feed) - json_measure_at(status, "seen_s") < STALE_S) {
                status_sentences_write(stream, status, clock_utc_s(), with_details);
            }
            fclose(stream);
            broadcast(outlet, text, size);
            free(text);
        }
        json_decref(status);
    }
    return NULL;
}

static bool resolve(struct address *address, const char *text, enum endpoint_kind kind,
                    const struct instruments_config *instruments, struct error *error)
{
    if (!address_resolve(address, text, error)) {
        return error_context(error, "NMEA output");
    }
    for (size_t index = 0; index < instruments->count; index++) {
        const struct instrument_config *instrument = &instruments->items[index];
        if (instrument->endpoint.kind == kind &&
            strtoul(instrument->endpoint.service, NULL, 10) == address_port(address)) {
            return error_input(error,
                               "NMEA output: %s has the port of the instrument %s, and the boat "
                               "could read its own output; choose another",
                               text, instrument->name);
        }
    }
    return true;
}

static bool open_datagrams(struct outlet *outlet, struct error *error)
{
    outlet->datagrams = socket(outlet->destination.socket.ss_family, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    return (outlet->datagrams >= 0 &&
            setsockopt(outlet->datagrams, SOL_SOCKET, SO_BROADCAST, &(int){1}, sizeof(int)) == 0) ||
           error_failed(error, "NMEA output: %s", strerror(errno));
}

struct outlet *outlet_start(struct feed *feed, const char *tcp, const char *udp,
                            const struct instruments_config *instruments, struct error *error)
{
    struct outlet *outlet = memory_new(1, sizeof *outlet);
    *outlet = (struct outlet){.feed = feed, .doorway = -1, .datagrams = -1};
    struct address own;
    const bool opened =
        (!tcp[0] || (resolve(&own, tcp, ENDPOINT_TCP, instruments, error) &&
                     (outlet->doorway = address_listen(&own, error)) >= 0)) &&
        (!udp[0] || (resolve(&outlet->destination, udp, ENDPOINT_UDP, instruments, error) &&
                     open_datagrams(outlet, error)));
    if (!opened) {
        outlet_destroy(outlet);
        return NULL;
    }
    outlet->running = tcp[0] || udp[0];
    if (outlet->running) {
        outlet->thread = thread_start("nmea", publish, outlet);
    }
    return outlet;
}

void outlet_destroy(struct outlet *outlet)
{
    if (!outlet) {
        return;
    }
    if (outlet->running) {
        pthread_join(outlet->thread, NULL);
    }
    for (size_t index = 0; index < outlet->listener_count; index++) {
        close(outlet->listeners[index]);
    }
    if (outlet->doorway >= 0) {
        close(outlet->doorway);
    }
    if (outlet->datagrams >= 0) {
        close(outlet->datagrams);
    }
    free(outlet);
}
