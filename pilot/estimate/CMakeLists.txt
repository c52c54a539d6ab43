cox_library(pilot_estimate
    SOURCES compass_check.c estimator.c heading.c position.c source_selector.c
    USES common)
