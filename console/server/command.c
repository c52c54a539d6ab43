/* POST /api/command: the only way from the network to coxd. */
#include "console/server/api.h"

#include "common/text.h"
#include "common/units.h"
#include "console/server/picture.h"
#include "evolution/sets/sets.h"

#define USUAL_LIFE_S 5.0
#define HELM_LIFE_S 1.5
#define SENDER_LIMIT 40

/* Each returns coxd's reply, or NULL. */
typedef json_t *command_giver(struct exchange *exchange, struct client *client, json_t *message,
                              struct error *error);

/* Whoever the message says it is from, it is an operator's, in the name of the token. */
static json_t *forward(struct exchange *exchange, struct client *client, json_t *message,
                       struct error *error)
{
    json_object_update_new(message, json_pack("{s:i, s:s, s:s}", "protocol", PROTOCOL_VERSION, "by",
                                              SET_STORE_OPERATOR, "author", exchange->who.name));
    return client_request(client, json_text(message, "request"), json_incref(message), error);
}

static json_t *acknowledge(struct exchange *exchange, struct client *client, json_t *message,
                           struct error *error)
{
    const json_int_t alarm = json_integer_at(message, "alarm");
    if (alarm <= 0) {
        error_set(error, ERROR_INPUT, "alarm must be the number of an alarm");
        return NULL;
    }
    char text[EVENT_TEXT_SIZE];
    text_format(text, sizeof text, PICTURE_ACKNOWLEDGED_TEXT, alarm, exchange->who.name);
    return client_request(
        client, "event", json_pack("{s:s, s:s}", "topic", PICTURE_ACKNOWLEDGED_TOPIC, "text", text),
        error);
}

/* A caller that names no set goes to the baseline before the present one. */
static bool name_previous_baseline(struct exchange *exchange, struct client *client,
                                   json_t *message, struct error *error)
{
    struct set_store store = {.client = client};
    json_t *status = client_request(client, "status", NULL, error);
    set_store_follow(&store, status);
    json_decref(status);
    uint32_t version = 0;
    return status && (store.log = exchange_log(exchange, error)) &&
           sets_previous_baseline(&store, &version, error) &&
           json_object_set_new(message, "version", json_integer(version)) == 0;
}

static json_t *roll_back(struct exchange *exchange, struct client *client, json_t *message,
                         struct error *error)
{
    return json_object_get(message, "version") ||
                   name_previous_baseline(exchange, client, message, error)
               ? forward(exchange, client, message, error)
               : NULL;
}

/* coxd would take every client of this console for one holder of the helm. */
static json_t *give_order(struct exchange *exchange, struct client *client, json_t *message,
                          struct error *error)
{
    if (!json_object_get(message, "holder")) {
        json_object_set(message, "holder", json_object_get(message, "sender"));
    }
    return forward(exchange, client, message, error);
}

static const struct verb {
    const char *request;
    command_giver *give;
    bool numbered;
} verbs[] = {
    {"order", give_order, true},    {"heartbeat", forward, false},
    {"event", forward, true},       {"acknowledge", acknowledge, true},
    {"params.add", forward, true},  {"params.stage", forward, true},
    {"params.mark", forward, true}, {"params.rollback", roll_back, true},
};

static const struct verb *find_verb(const json_t *message, struct error *error)
{
    error_set(error, ERROR_INPUT, "request must be one of");
    for (const struct verb *verb = verbs; verb < verbs + COUNT_OF(verbs); verb++) {
        if (strcmp(verb->request, json_text(message, "request")) == 0) {
            return verb;
        }
        text_append(error->message, sizeof error->message, " %s", verb->request);
    }
    return NULL;
}

static bool is_order(const json_t *message, enum order_kind kind)
{
    return strcmp(json_text(message, "request"), "order") == 0 &&
           strcasecmp(json_text(message, "order"), order_names[kind]) == 0;
}

static bool read_stamp(const struct exchange *exchange, const struct verb *verb,
                       const json_t *message, struct stamp *stamp, struct error *error)
{
    const char *sender = json_text(message, "sender");
    const bool helm = is_order(message, ORDER_MANUAL) || is_order(message, ORDER_BENCH);
    *stamp = (struct stamp){
        .number = verb->numbered ? json_integer_at(message, "number") : 0,
        .sent_s = json_measure_at(message, "sent_s"),
        .life_s = helm                               ? HELM_LIFE_S
                  : is_order(message, ORDER_MISSION) ? SEQUENCE_LONGEST_LIFE_S
                                                     : USUAL_LIFE_S,
        .stop = is_order(message, ORDER_STOP),
        .release = is_order(message, ORDER_RELEASE),
    };
    text_format(stamp->sender, sizeof stamp->sender, "%s\n%s", exchange->who.name, sender);
    return !verb->numbered || (stamp->number > 0 && sender[0] && strlen(sender) <= SENDER_LIMIT) ||
           error_input(error, "a command needs a sender of up to %d bytes, and a number from 1",
                       SENDER_LIMIT);
}

/* A verdict may name the baseline that the person was looking at. */
static bool check_baseline(struct exchange *exchange, const json_t *message, struct error *error)
{
    const json_t *seen = json_object_get(message, "baseline");
    if (!seen) {
        return true;
    }
    json_t *status = feed_fresh(exchange->console->feed);
    const json_t *baseline = json_object_get(json_object_get(status, "params"), "baseline");
    const bool same =
        (baseline ||
         exchange_refuse(exchange, "lost", error, "%s", json_text(status, "problem"))) &&
        (json_equal(seen, baseline) ||
         exchange_refuse(exchange, "outdated", error, "the baseline has changed since you looked"));
    json_decref(status);
    return same;
}

/* The same word, but one that outlives the client. NULL where the error's kind says as much. */
static const char *code_to_pass_on(const char *failure)
{
    static const char *const codes[] = {"lost", "outdated", "held", "unconfirmed"};
    for (size_t index = 0; index < COUNT_OF(codes); index++) {
        if (strcmp(codes[index], failure) == 0) {
            return codes[index];
        }
    }
    return NULL;
}

static bool carry_out(struct exchange *exchange, const struct verb *verb, json_t *message,
                      const struct stamp *stamp, struct error *error)
{
    struct console *console = exchange->console;
    exchange->code =
        sequence_refusal(&console->sequence, stamp, feed_clock_s(console->feed), error);
    if (exchange->code || (!stamp->stop && !check_baseline(exchange, message, error))) {
        return false;
    }
    struct client *client = boat_connect(&console->boat, error);
    json_t *reply = client ? verb->give(exchange, client, message, error) : NULL;
    const char *failure = client ? client_failure(client) : "lost";
    exchange->code = code_to_pass_on(failure);
    client_close(client);
    if (stamp->stop) {
        sequence_settle_stop(&console->sequence, stamp, reply != NULL);
    }
    json_object_set_new(reply, "clock_s", json_real(feed_clock_s(console->feed)));
    return exchange_send_json(exchange, reply);
}

bool command_post(struct exchange *exchange, struct error *error)
{
    struct console *console = exchange->console;
    json_t *message = exchange_message(exchange, error);
    if (!is_order(message, ORDER_STOP) && !api_within_rate(exchange, error)) {
        return false;
    }
    const struct verb *verb = message ? find_verb(message, error) : NULL;
    struct stamp stamp;
    if (!verb || !read_stamp(exchange, verb, message, &stamp, error)) {
        return false;
    }
    if (!console->live) {
        return error_failed(error, "this console reviews a log, and commands no boat");
    }
    /* Orders reach coxd in the order of their numbers. A stop waits for none of them. */
    const bool queued = strcmp(verb->request, "order") == 0 && !stamp.stop;
    if (queued) {
        pthread_mutex_lock(&console->ordering);
    }
    const bool done = carry_out(exchange, verb, message, &stamp, error);
    if (queued) {
        pthread_mutex_unlock(&console->ordering);
    }
    return done;
}
