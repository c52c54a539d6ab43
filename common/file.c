#include "common/file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/memory.h"
#include "common/text.h"

#define READ_CHUNK 65536

char *file_read(const char *path, size_t limit, size_t *size, struct error *error)
{
    FILE *stream = fopen(path, "rbe");
    if (!stream) {
        error_set(error, ERROR_INPUT, "%s: %s", path, strerror(errno));
        return NULL;
    }
    char *bytes = NULL;
    size_t capacity = 0;
    size_t used = 0;
    do {
        bytes = memory_grow(bytes, &capacity, used + READ_CHUNK + 1, 1);
        used += fread(bytes + used, 1, READ_CHUNK, stream);
    } while (used <= limit && !feof(stream) && !ferror(stream));
    const int cause = ferror(stream) ? errno : 0;
    fclose(stream);

    if (cause) {
        error_set(error, ERROR_INPUT, "%s: %s", path, strerror(cause));
    } else if (used > limit) {
        error_set(error, ERROR_INPUT, "%s: larger than the limit of %g MiB", path,
                  (double)limit / MEBIBYTE);
    } else {
        bytes[used] = '\0';
        if (size) {
            *size = used;
        }
        return bytes;
    }
    free(bytes);
    return NULL;
}

static bool write_whole(const char *path, const void *bytes, size_t size, bool synced)
{
    FILE *stream = fopen(path, "wbe");
    if (!stream) {
        return false;
    }
    const bool written = fwrite(bytes, 1, size, stream) == size && fflush(stream) == 0 &&
                         (!synced || fsync(fileno(stream)) == 0);
    return fclose(stream) == 0 && written;
}

static bool sync_folder_of(const char *path)
{
    char folder[PATH_MAX];
    file_beside(folder, path, ".");
    const int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0) {
        return false;
    }
    const bool synced = fsync(descriptor) == 0;
    return close(descriptor) == 0 && synced;
}

static bool replace(const char *path, const void *bytes, size_t size, bool synced,
                    struct error *error)
{
    char draft[PATH_MAX];
    if (!text_format(draft, sizeof draft, "%s.%d.new", path, gettid())) {
        return error_input(error, "%s: %s", path, strerror(ENAMETOOLONG));
    }
    if (write_whole(draft, bytes, size, synced) && rename(draft, path) == 0 &&
        (!synced || sync_folder_of(path))) {
        return true;
    }
    error_set(error, ERROR_FAILED, "cannot write %s: %s", path, strerror(errno));
    unlink(draft);
    return false;
}

bool file_replace(const char *path, const void *bytes, size_t size, struct error *error)
{
    return replace(path, bytes, size, true, error);
}

bool file_replace_unsynced(const char *path, const void *bytes, size_t size, struct error *error)
{
    return replace(path, bytes, size, false, error);
}

bool file_set_marker(const char *path, bool present, struct error *error)
{
    const bool changed =
        present ? write_whole(path, "", 0, true) : unlink(path) == 0 || errno == ENOENT;
    return (changed && sync_folder_of(path)) ||
           error_failed(error, "%s: %s", path, strerror(errno));
}

FILE *file_create(const char *path, struct error *error)
{
    FILE *stream = fopen(path, "we");
    if (!stream) {
        error_set(error, ERROR_INPUT, "%s: %s", path, strerror(errno));
    }
    return stream;
}

bool file_finish(FILE *stream, const char *path, struct error *error)
{
    const bool written = !ferror(stream);
    return (fclose(stream) == 0 && written) || error_failed(error, "%s: %s", path, strerror(errno));
}

bool file_beside(char path[PATH_MAX], const char *file, const char *name)
{
    const char *slash = strrchr(file, '/');
    const int folder_length = slash && name[0] != '/' ? (int)(slash - file) + 1 : 0;
    return text_format(path, PATH_MAX, "%.*s%s", folder_length, file, name);
}

void file_make_absolute(char path[PATH_MAX])
{
    char whole[PATH_MAX];
    if (path[0] != '/' && getcwd(whole, sizeof whole) &&
        text_append(whole, sizeof whole, "/%s", path)) {
        memcpy(path, whole, sizeof whole);
    }
}

void file_program_path(char path[PATH_MAX], const char *name)
{
    char self[PATH_MAX];
    const ssize_t length = readlink("/proc/self/exe", self, sizeof self - 1);
    self[length > 0 ? length : 0] = '\0';
    file_beside(path, self, name);
}

void file_shipped_path(char path[PATH_MAX], const char *name)
{
    file_program_path(path, "../share/coxswain/");
    text_append(path, PATH_MAX, "%s", name);
}

void file_home_path(char path[PATH_MAX], const char *name)
{
    const char *home = getenv("HOME");
    text_format(path, PATH_MAX, "%s/%s", home ? home : "", name);
}

bool file_make_folders(const char *path, struct error *error)
{
    for (const char *slash = path; *slash && (slash = strchr(slash + 1, '/'));) {
        char folder[PATH_MAX];
        text_format(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        if (mkdir(folder, S_IRWXU) != 0 && errno != EEXIST) {
            return error_failed(error, "%s: %s", folder, strerror(errno));
        }
    }
    return true;
}
