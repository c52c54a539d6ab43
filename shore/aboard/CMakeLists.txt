cox_library(aboard SOURCES boat.c by_hand.c display.c USES cli control)
cox_library(inspection SOURCES inspection.c USES aboard chart evolution policy)
