/* The requests that read, add, stage and judge parameter sets. Each change is on the disk before it
 * is handed to the pilot or acknowledged. Only a set that is given up ends without the disk. */
#pragma once

#include "daemon/server/request.h"

request_handler sets_get;
request_handler sets_add;
request_handler sets_stage;
request_handler sets_mark;
request_handler sets_rollback;
