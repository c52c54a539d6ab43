/* The closed loop: the world, the pilot, a route worker and the judge, stepped by the caller.
 *
 *     struct simulation *simulation = simulation_create(&setup);
 *     while (simulation_step(simulation)) {
 *     }
 *     use(simulation_outcome(simulation));
 *     simulation_destroy(simulation);
 *
 * The same setup gives the same voyage. Voyages share nothing that changes, so threads may each
 * sail their own on one scenario and chart. */
#pragma once

#include "evaluator/sim/judge.h"
#include "pilot/pilot.h"

/* The pilot runs this long before the scenario starts, so that its estimate has settled. Its clock
 * starts at 0, and so is this much ahead of the truth's. */
#define SIMULATION_LEAD_IN_S 15.0

/* The pointers are borrowed for the voyage's life. */
struct simulation_setup {
    const struct scenario *scenario;
    /* The pilot's parameters, chart (from simulation_chart), policy and seed. The seed and the
     * scenario's own also choose the waves and the noise. */
    struct pilot_setup pilot;
    const struct params *hull;  /* what really sails, if not the pilot's own vessel.* */
    const struct chart *seabed; /* what the judge goes by, if not the pilot's chart */
    struct unfitted unfitted;
    bool endless; /* neither arrival nor the time limit ends it */
    /* May change each frame before the pilot sees it. May be NULL. */
    void (*intercept)(void *context, struct pilot_input *input);
    /* Sees every step of the pilot, the lead-in too. May be NULL. */
    void (*observe)(void *context, const struct pilot *pilot, const struct pilot_input *input,
                    const struct pilot_output *output);
    void *context;
};

/* The scenario's chart with its obstacles on it, for the caller to destroy. It is NULL, and that is
 * no failure, when the scenario has neither. */
bool simulation_chart(const struct scenario *scenario, const struct params *params,
                      struct chart **chart, struct error *error);

struct simulation;

/* Runs the lead-in, and returns at the scenario's start with the mission loaded. The first step
 * arms the pilot, and steps go on trying if it refuses. */
struct simulation *simulation_create(const struct simulation_setup *setup);
void simulation_destroy(struct simulation *simulation);

/* One step of the pilot, then of the world. False once the boat has arrived or time is up; a
 * contact or a failsafe does not end a voyage. */
bool simulation_step(struct simulation *simulation);

/* The judge calls it an arrival a little before the pilot does. This sails on, unjudged, for the
 * few seconds that the pilot needs to finish its last leg. */
void simulation_finish_leg(struct simulation *simulation);

/* Steps until the pilot has made a decision, or for a decision's time if it is making none. */
bool simulation_decide(struct simulation *simulation);

/* These go to the pilot with the next step. `mission` is for ORDER_MISSION, and is copied. */
void simulation_stage(struct simulation *simulation, const struct params *params, uint32_t version);
void simulation_order(struct simulation *simulation, const struct order *order,
                      const struct mission *mission);

/* Each pointer holds for the voyage's life, and each step updates what it points to. The pilot's
 * plane is the scenario's only when there is a chart. */
const struct truth *simulation_truth(const struct simulation *simulation);
const struct outcome *simulation_outcome(const struct simulation *simulation);
const struct judge *simulation_judge(const struct simulation *simulation);
const struct pilot_output *simulation_output(const struct simulation *simulation);
const struct pilot *simulation_pilot(const struct simulation *simulation);
