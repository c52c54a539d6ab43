#include "evolution/simulated/course.h"

#include "common/random.h"

#define SOME_LEG 1 /* only one is gathered at a time, so they need not be told apart */

static uint64_t lap_seed(uint64_t seed, const char *purpose, uint64_t number)
{
    struct random random = random_stream(seed, purpose);
    random.state += number;
    return random_bits(&random);
}

/* Gathers a lap's frames, and passes them on to the host's observer. */
struct tap {
    struct gatherer *gatherer;
    int64_t step;
    struct simulation_setup tapped;
};

static void tap_step(void *context, const struct pilot *pilot, const struct pilot_input *input,
                     const struct pilot_output *output)
{
    struct tap *tap = context;
    const struct logged_frame frame = {tap->step++, *input, output->command, output->mode,
                                       output->failsafes};
    gatherer_take(tap->gatherer, &frame, SOME_LEG);
    if (tap->tapped.observe) {
        tap->tapped.observe(tap->tapped.context, pilot, input, output);
    }
}

/* Counts `legs` down. */
static bool sail_legs(struct course *course, struct lap *lap, struct gatherer *gatherer, int *legs,
                      struct error *error)
{
    const struct course_hooks *hooks = &course->hooks;
    struct pilot_setup *next = &course->simulation.pilot;
    struct params in_effect = next->params;
    for (const struct leg *leg = NULL; *legs > 0 && (leg = lap_next_leg(lap));) {
        /* An encounter at the start of a leg keeps a staged set waiting. */
        if (leg->params_version == next->params_version) {
            in_effect = next->params;
        }
        const struct sailed_leg sailed = {++course->last_leg, leg, &in_effect,
                                          gatherer_end_leg(gatherer)};
        struct evolution_answer answer;
        --*legs;
        evolution_step(course->evolution, &sailed,
                       course->on_mission ? EVOLUTION_ON_MISSION : *legs, &answer);
        /* Staging restarts the leg, so a set that stays must keep its version, as in a log. */
        uint32_t version = next->params_version + !params_equal(&answer.next, &next->params);
        if (hooks->answered &&
            !hooks->answered(hooks->context, &sailed, &answer, &version, error)) {
            return false;
        }
        gatherer_clear(gatherer);
        if (version != next->params_version) {
            simulation_stage(lap->simulation, &answer.next, version);
        }
        next->params = answer.next;
        next->params_version = version;
    }
    return true;
}

static bool sail_lap(struct course *course, struct simulation_setup setup, int *legs,
                     struct error *error)
{
    struct tap tap = {gatherer_create(), .tapped = setup};
    setup.observe = tap_step;
    setup.context = &tap;
    struct lap lap = lap_start(&setup);
    const bool sailed = sail_legs(course, &lap, tap.gatherer, legs, error);
    course->contacts += simulation_outcome(lap.simulation)->contacts;
    simulation_destroy(lap.simulation);
    gatherer_destroy(tap.gatherer);
    return sailed;
}

bool course_sail(struct course *course, int legs, struct error *error)
{
    const struct course_hooks *hooks = &course->hooks;
    while (legs > 0) {
        struct simulation_setup setup = course->simulation;
        setup.pilot.seed = lap_seed(setup.pilot.seed, "course", (uint64_t)course->last_leg);
        if (hooks->lap_begins && !hooks->lap_begins(hooks->context, &setup, error)) {
            return false;
        }
        course->simulation.pilot.params_version = setup.pilot.params_version;
        const int legs_before = legs;
        if (!sail_lap(course, setup, &legs, error) ||
            (hooks->lap_ends && !hooks->lap_ends(hooks->context, error))) {
            return false;
        }
        if (legs == legs_before) {
            return error_failed(error,
                                "the boat never began a leg of %s; `cox sim --events` says why",
                                setup.scenario->name);
        }
    }
    return true;
}

double course_measure(const struct course *course, const struct params *params,
                      const struct score_weights *weights, int laps)
{
    struct simulation_setup setup = course->simulation;
    setup.pilot.params = *params;
    double sum = 0;
    double count = 0;
    for (int lap = 0; lap < laps; lap++) {
        setup.pilot.seed = lap_seed(course->simulation.pilot.seed, "measure", (uint64_t)lap);
        const double score = lap_sail(&setup, weights).score;
        sum += isnan(score) ? 0 : score;
        count += !isnan(score);
    }
    return count > 0 ? sum / count : NAN;
}
