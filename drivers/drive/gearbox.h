/* When a gearbox may be shifted, and when its throttle may be opened. It has no clock or I/O: each
 * call is one command. Private to this folder. */
#pragma once

#include "drivers/drive/config.h"

/* Zero it to begin. A gear is 1 ahead, 0 in neutral and -1 astern. */
struct gearbox {
    int gear;
    int last_gear;      /* the last that was not neutral; 0 if not known */
    double in_gear_s;   /* since the drive acknowledged the present gear, or neutral */
    bool idle;          /* the drive has acknowledged that it is 0 */
    double speed_share; /* of the way from idle to full speed, as reckoned from the throttle */
    double racing_s;    /* for which the engine's speed alone has held up a shift */
};

/* Moves towards the gear that `throttle` asks for. `engine_rpm` is NaN if it has not just been
 * read. True if that gear drives, so that the throttle may be opened. */
bool gearbox_shift(struct gearbox *gearbox, const struct gearbox_config *config, double throttle,
                   double engine_rpm);

/* Neutral, whatever the engine is doing. */
void gearbox_stop(struct gearbox *gearbox);

/* After each command: the throttle that went with it, and whether the drive acknowledged it. */
void gearbox_note_sent(struct gearbox *gearbox, const struct gearbox_config *config,
                       double throttle, bool acknowledged);

/* What has gone wrong, or NULL. */
const char *gearbox_fault(const struct gearbox *gearbox);
