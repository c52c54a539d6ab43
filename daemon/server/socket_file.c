#include "daemon/server/socket_file.h"

#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/file.h"
#include "common/text.h"
#include "daemon/control/local_socket.h"

bool socket_file_open(struct socket_file *listener, const char *path, struct error *error)
{
    *listener = (struct socket_file){
        .path = path, .socket = local_socket_listen(path, SOCK_STREAM | SOCK_NONBLOCK, error)};
    if (listener->socket < 0) {
        text_append(error->message, sizeof error->message, "; %s",
                    errno == EADDRINUSE ? "is another coxd running?" : "--socket names another");
        return false;
    }
    lstat(path, &listener->made);
    return true;
}

static bool is_in_place(const struct socket_file *listener)
{
    struct stat found;
    return lstat(listener->path, &found) == 0 && found.st_dev == listener->made.st_dev &&
           found.st_ino == listener->made.st_ino;
}

void socket_file_mend(struct socket_file *listener, struct journal *journal)
{
    if (is_in_place(listener)) {
        return;
    }
    struct socket_file fresh;
    struct error error;
    if (file_make_folders(listener->path, &error) &&
        socket_file_open(&fresh, listener->path, &error)) {
        close(listener->socket);
        *listener = fresh;
        journal_add(journal, EVENT_WARNING, "daemon",
                    "the control socket was deleted, and has been made again");
    } else if (!listener->failing) {
        listener->failing = true;
        journal_add(journal, EVENT_ALARM, "daemon", "the control socket is gone: %s",
                    error.message);
    }
}

void socket_file_close(struct socket_file *listener)
{
    if (is_in_place(listener)) {
        unlink(listener->path);
    }
    close(listener->socket);
}
