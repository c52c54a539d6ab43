cox_library(commission SOURCES commission.c manoeuvres.c USES evolution_sets mission replay)
