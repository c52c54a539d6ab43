/* Finds the handler of each request. */
#include "daemon/server/request.h"

#include <poll.h>

#include "common/text.h"
#include "daemon/control/protocol.h"
#include "daemon/server/sets.h"
#include "daemon/server/status.h"
#include "daemon/vetting/vetting.h"
#include "log/sets.h"

/* The shore keeps real time, so on the fast clock one heartbeat stands for many steps. */
#define HEARTBEAT_INTERVAL_S 2.0

static bool handle_status(struct request *request, struct error *error)
{
    int detail = false;
    json_int_t after = -1;
    if (!request_unpack(request, error, "{s?b, s?I}", "detail", &detail, "events_after", &after)) {
        return false;
    }
    json_object_update_new(request->reply, status_to_json(request->service, detail, after));
    return true;
}

static bool handle_wait(struct request *request, struct error *error)
{
    json_int_t legs = 0;
    if (!request_unpack(request, error, "{s:I}", "legs", &legs)) {
        return false;
    }
    log_thread_follow_legs(request->service->parts.log_thread, &request->follower, legs);
    return handle_status(request, error);
}

static bool handle_heartbeat(struct request *request, struct error *error)
{
    (void)error;
    request->is_shore_link = true;
    const struct loop_parts *parts = &request->service->parts;
    mailbox_hear_shore(parts->mailbox, parts->clock_link >= 0 ? HEARTBEAT_INTERVAL_S : 0);
    return true;
}

/* An order can lie in the socket while the daemon is held up. If its sender has given up by then,
 * nobody expects it any more, and only one that stops the boat is still wanted. */
static bool is_abandoned(const struct request *request, const struct order *order)
{
    struct pollfd link = {.fd = request->socket};
    return order->kind != ORDER_STOP && order->kind != ORDER_DISARM && poll(&link, 1, 0) > 0;
}

/* An order is acknowledged once a crash would not forget it. The levers cannot wait for that. */
static void follow_up(struct service *service, enum order_kind kind, bool accepted)
{
    const bool levers = kind == ORDER_MANUAL || kind == ORDER_BENCH;
    const bool ends_steering = kind == ORDER_DISARM || kind == ORDER_STOP;
    if (accepted ? ends_steering : kind == ORDER_MANUAL) {
        helm_free(&service->helm, false);
    } else if (accepted && kind == ORDER_ARM_MANUAL) {
        helm_free(&service->helm, true);
    }
    if (accepted && !levers) {
        store_catch_up(service->parts.store);
    }
}

/* The boat may have been launched somewhere else since. */
static void mention_kept_home(const struct service *service, char *text, size_t size)
{
    const struct geo_point kept = store_inherited(service->parts.store)->standing.home;
    struct snapshot *snapshot = mailbox_snapshot(service->parts.mailbox);
    const struct pilot_status *status = &snapshot->status;
    if (status->position_known && status->home.lat_deg == kept.lat_deg &&
        status->home.lon_deg == kept.lon_deg) {
        text_append(
            text, size,
            "; home is kept from before the restart, %.0f m away, and `cox home` moves it",
            geo_distance_m(kept, geo_unproject(status->plane, status->situation->own.position)));
    }
    free(snapshot);
}

static bool give_order(struct request *request, struct mission *mission, struct error *error)
{
    struct order order;
    struct order_reply reply;
    if (!protocol_order_from_json(request->message, &order, mission, error)) {
        return false;
    }
    if (request->service->bench_failed &&
        (order.kind == ORDER_ARM || order.kind == ORDER_ARM_MANUAL)) {
        return error_failed(error, REQUEST_BENCH_PROBLEM "; " REQUEST_BENCH_REMEDY);
    }
    struct service *service = request->service;
    if (order.kind == ORDER_MANUAL && !helm_claim(&service->helm, request->message, request->socket,
                                                  service->parts.journal, error)) {
        request->code = "held";
        return false;
    }
    if (is_abandoned(request, &order) ||
        !vetting_give_order(service->parts.mailbox, service->parts.journal, &order, mission,
                            &reply)) {
        return error_failed(error, "no control step took the order, and it has been dropped");
    }
    follow_up(service, order.kind, reply.accepted);
    char text[2 * EVENT_TEXT_SIZE];
    text_format(text, sizeof text, "%s", reply.text);
    if (order.kind == ORDER_STOP && !latch_is_durable(service->parts.latch)) {
        text_append(text, sizeof text,
                    "; but it is not on the disk yet, so a power cut now may lose it");
    }
    if (reply.accepted && (order.kind == ORDER_ARM || order.kind == ORDER_ARM_MANUAL)) {
        mention_kept_home(service, text, sizeof text);
    }
    if (reply.accepted) {
        vetting_add_home_note(service->parts.mailbox, service->parts.journal, order.kind, text,
                              sizeof text);
    }
    json_object_set_new(request->reply, "text", json_plain(text));
    return reply.accepted || error_failed(error, "%s", text);
}

static bool handle_order(struct request *request, struct error *error)
{
    struct mission *mission = memory_require(malloc(sizeof *mission));
    const bool done = give_order(request, mission, error);
    free(mission);
    return done;
}

static bool handle_event(struct request *request, struct error *error)
{
    const char *level_name = "info";
    const char *topic = "note";
    const char *text = NULL;
    if (!request_unpack(request, error, "{s?s, s?s, s:s}", "level", &level_name, "topic", &topic,
                        "text", &text)) {
        return false;
    }
    for (enum event_level level = EVENT_INFO; level <= EVENT_ALARM; level++) {
        if (strcmp(event_level_name(level), level_name) == 0) {
            journal_add(request->service->parts.journal, level, topic, "%s", text);
            if (strcmp(topic, PROTOCOL_BENCH_TOPIC) == 0) {
                request->service->bench_failed = level == EVENT_ALARM;
                store_note_bench(request->service->parts.store, level == EVENT_ALARM);
                store_catch_up(request->service->parts.store);
            }
            return true;
        }
    }
    return error_input(error, "the level is info, warning or alarm");
}

static bool handle_score(struct request *request, struct error *error)
{
    struct log_thread *log_thread = request->service->parts.log_thread;
    json_int_t leg = 0;
    double score = 0;
    json_t *details = NULL;
    if (!request_unpack(request, error, "{s:I, s:F, s?o}", "leg", &leg, "score", &score, "details",
                        &details)) {
        return false;
    }
    struct log *log = log_thread_borrow(log_thread, error);
    return log &&
           log_thread_give_back(log_thread, log_add_score(log, leg, score, details, error), error);
}

static bool handle_refit(struct request *request, struct error *error)
{
    struct log_thread *log_thread = request->service->parts.log_thread;
    json_int_t trials = 0;
    json_int_t proposed = 0;
    json_t *details = NULL;
    if (!request_unpack(request, error, "{s:I, s?I, s?o}", "trials", &trials, "proposed", &proposed,
                        "details", &details)) {
        return false;
    }
    if (trials < 0 || proposed < 0 || proposed > UINT32_MAX) {
        return error_input(error, "trials or proposed is out of range");
    }
    struct log *log = log_thread_borrow(log_thread, error);
    return log &&
           log_thread_give_back(
               log_thread, log_add_refit(log, (size_t)trials, (uint32_t)proposed, details, error),
               error);
}

static bool dispatch(struct request *request, struct error *error)
{
    static const struct {
        const char *name;
        request_handler *handle;
    } handlers[] = {
        {"status", handle_status},       {"wait", handle_wait},
        {"heartbeat", handle_heartbeat}, {"order", handle_order},
        {"event", handle_event},         {"score", handle_score},
        {"refit", handle_refit},         {"params.get", sets_get},
        {"params.add", sets_add},        {"params.stage", sets_stage},
        {"params.mark", sets_mark},      {"params.rollback", sets_rollback},
    };
    json_int_t protocol = 0;
    const char *name = NULL;
    if (!request_unpack(request, error, "{s:I, s:s}", "protocol", &protocol, "request", &name)) {
        return false;
    }
    if (protocol != PROTOCOL_VERSION) {
        return error_input(error, "this coxd speaks protocol %d", PROTOCOL_VERSION);
    }
    for (size_t index = 0; index < COUNT_OF(handlers); index++) {
        if (strcmp(handlers[index].name, name) == 0) {
            return handlers[index].handle(request, error);
        }
    }
    return error_input(error, "unknown request '%s'", name);
}

json_t *request_answer(struct request *request)
{
    struct error error;
    request->reply = json_pack("{s:b}", "ok", true);
    request->code = NULL;
    if (dispatch(request, &error)) {
        return request->reply;
    }
    json_decref(request->reply);
    return protocol_refusal(request->code, &error);
}
