cox_library(evolution_online
    SOURCES afloat.c online.c rehearsal_site.c
    USES evolution_simulated mission_formats replay)
