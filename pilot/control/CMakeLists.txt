cox_library(pilot_control
    SOURCES avoidance.c drive_limits.c follower.c guidance.c leg_end.c navigator.c obstacles.c
        reason.c speed.c station.c station_plan.c steering.c
    USES pilot_estimate pilot_guard route route_line)
