cox_library(pilot_control
    SOURCES avoidance.c navigator.c reason.c steering.c throttle.c
    USES pilot_guard route)
