/* The control socket: a Unix stream on which each line is one JSON object. A client sends a request
 * and reads its reply, as often as it likes. docs/operation.md lists the requests.
 *
 *     {"protocol": 1, "request": "order", "order": "goto", "lat": 29.9, "lon": 122.3}
 *     {"ok": true, "text": "going to 29.90000, 122.30000"}
 *     {"ok": false, "code": "refused", "error": "the boat is disarmed"} */
#pragma once

#include "common/command.h"
#include "common/error.h"
#include "common/json.h"
#include "common/mission.h"

#define PROTOCOL_VERSION 1
#define PROTOCOL_MAX_LINE ((size_t)1 << 20)

/* The longest that coxd takes over any request, "wait" included. */
#define PROTOCOL_PATIENCE_S 5

/* An event of this topic is the verdict of a bench test. After an alarm, arming is refused. */
#define PROTOCOL_BENCH_TOPIC "bench"

/* The fields of an "order" request. `mission` is used with ORDER_MISSION only. */
json_t *protocol_order_to_json(const struct order *order, const struct mission *mission);

/* Checks every value, since it comes from outside. */
bool protocol_order_from_json(const json_t *request, struct order *order, struct mission *mission,
                              struct error *error);

json_t *protocol_mission_to_json(const struct mission *mission);
bool protocol_mission_from_json(const json_t *object, struct mission *mission, struct error *error);

/* The reply to a request that failed. With a NULL code, the error's kind chooses one. */
json_t *protocol_refusal(const char *code, const struct error *error);
