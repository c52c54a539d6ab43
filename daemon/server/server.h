/* Serves the control socket, with a thread for each connection: a client that stalls holds up only
 * itself. When there are too many, the one that has been idle longest is dropped, so that an
 * emergency stop always gets in. The shore link's heartbeat keeps its place. */
#pragma once

#include "daemon/server/request.h"

struct server;

/* The service is borrowed. */
struct server *server_create(struct service *service);

/* Takes a connection that is waiting on the listener. */
void server_accept(struct server *server, int listener);

/* Ends every connection, after the request that it is serving. */
void server_destroy(struct server *server);
