cox_library(pilot_guard SOURCES guard.c room.c sweep.c USES avoid)
