cox_system_test(evolve)
cox_test(venue USES evolve)
