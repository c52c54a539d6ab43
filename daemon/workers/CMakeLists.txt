cox_library(monitor SOURCES monitor.c USES common)

cox_library(workers
    SOURCES drive_thread.c journal.c latch.c log_thread.c route_thread.c
    USES drive monitor route trial_log
    PACKAGES libsystemd)
