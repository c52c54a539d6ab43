#include "drivers/drive/gearbox.h"

#include "common/units.h"

/* An engine slows ever more gently, and counts as idle this near to it. */
#define IDLE_SHARE 0.02

/* An engine that is still fast this long after it should have slowed has a stuck throttle. */
#define LONGEST_RACE_S 3.0

static void select_gear(struct gearbox *gearbox, int gear)
{
    if (gear != gearbox->gear) {
        gearbox->gear = gear;
        gearbox->last_gear = gear ? gear : gearbox->last_gear;
        gearbox->in_gear_s = 0;
    }
}

static bool has_settled(const struct gearbox *gearbox, const struct gearbox_config *config)
{
    return gearbox->in_gear_s + DRIVE_COMMAND_S / 2 > config->engage_s;
}

/* One gear has to be fully out before the other goes in. */
static bool may_leave_neutral(const struct gearbox *gearbox, const struct gearbox_config *config,
                              int gear)
{
    return gear == gearbox->last_gear ? gearbox->in_gear_s > 0 : has_settled(gearbox, config);
}

bool gearbox_shift(struct gearbox *gearbox, const struct gearbox_config *config, double throttle,
                   double engine_rpm)
{
    const int wanted = (throttle > 0) - (throttle < 0);
    const bool should_be_slow = gearbox->idle && gearbox->speed_share <= IDLE_SHARE;
    const bool slow = config->shift_below_rpm > 0
                          ? gearbox->idle && fabs(engine_rpm) <= config->shift_below_rpm
                          : should_be_slow;
    const bool racing = wanted != gearbox->gear && should_be_slow && !slow;
    gearbox->racing_s = racing ? gearbox->racing_s + DRIVE_COMMAND_S : 0;
    if (wanted == gearbox->gear) {
        return wanted != 0 && has_settled(gearbox, config);
    }
    if (slow && gearbox->gear != 0) {
        select_gear(gearbox, 0);
    } else if (slow && may_leave_neutral(gearbox, config, wanted)) {
        select_gear(gearbox, wanted);
    }
    return false;
}

void gearbox_stop(struct gearbox *gearbox)
{
    select_gear(gearbox, 0);
    gearbox->racing_s = 0;
}

void gearbox_note_sent(struct gearbox *gearbox, const struct gearbox_config *config,
                       double throttle, bool acknowledged)
{
    gearbox->idle = acknowledged && throttle == 0;
    gearbox->in_gear_s += acknowledged ? DRIVE_COMMAND_S : 0;
    const double kept = acknowledged ? pow(IDLE_SHARE, DRIVE_COMMAND_S / config->slow_s) : 1;
    gearbox->speed_share = greater(gearbox->speed_share * kept, fabs(throttle));
}

const char *gearbox_fault(const struct gearbox *gearbox)
{
    return gearbox->racing_s > LONGEST_RACE_S
               ? "the engine does not slow to shift_below_rpm; check its throttle and idle speed"
               : NULL;
}
