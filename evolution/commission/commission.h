/* Has the running boat sail its manoeuvres, and fits its model to them. They are an ordinary
 * mission with a fence, so the guard and the failsafes act as always, and the mission ends by
 * itself in station keeping even if this process dies. */
#pragma once

#include <signal.h>

#include "evolution/commission/manoeuvres.h"
#include "evolution/sets/model_report.h"

struct commission_job {
    struct manoeuvres_area area;
    double duration_s;
    bool arm; /* otherwise the boat must already be keeping station */
    struct model_report_options report;
    const volatile sig_atomic_t *interrupted;
};

/* The store must be that of a running coxd. However the manoeuvres end, the operator's mission is
 * loaded again, and waits. Progress goes to standard error. */
bool commission_run(struct set_store *store, const struct commission_job *job, struct error *error);
