cox_library(vessel SOURCES engine.c from_params.c limits.c propulsion.c trajectory.c vessel.c
    USES common)
