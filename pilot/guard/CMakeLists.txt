cox_library(pilot_guard SOURCES guard.c USES avoid)
