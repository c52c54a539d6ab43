/* A stream of bytes over a serial port, TCP or UDP. Every wait is bounded but the look-up of a
 * host's name. */
#pragma once

#include <sys/types.h>

#include "drivers/transport/endpoint.h"

struct port {
    enum endpoint_kind kind;
    int descriptor;
    struct sp_port *serial;
};

/* TCP connects and UDP listens. A serial port is locked, and whatever waited in it is dropped. */
bool port_open(struct port *port, const struct endpoint *endpoint, double timeout_s,
               struct error *error);
void port_close(struct port *port);

/* True as soon as port_read has something to say. */
bool port_ready(const struct port *port, double timeout_s);

/* The number of bytes read: 0 if none came in time, and -1 once the device is lost. */
ssize_t port_read(struct port *port, void *bytes, size_t size, double timeout_s,
                  struct error *error);

/* False if the device is lost, or takes no more. */
bool port_write(struct port *port, const void *bytes, size_t size, struct error *error);

/* Drops input until none has come for `silence_s`, but gives a babbling device up after a few
 * times that. Returns what port_read would for all the bytes together. */
ssize_t port_drain(struct port *port, double silence_s, struct error *error);

/* For a serial port that another library opens: finds the device behind any links and checks that
 * it may be used; and, once it is open, takes it for this process alone. */
bool port_find_serial(const struct endpoint *endpoint, char path[PATH_MAX], struct error *error);
bool port_claim_serial(int descriptor, struct error *error);
