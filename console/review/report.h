/* A report for a client: one HTML page with its pictures inside it, and no script. */
#pragma once

#include "console/review/page.h"
#include "console/review/run.h"

/* Of one run, or with 0 of the whole log. The title may be empty. The caller frees the page. */
char *report_write(struct log *log, int64_t run, const char *title, struct error *error);

/* One run's section: its figures, map, graphs, legs and events. */
bool report_run(struct svg *svg, struct log *log, int64_t number, struct error *error);
