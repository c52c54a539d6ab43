#include "console/server/feed.h"

#include "common/clock.h"
#include "common/monitor.h"
#include "console/server/picture.h"

#define PATIENCE_S 1.0

struct feed {
    const struct boat_address *address;
    double clock_offset_s;
    pthread_t thread;

    struct monitor monitor;
    json_t *status;
    uint64_t begun; /* these two count requests to coxd */
    uint64_t ended;
    uint64_t beat;
    bool wanted; /* somebody is waiting for a request out of turn */
};

double feed_clock_s(const struct feed *feed)
{
    return clock_monotonic_s() + feed->clock_offset_s;
}

static json_t *fetch(const struct feed *feed, struct client **client, struct picture *picture)
{
    struct error error = {.message = "this console reviews a log, and follows no boat"};
    if (!*client && feed->address) {
        *client = boat_connect(feed->address, &error);
    }
    json_t *status =
        *client ? client_request(*client, "status", picture_question(picture), &error) : NULL;
    if (status && picture_is_outlived(picture, status)) {
        json_decref(status);
        picture_forget(picture);
        status = client_request(*client, "status", picture_question(picture), &error);
    }
    if (status) {
        return picture_of_boat(picture, status, feed_clock_s(feed));
    }
    client_close(*client);
    *client = NULL;
    return picture_of_absence(error.message);
}

static void *follow(void *argument)
{
    struct feed *feed = argument;
    struct client *client = NULL;
    struct picture picture = {0};
    double due_s = clock_monotonic_s();
    monitor_lock(&feed->monitor);
    while (!feed->monitor.closing) {
        feed->wanted = false;
        feed->begun++;
        monitor_unlock(&feed->monitor);
        json_t *status = fetch(feed, &client, &picture);

        monitor_lock(&feed->monitor);
        json_decref(feed->status);
        feed->status = status;
        feed->ended++;
        if (clock_monotonic_s() >= due_s) {
            feed->beat++;
            due_s = clock_monotonic_s() + FEED_INTERVAL_S;
        }
        monitor_publish(&feed->monitor);

        monitor_lock(&feed->monitor);
        while (!feed->wanted && monitor_wait(&feed->monitor, due_s)) {
        }
    }
    monitor_unlock(&feed->monitor);
    picture_forget(&picture);
    client_close(client);
    return NULL;
}

struct feed *feed_start(const struct boat_address *address)
{
    struct feed *feed = memory_new(1, sizeof *feed);
    feed->address = address;
    feed->clock_offset_s = clock_utc_s() - clock_monotonic_s();
    feed->status = picture_of_absence("coxd has not answered yet");
    monitor_init(&feed->monitor);
    feed->thread = thread_start("feed", follow, feed);
    return feed;
}

void feed_close(struct feed *feed)
{
    monitor_close(&feed->monitor);
}

void feed_destroy(struct feed *feed)
{
    feed_close(feed);
    pthread_join(feed->thread, NULL);
    monitor_destroy(&feed->monitor);
    json_decref(feed->status);
    free(feed);
}

json_t *feed_fresh(struct feed *feed)
{
    const double deadline_s = clock_monotonic_s() + PATIENCE_S;
    monitor_lock(&feed->monitor);
    const uint64_t request = feed->begun + 1;
    feed->wanted = true;
    monitor_publish(&feed->monitor);

    monitor_lock(&feed->monitor);
    while (feed->ended < request && monitor_wait(&feed->monitor, deadline_s)) {
    }
    json_t *status = feed->ended < request ? picture_of_absence("coxd is not answering")
                                           : json_incref(feed->status);
    monitor_unlock(&feed->monitor);
    return status;
}

json_t *feed_next(struct feed *feed, uint64_t *beat)
{
    const double deadline_s = clock_monotonic_s() + PATIENCE_S;
    monitor_lock(&feed->monitor);
    while (feed->beat == *beat && monitor_wait(&feed->monitor, deadline_s)) {
    }
    *beat = feed->beat;
    json_t *status = feed->monitor.closing ? NULL : json_incref(feed->status);
    monitor_unlock(&feed->monitor);
    return status;
}
