cox_library(vessel SOURCES engine.c limits.c propulsion.c trajectory.c vessel.c USES common)
