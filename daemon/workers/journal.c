#include "daemon/workers/journal.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>
#include <sys/stat.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/memory.h"
#include "common/monitor.h"
#include "common/quote.h"
#include "common/text.h"

#define KEPT_ENTRIES 256

struct journal {
    struct monitor monitor;
    pthread_t thread;
    uint64_t count;
    struct journal_entry entries[KEPT_ENTRIES];
};

/* A desktop's terminals inherit the variable too, so it must name our own standard error. */
static bool is_read_by_journald(void)
{
    const char *named = getenv("JOURNAL_STREAM");
    struct stat status;
    char own[64];
    return named && fstat(STDERR_FILENO, &status) == 0 &&
           text_format(own, sizeof own, "%ju:%ju", (uintmax_t)status.st_dev,
                       (uintmax_t)status.st_ino) &&
           strcmp(named, own) == 0;
}

static void print_entry(const struct journal_entry *entry, bool with_priority)
{
    static const char *const priorities[] = {
        [EVENT_INFO] = SD_INFO, [EVENT_WARNING] = SD_WARNING, [EVENT_ALARM] = SD_ERR};
    fprintf(stderr, "%s%s: %s: %s\n", with_priority ? priorities[entry->level] : "",
            event_level_name(entry->level), entry->topic, entry->text);
}

static void *print_entries(void *argument)
{
    struct journal *journal = argument;
    const bool with_priority = is_read_by_journald();
    struct journal_entry entry = {0};
    for (bool open = true; open;) {
        monitor_lock(&journal->monitor);
        open = journal->count > entry.number || monitor_wait(&journal->monitor, INFINITY);
        monitor_unlock(&journal->monitor);
        while (journal_next(journal, entry.number, &entry)) {
            print_entry(&entry, with_priority);
        }
    }
    return NULL;
}

struct journal *journal_start(void)
{
    struct journal *journal = memory_new(1, sizeof *journal);
    monitor_init(&journal->monitor);
    journal->thread = thread_start("journal", print_entries, journal);
    return journal;
}

void journal_destroy(struct journal *journal)
{
    monitor_close(&journal->monitor);
    pthread_join(journal->thread, NULL);
    monitor_destroy(&journal->monitor);
    free(journal);
}

void journal_add(struct journal *journal, enum event_level level, const char *topic,
                 const char *format, ...)
{
    struct journal_entry entry = {.utc_s = clock_utc_s(), .level = level};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(entry.text, sizeof entry.text, format, arguments);
    va_end(arguments);
    quote_plain(entry.text, sizeof entry.text, entry.text);
    quote_plain(entry.topic, sizeof entry.topic, topic);

    monitor_lock(&journal->monitor);
    entry.number = ++journal->count;
    journal->entries[entry.number % KEPT_ENTRIES] = entry;
    monitor_publish(&journal->monitor);
}

void journal_add_all(struct journal *journal, const struct events *events)
{
    for (size_t index = 0; index < events->count; index++) {
        const struct event *event = &events->items[index];
        journal_add(journal, event->level, event->topic, "%s", event->text);
    }
}

uint64_t journal_count(struct journal *journal)
{
    monitor_lock(&journal->monitor);
    const uint64_t count = journal->count;
    monitor_unlock(&journal->monitor);
    return count;
}

bool journal_next(struct journal *journal, uint64_t after, struct journal_entry *entry)
{
    monitor_lock(&journal->monitor);
    const bool found = after < journal->count;
    if (found) {
        const bool overtaken = journal->count - after > KEPT_ENTRIES;
        const uint64_t number = (overtaken ? journal->count - KEPT_ENTRIES : after) + 1;
        *entry = journal->entries[number % KEPT_ENTRIES];
    }
    monitor_unlock(&journal->monitor);
    return found;
}
