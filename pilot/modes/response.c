#include "pilot/modes/response.h"

#include "pilot/modes/checks.h"
#include "pilot/modes/modes.h"

static void hold(struct pilot *pilot, struct pilot_output *output)
{
    passage_keep_station(pilot, output);
    pilot->passage.held = true;
}

/* The helm goes back to whoever had it: a boat steered by hand may be unfit for anything else. */
static void end_halt(struct pilot *pilot, struct pilot_output *output)
{
    const bool by_hand = pilot->passage.person_steers;
    events_add(&output->events, EVENT_ALARM, "failsafe", "the halt is over: %s",
               by_hand ? "the manual helm works again" : "keeping station");
    if (by_hand) {
        passage_idle(pilot, MODE_MANUAL, output);
    } else {
        hold(pilot, output);
    }
}

/* Orders may still come from somebody aboard, who needs no link. */
static bool is_helm_abandoned(const struct pilot *pilot, const struct evidence *evidence)
{
    const double heard_s = greater(pilot->health.heard_s[REPORT_LINK], pilot->passage.helm_heard_s);
    return pilot->passage.mode == MODE_MANUAL && fault_no_link(evidence) &&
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
    } else if (!pilot->passage.said_adrift) {
        events_add(&output->events, EVENT_ALARM, "failsafe",
                   "link: nobody is at the manual helm, and %s: drifting", failed[0].problem);
        pilot->passage.said_adrift = true;
    }
}

void response_step(struct pilot *pilot, double step_s, struct pilot_output *output)
{
    const struct passage *passage = &pilot->passage;
    struct failsafes *failsafes = &pilot->failsafes;
    if (!mode_is_armed(passage->mode)) {
        *failsafes = (struct failsafes){0};
        return;
    }
    if (mode_is_autonomous(passage->mode)) {
        health_watch(&pilot->health, &pilot->situation, &pilot->estimator.heading,
                     pilot->command.throttle, step_s, &output->events);
    }
    failsafes->returning &= passage->mode == MODE_RETURN || failsafes->return_owed;
    const struct evidence evidence = pilot_evidence(pilot);
    const enum response due =
        failsafes_step(failsafes, &evidence, passage->person_steers, &output->events);
    pilot->meter.leg.clean &= failsafes->in_force == 0;

    if (failsafes->halt) {
        passage_idle(pilot, MODE_HALTED, output);
    } else if (due == RESPONSE_RETURN) {
        passage_return(pilot, output);
    } else if (passage->mode == MODE_HALTED) {
        end_halt(pilot, output);
    } else if (due == RESPONSE_STATION) {
        hold(pilot, output);
    } else if (is_helm_abandoned(pilot, &evidence)) {
        relieve_helm(pilot, &evidence, output);
    }
}
