cox_library(evolution_sets
    SOURCES changes.c engine_log.c set_store.c sets.c
    USES client evolution policy)
