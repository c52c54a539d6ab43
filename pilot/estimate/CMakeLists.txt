cox_library(pilot_estimate
    SOURCES compass_check.c estimator.c foresight.c heading.c kalman.c position.c reckoning.c
        source_selector.c yaw.c
    USES vessel)
cox_vectorise(pilot_estimate)
