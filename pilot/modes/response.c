#include "pilot/modes/response.h"

#include "pilot/modes/checks.h"
#include "pilot/modes/modes.h"

static void hold(struct pilot *pilot, struct pilot_output *output)
{
    modes_keep_station(pilot, output);
    pilot->modes.held = true;
}

/* The helm goes back to whoever had it: a boat steered by hand may be unfit for anything else. */
static void end_halt(struct pilot *pilot, struct pilot_output *output)
{
    const bool by_hand = pilot->modes.person_steers;
    events_add(&output->events, EVENT_ALARM, "failsafe", "the halt is over: %s",
               by_hand ? "the manual helm works again" : "keeping station");
    if (by_hand) {
        modes_idle(pilot, MODE_MANUAL, output);
    } else {
        hold(pilot, output);
    }
}

/* Orders may still come from somebody aboard, who needs no link. */
static bool is_helm_abandoned(const struct pilot *pilot, const struct evidence *evidence)
{
    const double heard_s = greater(pilot->health.heard_s[REPORT_LINK], pilot->modes.helm_heard_s);
    return pilot->modes.mode == MODE_MANUAL && fault_no_link(evidence) &&
           pilot->situation.time_s - heard_s >= pilot->params.failsafe_link_s;
}

static void relieve_helm(struct pilot *pilot, const struct evidence *evidence,
                         struct pilot_output *output)
{
    struct failed_check failed[PILOT_MAX_CHECKS];
    if (checks_run(evidence, CHECK_TO_SHELTER, failed) == 0) {
        events_add(&output->events, EVENT_ALARM, "failsafe",
                   "link: nobody is at the manual helm: keeping station");
        pilot->failsafes.helm_relieved = true;
        hold(pilot, output);
    } else if (!pilot->modes.said_adrift) {
        events_add(&output->events, EVENT_ALARM, "failsafe",
                   "link: nobody is at the manual helm, and %s: drifting", failed[0].problem);
        pilot->modes.said_adrift = true;
    }
}

void response_step(struct pilot *pilot, double step_s, struct pilot_output *output)
{
    const struct modes *modes = &pilot->modes;
    struct failsafes *failsafes = &pilot->failsafes;
    if (!mode_is_armed(modes->mode)) {
        *failsafes = (struct failsafes){0};
        return;
    }
    if (mode_is_autonomous(modes->mode)) {
        health_watch(&pilot->health, &pilot->situation, &pilot->estimator.heading,
                     pilot->command.throttle, step_s, &output->events);
    }
    failsafes->returning &= modes->mode == MODE_RETURN || failsafes->return_owed;
    const struct evidence evidence = pilot_evidence(pilot);
    const enum response due =
        failsafes_step(failsafes, &evidence, modes->person_steers, &output->events);
    pilot->leg_meter.leg.clean &= failsafes->in_force == 0;

    if (failsafes->halt) {
        modes_idle(pilot, MODE_HALTED, output);
    } else if (due == RESPONSE_RETURN) {
        modes_return(pilot, output);
    } else if (modes->mode == MODE_HALTED) {
        end_halt(pilot, output);
    } else if (due == RESPONSE_STATION) {
        hold(pilot, output);
    } else if (is_helm_abandoned(pilot, &evidence)) {
        relieve_helm(pilot, &evidence, output);
    }
}
