cox_library(evolution
    SOURCES candidate.c conditions.c evolution.c feel.c genome.c history.c kinds.c prior.c refit.c
        round.c scope.c settings.c state.c surrogate.c watch.c
    USES identify score search world)

add_subdirectory(simulated)
