#include "console/access/keys.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "common/file.h"
#include "common/text.h"

void keys_path(const struct keys *keys, const char *name, char path[PATH_MAX])
{
    if (keys->folder[0]) {
        text_format(path, PATH_MAX, "%s/%s", keys->folder, name);
    } else {
        file_home_path(path, ".config/coxswain/");
        text_append(path, PATH_MAX, "%s", name);
    }
}

bool keys_take(const struct keys *keys, struct error *error)
{
    char folder[PATH_MAX];
    keys_path(keys, "", folder);
    umask(S_IRWXG | S_IRWXO);
    if (!file_make_folders(folder, error)) {
        return false;
    }
    const int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return (lock >= 0 && flock(lock, LOCK_EX) == 0) ||
           error_failed(error, "%s: %s", folder, strerror(errno));
}
