cox_library(monitor SOURCES monitor.c USES common)

cox_library(workers
    SOURCES journal.c keeper.c latch.c motor.c plotter.c
    USES drive monitor route trial_log
    PACKAGES libsystemd)
