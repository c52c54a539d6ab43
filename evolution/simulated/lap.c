#include "evolution/simulated/lap.h"

struct lap lap_start(const struct voyage_setup *setup)
{
    /* The judge would end the voyage a little before the pilot ends its last leg. */
    struct voyage_setup endless = *setup;
    endless.endless = true;
    return (struct lap){voyage_create(&endless),
                        scenario_time_limit_s(setup->scenario, &setup->pilot.params), false};
}

const struct leg *lap_next_leg(struct lap *lap)
{
    const struct pilot_output *output = voyage_output(lap->voyage);
    while (!lap->over) {
        if (voyage_outcome(lap->voyage)->time_s >= lap->time_limit_s) {
            voyage_order(lap->voyage, &(struct order){.kind = ORDER_DISARM}, NULL);
            lap->over = true;
        }
        voyage_step(lap->voyage);
        lap->over |= output->mission_complete;
        if (output->leg) {
            return output->leg;
        }
    }
    return NULL;
}

struct lap_result lap_sail(const struct voyage_setup *setup, const struct score_weights *weights)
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
        .arrived = voyage_output(lap.voyage)->mission_complete,
        .room = voyage_outcome(lap.voyage)->contacts > 0 ? 0 : room,
    };
    voyage_destroy(lap.voyage);
    return result;
}
