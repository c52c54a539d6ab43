cox_library(identify
    SOURCES identify.c logged.c misfit.c stretch.c
    USES trial_log world
    PACKAGES nlopt)
