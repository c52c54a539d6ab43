/* How a command reaches the running daemon. */
#pragma once

#include "daemon/client/client.h"
#include "daemon/config/config.h"

#define BOAT_URL_SIZE 512

/* Ashore, `cox-console relay URL` takes the place of the control socket. It takes one more request,
 * whose reply has the `path` of a fresh copy of the log's parameter sets, legs and scores. */
#define BOAT_CONSOLE_PROGRAM "cox-console"
#define BOAT_RELAY_WORD "relay"
#define BOAT_SETS_REQUEST "ledger"

struct boat_address {
    char remote[BOAT_URL_SIZE];
    char socket[PATH_MAX];
    char config[PATH_MAX];
};

/* Command-line options, for the field table of a struct that has a boat_address `member`. */
/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): offsetof takes no parentheses round a member */
#define BOAT_REMOTE_FIELD(owner, member)                                                         \
    {"remote", FIELD_OF(owner, member, FIELD_TEXT), .unit = "URL",                               \
     .help = "from ashore: the boat's console (default $COX_REMOTE)"}
#define BOAT_LOCAL_FIELDS(owner, member)                                                         \
    {"socket", FIELD_OF(owner, member.socket, FIELD_PATH), .unit = "PATH",                       \
     .help = "coxd's control socket (default $COX_SOCKET, else the vessel file's)"},             \
    {"config", FIELD_OF(owner, member.config, FIELD_PATH), .unit = "FILE",                       \
     .help = "the vessel file that names the socket"}
#define BOAT_ADDRESS_FIELDS(owner, member)                                                       \
    BOAT_LOCAL_FIELDS(owner, member), BOAT_REMOTE_FIELD(owner, member.remote)
/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

/* The URL of the console through which the address leads, or NULL if it is a local one. */
const char *boat_remote(const struct boat_address *address);

/* A broken default vessel file is ignored: it must not block `cox stop`. */
struct client *boat_connect(const struct boat_address *address, struct error *error);

/* One request on a connection of its own. As client_request. */
json_t *boat_request(const struct boat_address *address, const char *request, json_t *fields,
                     struct error *error);

/* Gives an order, and returns the pilot's reply for the caller to release. */
json_t *boat_order(struct client *client, const struct order *order, const struct mission *mission,
                   struct error *error);

/* Prints a reply, as JSON or as its text, and releases it. False for NULL. */
bool boat_print_reply(json_t *reply, bool as_json);
