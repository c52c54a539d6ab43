/* Notices when things get worse: a decline, a regression, or a sea in which no set is good enough.
 */
#include "evolution/engine/engine.h"

#include "common/units.h"

/* A cumulative sum of shortfalls, in standard deviations. One leg adds less than the alarm, so it
 * takes two bad ones or a run of poor ones. */
#define DOUBT_ALARM 4.0
#define DOUBT_OF_ONE_LEG 3.0
#define DOUBT_ALLOWANCE 1.0

/* Compares a watched leg with what was expected when the watch began. A model that went on
 * learning would get used to a slow decline. */
void watch_for_decline(const struct turn *turn, const struct trial *trial)
{
    struct evolution *evolution = turn->evolution;
    if (!evolution->expectation) {
        evolution->expectation = refit_surrogate(evolution, evolution->phase_start);
    }
    if (!evolution->expectation) {
        engine_begin_phase(evolution, true, turn->leg);
        return;
    }
    const struct gaussian forecast = surrogate_forecast(evolution->expectation, trial);
    const double allowance =
        greater(evolution->setup.settings->tolerance, DOUBT_ALLOWANCE * forecast.sd);
    const double shortfall = (forecast.mean - allowance - trial->score) / forecast.sd;
    evolution->doubt = greater(0, evolution->doubt + lesser(shortfall, DOUBT_OF_ONE_LEG));
    if (evolution->doubt == 0) {
        evolution->doubt_start = turn->leg;
    } else if (evolution->doubt >= DOUBT_ALARM) {
        events_add(&turn->answer->events, EVENT_WARNING, "decline",
                   "the score has fallen to %.0f where %.0f was expected; tuning again",
                   trial->score, forecast.mean);
        evolution->upheaval = evolution->doubt_start;
        evolution->recent.weight = 0; /* the boat itself may have changed */
        engine_kind(evolution)->tuned = false;
        engine_begin_phase(evolution, false, turn->leg);
    }
}

/* A candidate must keep up with the incumbent, and an adopted set with the baseline. */
void watch_for_regression(const struct turn *turn)
{
    struct evolution *evolution = turn->evolution;
    const struct evolution_settings *settings = evolution->setup.settings;
    struct kind *kind = engine_kind(evolution);
    const bool adopted = genome_equal(&turn->sailed, &kind->best);
    const struct genome *rival = adopted ? &evolution->baseline : &kind->best;
    const struct gaussian loss = surrogate_gain(turn->surrogate, &turn->sailed, rival);
    if (loss.mean <= settings->tolerance ||
        (adopted && gaussian_chance_above(loss, 0) < settings->confidence)) {
        return;
    }
    turn->answer->reverted = !genome_equal(&turn->sailed, &evolution->baseline);
    if (turn->answer->reverted) {
        events_add(&turn->answer->events, adopted ? EVENT_WARNING : EVENT_INFO, "revert",
                   "the set scores %.1f less than the %s; going back to that", loss.mean,
                   adopted ? "baseline" : "incumbent");
    }
    if (adopted) {
        kind->best = evolution->baseline;
        engine_begin_phase(evolution, evolution->watching, turn->leg);
    }
}

/* Tells the shore, once, when a run of legs has failed whatever sailed them. */
void watch_coping(const struct turn *turn, bool failed)
{
    struct evolution *evolution = turn->evolution;
    evolution->failures = failed ? evolution->failures + 1 : 0;
    if (evolution->failures == LEGS_TO_GIVE_UP) {
        events_add(
            &turn->answer->events, EVENT_ALARM, "cope",
            "no known set is good enough: %d legs in a row scored under %.0f or were near misses. "
            "Bring the boat back (cox return), take manual control, or change the mission",
            LEGS_TO_GIVE_UP, evolution->setup.settings->least_score);
    }
}
