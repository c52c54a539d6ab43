cox_library(pilot_modes
    SOURCES checks.c failsafe.c health.c leg_meter.c modes.c orders.c response.c
    USES pilot_control pilot_estimate)
