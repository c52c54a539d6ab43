/* What passes between router_process.c and router_child.c. Both are in one executable, so structs
 * cross as they are.
 *
 * The parent sends the chart's size, which is 0 for none, and its bytes. The child sends one byte
 * when it is ready. Then each question gets a struct route. */
#pragma once

#include "planner/route/route.h"

/* The child's argv[0], and its name in `ps`. Its argv[1] is its parent's process id, and its
 * standard input is the socket. */
#define ROUTER_CHILD_NAME "cox-planner"

/* The names in the request's parameters are pointers, which mean nothing to the child. */
struct router_question {
    struct route_request request;
    char algorithm[32];
};

/* Serves until the socket closes. Returns the exit code. */
int router_child_run(const char *parent_id);
