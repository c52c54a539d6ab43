#include "tests/support/testing.h"

#include "planner/chart/chart.h"
#include "tests/pilot/proposer.h"

static struct proposer *at_the_helm;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
__typeof__(guard_review) __real_guard_review, __wrap_guard_review;

struct verdict __wrap_guard_review(struct guard *guard, const struct situation *situation,
                                   const struct trajectory *proposal)
{
    static struct trajectory trajectory;
    struct proposer *proposer = at_the_helm;
    if (!proposer) {
        return __real_guard_review(guard, situation, proposal);
    }
    const struct manoeuvre wanted = situation->guidance.wanted;
    trajectory = (struct trajectory){
        1, {{situation->time_s, wanted.course_rad, wanted.speed_mps, situation->own.position}}};
    proposer->guard = guard;
    proposer->propose(proposer, situation, &trajectory);
    struct verdict verdict = __real_guard_review(guard, situation, &trajectory);
    proposer->refusals += verdict.cause != GUARD_PASSED;
    proposer->cornerings += verdict.cornered;
    if (proposer->unguarded) {
        verdict = (struct verdict){.trajectory = &trajectory};
    }
    return verdict;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static struct manoeuvre idle(const struct policy *policy, const struct situation *situation)
{
    (void)policy;
    return situation->guidance.wanted;
}

struct outcome proposer_sail(struct proposer *proposer, const struct scenario *scenario,
                             const struct fleet_boat *boat)
{
    /* What the pilot's own avoider proposes is thrown away, so it may as well be quick. */
    static const struct policy quick = {.method = "ddpg", .propose = idle};
    struct simulation_setup setup = {.scenario = scenario,
                                     .pilot = {.params = boat->described, .policy = &quick},
                                     .hull = &boat->truth};
    setup.pilot.params.avoid_method = quick.method;
    struct chart *chart = NULL;
    struct error error;
    assert_succeeds(simulation_chart(scenario, &setup.pilot.params, &chart, &error), error);
    setup.pilot.chart = chart;
    struct simulation *simulation = simulation_create(&setup);
    proposer->truth = simulation_truth(simulation);
    at_the_helm = proposer;
    while (simulation_step(simulation)) {
    }
    at_the_helm = NULL;
    const struct outcome outcome = *simulation_outcome(simulation);
    simulation_destroy(simulation);
    chart_destroy(chart);
    return outcome;
}
