/* The fast clock: the one thing that coxd knows of a simulation. The simulator owns the time, and
 * advances it one control step at a time, only once coxd has finished with the last. So the pair
 * runs as fast as the machine allows, and no load can make an input look stale.
 *
 *     simulator                                   coxd --clock SOCKET
 *     writes the step's sentences, then a tick -> reads its instruments, steps the pilot,
 *     serves the drive's port meanwhile        <- commands the drive and reads it back,
 *     moves the boat on by one step            <- sends the tock
 *
 * The simulator listens and coxd connects. When the simulator closes the socket, coxd ends. */
#pragma once

#include "common/error.h"

struct lockstep_tick {
    double time_s; /* PILOT_STEP_S after the last */
    /* gpsd is a third process, so a fix may still be on its way. coxd waits, for half a second of
     * real time at most, until it has a fix this recent. NaN: there is none to wait for. */
    double fix_utc_s;
};

/* These return a descriptor for the caller to close, or -1. Accepting blocks. */
int lockstep_listen(const char *path, struct error *error);
int lockstep_accept(int listener, struct error *error);
int lockstep_connect(const char *path, struct error *error);

/* These are false once the other end is closed. Receiving blocks, so poll the descriptor first if
 * there is other work to do. */
bool lockstep_send_tick(int link, const struct lockstep_tick *tick);
bool lockstep_receive_tick(int link, struct lockstep_tick *tick);
bool lockstep_send_tock(int link);
bool lockstep_receive_tock(int link);
