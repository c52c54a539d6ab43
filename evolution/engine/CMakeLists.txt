cox_library(evolution
    SOURCES candidate.c conditions.c engine.c evolution.c genome.c history.c kinds.c prior.c
        recent_response.c refit.c round.c scope.c settings.c state.c surrogate.c watch.c
    USES identify score search world)
