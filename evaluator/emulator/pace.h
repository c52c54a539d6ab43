/* The emulated boat's time: the machine's own, or the fast clock that it keeps for coxd. Whenever
 * it waits, it serves the outboard's port and watches for the order to end. */
#pragma once

#include "evaluator/emulator/outboard.h"

struct pace {
    struct outboard *outboard;
    int signals;
    int listener; /* -1 in real time */
    int link;
    char socket_path[PATH_MAX];
    bool outlasts_coxd; /* the caller may set it: time then stands until the next coxd connects */
    double time_s;
    double linked_s;    /* when the present coxd connected */
    double due_s;       /* on the machine's clock */
    const char *ending; /* why time has stopped, or NULL */
};

/* From here on SIGINT, SIGTERM and SIGHUP only stop time. Close it whether or not it opened. */
bool pace_open(struct pace *pace, struct outboard *outboard, const char *folder, bool real_time,
               struct error *error);

/* Lets one step pass, at no more than `speed` times real time. On the fast clock it first waits for
 * coxd to connect. False once time has stopped. */
bool pace_step(struct pace *pace, double fix_utc_s, double speed);

/* On the fast clock this ends coxd, whose last command to the outboard is still served. */
void pace_close(struct pace *pace);
