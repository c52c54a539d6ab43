cox_library(pilot_track SOURCES particulars.c track.c tracker.c transmission.c USES avoid)
