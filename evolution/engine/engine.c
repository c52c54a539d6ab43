#include "evolution/engine/engine.h"

bool engine_admits(const struct evolution *evolution, const struct genome *genome)
{
    const struct box box = space_box(&evolution->setup.settings->space);
    struct genome inside = *genome;
    box_admit(&box, inside.genes);
    return !history_bars(&evolution->history, genome) &&
           (genome_equal(genome, &inside) || genome_equal(genome, &evolution->baseline));
}

void engine_begin_phase(struct evolution *evolution, bool watching, int64_t leg)
{
    evolution->watching = watching;
    evolution->phase_start = evolution->doubt_start = leg;
    evolution->doubt = 0;
    surrogate_destroy(evolution->expectation);
    evolution->expectation = NULL;
}

void engine_answer(const struct turn *turn, const struct genome *next,
                   enum evolution_purpose purpose)
{
    const struct evolution_setup *setup = &turn->evolution->setup;
    struct evolution_answer *answer = turn->answer;
    answer->next = answer->parent = genome_express(&setup->settings->space, next, &setup->baseline);
    answer->purpose = purpose;
    turn->evolution->next = *next;
    turn->evolution->purpose = purpose;
    if (purpose != EVOLUTION_INCUMBENT && turn->surrogate) {
        answer->gain = surrogate_gain(turn->surrogate, engine_incumbent(turn->evolution), next);
    }
}
