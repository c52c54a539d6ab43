#include "console/access/address.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netdb.h>
#include <string.h>
#include <unistd.h>

#include "common/text.h"

bool address_resolve(struct address *address, const char *text, struct error *error)
{
    struct endpoint endpoint = {.kind = ENDPOINT_TCP};
    text_format(endpoint.address, sizeof endpoint.address, "%s", text);
    if (!endpoint_split_address(&endpoint, 0, error)) {
        return error_input(error, "'%s' is not HOST:PORT, such as 127.0.0.1:8080", text);
    }
    struct addrinfo *found = NULL;
    const int fault = getaddrinfo(endpoint.host, endpoint.service,
                                  &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    if (fault) {
        return error_input(error, "%s: %s", text, gai_strerror(fault));
    }
    /* Of a name's several addresses, every client can reach the IPv4 one. */
    const struct addrinfo *chosen = found;
    while (chosen->ai_family != AF_INET && chosen->ai_next) {
        chosen = chosen->ai_next;
    }
    *address = (struct address){.size = chosen->ai_addrlen};
    memcpy(&address->socket, chosen->ai_addr, chosen->ai_addrlen);
    freeaddrinfo(found);
    return true;
}

unsigned address_port(const struct address *address)
{
    return ntohs(address->socket.ss_family == AF_INET
                     ? ((const struct sockaddr_in *)&address->socket)->sin_port
                     : ((const struct sockaddr_in6 *)&address->socket)->sin6_port);
}

void address_format(const struct address *address, bool with_port, char *text, size_t size)
{
    char host[NI_MAXHOST] = "";
    getnameinfo((const struct sockaddr *)&address->socket, address->size, host, sizeof host, NULL,
                0, NI_NUMERICHOST);
    text_format(text, size, address->socket.ss_family == AF_INET6 ? "[%s]" : "%s", host);
    if (with_port) {
        text_append(text, size, ":%u", address_port(address));
    }
}

int address_listen(struct address *address, struct error *error)
{
    struct sockaddr *name = (struct sockaddr *)&address->socket;
    const int listener = socket(name->sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (listener >= 0 &&
        setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        bind(listener, name, address->size) == 0 && listen(listener, SOMAXCONN) == 0 &&
        getsockname(listener, name, &address->size) == 0) {
        return listener;
    }
    const int cause = errno;
    char text[ENDPOINT_ADDRESS_SIZE];
    address_format(address, true, text, sizeof text);
    error_set(error, ERROR_FAILED, "cannot listen on %s: %s", text, strerror(cause));
    if (listener >= 0) {
        close(listener);
    }
    return -1;
}

enum host_kind address_judge_host(const char *authority, char host[ENDPOINT_ADDRESS_SIZE])
{
    const bool brackets = authority[0] == '[';
    text_format(host, ENDPOINT_ADDRESS_SIZE, "%.*s",
                (int)strcspn(authority + brackets, brackets ? "]" : ":"), authority + brackets);
    struct in_addr four;
    struct in6_addr six;
    if (inet_pton(AF_INET, host, &four) == 1) {
        return ntohl(four.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET ? HOST_LOOPBACK
                                                                        : HOST_NUMBER;
    }
    if (inet_pton(AF_INET6, host, &six) == 1) {
        return IN6_IS_ADDR_LOOPBACK(&six) ? HOST_LOOPBACK : HOST_NUMBER;
    }
    return strcasecmp(host, "localhost") == 0 ? HOST_LOOPBACK : HOST_NAME;
}

bool address_is_loopback(const struct address *address)
{
    char text[ENDPOINT_ADDRESS_SIZE];
    char host[ENDPOINT_ADDRESS_SIZE];
    address_format(address, false, text, sizeof text);
    return address_judge_host(text, host) == HOST_LOOPBACK;
}
