/* The control socket's place in the file system. */
#pragma once

#include <sys/stat.h>

#include "daemon/workers/journal.h"

struct listener {
    const char *path; /* borrowed */
    int socket;
    struct stat made;
    bool failing;
};

bool listener_open(struct listener *listener, const char *path, struct error *error);

/* Makes the socket again if it has been deleted, which would cut off `cox stop`. Connections that
 * are open stay so. */
void listener_mend(struct listener *listener, struct journal *journal);

/* Removes the socket, unless another has taken its place. */
void listener_close(struct listener *listener);
