cox_library(evolution_sets
    SOURCES changes.c engine_log.c model_report.c set_store.c sets.c
    USES client evolution policy print)
