cox_library(pilot
    SOURCES checks.c conn.c crab.c estimator.c failsafe.c guard.c heading.c health.c meter.c navigator.c
        orders.c passage.c pilot.c position.c reason.c response.c source.c steering.c throttle.c track.c
        particulars.c tracker.c transmission.c
    USES avoid chart common route)
