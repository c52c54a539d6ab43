/* What the benchmarks of whole voyages share. */
#pragma once

#include "evaluator/sim/simulation.h"
#include "planner/policy/trained.h"

/* The shipped DDPG policy, for the caller to free. Without it, the program ends. */
struct policy *sailing_shipped_policy(void);

/* Default parameters, avoiding by the policy, or by `rollout` if that is NULL. */
struct pilot_setup sailing_pilot(const struct policy *policy, uint64_t seed);

/* Sails to the end, releases the scenario, and returns the seconds sailed. */
double sailing_finish(struct simulation_setup setup, struct scenario *scenario);
