cox_library(evolve
    SOURCES afloat.c changes.c online.c registry.c sets.c simulated.c steward.c venue.c
    USES aboard campaign evolution_simulated mission policy replay trial_log)
