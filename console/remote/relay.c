#include "console/remote/relay.h"

#include <sodium.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/file.h"
#include "common/text.h"
#include "console/remote/pull.h"
#include "daemon/control/json_stream.h"

#define SENDER_BYTES 8

/* After this long the console's clock is asked for again: ours may have drifted, or slept. */
#define CLOCK_LIFE_S 10.0

struct relay {
    const char *url;
    struct uplink *link;
    const char *code; /* of the last failure, if not the link's */
    char sender[2 * SENDER_BYTES + 1];
    json_int_t number;
    bool operator_role;
    double clock_s; /* the console's, as it was heard at heard_s by ours */
    double heard_s;
};

static json_t *ask(struct relay *relay, const char *path, const json_t *message,
                   struct error *error)
{
    json_t *reply = uplink_request_json(relay->link, path, message, error);
    relay->code = reply ? NULL : uplink_failure(relay->link);
    if (json_is_number(json_object_get(reply, "clock_s"))) {
        relay->clock_s = json_measure_at(reply, "clock_s");
        relay->heard_s = clock_monotonic_s();
    }
    return reply;
}

static json_t *relay_status(struct relay *relay, const json_t *request, struct error *error)
{
    const bool detail = json_is_true(json_object_get(request, "detail"));
    json_t *status = ask(relay, detail ? "/api/status" : "/api/status?detail=false", NULL, error);
    if (status && !json_is_true(json_object_get(status, "connected"))) {
        error_set(error, ERROR_FAILED, "at %s: %s", relay->url, json_text(status, "problem"));
        json_decref(status);
        return NULL;
    }
    return status;
}

static bool refresh_session(struct relay *relay, struct error *error)
{
    if (relay->number > 0 && clock_monotonic_s() - relay->heard_s < CLOCK_LIFE_S) {
        return true;
    }
    json_t *session = ask(relay, "/api/session", NULL, error);
    relay->operator_role = strcmp(json_text(session, "role"), "operator") == 0;
    json_decref(session);
    return session != NULL;
}

static json_t *relay_command(struct relay *relay, json_t *request, struct error *error)
{
    /* A stop needs no date, and so goes a round trip sooner. */
    const bool stop = strcmp(json_text(request, "order"), order_names[ORDER_STOP]) == 0;
    if (!stop && !refresh_session(relay, error)) {
        return NULL;
    }
    relay->number++;
    /* A viewer cannot give orders, and so does not count as a link. */
    if (!relay->operator_role && strcmp(json_text(request, "request"), "heartbeat") == 0) {
        return json_pack("{s:b}", "ok", true);
    }
    json_object_update_new(
        request, json_pack("{s:s, s:I, s:f}", "sender", relay->sender, "number", relay->number,
                           "sent_s", relay->clock_s + clock_monotonic_s() - relay->heard_s));
    json_t *reply = ask(relay, "/api/command", request, error);
    if (!reply && strcmp(relay->code, "lost") == 0) {
        text_append(error->message, sizeof error->message,
                    "; `cox status` will show whether it was obeyed");
    }
    return reply;
}

/* The copy has the log's records without its steps. It is kept, so that it is fetched once. */
static json_t *relay_sets(struct relay *relay, struct error *error)
{
    unsigned char digest[crypto_generichash_BYTES_MIN];
    char name[2 * sizeof digest + 1];
    crypto_generichash(digest, sizeof digest, (const unsigned char *)relay->url, strlen(relay->url),
                       NULL, 0);
    char path[PATH_MAX];
    file_home_path(path, ".cache/coxswain/");
    if (!file_make_folders(path, error)) {
        return NULL;
    }
    text_append(path, sizeof path, "%s.db",
                sodium_bin2hex(name, sizeof name, digest, sizeof digest));
    struct pull pull = {.link = relay->link, .path = path, .sets_only = true};
    bool pulled = pull_log(&pull, error);
    /* That address now leads to another boat, or to a new log. */
    if (!pulled && error->kind == ERROR_INPUT && unlink(path) == 0) {
        pulled = pull_log(&pull, error);
    }
    return pulled ? json_pack("{s:b, s:s}", "ok", true, "path", path) : NULL;
}

static json_t *answer(struct relay *relay, json_t *request, struct error *error)
{
    const char *name = json_text(request, "request");
    relay->code = NULL;
    if (!relay->link && !(relay->link = uplink_open(relay->url, error))) {
        return NULL;
    }
    if (strcmp(name, "wait") == 0) {
        error_set(error, ERROR_INPUT, "this runs only aboard, beside coxd");
        return NULL;
    }
    return strcmp(name, "status") == 0            ? relay_status(relay, request, error)
           : strcmp(name, BOAT_SETS_REQUEST) == 0 ? relay_sets(relay, error)
                                                  : relay_command(relay, request, error);
}

void relay_serve(const char *url)
{
    struct relay relay = {.url = url};
    unsigned char bytes[SENDER_BYTES];
    randombytes_buf(bytes, sizeof bytes);
    sodium_bin2hex(relay.sender, sizeof relay.sender, bytes, sizeof bytes);

    struct json_stream lines = {.socket = STDIN_FILENO};
    struct error error;
    json_t *request = NULL;
    for (bool open = true; open && (request = json_stream_receive(&lines, &error));) {
        json_t *reply = answer(&relay, request, &error);
        reply = reply ? reply : protocol_refusal(relay.code, &error);
        open = json_stream_send(&lines, reply, &error);
        json_decref(reply);
        json_decref(request);
    }
    json_stream_release(&lines);
    uplink_close(relay.link);
}
