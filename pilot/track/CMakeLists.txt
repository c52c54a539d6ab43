cox_library(pilot_track SOURCES outline.c particulars.c track.c tracker.c transmission.c USES avoid)
