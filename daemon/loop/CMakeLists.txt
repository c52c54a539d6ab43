cox_library(loop
    SOURCES desk.c loop.c recovery.c
    USES config instruments lockstep pilot state workers)
