cox_library(evolution_simulated
    SOURCES campaign.c course.c lap.c simulator.c
    USES campaign evolution_sets)
