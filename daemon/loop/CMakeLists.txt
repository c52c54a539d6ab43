cox_library(loop
    SOURCES loop.c mailbox.c recovery.c
    USES config instruments lockstep pilot state workers)
