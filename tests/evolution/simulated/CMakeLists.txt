cox_test(rehearsal USES evolution_simulated)
cox_system_test(evolve)
