/* Network addresses, and which of them stay inside this machine. */
#pragma once

#include <netinet/in.h>

#include "drivers/transport/endpoint.h"

struct address {
    struct sockaddr_storage socket;
    socklen_t size;
};

/* Reads HOST:PORT. Port 0 stands for any that is free. */
bool address_resolve(struct address *address, const char *text, struct error *error);

/* In numbers, with an IPv6 host in brackets; without the port unless it is asked for. */
void address_format(const struct address *address, bool with_port, char *text, size_t size);
unsigned address_port(const struct address *address);

/* A listening socket that does not block, or -1. The address becomes the one that was bound. */
int address_listen(struct address *address, struct error *error);

enum host_kind {
    HOST_LOOPBACK, /* localhost, 127.x.x.x or [::1] */
    HOST_NUMBER,   /* any other address in numbers */
    HOST_NAME,     /* which its owner can point anywhere */
};

/* Judges a host as a URL has it, with or without a port, and looks nothing up. `host` receives it
 * without the port and the brackets. */
enum host_kind address_judge_host(const char *authority, char host[ENDPOINT_ADDRESS_SIZE]);
bool address_is_loopback(const struct address *address);
