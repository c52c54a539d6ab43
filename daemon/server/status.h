/* The daemon's state as the control socket reports it. docs/operation.md lists the fields. */
#pragma once

#include "daemon/server/request.h"

/* `detail` adds what a chart display needs: the route, the mission's points and the targets. The
 * events are all those kept whose number is above `events_after`; if that is negative, the latest.
 */
json_t *status_to_json(struct service *service, bool detail, int64_t events_after);
