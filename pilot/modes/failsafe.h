/* The table of failsafes: what can go wrong, and what the boat does as it goes on. */
#pragma once

#include "pilot/estimate/estimator.h"
#include "pilot/modes/health.h"
#include "pilot/pilot.h"

#define FAILSAFE_RULES 21

/* In rising order: the gravest wins. */
enum response {
    RESPONSE_NONE,
    RESPONSE_WARN,
    RESPONSE_SLOW,   /* half the cruising speed, while the fault lasts */
    RESPONSE_RETURN, /* these two are taken once, so the operator can overrule them */
    RESPONSE_STATION,
    RESPONSE_HALT, /* no thrust, while the fault lasts */
};

struct evidence {
    const struct situation *situation;
    const struct estimator *estimator;
    const struct health *health;
    double armed_s;
};

struct failsafes {
    struct {
        double since_s;
        enum response response;
    } rules[FAILSAFE_RULES];
    uint32_t in_force; /* a bit for each enum failsafe */
    enum response gravest;
    bool return_owed;   /* a graver response has interrupted or forestalled it */
    bool returning;     /* a failsafe's return has begun: it goes on even if its cause ends */
    bool helm_relieved; /* the link was lost at the manual helm, and station was taken for it */
    bool slow;
    const char *halt; /* why there must be no thrust, or NULL */
};

/* Returns RESPONSE_RETURN or RESPONSE_STATION at the step when one is to be taken, else
 * RESPONSE_NONE. A return waits until nothing graver is in force.
 * By hand, a person is the judge of everything but the drive, the link and the log. */
enum response failsafes_step(struct failsafes *failsafes, const struct evidence *evidence,
                             bool by_hand, struct events *events);

/* The operator has said what the boat is to do: latches open, and no return is owed. */
void failsafes_overrule(struct failsafes *failsafes);

/* Something else has taken the boat off its way, so a return that was under way is owed. */
static inline void failsafes_interrupt(struct failsafes *failsafes)
{
    failsafes->return_owed = true;
}

/* The faults that pre-arm checks share. */
typedef bool fault_test(const struct evidence *evidence);
fault_test fault_no_position, fault_no_heading, fault_no_radar, fault_no_drive, fault_in_drive,
    fault_no_watchdog, fault_low_battery, fault_no_log, fault_no_link;
