/* The web server: connections, their limits, and the bodies of requests. */
#pragma once

#include "console/server/console.h"

/* Serves a listening socket, which it takes over, with TLS if the console has a certificate. */
struct MHD_Daemon *http_start(struct console *console, int listener, struct error *error);

/* Returns once every connection's thread has ended. */
void http_stop(struct MHD_Daemon *server);
