#include "evolution/simulated/lap.h"

struct lap lap_start(const struct simulation_setup *setup)
{
    /* The judge would end the voyage a little before the pilot ends its last leg. */
    struct simulation_setup endless = *setup;
    endless.endless = true;
    return (struct lap){simulation_create(&endless),
                        scenario_time_limit_s(setup->scenario, &setup->pilot.params), false};
}

const struct leg *lap_next_leg(struct lap *lap)
{
    const struct pilot_output *output = simulation_output(lap->simulation);
    while (!lap->over) {
        if (simulation_outcome(lap->simulation)->time_s >= lap->time_limit_s) {
            simulation_order(lap->simulation, &(struct order){.kind = ORDER_DISARM}, NULL);
            lap->over = true;
        }
        simulation_step(lap->simulation);
        lap->over |= output->mission_complete;
        if (output->leg) {
            return output->leg;
        }
    }
    return NULL;
}

struct lap_result lap_sail(const struct simulation_setup *setup,
                           const struct score_weights *weights)
{
    const struct params *params = &setup->pilot.params;
    struct lap lap = lap_start(setup);
    double sum = 0;
    double count = 0;
    double room = INFINITY;
    for (const struct leg *leg = NULL; (leg = lap_next_leg(&lap));) {
        room = fmin(room, score_room(leg, params));
        if (!score_exclusion(leg, params)) {
            sum += score_leg(leg, weights);
            count++;
        }
    }
    const struct lap_result result = {
        .score = count > 0 ? sum / count : NAN,
        .arrived = simulation_output(lap.simulation)->mission_complete,
        .room = simulation_outcome(lap.simulation)->contacts > 0 ? 0 : room,
    };
    simulation_destroy(lap.simulation);
    return result;
}
