cox_library(workers
    SOURCES drive_thread.c journal.c latch.c log_thread.c route_thread.c
    USES drive route trial_log
    PACKAGES libsystemd)
