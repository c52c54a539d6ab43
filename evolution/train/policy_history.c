#include "evolution/train/policy_history.h"

#include <errno.h>
#include <pwd.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/file.h"
#include "common/json.h"
#include "common/memory.h"
#include "common/text.h"
#include "common/text_file.h"
#include "daemon/config/config.h"

#define VERSION 1

static void path_in_folder(char result[PATH_MAX], const char *path, const char *name,
                           const char *extension)
{
    text_format(result, PATH_MAX, "%s.history/%s%s", path, name, extension);
}

json_t *policy_history_read(const char *path, struct error *error)
{
    char list_path[PATH_MAX];
    path_in_folder(list_path, path, "history", ".json");
    if (access(list_path, F_OK) != 0 && errno == ENOENT) {
        return json_array();
    }
    json_t *list = text_file_read_json(list_path, error);
    if (!list) {
        return NULL;
    }
    json_t *entries = json_object_get(list, "entries");
    if (json_measure_at(list, "version") != VERSION || !json_is_array(entries)) {
        error_set(error, ERROR_INPUT, "%s: not a policy history of version %d", list_path, VERSION);
        entries = NULL;
    }
    json_incref(entries);
    json_decref(list);
    return entries;
}

/* It need not exist yet, so only its folder is resolved. */
static void resolve(char resolved[PATH_MAX], const char *path)
{
    char folder[PATH_MAX];
    if (!file_beside(folder, path, ".") || !realpath(folder, resolved)) {
        resolved[0] = '\0';
    }
    text_append(resolved, PATH_MAX, "/%s", basename(path));
}

bool policy_history_may_write(const char *path, const char *vessel_policy, struct error *error)
{
    char shipped[PATH_MAX];
    char written[PATH_MAX];
    char sailed[PATH_MAX];
    char record[PATH_MAX];
    file_shipped_path(shipped, CONFIG_SHIPPED_POLICY);
    resolve(written, path);
    resolve(sailed, vessel_policy);
    path_in_folder(record, path, "history", ".json");
    const bool own = strcmp(vessel_policy, shipped) != 0 && strcmp(written, sailed) == 0;
    return (!own && access(record, F_OK) != 0) ||
           error_input(error,
                       "%s is a vessel's active policy; choose another --out, and then use `cox "
                       "policy activate`",
                       path);
}

static bool write_policy(const char *path, const struct policy *policy, struct error *error)
{
    size_t size;
    const void *bytes = policy_bytes(policy, &size);
    return file_replace(path, bytes, size, error);
}

static bool keep_copy(const char *path, const struct policy *policy, struct error *error)
{
    char copy_path[PATH_MAX];
    path_in_folder(copy_path, path, policy_checksum(policy), ".policy");
    return write_policy(copy_path, policy, error);
}

/* Takes over the entry. */
static bool append(const char *path, json_t *entry, struct error *error)
{
    json_t *entries = policy_history_read(path, error);
    if (json_array_append_new(entries, entry) != 0) {
        return false;
    }
    json_t *list = json_pack("{si so}", "version", VERSION, "entries", entries);
    char *text = memory_require(json_dumps(list, JSON_INDENT(2)));
    char list_path[PATH_MAX];
    path_in_folder(list_path, path, "history", ".json");
    const bool written = file_replace(list_path, text, strlen(text), error);
    free(text);
    json_decref(list);
    return written;
}

bool policy_history_install(const char *path, const struct policy *policy,
                            const struct policy *replaced, json_t *trial, struct error *error)
{
    char folder[PATH_MAX];
    path_in_folder(folder, path, "", "");
    if (mkdir(folder, ACCESSPERMS) != 0 && errno != EEXIST) {
        return error_failed(error, "%s: %s", folder, strerror(errno));
    }
    const struct passwd *user = getpwuid(getuid());
    return keep_copy(path, replaced, error) && keep_copy(path, policy, error) &&
           append(path,
                  json_pack("{sI ss so ss ss sO?}", "utc_s", (json_int_t)clock_utc_s(), "action",
                            trial ? "activate" : "revert", "user",
                            json_plain(user ? user->pw_name : ""), "checksum",
                            policy_checksum(policy), "replaced", policy_checksum(replaced), "trial",
                            trial),
                  error) &&
           write_policy(path, policy, error);
}

struct policy *policy_history_predecessor(const char *path, const struct policy *present,
                                          struct error *error)
{
    json_t *entries = policy_history_read(path, error);
    if (!entries) {
        return NULL;
    }
    char copy_path[PATH_MAX] = "";
    for (size_t index = 0; index < json_array_size(entries); index++) {
        const json_t *entry = json_array_get(entries, index);
        if (strcmp(json_text(entry, "action"), "activate") == 0 &&
            strcmp(json_text(entry, "checksum"), policy_checksum(present)) == 0) {
            path_in_folder(copy_path, path, json_text(entry, "replaced"), ".policy");
        }
    }
    json_decref(entries);
    if (!copy_path[0]) {
        error_set(error, ERROR_FAILED,
                  "%s was not put there by `cox policy activate`, so there is "
                  "nothing to go back to",
                  path);
        return NULL;
    }
    return policy_open(copy_path, error);
}
