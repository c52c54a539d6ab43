#include "common/command.h"

#include <assert.h>
#include <stddef.h>

#define CLIENT_NAMES                                                                   \
    [ORDER_ARM] = "arm", [ORDER_ARM_MANUAL] = "arm-manual", [ORDER_DISARM] = "disarm", \
    [ORDER_STOP] = "stop", [ORDER_RELEASE] = "release", [ORDER_MISSION] = "mission",   \
    [ORDER_PAUSE] = "pause", [ORDER_RESUME] = "resume", [ORDER_SKIP] = "skip",         \
    [ORDER_GOTO] = "goto", [ORDER_STATION] = "station", [ORDER_RETURN] = "return",     \
    [ORDER_HOME] = "home", [ORDER_MANUAL] = "manual", [ORDER_BENCH] = "bench"

const char *const order_client_names[] = {CLIENT_NAMES, NULL};
const char *const order_names[] = {
    CLIENT_NAMES,
    [ORDER_RESTORE] = "restore",
    [ORDER_RECOVER] = "recover",
    [ORDER_ACTIVATE] = "activate",
    NULL,
};
static_assert(COUNT_OF(order_names) == ORDER_KIND_COUNT + 1, "every order has a name");
