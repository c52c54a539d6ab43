/* The closed loop: the world, the pilot, a route worker and the judge, stepped by the caller.
 *
 *     struct voyage *voyage = voyage_create(&setup);
 *     while (voyage_step(voyage)) {
 *     }
 *     use(voyage_outcome(voyage));
 *     voyage_destroy(voyage);
 *
 * The same setup gives the same voyage. Voyages share nothing that changes, so threads may each
 * sail their own on one scenario and chart. */
#pragma once

#include "evaluator/sim/judge.h"
#include "pilot/pilot.h"

/* The pilot runs this long before the scenario starts, so that its estimate has settled. Its clock
 * starts at 0, and so is this much ahead of the truth's. */
#define VOYAGE_LEAD_IN_S 15.0

/* The pointers are borrowed for the voyage's life. */
struct voyage_setup {
    const struct scenario *scenario;
    /* The pilot's parameters, chart (from voyage_chart), policy and seed. The seed and the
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
bool voyage_chart(const struct scenario *scenario, const struct params *params,
                  struct chart **chart, struct error *error);

struct voyage;

/* Runs the lead-in, and returns at the scenario's start with the mission loaded. The first step
 * arms the pilot, and steps go on trying if it refuses. */
struct voyage *voyage_create(const struct voyage_setup *setup);
void voyage_destroy(struct voyage *voyage);

/* One step of the pilot, then of the world. False once the boat has arrived or time is up; a
 * contact or a failsafe does not end a voyage. */
bool voyage_step(struct voyage *voyage);

/* The judge calls it an arrival a little before the pilot does. This sails on, unjudged, for the
 * few seconds that the pilot needs to finish its last leg. */
void voyage_finish_leg(struct voyage *voyage);

/* Steps until the pilot has made a decision, or for a decision's time if it is making none. */
bool voyage_decide(struct voyage *voyage);

/* These go to the pilot with the next step. `mission` is for ORDER_MISSION, and is copied. */
void voyage_stage(struct voyage *voyage, const struct params *params, uint32_t version);
void voyage_order(struct voyage *voyage, const struct order *order, const struct mission *mission);

/* Each pointer holds for the voyage's life, and each step updates what it points to. The pilot's
 * plane is the scenario's only when there is a chart. */
const struct truth *voyage_truth(const struct voyage *voyage);
const struct outcome *voyage_outcome(const struct voyage *voyage);
const struct judge *voyage_judge(const struct voyage *voyage);
const struct pilot_output *voyage_output(const struct voyage *voyage);
const struct pilot *voyage_pilot(const struct voyage *voyage);
