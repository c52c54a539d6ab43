/* The track of a logged run. */
#pragma once

#include "common/formats/track_file.h"
#include "log/log.h"

/* The pilot's estimates, or the fixes as they were received. It fails if there are none. */
bool log_export_track(FILE *stream, enum track_format format, struct log *log, int64_t run,
                      bool as_received, struct error *error);
