/* Who sent a request, and how often they ask. */
#include "console/server/api.h"

#include "common/clock.h"
#include "common/text.h"
#include "console/access/address.h"

#define BEARER "Bearer "

struct identity api_identify(const struct exchange *exchange)
{
    const struct console *console = exchange->console;
    const char *header = exchange_header(exchange, MHD_HTTP_HEADER_AUTHORIZATION);
    if (!header[0] && console->open_to_guests) {
        return (struct identity){"", ROLE_VIEWER};
    }
    if (strncasecmp(header, BEARER, strlen(BEARER)) != 0) {
        return (struct identity){0};
    }
    const char *token = header + strlen(BEARER);
    return token_matches(token, console->owner_hash) ? (struct identity){"console", ROLE_OPERATOR}
                                                     : tokens_identify(console->keys, token);
}

/* Strangers are counted by address, so they cannot use up the share of a person with a token. */
bool api_within_rate(struct exchange *exchange, struct error *error)
{
    char party[RATES_PARTY_SIZE];
    if (exchange->who.name[0]) {
        text_format(party, sizeof party, "token %s", exchange->who.name);
    } else {
        const struct sockaddr *peer =
            MHD_get_connection_info(exchange->connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)
                ->client_addr;
        struct address address = {.size = peer->sa_family == AF_INET ? sizeof(struct sockaddr_in)
                                                                     : sizeof(struct sockaddr_in6)};
        memcpy(&address.socket, peer, address.size);
        address_format(&address, false, party, sizeof party);
    }
    return rates_admit(&exchange->console->rates, party, clock_monotonic_s()) ||
           exchange_refuse(exchange, "busy", error, "more than %d requests a second", RATES_PER_S);
}
