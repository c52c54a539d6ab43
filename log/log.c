#include "log/log.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "common/memory.h"
#include "common/text.h"
#include "log/database.h"

#define APPLICATION_ID 0x436F784C /* "CoxL" */
#define SCHEMA_VERSION 1
#define BUSY_TIMEOUT_MS 2000

static const char schema[] = {
#include "schema.inc"
    '\0'};

static const char merged_schema[] =
    "CREATE TABLE origins (\n"
    "    kind TEXT NOT NULL, -- run or set\n"
    "    number INTEGER NOT NULL, -- its run or version here\n"
    "    identity TEXT NOT NULL, -- by which it is known when it comes again\n"
    "    log TEXT NOT NULL, -- the file that it first came from\n"
    "    number_there INTEGER NOT NULL,\n"
    "    PRIMARY KEY (kind, number), UNIQUE (kind, identity))";

/* FULL makes each commit last through a power cut. Rows are only appended, so a small cache does.
 * The limit gives back the room that the write-ahead log took while a reader held it. */
static const char writer_settings[] = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                                      "PRAGMA cache_size = -256;"
                                      "PRAGMA journal_size_limit = 8388608";

static bool open_connection(struct log *log, const char *uri, struct error *error)
{
    const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX;
    if (sqlite3_open_v2(uri, &log->connection, flags, NULL) != SQLITE_OK) {
        return database_fail(log, error);
    }
    sqlite3_busy_timeout(log->connection, BUSY_TIMEOUT_MS);
    /* A log may come from anybody, so its views get no function with side effects. */
    sqlite3_db_config(log->connection, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    return true;
}

/* Sets `blank` for a database with nothing in it. */
static bool check_identity(struct log *log, bool *blank, struct error *error)
{
    int64_t application = 0;
    int64_t version = 0;
    int64_t objects = 0;
    if (!database_integer(log, "PRAGMA application_id", NULL, 0, &application, error) ||
        !database_integer(log, "PRAGMA user_version", NULL, 0, &version, error) ||
        !database_integer(log, "SELECT count(*) FROM sqlite_schema", NULL, 0, &objects, error)) {
        return false;
    }
    *blank = objects == 0;
    if (!*blank && application != APPLICATION_ID) {
        return error_input(error, "%s: a database, but not a trial log", log->path);
    }
    return version <= SCHEMA_VERSION ||
           error_input(error, "%s: a trial log of version %lld; this release reads up to %d",
                       log->path, (long long)version, SCHEMA_VERSION);
}

/* A merged log holds the approvals of many boats, so none may take its baseline from it; and a
 * boat's own log must not gain another's. */
static bool check_purpose(struct log *log, enum log_access access, struct error *error)
{
    int64_t merged = 0;
    if (!database_integer(log, "SELECT 1 FROM sqlite_schema WHERE name = 'origins'", NULL, 0,
                          &merged, error)) {
        return false;
    }
    return (merged != 0) == (access == LOG_MERGE) ||
           error_input(error, "%s: %s", log->path,
                       merged ? "a merged log is for reading; nothing can sail on it"
                              : "not a merged log; name a new file to merge into");
}

static bool create_tables(struct log *log, enum log_access access, struct error *error)
{
    char marks[128];
    text_format(marks, sizeof marks, "PRAGMA application_id = %d; PRAGMA user_version = %d",
                APPLICATION_ID, SCHEMA_VERSION);
    return database_script(log, "BEGIN", error) && database_script(log, schema, error) &&
           (access != LOG_MERGE || database_script(log, merged_schema, error)) &&
           database_script(log, marks, error) && log_commit(log, error);
}

static bool open_to_write(struct log *log, enum log_access access, struct error *error)
{
    log->lock = open(log->path, O_RDWR | O_CREAT | O_CLOEXEC, DEFFILEMODE);
    if (log->lock < 0) {
        return error_input(error, "%s: %s", log->path, strerror(errno));
    }
    if (flock(log->lock, LOCK_EX | LOCK_NB) != 0) {
        return error_failed(error, "%s: another program is writing this log", log->path);
    }
    bool blank = false;
    char uri[DATABASE_URI_SIZE];
    database_uri(uri, log->path);
    return open_connection(log, uri, error) && check_identity(log, &blank, error) &&
           (blank || check_purpose(log, access, error)) &&
           database_script(log, writer_settings, error) &&
           (!blank || create_tables(log, access, error));
}

static bool open_to_read(struct log *log, struct error *error)
{
    if (access(log->path, R_OK) != 0) {
        return error_input(error, "%s: %s", log->path, strerror(errno));
    }
    char uri[DATABASE_URI_SIZE];
    database_uri(uri, log->path);
    /* Opened for writing where that is allowed, so that SQLite clears its side files away. */
    bool blank = false;
    return open_connection(log, uri, error) &&
           database_script(log, "PRAGMA query_only = ON", error) &&
           check_identity(log, &blank, error) &&
           (!blank || error_input(error, "%s: empty, not a trial log", log->path));
}

struct log *log_open(const char *path, enum log_access access, struct error *error)
{
    struct log *log = memory_new(1, sizeof *log);
    log->lock = -1;
    text_format(log->path, sizeof log->path, "%s", path);
    if (access == LOG_READ ? open_to_read(log, error) : open_to_write(log, access, error)) {
        return log;
    }
    log_close(log);
    return NULL;
}

bool log_has_writer(const char *path)
{
    const int probe = open(path, O_RDONLY | O_CLOEXEC);
    const bool locked = probe >= 0 && flock(probe, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    if (probe >= 0) {
        close(probe);
    }
    return locked;
}

double log_free_bytes(const struct log *log)
{
    struct statvfs disk;
    return statvfs(log->path, &disk) == 0 ? (double)disk.f_bavail * (double)disk.f_frsize : NAN;
}

bool log_commit(struct log *log, struct error *error)
{
    if (sqlite3_get_autocommit(log->connection)) {
        return true;
    }
    /* SQLite would go on writing to a file that nobody can open any more. */
    int moved = 0;
    sqlite3_file_control(log->connection, "main", SQLITE_FCNTL_HAS_MOVED, &moved);
    if (moved) {
        log_abandon(log);
        return error_failed(error, "%s: moved or deleted while in use; start again", log->path);
    }
    return database_script(log, "COMMIT", error);
}

void log_close(struct log *log)
{
    if (!log) {
        return;
    }
    for (size_t index = 0; index < DATABASE_MAX_STATEMENTS; index++) {
        sqlite3_finalize(log->cache[index].statement);
    }
    sqlite3_close(log->connection);
    /* Last, because closing any descriptor of the file drops SQLite's own locks on it. */
    if (log->lock >= 0) {
        close(log->lock);
    }
    recorder_destroy(&log->recorder);
    batch_destroy(&log->batch);
    free(log);
}
