/* The control socket's place in the file system. */
#pragma once

#include <sys/stat.h>

#include "daemon/workers/journal.h"

struct socket_file {
    const char *path; /* borrowed */
    int socket;
    struct stat made;
    bool failing;
};

bool socket_file_open(struct socket_file *listener, const char *path, struct error *error);

/* Makes the socket again if it has been deleted, which would cut off `cox stop`. Connections that
 * are open stay so. */
void socket_file_mend(struct socket_file *listener, struct journal *journal);

/* Removes the socket, unless another has taken its place. */
void socket_file_close(struct socket_file *listener);
